// From an accumulator to a narrow integer: scales to a multiplier, then the multiplier to a result.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/fraction.hpp"
#include "opsem/rules/requant_scheme.hpp"
#include "opsem/rules/rule.hpp"

namespace opsem {

/// mantissa / 2^shift in the fixed-point formats, `factor` in the float ones.
struct Multiplier {
  std::int32_t mantissa = 0;  ///< not negative
  std::int32_t shift = 0;     ///< at most 62; negative shifts left
  double factor = 0;

  // For float32. In turn, it computes (accumulator * before * factor + bias) * after, or divides by `after`.
  // Otherwise it computes (accumulator + bias * before) * factor, where that sum is rounded once.
  float bias = -0.0F;
  float before = 1;
  float after = 1;
};

struct OutputRange {
  std::int32_t zero_point;
  std::int32_t lowest;  ///< both within the output type
  std::int32_t highest;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// In turn, the one multiplier that the steps come close to.
constexpr double compose_scales(ScaleComposition composition, float input, float weight, float output) {
  const float product = input * weight;
  switch (composition) {
    case ScaleComposition::float32_product: return double{product} / double{output};
    case ScaleComposition::float32: return product / output;
    case ScaleComposition::float32_reciprocal: return product * (1 / output);
    default: return double{input} * double{weight} / double{output};
  }
}

namespace detail {

inline double real_value(const Fraction& fraction) {
  return std::ldexp(fraction.multiplier, -fraction.shift);
}

/// What a format with few bits makes of `real`. A 31-bit mantissa holds that exactly.
inline double coarsened(MultiplierFormat format, double real) {
  switch (format) {
    case MultiplierFormat::q8:
      return real < 0x1p52 ? round_to_integral(real * 256, Rounding::half_even) / 256 : real;
    case MultiplierFormat::nearest_32_bits: return real_value(nearest_fraction(cast<float>(real), 32));
    case MultiplierFormat::nearest_8_bits: return real_value(nearest_fraction(cast<float>(real), 8));
    case MultiplierFormat::truncated_8_bits: return real_value(truncated_fraction(real));
    default: return real;
  }
}

}  // namespace detail

/// Nothing if `real` is negative, or not finite in the format. In fixed point, less than 2^-32 becomes 0.
inline std::optional<Multiplier> encode_multiplier(MultiplierFormat format, double real) {
  const bool is_float32 = format == MultiplierFormat::float32;
  const double largest = is_float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(real >= 0 && real <= largest)) return std::nullopt;
  if (!is_fixed_point(format)) return Multiplier{0, 0, is_float32 ? static_cast<float>(real) : real};

