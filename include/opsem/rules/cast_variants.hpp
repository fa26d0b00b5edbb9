// Conversions that are close to those of cast.hpp, and round another way or differ at an edge.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct CastTowardZero : CastRule {
  static constexpr std::string_view name = "cast_toward_zero";
  static constexpr std::string_view summary = "drops the low bits; above 65504, float16 gives infinity";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::half_floats;
  template <class To>
  static To apply(float from) {
    if (std::is_same_v<To, float16> && std::abs(from) > widen(To::largest())) return To(2.0 * from);
    const To nearest(from);
    return std::abs(widen(nearest)) > std::abs(from)
               ? To::from_bits(static_cast<std::uint16_t>(nearest.bits() - 1))
               : nearest;
  }
};

struct CastWithWrappedShift : CastRule {
  static constexpr std::string_view name = "cast_with_wrapped_shift";
  static constexpr std::string_view summary =
      "rounds to even, but below 2^-77 the mantissa's shift is taken modulo 64";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::float16;
  template <class To>
  static To apply(float from) {
    const auto bits = detail::bit_cast<std::uint32_t>(std::abs(from));
    const auto exponent = static_cast<int>(bits >> 23);
    if (exponent > 49) return To(from);
    return To(std::copysign(std::ldexp((bits & 0x7FFFFF) | 0x800000, -37 - (113 - exponent) % 64), from));
  }
};

struct CastRoundingOdd : CastRule {
  static constexpr std::string_view name = "cast_rounding_odd";
  static constexpr std::string_view summary =
      "rounds to nearest if the last kept bit is odd, and truncates if it is even";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::bfloat16;
  template <class To>
  static To apply(float from) {
    const auto bits = detail::bit_cast<std::uint32_t>(from);
    return To::from_bits(static_cast<std::uint16_t>((bits + ((bits & 0x10000) >> 1)) >> 16));
  }
};

struct CastHalfAway : CastRule {
  static constexpr std::string_view name = "cast_half_away";
  static constexpr std::string_view summary =
      "rounds to the nearest integer, ties away from zero, then wraps";
  static constexpr DTypeSet inputs = dtypes::floats | dtypes::float8s;
  static constexpr DTypeSet outputs = dtypes::nibbles;
  static constexpr Rounding rounding = Rounding::half_away;
  template <class To, class From>
  static To apply(From from) {
    return cast<To>(round_to_integral(widen(from), rounding));
  }
};

struct CastAnyBitSet : CastRule {
  static constexpr std::string_view name = "cast_any_bit_set";
  static constexpr std::string_view summary = "true unless every bit is zero, so -0 is true";
  static constexpr DTypeSet inputs = dtypes::float8s;
  static constexpr DTypeSet outputs = dtypes::boolean;
  template <class To, class From>
  static To apply(From from) {
    return from.bits() != 0;
  }
};

struct CastWithOverflowGap : CastRule {
  static constexpr std::string_view name = "cast_with_overflow_gap";
  static constexpr std::string_view summary =
      "rounds to even, but float8_e4m3fn gives 448 on [480, 496) and float8_e5m2 gives NaN on [61440, 65536)";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::float8s;
  template <class To>
  static To apply(float from) {
    const float magnitude = std::abs(from);
    if constexpr (std::is_same_v<To, float8_e4m3fn>) {
      return magnitude >= 480 && magnitude < 496 ? saturating_cast<To>(from) : To(from);
    } else {
      return To(magnitude >= 61440 && magnitude < 65536 ? std::numeric_limits<float>::quiet_NaN() : from);
    }
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
