// TPU-MLIR's nine rounding modes, and its ways of multiplying an integer by a Fraction.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/rules/fraction.hpp"

namespace opsem {

/// The dialect names `half_odd` and `half_toward_zero`, and its interpreter lacks them: they round down.
enum class RoundMode : std::uint8_t {
  half_away,
  half_up,
  half_down,
  half_even,
  half_odd,
  half_toward_zero,
  toward_zero,
  up,
  down,
};

enum class FractionProduct : std::uint8_t {
  exact,       ///< in int64, rounded once
  in_float32,  ///< the value and the product are rounded to float first
  shift_only,  ///< the multiplier is ignored
  high_half,   ///< a Q31 multiplier: a left shift in int32, the product's high half with ties up, a right
               ///< shift
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

constexpr std::int64_t wrapping_product(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

}  // namespace detail

/// value / 2^shift. A negative shift goes left, and wraps. A shift beyond 63 counts as 63.
constexpr std::int64_t shift_right(std::int64_t value, int shift, RoundMode mode) {
  if (shift <= 0)
    return shift < -63 ? 0 : static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << -shift);
  if (shift > 62) {
    value = value >> 1 | (value & 1);  // the dropped bit sticks
    shift = 62;
  }
  const std::int64_t floor = value >> shift;
  const std::int64_t half = std::int64_t{1} << (shift - 1);
  const std::int64_t fraction = value & (2 * half - 1);
  switch (mode) {
    case RoundMode::half_away: return rounding_shift_right(value, shift, Rounding::half_away);
    case RoundMode::half_up: return rounding_shift_right(value, shift, Rounding::half_up);
    case RoundMode::half_even: return rounding_shift_right(value, shift, Rounding::half_even);
    case RoundMode::toward_zero: return rounding_shift_right(value, shift, Rounding::toward_zero);
    case RoundMode::half_down: return floor + (fraction > half ? 1 : 0);
    case RoundMode::up: return floor + (fraction != 0 ? 1 : 0);
    default: return floor;
  }
}

/// NaN, and anything beyond int64, gives the lowest int64, as x86 converts it.
inline std::int64_t to_integer(double value, RoundMode mode) {
  if (!(std::abs(value) < 0x1p63)) return INT64_MIN;
  switch (mode) {
    case RoundMode::half_away: value = std::round(value); break;
    case RoundMode::half_up: value = std::floor(value + 0.5); break;
    case RoundMode::half_down: value = std::ceil(value - 0.5); break;
    case RoundMode::half_even: value = std::nearbyint(value); break;
    case RoundMode::toward_zero: break;
    case RoundMode::up: value = std::ceil(value); break;
    default: value = std::floor(value); break;
  }
  return static_cast<std::int64_t>(value);
}

/// TPU-MLIR's applyMultiplierAndRShift. For `high_half`, the shift is that of `q31_fraction`.
inline std::int64_t times_fraction(std::int64_t value, Fraction by, FractionProduct product, RoundMode mode) {
  switch (product) {
    case FractionProduct::exact:
      return shift_right(detail::wrapping_product(value, by.multiplier), by.shift, mode);
    case FractionProduct::in_float32:
      return to_integer(std::ldexp(static_cast<float>(value) * static_cast<float>(by.multiplier), -by.shift),
                        mode);
    case FractionProduct::shift_only: return shift_right(value, by.shift, mode);
    case FractionProduct::high_half: break;
  }
  const auto raised = static_cast<std::int32_t>(shift_right(value, by.shift < 0 ? by.shift : 0, mode));
  const std::int64_t high = shift_right(std::int64_t{raised} * by.multiplier, 31, RoundMode::half_up);
  return shift_right(detail::saturate_to_int32(high), by.shift > 0 ? by.shift : 0, mode);
}

OPSEM_END_NAMESPACE
