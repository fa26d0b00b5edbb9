// Quantized sums and products on the vector path.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/kernels/prepared.hpp"
#include "opsem/kernels/requantize.hpp"
#include "opsem/rules/quantized_arithmetic.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Form>
std::optional<Form> form_if(bool covered, Form form) {
  return covered ? std::optional(form) : std::nullopt;
}

/// For a multiplier of at most 1.
inline UniformLanes lanes_of(const RequantScheme& scheme, const Multiplier& by, std::int32_t zero_point) {
  return {scheme, simd::Ints(by.mantissa), simd::SharedCount(by.shift > 31 ? by.shift - 31 : 0), zero_point};
}

/// Their sums and products leave room in int32 for a zero point.
inline bool has_short_operands(const QuantizedOperands& with) {
  const bool centred = with.x.zero_point == 0 && with.y.zero_point == 0;
  return (bit_width(with.dtype) == 8 || (with.dtype == DType::int16 && centred)) &&
         fits(with.range.zero_point, DType::int16);
}

template <>
struct PreparedBatchForm<rules::RescaledProduct> {
  static constexpr bool exists = true;
  static auto prepare(const QuantizedOperands& with) {
    const Multiplier by = product_multiplier(with);
    const bool fixed = UniformLanes::covers(with.scheme) && by.shift >= 31;
    const auto form = [with, fixed, fixed_point = lanes_of(with.scheme, by, with.range.zero_point),
                       factor = simd::Floats(cast<float>(by.factor)),
                       in_float = FloatLanes(with.scheme, with.range.zero_point)](simd::Ints x,
                                                                                  simd::Ints y) {
      const simd::Ints product = (x - with.x.zero_point) * (y - with.y.zero_point);
      return clamp_to(with.range, fixed ? fixed_point.rescale(product) : in_float.rescale(product, factor));
    };
    return form_if(has_short_operands(with) &&
                       (fixed || (FloatLanes::covers(with.scheme) && with.range.highest <= UINT16_MAX)),
                   form);
  }
};

template <>
struct PreparedBatchForm<rules::RescaledSum> {
  static constexpr bool exists = true;
  static auto prepare(const QuantizedOperands& with) {
    const SumMultipliers by(with);
    const auto term_of = [&](const Affine& operand, const Multiplier& multiplier) {
      // The operand with the larger scale is only halved.
      return [lanes = lanes_of(with.scheme, multiplier, 0), up = simd::SharedCount(by.headroom),
              half_way = simd::SharedCount(by.headroom - 1), zero_point = operand.zero_point,
              halves = multiplier.mantissa == 1 << 30 && multiplier.shift == 31](simd::Ints stored) {
        return halves ? simd::shift_left(stored - zero_point, half_way)
                      : lanes.rescale(simd::shift_left(stored - zero_point, up));
      };
    };
    const auto form = [with, of_x = term_of(with.x, by.x), of_y = term_of(with.y, by.y),
                       of_sum = lanes_of(with.scheme, by.output, with.range.zero_point)](simd::Ints x,
                                                                                         simd::Ints y) {
      return clamp_to(with.range, of_sum.rescale(with.y_sign < 0 ? of_x(x) - of_y(y) : of_x(x) + of_y(y)));
    };
    return form_if(has_short_operands(with) && UniformLanes::covers(with.scheme) && by.output.shift >= 31,
                   form);
  }
};

template <>
struct PreparedBatchForm<rules::FixedPointSum> {
  static constexpr bool exists = true;
  static auto prepare(const QuantizedOperands& with) {
    const SharedShift by(with);
    const auto form = [with, by](simd::Ints x, simd::Ints y) {
      const simd::Ints sum = (x - with.x.zero_point) * by.x + (y - with.y.zero_point) * by.y;
      return clamp_to(with.range, ((sum + (1 << (by.shift - 1))) >> by.shift) + with.range.zero_point);
    };
    return form_if(bit_width(with.dtype) == 8 && by.shift > 1, form);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
