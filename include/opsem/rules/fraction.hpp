// The searches that turn a real multiplier into an integer and a right shift, as TPU-MLIR stores them.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "opsem/rules/cast.hpp"

namespace opsem {

/// multiplier / 2^shift. Either may be negative.
struct Fraction {
  std::int32_t multiplier = 1;
  std::int32_t shift = 0;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// The nearest fraction whose multiplier is smaller than the largest integer of `bits` bits, 8 or 32, judged
/// in float. Of equally near ones, that with the least shift. If none fits, `real` rounded, with a shift of
/// 0.
inline Fraction nearest_fraction(float real, int bits = 32, int lowest_shift = -32, int highest_shift = 30) {
  const double limit = std::ldexp(1.0, bits - 1) - 1;
  const auto multiplier_at = [real](int shift) { return std::round(std::ldexp(double{real}, shift)); };
  int best = 0;
  float least_error = std::numeric_limits<float>::max();
  for (int shift = lowest_shift; shift <= highest_shift; ++shift) {
    const double multiplier = multiplier_at(shift);
    const auto error = static_cast<float>(std::abs(std::ldexp(multiplier, -shift) - double{real}));
    if (std::abs(multiplier) < limit && error < least_error) {
      least_error = error;
      best = shift;
    }
  }
  return {cast<std::int32_t>(multiplier_at(best)), best};
}

/// Rounded down, at the least shift that gives a multiplier from 63 to 127. `real` is not negative.
inline Fraction truncated_fraction(double real) {
  for (int shift = 0; shift <= 62; ++shift) {
    if (std::ldexp(real, shift + 1) >= 127)
      return {cast<std::int32_t>(std::fmin(std::ldexp(real, shift), 127)), shift};
  }
  return {0, 0};
}

/// A multiplier of 31 fractional bits, and the shift that is left after those: real = multiplier / 2^(31 +
/// shift). Less than 2^-32 becomes 0.
inline Fraction q31_fraction(double real) {
  int exponent = 0;
  double multiplier = std::round(std::frexp(real, &exponent) * 0x1p31);
  if (multiplier == 0x1p31) {
    multiplier /= 2;
    ++exponent;
  }
  return exponent < -31 ? Fraction{0, 0} : Fraction{cast<std::int32_t>(multiplier), -exponent};
}

/// The same for hardware that cannot shift left, which takes 0.999999 for anything from 1 up.
inline Fraction q31_fraction_below_one(double real) { return q31_fraction(real < 1 ? real : 0.999999); }

OPSEM_END_NAMESPACE
