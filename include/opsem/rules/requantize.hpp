// From an int32 accumulator to a narrow integer: scales to a multiplier, then the multiplier to a result.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "opsem/rules/cast.hpp"
#include "opsem/rules/round.hpp"
#include "opsem/rules/rule.hpp"

namespace opsem {

/// How input scale * weight scale / output scale is evaluated. The scales themselves are float32.
enum class ScaleComposition : std::uint8_t {
  float64,             ///< all in double
  float32_product,     ///< the product in float, the quotient in double
  float32,             ///< all in float
  float32_reciprocal,  ///< all in float, multiplying by the output scale's reciprocal
};

/// How that real number is stored, which also decides the arithmetic that applies it.
enum class MultiplierFormat : std::uint8_t {
  q31,         ///< a 31-bit mantissa and a shift; the product is exact
  q31_capped,  ///< the same, with multipliers from 2^30 up replaced by the largest below that
  float32,     ///< the accumulator is converted to float, and so is the product
};

/// How often a fixed-point product is rounded.
enum class Roundings : std::uint8_t {
  once,
  twice,  ///< first at bit 31, ties up, as a doubling high multiply does; then by the shift that is left
};

struct RequantScheme {
  ScaleComposition composition;
  MultiplierFormat format;
  Roundings roundings;
  Rounding rounding;  ///< the last one
};

/// mantissa / 2^shift in the fixed-point formats, `factor` in the float one.
struct Multiplier {
  std::int32_t mantissa = 0;  ///< 0, or from 2^30 up
  std::int32_t shift = 0;     ///< at most 62; negative shifts left
  float factor = 0;           ///< finite
};

/// The zero point is added after rounding; then the result is clamped. All three lie in the output type.
struct OutputRange {
  std::int32_t zero_point;
  std::int32_t lowest;
  std::int32_t highest;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

namespace schemes {

/// gemmlowp, TFLite's reference kernels, and CMSIS-NN by default.
inline constexpr RequantScheme double_rounding = {ScaleComposition::float64, MultiplierFormat::q31,
                                                  Roundings::twice, Rounding::half_away};

/// TFLite and CMSIS-NN when built for single rounding, and ruy's portable path.
inline constexpr RequantScheme single_rounding = {ScaleComposition::float64, MultiplierFormat::q31_capped,
                                                  Roundings::once, Rounding::half_up};

/// XNNPACK on x86, ONNX Runtime, and PyTorch's fbgemm.
inline constexpr RequantScheme float32 = {ScaleComposition::float32, MultiplierFormat::float32,
                                          Roundings::once, Rounding::half_even};

}  // namespace schemes

constexpr double compose_scales(ScaleComposition composition, float input, float weight, float output) {
  const float product = input * weight;
  switch (composition) {
    case ScaleComposition::float32_product: return double{product} / double{output};
    case ScaleComposition::float32: return product / output;
    case ScaleComposition::float32_reciprocal: return product * (1 / output);
    case ScaleComposition::float64: break;
  }
  return double{input} * double{weight} / double{output};
}

/// Nothing if `real` is negative, or not finite in the format. In fixed point, less than 2^-32 becomes 0.
inline std::optional<Multiplier> encode_multiplier(MultiplierFormat format, double real) {
  const bool is_float32 = format == MultiplierFormat::float32;
  const double largest = is_float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(real >= 0 && real <= largest)) return std::nullopt;
  if (is_float32) return Multiplier{0, 0, static_cast<float>(real)};

  int exponent = 0;
  double mantissa = round_to_integral(std::frexp(real, &exponent) * 0x1p31, Rounding::half_away);
  if (mantissa == 0x1p31) {
    mantissa /= 2;
    ++exponent;
  }
  if (exponent < -31) return Multiplier{0, 31};
  if (exponent > 30 && format == MultiplierFormat::q31_capped) {
    return Multiplier{std::numeric_limits<std::int32_t>::max(), 1};
  }
  return Multiplier{static_cast<std::int32_t>(mantissa), 31 - exponent};
}

/// Nothing unless every scale is positive and finite, and so is the multiplier.
inline std::optional<Multiplier> make_multiplier(const RequantScheme& scheme, float input_scale,
                                                 float weight_scale, float output_scale) {
  for (const float scale : {input_scale, weight_scale, output_scale}) {
    if (!(scale > 0 && std::isfinite(scale))) return std::nullopt;
  }
  const double real = compose_scales(scheme.composition, input_scale, weight_scale, output_scale);
  return encode_multiplier(scheme.format, real);
}

namespace detail {

constexpr std::int64_t clamp(std::int64_t value, std::int64_t lowest, std::int64_t highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

constexpr std::int32_t saturate_to_int32(std::int64_t value) {
  return static_cast<std::int32_t>(clamp(value, INT32_MIN, INT32_MAX));
}

}  // namespace detail

/// The accumulator times the multiplier, rounded as the scheme says, and saturated to int32.
/// With a multiplier above 1, gemmlowp and its heirs can overflow before they multiply; this stays exact.
constexpr std::int32_t rescale(const RequantScheme& scheme, std::int32_t accumulator,
                               const Multiplier& multiplier) {
  if (scheme.format == MultiplierFormat::float32) {
    const float product = static_cast<float>(accumulator) * multiplier.factor;
    return cast<std::int32_t>(round_to_integral(product, scheme.rounding));
  }
  std::int64_t product = std::int64_t{accumulator} * multiplier.mantissa;
  int shift = multiplier.shift;
  if (shift < 0) {
    const std::int64_t power = std::int64_t{1} << (shift < -31 ? 31 : -shift);
    return detail::saturate_to_int32(detail::saturate_to_int32(product) * power);
  }
  if (scheme.roundings == Roundings::twice) {
    const int first_shift = shift < 31 ? shift : 31;
    product = rounding_shift_right(product, first_shift, Rounding::half_up);
    shift -= first_shift;
  }
  return detail::saturate_to_int32(rounding_shift_right(product, shift, scheme.rounding));
}

/// The whole range of an integer type of up to 16 bits.
constexpr OutputRange full_range(DType dtype, std::int32_t zero_point = 0) {
  return {zero_point, static_cast<std::int32_t>(lowest_integer(dtype)),
          static_cast<std::int32_t>(highest_integer(dtype))};
}

template <class Out>
constexpr Out requantize(const RequantScheme& scheme, std::int32_t accumulator, const Multiplier& multiplier,
                         const OutputRange& range = full_range(dtype_of<Out>)) {
  const std::int64_t shifted = std::int64_t{rescale(scheme, accumulator, multiplier)} + range.zero_point;
  return static_cast<Out>(detail::clamp(shifted, range.lowest, range.highest));
}

namespace rules {

struct Requantize : Rule {
  static constexpr std::string_view name = "requantize";
  static constexpr std::string_view summary =
      "the accumulator times the multiplier, plus the zero point, clamped";
  static constexpr DTypeSet inputs = dtypes::int32;
  static constexpr DTypeSet outputs = dtypes::int8 | dtypes::uint8 | dtypes::int16;
};

}  // namespace rules

OPSEM_END_NAMESPACE
