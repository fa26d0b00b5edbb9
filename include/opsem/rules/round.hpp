// Rounding modes, for floats and for integers that are shifted right.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/core/config.hpp"

namespace opsem {

enum class Rounding : std::uint8_t {
  half_even,    ///< to nearest: 0.5 gives 0, and -1.5 gives -2
  half_away,    ///< to nearest: 0.5 gives 1, and -1.5 gives -2
  half_up,      ///< to nearest: 0.5 gives 1, and -1.5 gives -1
  toward_zero,  ///< 0.9 gives 0, and -1.5 gives -1
  half_down,    ///< to nearest: 0.5 gives 0, and -1.5 gives -2
  down,         ///< as a bare shift does: 0.9 gives 0, and -1.1 gives -2
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

namespace detail {

constexpr std::int64_t clamp(std::int64_t value, std::int64_t lowest, std::int64_t highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

constexpr std::int64_t saturate_to_int16(std::int64_t value) { return clamp(value, INT16_MIN, INT16_MAX); }

constexpr std::int32_t saturate_to_int32(std::int64_t value) {
  return static_cast<std::int32_t>(clamp(value, INT32_MIN, INT32_MAX));
}

constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace detail

/// Keeps NaN, the infinities and the sign of zero.
template <class Float>
Float round_to_integral(Float value, Rounding rounding) {
  switch (rounding) {
    case Rounding::half_even: return std::nearbyint(value);
    case Rounding::half_away: return std::round(value);
    case Rounding::toward_zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::half_down:
    case Rounding::half_up: break;
  }
  const Float away = std::round(value);  // floor(value + 0.5) would round twice
  const Float step = rounding == Rounding::half_up ? 1 : -1;
  return value - away == step / 2 ? std::copysign(away + step, value) : away;
}

/// value / 2^shift, rounded. The shift is 0 to 62.
constexpr std::int64_t rounding_shift_right(std::int64_t value, int shift, Rounding rounding) {
  if (shift == 0) return value;
  const std::int64_t floor = value >> shift;
  const std::int64_t half = std::int64_t{1} << (shift - 1);
  const std::int64_t fraction = value & (2 * half - 1);
  bool up = false;
  switch (rounding) {
    case Rounding::half_even: up = fraction > half - (floor & 1); break;
    case Rounding::half_away: up = fraction > half - (value < 0 ? 0 : 1); break;
    case Rounding::half_up: up = fraction >= half; break;
    case Rounding::toward_zero: up = value < 0 && fraction != 0; break;
    case Rounding::half_down: up = fraction > half; break;
    case Rounding::down: break;
  }
  return floor + (up ? 1 : 0);
}

OPSEM_END_NAMESPACE
