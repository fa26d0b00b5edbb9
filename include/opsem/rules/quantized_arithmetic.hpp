// Sums, products and means of quantized values, from stored integers to a stored integer.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "opsem/rules/requantize.hpp"

namespace opsem {

/// A stored integer q stands for (q - zero_point) * scale.
struct Affine {
  float scale = 1;
  std::int32_t zero_point = 0;
};

struct QuantizedOperands {
  DType dtype = DType::none;  ///< of x
  Affine x;
  Affine y;
  float output_scale = 1;
  OutputRange range = {};
  RequantScheme scheme = {};
  std::int32_t y_sign = 1;  ///< -1 makes a sum a difference
  std::int64_t count = 1;   ///< of a mean's terms; x is then their sum
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

constexpr std::int32_t clamp_to(const OutputRange& range, std::int64_t value) {
  return static_cast<std::int32_t>(clamp(value, range.lowest, range.highest));
}

/// A float that already holds the zero point, rounded and clamped as the scheme says.
inline std::int32_t finish_float(const QuantizedOperands& with, float value) {
  const OutputRange bounds = {0, with.range.lowest, with.range.highest};
  return requantize<std::int32_t>(with.scheme, 1, {0, 0, value}, bounds);
}

inline Multiplier q31_of(double real) {
  return encode_multiplier(MultiplierFormat::q31, real).value_or(Multiplier{0, 31});
}

inline Multiplier product_multiplier(const QuantizedOperands& with) {
  return make_unchecked_multiplier(with.scheme, with.x.scale, with.y.scale, with.output_scale);
}

constexpr std::int64_t centred_product(const QuantizedOperands& with, std::int64_t x, std::int64_t y) {
  return (x - with.x.zero_point) * (y - with.y.zero_point);
}

/// Both operands are raised by `headroom` bits and brought to twice the larger scale, so that their sum has
/// room.
struct SumMultipliers {
  explicit SumMultipliers(const QuantizedOperands& with) : headroom(with.dtype == DType::int16 ? 15 : 20) {
    const double common = 2 * double{std::fmax(with.x.scale, with.y.scale)};
    x = q31_of(with.x.scale / common);
    y = q31_of(with.y.scale / common);
    output = q31_of(common / std::ldexp(double{with.output_scale}, headroom));
  }

  int headroom;
  Multiplier x;
  Multiplier y;
  Multiplier output;
};

/// `term(raised operand, multiplier)` rescales one operand.
template <class Term>
auto rescaled_sum(const QuantizedOperands& with, bool through_int16, Term term) {
  return [=, by = SumMultipliers(with)](std::int64_t x, std::int64_t y) -> Outcome<std::int32_t> {
    const std::int64_t unit = std::int64_t{1} << by.headroom;
    const std::int64_t sum =
        term((x - with.x.zero_point) * unit, by.x) + with.y_sign * term((y - with.y.zero_point) * unit, by.y);
    const std::int64_t shifted = std::int64_t{rescale(with.scheme, sum, by.output)} + with.range.zero_point;
    const bool wraps = through_int16 && with.dtype != DType::int16;
    return {clamp_to(with.range, wraps ? cast<std::int16_t>(shifted) : shifted),
            hazard_if(by.output.shift < 31, Hazard::shift_overflow)};
  };
}

/// Both ratios to the output scale as integers with one shift, the larger with 21 bits.
struct SharedShift {
  explicit SharedShift(const QuantizedOperands& with) {
    const float ratios[] = {with.x.scale / with.output_scale, with.y.scale / with.output_scale};
    int exponent = 0;
    std::frexp(std::fmax(ratios[0], ratios[1]), &exponent);
    shift = static_cast<int>(clamp(21 - exponent, 1, 30));
    const auto fixed = [&](float ratio) {
      return cast<std::int32_t>(round_to_integral(std::ldexp(double{ratio}, shift), Rounding::half_even));
    };
    x = fixed(ratios[0]);
    y = with.y_sign * fixed(ratios[1]);
  }

