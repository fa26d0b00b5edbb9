// bfloat16 as Sophgo's chips have it. The BM chips flush subnormals; CV18xx has no infinity and no NaN.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE

/// Ties to even. A result that would be subnormal becomes a zero of its sign.
inline bfloat16 to_bfloat16_flushing(float value) {
  const std::uint16_t bits = cast<bfloat16>(value).bits();
  return bfloat16::from_bits((bits & 0x7F80) == 0 ? bits & 0x8000 : bits);
}

/// Ties to even. NaN and both infinities become the largest positive number.
inline bfloat16 to_bfloat16_saturating(float value) {
  const auto rounded = cast<bfloat16>(value);
  return (rounded.bits() & 0x7F80) == 0x7F80 ? bfloat16::largest() : rounded;
}

/// The upper half of the bits.
inline bfloat16 to_bfloat16_truncating(float value) {
  return bfloat16::from_bits(static_cast<std::uint16_t>(detail::bit_cast<std::uint32_t>(value) >> 16));
}

namespace detail {

inline float normal_or_zero(float value) {
  return std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
}

}  // namespace detail

// CV18xx's arithmetic on bfloat16 values held in floats. Subnormals, read or written, and -0 become +0.

inline float saturating_bfloat16_sum(float x, float y) {
  using detail::normal_or_zero;
  return widen(to_bfloat16_saturating(normal_or_zero(normal_or_zero(x) + normal_or_zero(y))));
}

inline float saturating_bfloat16_product(float x, float y) {
  using detail::normal_or_zero;
  return widen(to_bfloat16_saturating(normal_or_zero(normal_or_zero(x) * normal_or_zero(y))));
}

namespace rules {

template <bfloat16 (*Convert)(float)>
struct CastToBfloat16 : CastRule {
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::bfloat16;
  template <class To, class From>
  static To apply(From from) {
    return Convert(from);
  }
};

struct Bfloat16Flushing : CastToBfloat16<to_bfloat16_flushing> {
  static constexpr std::string_view name = "to_bfloat16_flushing";
  static constexpr std::string_view summary = "rounds to even; a subnormal result becomes zero";
};

struct Bfloat16Saturating : CastToBfloat16<to_bfloat16_saturating> {
  static constexpr std::string_view name = "to_bfloat16_saturating";
  static constexpr std::string_view summary =
      "rounds to even; NaN and both infinities become the largest positive number";
};

struct Bfloat16Truncating : CastToBfloat16<to_bfloat16_truncating> {
  static constexpr std::string_view name = "to_bfloat16_truncating";
  static constexpr std::string_view summary = "drops the low 16 bits";
};

}  // namespace rules

OPSEM_END_NAMESPACE
