// The arithmetic of requantization on a batch of accumulators.
#pragma once

#include <cstdint>

#include "opsem/rules/requantize.hpp"
#include "opsem/simd/primitives.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Whether a word and a shift can hold the scheme's multipliers, as long as those have no bias.
constexpr bool has_compact_multipliers(const RequantScheme& scheme) {
  return scheme.format != MultiplierFormat::float64 && !is_in_turn(scheme.composition);
}

#ifdef OPSEM_SIMD

/// Multipliers in fixed point, lane by lane: a high multiply, then a rounding shift.
template <class Shift>
class FixedPointLanes {
 public:
  /// Without the first rounding, the high multiply drops bits that only a tie toward +infinity can ignore.
  static bool covers(const RequantScheme& scheme) {
    const bool rounds_so = scheme.rounding == Rounding::half_up ||
                           (scheme.rounding == Rounding::half_away && scheme.roundings == Roundings::twice);
    const bool is_q15_twice = scheme.format == MultiplierFormat::q15 && scheme.roundings == Roundings::twice;
    return rounds_so && is_fixed_point(scheme.format) && scheme.format != MultiplierFormat::q15_narrowing &&
           !is_q15_twice && scheme.overflow == Overflow::saturates;
  }

  /// `right` is the shift less 31, and not negative.
  FixedPointLanes(const RequantScheme& scheme, simd::Ints mantissa, Shift right, std::int32_t zero_point)
      : mantissa_(mantissa), last_bit_(0 - ((0 - right) >> 31)), other_bits_(right - last_bit_) {
    const simd::Ints shifts = simd::Ints(0) - last_bit_;  // all ones, unless the shift is 0
    nudge_ = simd::Ints(1 << 30) & (scheme.roundings == Roundings::twice ? simd::Ints(-1) : ~shifts);
    negative_tie_goes_down_ = shifts & simd::Ints(scheme.rounding == Rounding::half_away ? -1 : 0);
    offset_ = simd::shift_left(simd::Ints(zero_point), last_bit_) + last_bit_;
  }

  /// With the zero point. After a shift of less than 2 the sum could overflow, so bound the accumulator
  /// first.
  simd::Ints rescale(simd::Ints accumulator) const {
    const simd::Ints high = simd::multiply_high(accumulator, mantissa_, nudge_);
    const simd::Ints halves = simd::shift_right(high + ((high >> 31) & negative_tie_goes_down_), other_bits_);
    return simd::shift_right(halves + offset_, last_bit_);
  }

 private:
  simd::Ints mantissa_;
  Shift last_bit_;
  Shift other_bits_;
  simd::Ints nudge_;
  simd::Ints negative_tie_goes_down_;
  simd::Ints offset_;
};

using UniformLanes = FixedPointLanes<simd::SharedCount>;

/// One multiplier in fixed point, whose zero point and rounding fit one addend beside the high product. That
/// is nearly any from 2^-20 to a half.
class ShortcutLanes {
 public:
  /// Of a scheme that FixedPointLanes covers.
  static bool covers(const Multiplier& by, std::int32_t zero_point) {
    if (by.shift <= 31 || by.shift > 61) return false;
    const std::int64_t addend = addend_of(by, zero_point);
    return by.mantissa + (addend < 0 ? -addend : addend) < INT32_MAX;
  }

  ShortcutLanes(const RequantScheme& scheme, const Multiplier& by, std::int32_t zero_point)
      : mantissa_(by.mantissa),
        nudge_(scheme.roundings == Roundings::twice ? 1 << 30 : 0),
        addend_(static_cast<std::int32_t>(addend_of(by, zero_point))),
        right_(by.shift - 31) {}

  /// With the zero point.
  template <bool NegativeTieGoesDown>
  simd::Ints rescale(simd::Ints accumulator) const {
    const simd::Ints sum = simd::multiply_high(accumulator, mantissa_, nudge_) + addend_;
    return simd::shift_right(NegativeTieGoesDown ? sum + (accumulator >> 31) : sum, right_);
  }

 private:
  static std::int64_t addend_of(const Multiplier& by, std::int32_t zero_point) {
    return (2 * std::int64_t{zero_point} + 1) * (std::int64_t{1} << (by.shift - 32));
  }

  simd::Ints mantissa_;
  simd::Ints nudge_;
  simd::Ints addend_;
  simd::SharedCount right_;
};

/// Multipliers in float32, lane by lane.
class FloatLanes {
 public:
  static bool covers(const RequantScheme& scheme) {
    return has_compact_multipliers(scheme) && can_round(scheme);
  }

  static bool can_round(const RequantScheme& scheme) {
    return scheme.format == MultiplierFormat::float32 && scheme.rounding == Rounding::half_even &&
           scheme.nan == NanGives::lowest && scheme.overflow != Overflow::wraps &&
           scheme.overflow != Overflow::saturates_symmetrically;
  }

  FloatLanes(const RequantScheme& scheme, std::int32_t zero_point)
      : early_(scheme.zero_point == ZeroPoint::before_rounding ? zero_point : 0),
        late_(zero_point - early_),
        saturates_(scheme.overflow != Overflow::lowest_beyond_int32) {}

  /// With the zero point. Right for outputs of up to 16 bits.
  simd::Ints rescale(simd::Ints accumulator, simd::Floats factor) const {
    return round(simd::unfused_product(xsimd::batch_cast<float>(accumulator), factor));
  }

  simd::Ints round(simd::Floats value) const {
    if (early_ != 0) value += cast<float>(early_);
    const simd::Floats lowest(-bound);
    if (!saturates_) value = xsimd::select(value < simd::Floats(0x1p31F), value, lowest);
    value = xsimd::select(value > lowest, value, lowest);  // no NaN is left
    return simd::round_to_ints(xsimd::min(value, simd::Floats(bound))) + late_;
  }

 private:
  static constexpr float bound = 0x1p30F;

  std::int32_t early_;
  std::int32_t late_;
  bool saturates_;
};

/// Applies a multiplier's left shift beforehand. An accumulator that would pass `limit` is first brought
/// within it, from where it still saturates any output.
inline simd::Ints shift_left_saturating(simd::Ints accumulator, simd::Ints left, simd::Ints limit) {
  const simd::Ints bound = simd::shift_right(limit, left);
  return simd::shift_left(xsimd::min(xsimd::max(accumulator, ~bound), bound), left);
}

inline simd::Ints clamp_to(const OutputRange& range, simd::Ints values) {
  return xsimd::min(xsimd::max(values, simd::Ints(range.lowest)), simd::Ints(range.highest));
}

/// Leaves room for the zero point.
inline constexpr std::int32_t accumulator_limit = (1 << 30) - 1;

/// Any accumulator but zero saturates after a left shift this long, so longer ones need not be told apart.
inline constexpr int longest_left_shift = 24;

#endif

}  // namespace detail
OPSEM_END_NAMESPACE
