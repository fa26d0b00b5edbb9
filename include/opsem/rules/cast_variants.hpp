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
      "from float32, rounds to nearest if the last kept bit is odd, and truncates if it is even";
  static constexpr DTypeSet inputs = (dtypes::integers - dtypes::bytes) | dtypes::wide_floats;
  static constexpr DTypeSet outputs = dtypes::bfloat16;
  template <class To, class From>
  static To apply(From from) {
    const auto bits = detail::bit_cast<std::uint32_t>(cast<float>(from));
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

struct CastWithinFloat32 : CastRule {
  static constexpr std::string_view name = "cast_within_float32";
  static constexpr std::string_view summary = "rounds to float32; infinity becomes the largest finite one";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  static constexpr DTypeSet outputs = dtypes::wide_floats;
  template <class To, class From>
  static To apply(From from) {
    const auto rounded = static_cast<float>(from);
    return std::isinf(rounded) ? std::copysign(std::numeric_limits<float>::max(), rounded) : rounded;
  }
};

struct CastNearestOrLowest : CastRule {
  static constexpr std::string_view name = "cast_nearest_or_lowest";
  static constexpr std::string_view summary =
      "ties to even, and the lowest int32 beyond its range; then a byte saturates, and other types wrap";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::integers;
  static constexpr Rounding rounding = Rounding::half_even;
  template <class To>
  static To apply(float from) {
    const float whole = round_to_integral(from, rounding);
    const std::int32_t word = detail::fits(whole, DType::int32) ? cast<std::int32_t>(whole) : INT32_MIN;
    return sizeof(To) == 1 ? cast<To>(cast<float>(word)) : cast<To>(word);
  }
};

struct CastSaturatingLate : CastRule {
  static constexpr std::string_view name = "cast_saturating_late";
  static constexpr std::string_view summary =
      "rounds to even, and saturates from 480 (float8_e4m3fn, NaN too) or 65536 (float8_e5m2)";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::float8s;
  template <class To>
  static To apply(float from) {
    const bool saturates =
        std::is_same_v<To, float8_e4m3fn> ? !(std::abs(from) < 480) : std::abs(from) >= 65536;
    return To(saturates ? std::copysign(widen(To::largest()), from) : from);
  }
};

struct CastIsPositive : CastRule {
  static constexpr std::string_view name = "cast_is_positive";
  static constexpr std::string_view summary = "true above zero";
  static constexpr DTypeSet inputs = dtypes::integers;
  static constexpr DTypeSet outputs = dtypes::boolean;
  template <class To, class From>
  static To apply(From from) {
    return from > 0;
  }
};

struct CastMagnitudeIsPositive : CastRule {
  static constexpr std::string_view name = "cast_magnitude_is_positive";
  static constexpr std::string_view summary =
      "true if the magnitude is above zero: not NaN, nor the lowest int32";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::boolean;
  template <class To, class From>
  static To apply(From from) {
    return (std::is_integral_v<From> && from == std::numeric_limits<From>::lowest()) ? false
                                                                                     : from > 0 || from < 0;
  }
};

struct CastSaturatingNibble : CastRule {
  static constexpr std::string_view name = "cast_saturating_nibble";
  static constexpr std::string_view summary = "truncates and saturates; NaN is 0";
  static constexpr DTypeSet inputs = dtypes::floats | dtypes::float8s;
  static constexpr DTypeSet outputs = dtypes::nibbles;
  template <class To, class From>
  static To apply(From from) {
    return To(static_cast<int>(
        detail::clamp(cast<int>(from), lowest_integer(dtype_of<To>), highest_integer(dtype_of<To>))));
  }
};

struct CastClampedToFloat16 : CastRule {
  static constexpr std::string_view name = "cast_clamped_to_float_16";
  static constexpr std::string_view summary = "rounds to even; too large a value becomes 65504";
  static constexpr DTypeSet inputs = dtypes::int32;
  static constexpr DTypeSet outputs = dtypes::float16;
  template <class To, class From>
  static To apply(From from) {
    return saturating_cast<To>(from);
  }
};

struct CastThroughSoftFloat16 : CastRule {
  static constexpr std::string_view name = "cast_through_soft_float_16";
  static constexpr std::string_view summary =
      "through float32 and float16, which doubles a value below 2^-15 whose mantissa rounds up to 2";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  static constexpr DTypeSet outputs = dtypes::float16 | dtypes::float8s;
  template <class To, class From>
  static To apply(From from) {
    const auto single = static_cast<float>(from);
    const bool carries =
        std::abs(single) < 0x1p-15F && (detail::bit_cast<std::uint32_t>(single) & 0x7FF000) == 0x7FF000;
    return cast<To>(float16(carries ? 2 * single : single));
  }
};

struct CastLowWordIsPositive : CastRule {
  static constexpr std::string_view name = "cast_low_word_is_positive";
  static constexpr std::string_view summary = "true if the low 32 bits, read as signed, are above zero";
  static constexpr DTypeSet inputs = dtypes::uint32 | dtypes::uint64;
  static constexpr DTypeSet outputs = dtypes::boolean;
  template <class To, class From>
  static To apply(From from) {
    return cast<std::int32_t>(from) > 0;
  }
};

struct CastNanToHighest : CastRule {
  static constexpr std::string_view name = "cast_nan_to_highest";
  static constexpr std::string_view summary = "truncates and saturates; NaN gives the highest value";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  static constexpr DTypeSet outputs = (dtypes::integers - dtypes::uint64) | dtypes::nibbles;
  template <class To, class From>
  static To apply(From from) {
    const From number = std::isnan(from) ? std::numeric_limits<From>::infinity() : from;
    if constexpr (std::is_integral_v<To>) {
      return cast<To>(number);
    } else {
      return CastSaturatingNibble::apply<To>(number);
    }
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
