// Requantization as other projects define it, written out from their formulas and with none of opsem's code.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <gemmlowp/fixedpoint/fixedpoint.h>

namespace opsem::test::chips {

struct Scales {
  float input;
  float weight;
  float output;

  double in_double() const { return double{input} * double{weight} / double{output}; }
  float in_float() const { return input * weight / output; }
};

/// mantissa / 2^shift, with the mantissa from 2^30 to below 2^31.
struct Q31 {
  Q31(std::int64_t given_mantissa, int given_shift) : mantissa(given_mantissa), shift(given_shift) {}
  explicit Q31(double real) {
    mantissa = std::llround(std::frexp(real, &shift) * 0x1p31);
    shift = 31 - shift;
    if (mantissa == 1LL << 31) *this = {1 << 30, shift - 1};
  }

  std::int64_t mantissa = 0;
  int shift = 0;
};

inline std::int64_t ties_up(std::int64_t value, int shift) {
  return shift == 0 ? value : (value + (1LL << (shift - 1))) >> shift;
}

/// The left shift wraps, as TFLite's does in practice.
inline std::int64_t by_gemmlowp(std::int32_t a, Q31 by) {
  const auto raised = static_cast<std::int32_t>(static_cast<std::uint32_t>(a) << std::max(31 - by.shift, 0));
  const std::int32_t high =
      gemmlowp::SaturatingRoundingDoublingHighMul(raised, static_cast<std::int32_t>(by.mantissa));
  return gemmlowp::RoundingDivideByPOT(high, std::max(by.shift - 31, 0));
}

inline std::int64_t once(std::int32_t a, Q31 by) { return ties_up(a * by.mantissa, by.shift); }
inline std::int64_t by_bare_shift(std::int32_t a, Q31 by) { return a * by.mantissa >> by.shift; }

inline std::int64_t twice_up(std::int32_t a, Q31 by) {
  return by.shift <= 31 ? once(a, by) : ties_up(ties_up(a * by.mantissa, 31), by.shift - 31);
}

inline std::int64_t once_away(std::int32_t a, Q31 by) {
  return a < 0 ? -ties_up(-(a * by.mantissa), by.shift) : once(a, by);
}

inline std::int64_t in_15_bits(std::int32_t a, Q31 by) {
  return ties_up(a * std::min<std::int64_t>(ties_up(by.mantissa, 16), 32767), by.shift - 16);
}

/// Keeps a product from being fused into the sum that follows.
inline float stored(float value) {
  const volatile float kept = value;
  return kept;
}

inline std::int64_t in_float(std::int32_t a, float by) { return std::llrint(static_cast<float>(a) * by); }

inline std::int8_t to_int8(std::int64_t value) {
  return static_cast<std::int8_t>(std::clamp<std::int64_t>(value, -128, 127));
}

}  // namespace opsem::test::chips