  Fraction q31 = q31_fraction(detail::coarsened(format, real));
  if (q31.shift < -30 && format == MultiplierFormat::q31_capped) {
    return Multiplier{std::numeric_limits<std::int32_t>::max(), 1};
  }
  if (format == MultiplierFormat::q15 || format == MultiplierFormat::q15_narrowing) {
    const std::int64_t high = rounding_shift_right(q31.multiplier, 16, Rounding::half_up);
    q31.multiplier = static_cast<std::int32_t>(detail::saturate_to_int16(high) << 16);
  }
  return Multiplier{q31.multiplier, 31 + q31.shift};
}

/// For any scales, as frameworks that do not check them do. Fixed point takes what it cannot encode for 0.
inline Multiplier make_unchecked_multiplier(const RequantScheme& scheme, float input_scale,
                                            float weight_scale, float output_scale) {
  if (is_in_turn(scheme.composition) && scheme.format == MultiplierFormat::float32) {
    const float after =
        scheme.composition == ScaleComposition::in_turn_dividing ? output_scale : 1 / output_scale;
    return scheme.composition == ScaleComposition::product_in_turn
               ? Multiplier{0, 0, input_scale * weight_scale, -0.0F, 1, after}
               : Multiplier{0, 0, weight_scale, -0.0F, input_scale, after};
  }
  const double real = compose_scales(scheme.composition, input_scale, weight_scale, output_scale);
  if (is_fixed_point(scheme.format))
    return encode_multiplier(scheme.format, real).value_or(Multiplier{0, 31});
  return {0, 0, scheme.format == MultiplierFormat::float32 ? static_cast<float>(real) : real};
}

inline bool is_usable_scale(float scale) { return scale > 0 && std::isfinite(scale); }

/// Nothing unless every scale is positive and finite, and so is the multiplier.
inline std::optional<Multiplier> make_multiplier(const RequantScheme& scheme, float input_scale,
                                                 float weight_scale, float output_scale) {
  const bool usable =
      is_usable_scale(input_scale) && is_usable_scale(weight_scale) && is_usable_scale(output_scale);
  const double real = compose_scales(scheme.composition, input_scale, weight_scale, output_scale);
  if (!usable || !encode_multiplier(scheme.format, real)) return std::nullopt;
  return make_unchecked_multiplier(scheme, input_scale, weight_scale, output_scale);
}

namespace detail {

/// value / 2^shift. A negative shift gives a value that is exact within int32, and else merely outside it.
constexpr std::int64_t shift_either_way(std::int64_t value, int shift, Rounding rounding) {
  if (shift >= 0) return rounding_shift_right(value, shift, rounding);
  return saturate_to_int32(value) * (std::int64_t{1} << (shift < -31 ? 31 : -shift));
}

/// The accumulator is first saturated to 48 bits for q15, and to 32 for the other formats.
constexpr std::int64_t fixed_point_product(const RequantScheme& scheme, std::int64_t accumulator,
                                           const Multiplier& multiplier) {
  std::int64_t mantissa = multiplier.mantissa;
  int shift = multiplier.shift;
  if (scheme.format == MultiplierFormat::q15) {
    accumulator = clamp(accumulator, -(std::int64_t{1} << 47), std::int64_t{1} << 47);
    return shift_either_way(accumulator * (mantissa >> 16), shift - 16, scheme.rounding);
  }
  accumulator = saturate_to_int32(accumulator);
  if (scheme.format == MultiplierFormat::q15_narrowing) {
    accumulator = saturate_to_int16(shift_either_way(accumulator, shift - 31, Rounding::half_up));
    shift = 31;
  }
  if (scheme.roundings == Roundings::once)
    return shift_either_way(accumulator * mantissa, shift, scheme.rounding);
  const int first_shift = shift < 31 ? shift : 31;
  const std::int64_t high = shift_either_way(accumulator * mantissa, first_shift, Rounding::half_up);
  return rounding_shift_right(high, shift - first_shift, scheme.rounding);
}

/// Before the last rounding. `zero_point` is added in the format's own precision.
inline double float_product(const RequantScheme& scheme, std::int64_t accumulator,
                            const Multiplier& multiplier, std::int32_t zero_point) {
  if (scheme.format == MultiplierFormat::float64) {
    return unfused(static_cast<double>(accumulator) * multiplier.factor) + zero_point;
  }
  const auto factor = static_cast<float>(multiplier.factor);
  auto value = static_cast<float>(accumulator);
  if (is_in_turn(scheme.composition)) {
    value = unfused(value * multiplier.before * factor) + multiplier.bias;
    value = scheme.composition == ScaleComposition::in_turn_dividing ? value / multiplier.after
                                                                     : value * multiplier.after;
  } else {
    if (multiplier.bias != 0 || multiplier.before != 1)
      value = std::fma(multiplier.bias, multiplier.before, value);
    value *= factor;
  }
  return zero_point == 0 ? value : unfused(value) + static_cast<float>(zero_point);
}

/// With the zero point, and not yet clamped. Far outside int32 it is only somewhere on the right side.
inline std::int64_t rounded_float_product(const RequantScheme& scheme, std::int64_t accumulator,
                                          const Multiplier& multiplier, std::int32_t zero_point) {
  constexpr std::int64_t far = std::int64_t{1} << 62;
  const std::int32_t early = scheme.zero_point == ZeroPoint::before_rounding ? zero_point : 0;
  const double rounded =
      round_to_integral(float_product(scheme, accumulator, multiplier, early), scheme.rounding);
  if (std::isnan(rounded))
    return scheme.nan == NanGives::zero ? 0 : scheme.nan == NanGives::highest ? far : -far;
  if (scheme.overflow == Overflow::lowest_beyond_int32 && !fits(rounded, DType::int32)) return -far;
  return clamp(cast<std::int64_t>(rounded), -far, far) + (zero_point - early);
}

/// Code in gemmlowp's line applies a left shift to the accumulator in int32, before it multiplies.
constexpr Hazard left_shift_hazard(const RequantScheme& scheme, std::int64_t accumulator,
                                   const Multiplier& multiplier) {
  if (scheme.roundings != Roundings::twice) return Hazard::none;
  const int left = multiplier.shift < 31 ? 31 - multiplier.shift : 0;
  const std::int64_t raised = shift_either_way(accumulator, -left, Rounding::half_up);
  return hazard_if(raised != saturate_to_int32(raised), Hazard::shift_overflow);
}

}  // namespace detail

/// The whole range of an integer type that fits int32.
constexpr OutputRange full_range(DType dtype, std::int32_t zero_point = 0) {
  return {zero_point, static_cast<std::int32_t>(lowest_integer(dtype)),
          static_cast<std::int32_t>(highest_integer(dtype))};
}

/// The accumulator times the multiplier, rounded as the scheme says, plus the zero point, clamped to the
/// range. With a multiplier above 1, gemmlowp and its heirs can overflow before they multiply; this stays
/// exact.
template <class Out>
constexpr Out requantize(const RequantScheme& scheme, std::int64_t accumulator, const Multiplier& multiplier,
                         const OutputRange& range = full_range(dtype_of<Out>)) {
  const std::int64_t shifted =
      is_fixed_point(scheme.format)
          ? detail::fixed_point_product(scheme, accumulator, multiplier) + range.zero_point
          : detail::rounded_float_product(scheme, accumulator, multiplier, range.zero_point);
  if (scheme.overflow == Overflow::wraps) return static_cast<Out>(shifted);
  const bool spares_lowest = scheme.overflow == Overflow::saturates_symmetrically && std::is_signed_v<Out> &&
                             range.lowest == std::numeric_limits<Out>::lowest() &&
                             range.lowest < range.highest;
  constexpr std::int32_t highest_float = 0x7FFFFF80;
  const bool stops_short = scheme.overflow == Overflow::saturates_in_float && range.highest > highest_float;
  return static_cast<Out>(detail::clamp(shifted, range.lowest + (spares_lowest ? 1 : 0),
                                        stops_short ? highest_float : range.highest));
}

/// With no zero point, and saturated only to int32.
constexpr std::int32_t rescale(const RequantScheme& scheme, std::int64_t accumulator,
                               const Multiplier& multiplier) {
  return requantize<std::int32_t>(scheme, accumulator, multiplier);
}

namespace rules {

struct Requantize : Rule {
  static constexpr std::string_view name = "requantize";
  static constexpr std::string_view summary =
      "the accumulator times the multiplier, plus the zero point, clamped";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::int64;

  /// A float is neither rounded to an integer nor clamped.
  static constexpr DTypeSet outputs =
      dtypes::int8 | dtypes::uint8 | dtypes::int16 | dtypes::int32 | dtypes::float32;
};

}  // namespace rules

OPSEM_END_NAMESPACE
