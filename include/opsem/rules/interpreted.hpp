// Quantized arithmetic as TPU-MLIR's interpreter does it. It holds every tensor in float32, so these rules
// take and give floats, and an integer beyond 2^24 is rounded.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "opsem/rules/bfloat16_variants.hpp"
#include "opsem/rules/requantize.hpp"
#include "opsem/rules/round_mode.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct InterpretedOperands {
  struct Side {
    double scale = 1;
    float zero_point = 0;
    Fraction by = {};
  };

  /// The fused Relu, or the operator itself.
  float rectified(float value) const {
    if (!has_relu) return value;
    value = value > 0 ? value : 0;
    return limit > 0 && value > limit ? limit : value;
  }

  float saturated(std::int64_t value) const {
    return static_cast<float>(clamp(value, range.lowest, range.highest));
  }
  float saturated(float value, RoundMode mode = RoundMode::half_away) const {
    return saturated(to_integer(value, mode));
  }
  float with_zero_point(std::int64_t value) const {
    return saturated(std::int64_t{saturate_to_int32(value)} + range.zero_point);
  }

  /// A centred operand times its fraction.
  std::int64_t rescaled(float value, const Side& side) const {
    return times_fraction(to_integer(value - side.zero_point, RoundMode::toward_zero), side.by, product,
                          rounding);
  }

  Side x;
  Side y;
  double output_scale = 1;
  OutputRange range = {};
  FractionProduct product = {};
  RoundMode rounding = {};
  bool has_relu = false;
  float limit = 0;
  float factor = 1;
  float offset = 0;
  int left_shift = 0;
  const float* tables[2] = {};  ///< of 256 entries
  double constant = 0;
};

/// x86's conversion, which gives the lowest value for anything beyond.
inline std::int64_t low_int32(float value) {
  return fits(value, DType::int32) ? cast<std::int32_t>(value) : INT32_MIN;
}

inline Outcome<float> int32_result(std::int64_t value) {
  const auto held = static_cast<float>(value);
  return {held, hazard_if(!fits(held, DType::int32), Hazard::beyond_int32)};
}

}  // namespace detail