  int shift;
  std::int32_t x;
  std::int32_t y;
};

/// In float, as TFLite tests for a power of two.
inline float rough_log2(float scale) { return unfused(std::log(scale) * (1 / std::log(2.0F))); }
inline int nearest_log2(float scale) { return cast<int>(std::round(rough_log2(scale))); }
inline bool is_near_power_of_two(float scale) {
  return std::abs(rough_log2(scale) - std::round(rough_log2(scale))) < 1e-3F;
}

}  // namespace detail

namespace rules {

/// Takes stored integers, widened to int32 unless it lists their own type. A rule of one operand is given a y
/// of 1.
struct QuantizedRule : PreparedRule {
  using Parameters = QuantizedOperands;
  static constexpr int operands = 2;
  static constexpr DTypeSet inputs = dtypes::int32;
};

struct RescaledProduct : QuantizedRule {
  static constexpr std::string_view name = "rescaled_product";
  static constexpr std::string_view summary =
      "the product of the operands less their zero points, requantized";
  static constexpr DTypeSet inputs = dtypes::bytes | dtypes::int32;
  static auto prepare(const QuantizedOperands& with) {
    return [with, by = detail::product_multiplier(with)](std::int64_t x,
                                                         std::int64_t y) -> Outcome<std::int32_t> {
      const std::int64_t product = detail::centred_product(with, x, y);
      return {requantize<std::int32_t>(with.scheme, product, by, with.range),
              detail::left_shift_hazard(with.scheme, product, by)};
    };
  }
};

struct RescaledProductThroughInt16 : QuantizedRule {
  static constexpr std::string_view name = "rescaled_product_through_int16";
  static constexpr std::string_view summary =
      "rescaled_product, saturated to int16, where the zero point can wrap it";
  static auto prepare(const QuantizedOperands& with) {
    return [with, by = detail::product_multiplier(with)](std::int64_t x, std::int64_t y) {
      const auto narrow = requantize<std::int16_t>(with.scheme, detail::centred_product(with, x, y), by);
      return detail::clamp_to(with.range, cast<std::int16_t>(narrow + with.range.zero_point));
    };
  }
};

struct RescaledSum : QuantizedRule {
  static constexpr std::string_view name = "rescaled_sum";
  static constexpr std::string_view summary =
      "the sum of the operands, each raised 20 bits (int16: 15) and at twice the larger scale, requantized";
  static constexpr DTypeSet inputs = dtypes::bytes | dtypes::int32;
  static auto prepare(const QuantizedOperands& with) {
    return detail::rescaled_sum(with, false,
                                [scheme = with.scheme](std::int64_t raised, const Multiplier& by) {
                                  return detail::fixed_point_product(scheme, raised, by);
                                });
  }
};

struct RescaledSumShiftingFirst : QuantizedRule {
  static constexpr std::string_view name = "rescaled_sum_shifting_first";
  static constexpr std::string_view summary =
      "rescaled_sum, with each operand shifted, unrounded, before its multiply";
  static auto prepare(const QuantizedOperands& with) {
    return detail::rescaled_sum(with, true, [](std::int64_t raised, const Multiplier& by) {
      return rounding_shift_right((raised >> (by.shift - 31)) * by.mantissa, 31, Rounding::half_up);
    });
  }
};

struct RescaledSumShiftingLast : QuantizedRule {
  static constexpr std::string_view name = "rescaled_sum_shifting_last";
  static constexpr std::string_view summary =
      "rescaled_sum, with each operand shifted, unrounded, after its multiply";
  static auto prepare(const QuantizedOperands& with) {
    return detail::rescaled_sum(with, true, [](std::int64_t raised, const Multiplier& by) {
      return rounding_shift_right(raised * by.mantissa, 31, Rounding::half_up) >> (by.shift - 31);
    });
  }
};

struct ShiftedSum : QuantizedRule {
  static constexpr std::string_view name = "shifted_sum";
  static constexpr std::string_view summary =
      "each operand is shifted to the output's scale, ties away from zero";
  static auto prepare(const QuantizedOperands& with) {
    const auto shift_of = [&](const Affine& operand) {
      return detail::nearest_log2(with.output_scale) - detail::nearest_log2(operand.scale);
    };
    return [with, x_shift = shift_of(with.x), y_shift = shift_of(with.y)](std::int64_t x, std::int64_t y) {
      const auto shifted = [](std::int64_t value, int shift) {
        return rounding_shift_right(value, static_cast<int>(detail::clamp(shift, 0, 62)),
                                    Rounding::half_away);
      };
      // The mask of the bits shifted out is an int16 too.
      return Outcome<std::int32_t>{
          detail::clamp_to(with.range, shifted(x, x_shift) + with.y_sign * shifted(y, y_shift)),
          detail::hazard_if(x_shift > 15 || y_shift > 15, Hazard::shift_overflow)};
    };
  }
};

struct FixedPointSum : QuantizedRule {
  static constexpr std::string_view name = "fixed_point_sum";
  static constexpr std::string_view summary =
      "two 21-bit multipliers with one shift; the sum is rounded once, ties up";
  static constexpr DTypeSet inputs = dtypes::bytes | dtypes::int32;
  static auto prepare(const QuantizedOperands& with) {
    return [with, by = detail::SharedShift(with)](std::int64_t x, std::int64_t y) {
      const std::int64_t sum = (x - with.x.zero_point) * by.x + (y - with.y.zero_point) * by.y;
      return detail::clamp_to(with.range,
                              rounding_shift_right(sum, by.shift, Rounding::half_up) + with.range.zero_point);
    };
  }
};

struct FusedSum : QuantizedRule {
  static constexpr std::string_view name = "fused_sum";
  static constexpr std::string_view summary =
      "fma(x, x's ratio, fma(y, y's ratio, all three zero points)), in float32";
  static auto prepare(const QuantizedOperands& with) {
    const float x_ratio = with.x.scale / with.output_scale;
    const float y_ratio = with.y.scale / with.output_scale;
    const float offset =
        cast<float>(with.range.zero_point) -
        std::fma(x_ratio, cast<float>(with.x.zero_point), y_ratio * cast<float>(with.y.zero_point));
    return [=](std::int32_t x, std::int32_t y) {
      return detail::finish_float(
          with, std::fma(cast<float>(x), x_ratio, std::fma(cast<float>(y), y_ratio, offset)));
    };
  }
};

struct MeanByDividedMultiplier : QuantizedRule {
  static constexpr std::string_view name = "mean_by_divided_multiplier";
  static constexpr std::string_view summary =
      "the sum less its zero points, requantized by a mantissa divided by the count";
  static auto prepare(const QuantizedOperands& with) {
    Multiplier by = detail::product_multiplier(with);
    int raised = 0;
    while (raised < 32 && by.shift + raised < 62 && with.count >> (raised + 1) != 0) ++raised;
    by = {static_cast<std::int32_t>((std::int64_t{by.mantissa} << raised) / with.count), by.shift + raised};
    return [with, by](std::int64_t sum, std::int64_t /*one*/) -> Outcome<std::int32_t> {
      const std::int64_t centred = sum - with.count * with.x.zero_point;
      return {requantize<std::int32_t>(with.scheme, centred, by, with.range),
              detail::left_shift_hazard(with.scheme, centred, by)};
    };
  }
};

struct MeanWithRoundedOffset : QuantizedRule {
  static constexpr std::string_view name = "mean_with_rounded_offset";
  static constexpr std::string_view summary =
      "the stored values' sum, requantized, less the zero point rescaled and rounded";
  static auto prepare(const QuantizedOperands& with) {
    const float offset = cast<float>(with.x.zero_point) * with.x.scale / with.output_scale;
    const std::int64_t rounded = cast<std::int32_t>(offset + (offset > 0 ? 0.5F : -0.5F));
    const Multiplier by = detail::q31_of(with.x.scale / (cast<float>(with.count) * with.output_scale));
    return [=](std::int64_t sum, std::int64_t /*one*/) -> Outcome<std::int32_t> {
      return {detail::clamp_to(with.range, rescale(with.scheme, sum, by) - rounded + with.range.zero_point),
              detail::left_shift_hazard(with.scheme, sum, by)};
    };
  }
};

struct MeanInFloat : QuantizedRule {
  static constexpr std::string_view name = "mean_in_float";
  static constexpr std::string_view summary =
      "the stored values' sum times a factor, plus both zero points, in float32";
  static auto prepare(const QuantizedOperands& with) {
    const float factor = with.x.scale / with.output_scale * (1 / cast<float>(with.count));
    const float offset =
        cast<float>(with.range.zero_point) - unfused(cast<float>(with.count * with.x.zero_point) * factor);
    return [=](std::int32_t sum, std::int32_t /*one*/) {
      return detail::finish_float(with, unfused(cast<float>(sum) * factor) + offset);
    };
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