namespace rules {

template <std::size_t Operands>
struct InterpretedRule : PreparedRule {
  static constexpr std::size_t operands = Operands;
  static constexpr DTypeSet inputs = dtypes::float32;
  using Parameters = detail::InterpretedOperands;
};

template <int Sign>
struct RoundingEach : InterpretedRule<2> {
  static auto prepare(const Parameters& with) {
    return [with](float x, float y) {
      const float sum = cast<float>(with.rescaled(x, with.x)) + Sign * cast<float>(with.rescaled(y, with.y));
      return with.saturated(with.rectified(sum) + cast<float>(with.range.zero_point));
    };
  }
};

struct SumOfRounded : RoundingEach<1> {
  static constexpr std::string_view name = "sum_of_rounded";
  static constexpr std::string_view summary =
      "each centred operand is rescaled and rounded, and then they are added";
};

struct DifferenceOfRounded : RoundingEach<-1> {
  static constexpr std::string_view name = "difference_of_rounded";
  static constexpr std::string_view summary =
      "each operand is rescaled and rounded, and then they are subtracted";
};

template <int Sign>
struct RoundingOnce : InterpretedRule<2> {
  static auto prepare(const Parameters& with) {
    return [with, shift = detail::InterpretedOperands::Side{1, 0, {1, with.x.by.shift}}](float x, float y) {
      const float sum = unfused(x * cast<float>(with.x.by.multiplier)) +
                        unfused(Sign * y * cast<float>(with.y.by.multiplier));
      return with.saturated(with.rescaled(with.rectified(sum), shift));
    };
  }
};

struct RoundedSum : RoundingOnce<1> {
  static constexpr std::string_view name = "rounded_sum";
  static constexpr std::string_view summary = "x * its multiplier + y * its multiplier, and then one shift";
};

struct RoundedDifference : RoundingOnce<-1> {
  static constexpr std::string_view name = "rounded_difference";
  static constexpr std::string_view summary = "x * its multiplier - y * its multiplier, and then one shift";
};

struct DifferenceOfReals : InterpretedRule<2> {
  static constexpr std::string_view name = "difference_of_reals";
  static constexpr std::string_view summary =
      "dequantizes, subtracts and quantizes in float32, with ties away and the zero point inside";
  static auto prepare(const Parameters& with) {
    return [with, inverse = cast<float>(1 / with.output_scale)](float x, float y) {
      const float difference = unfused((x - with.x.zero_point) * cast<float>(with.x.scale)) -
                               unfused((y - with.y.zero_point) * cast<float>(with.y.scale));
      return with.saturated(unfused(with.rectified(difference) * inverse) +
                            cast<float>(with.range.zero_point));
    };
  }
};

struct ProductByFraction : InterpretedRule<2> {
  static constexpr std::string_view name = "product_by_fraction";
  static constexpr std::string_view summary = "the centred operands' product, rescaled, plus the zero point";
  static auto prepare(const Parameters& with) {
    return [with, side = detail::InterpretedOperands::Side{1, 0, with.x.by}](float x, float y) {
      const float product = with.rectified((x - with.x.zero_point) * (y - with.y.zero_point));
      return with.with_zero_point(with.rescaled(product, side));
    };
  }
};

struct SumWithConstant : InterpretedRule<1> {
  static constexpr std::string_view name = "sum_with_constant";
  static constexpr std::string_view summary = "x + const_val in float64, rounded to float32";
  static auto prepare(const Parameters& with) {
    return [with](float x) { return with.rectified(cast<float>(x + with.constant)); };
  }
};

struct ProductWithConstant : InterpretedRule<1> {
  static constexpr std::string_view name = "product_with_constant";
  static constexpr std::string_view summary = "x * const_val in float32";
  static auto prepare(const Parameters& with) {
    return [factor = cast<float>(with.constant)](float x) { return x * factor; };
  }
};

struct ShiftedSumWithConstant : InterpretedRule<1> {
  static constexpr std::string_view name = "shifted_sum_with_constant";
  static constexpr std::string_view summary =
      "the centred input * multiplier + const_val, truncated, then shifted; no zero point is added";
  static auto prepare(const Parameters& with) {
    return [with, unshifted = Parameters::Side{1, with.x.zero_point, {with.x.by.multiplier, 0}}](float x) {
      const std::int64_t sum =
          to_integer(cast<double>(with.rescaled(x, unshifted)) + with.constant, RoundMode::toward_zero);
      const std::int64_t shifted = times_fraction(sum, {1, with.x.by.shift}, with.product, with.rounding);
      return with.saturated(with.has_relu && shifted < 0 ? 0 : shifted);
    };
  }
};

struct RectifiedAsStored : InterpretedRule<1> {
  static constexpr std::string_view name = "rectified_as_stored";
  static constexpr std::string_view summary =
      "the stored integer, from 0 to the limit; the scales are ignored";
  static auto prepare(Parameters with) {
    with.has_relu = true;
    return [with](float x) { return with.saturated(with.rectified(x)); };
  }
};

struct RescaleByFraction : InterpretedRule<1> {
  static constexpr std::string_view name = "rescale_by_fraction";
  static constexpr std::string_view summary = "the centred input, rescaled, plus the zero point";
  static auto prepare(const Parameters& with) {
    return [with](float x) {
      const bool wraps = with.product == FractionProduct::high_half;
      return with.with_zero_point(with.rescaled(wraps ? cast<float>(detail::low_int32(x)) : x, with.x));
    };
  }
};

struct WidenByFraction : InterpretedRule<1> {
  static constexpr std::string_view name = "widen_by_fraction";
  static constexpr std::string_view summary = "the centred input, rescaled, and not saturated";
  static auto prepare(const Parameters& with) {
    return [with](float x) { return detail::int32_result(with.rescaled(x, with.x)); };
  }
};

struct WidenByHighHalf : InterpretedRule<1> {
  static constexpr std::string_view name = "widen_by_high_half";
  static constexpr std::string_view summary =
      "the centred input * multiplier * 2^(lshift - 31) with ties up, then the shift; not saturated";
  static auto prepare(const Parameters& with) {
    return [with](float x) {
      const std::int64_t product = cast<std::int64_t>(x - with.x.zero_point) * with.x.by.multiplier;
      const std::int64_t high =
          shift_right(shift_right(product, -with.left_shift, {}), 31, RoundMode::half_up);
      return detail::int32_result(shift_right(high, with.x.by.shift, with.rounding));
    };
  }
};

struct ScaleThenZeroPoint : InterpretedRule<1> {
  static constexpr std::string_view name = "scale_then_zero_point";
  static constexpr std::string_view summary =
      "x * scale in float32, rounded, plus the zero point; it wraps to int32";
  static auto prepare(const Parameters& with) {
    return [with](float x) {
      const auto rounded = cast<std::uint32_t>(to_integer(x * with.factor, with.rounding));
      return with.saturated(
          std::int64_t{cast<std::int32_t>(rounded + cast<std::uint32_t>(with.range.zero_point))});
    };
  }
};

struct ScaleWithOffset : InterpretedRule<1> {
  static constexpr std::string_view name = "scale_with_offset";
  static constexpr std::string_view summary = "x * scale + offset in float32, rounded; it wraps to int32";
  static auto prepare(const Parameters& with) {
    return [with](float x) {
      const std::int64_t rounded = to_integer(unfused(x * with.factor) + with.offset, with.rounding);
      return with.saturated(std::int64_t{cast<std::int32_t>(rounded)});
    };
  }
};

struct ScaleAndSaturate : InterpretedRule<1> {
  static constexpr std::string_view name = "scale_and_saturate";
  static constexpr std::string_view summary =
      "rounds, after any scale; NaN and 2^63 or more give the lowest value";
  static auto prepare(const Parameters& with) {
    return [with](float x) { return with.saturated(x * with.factor, with.rounding); };
  }
};

template <class Narrow>
struct QuantizeByReciprocalIn : InterpretedRule<1> {
  static auto prepare(const Parameters& with) {
    const auto narrowed = [](float value) { return widen(cast<Narrow>(value)); };
    return [with, narrowed, inverse = narrowed(cast<float>(1 / with.output_scale))](float x) {
      return with.saturated(std::round(narrowed(x * inverse)) + cast<float>(with.range.zero_point));
    };
  }
};

struct QuantizeByRoundedReciprocal : QuantizeByReciprocalIn<float> {
  static constexpr std::string_view name = "quantize_by_rounded_reciprocal";
  static constexpr std::string_view summary =
      "x * float32(1 / scale), ties away, plus the zero point; NaN and 2^63 or more give the lowest value";
};

struct QuantizeByFloat16Reciprocal : QuantizeByReciprocalIn<float16> {
  static constexpr std::string_view name = "quantize_by_float16_reciprocal";
  static constexpr std::string_view summary =
      "x * (1 / scale) in float16, ties away, plus the zero point; NaN and an overflow give the lowest value";
};

struct QuantizeByBfloat16Reciprocal : QuantizeByReciprocalIn<bfloat16> {
  static constexpr std::string_view name = "quantize_by_bfloat16_reciprocal";
  static constexpr std::string_view summary =
      "x * (1 / scale) in bfloat16, ties away, plus the zero point; NaN and 2^63 or more give the lowest "
      "value";
};

struct QuantizeInBfloat16 : InterpretedRule<1> {
  static constexpr std::string_view name = "quantize_in_bfloat16";
  static constexpr std::string_view summary =
      "x truncated to bfloat16, times 1 / scale in bfloat16, plus the zero point, ties to even";
  static auto prepare(const Parameters& with) {
    return [with, inverse = widen(to_bfloat16_saturating(cast<float>(1 / with.output_scale)))](float x) {
      const float product = saturating_bfloat16_product(widen(to_bfloat16_truncating(x)), inverse);
      return with.saturated(product + cast<float>(with.range.zero_point), RoundMode::half_even);
    };
  }
};

template <class Narrow>
struct DequantizeIn : InterpretedRule<1> {
  static auto prepare(const Parameters& with) {
    const auto narrowed = [](float value) { return widen(cast<Narrow>(value)); };
    return [narrowed, zero_point = with.x.zero_point, scale = narrowed(cast<float>(with.x.scale))](float x) {
      return scale * narrowed(x - zero_point);
    };
  }
};

struct DequantizeInFloat32 : DequantizeIn<float> {
  static constexpr std::string_view name = "dequantize_in_float32";
  static constexpr std::string_view summary = "(x - zero point) * scale in float32";
};

struct DequantizeInFloat16 : DequantizeIn<float16> {
  static constexpr std::string_view name = "dequantize_in_float16";
  static constexpr std::string_view summary = "(x - zero point) * scale, each rounded to float16 first";
};

struct DequantizeInBfloat16 : DequantizeIn<bfloat16> {
  static constexpr std::string_view name = "dequantize_in_bfloat16";
  static constexpr std::string_view summary = "(x - zero point) * scale, each rounded to bfloat16 first";
};

struct DequantizeToBfloat16 : InterpretedRule<1> {
  static constexpr std::string_view name = "dequantize_to_bfloat16";
  static constexpr std::string_view summary =
      "(x - zero point) * the scale in bfloat16, rounded to bfloat16 whatever the result's type";
  static auto prepare(const Parameters& with) {
    return [zero_point = with.x.zero_point,
            scale = widen(to_bfloat16_saturating(cast<float>(with.x.scale)))](float x) {
      return saturating_bfloat16_product(widen(to_bfloat16_truncating(x)) - zero_point, scale);
    };
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
