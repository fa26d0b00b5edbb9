// Inputs on which a framework has no stable result, or refuses, whichever rule it follows elsewhere.
#pragma once

#include <limits>

#include "opsem/rules/flushing.hpp"
#include "opsem/rules/shift.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct OppositeZeros : HazardTest<2, dtypes::wide_floats, Hazard::opposite_zeros> {
  static constexpr std::string_view name = "opposite_zeros";
  static constexpr std::string_view summary = "x and y are zeros of opposite signs";
  template <class V>
  static auto apply(V x, V y) {
    return x == 0 && y == 0 && detail::has_sign_bit(x) != detail::has_sign_bit(y);
  }
};

struct NegativeZero : HazardTest<1, dtypes::wide_floats, Hazard::negative_zero> {
  static constexpr std::string_view name = "negative_zero";
  static constexpr std::string_view summary = "x is -0";
  template <class V>
  static auto apply(V x) {
    return x == 0 && detail::has_sign_bit(x);
  }
};

struct NegativeZeroOverPositive : HazardTest<2, dtypes::wide_floats, Hazard::negative_zero> {
  static constexpr std::string_view name = "negative_zero_over_positive";
  static constexpr std::string_view summary = "x is -0 and y is positive";
  template <class V>
  static auto apply(V x, V y) {
    return NegativeZero::apply(x) && y > 0;
  }
};

struct ZeroWithOddSlope : HazardTest<2, dtypes::float32, Hazard::negative_zero> {
  static constexpr std::string_view name = "zero_with_odd_slope";
  static constexpr std::string_view summary = "x is zero, and the slope has its sign bit or is not finite";
  template <class V>
  static auto apply(V x, V slope) {
    return x == 0 && (detail::has_sign_bit(slope) || slope * 0 != 0);
  }
};

struct Subnormal : HazardTest<1, dtypes::wide_floats, Hazard::subnormal> {
  static constexpr std::string_view name = "subnormal";
  static constexpr std::string_view summary = "x is subnormal";
  template <class V>
  static auto apply(V x) {
    return detail::is_subnormal(x);
  }
};

struct NanOperand : HazardTest<1, dtypes::wide_floats, Hazard::nan_operand> {
  static constexpr std::string_view name = "nan_operand";
  static constexpr std::string_view summary = "x is NaN";
  template <class V>
  static auto apply(V x) {
    return detail::is_nan(x);
  }
};

struct EitherNan : HazardTest<2, dtypes::wide_floats, Hazard::nan_operand> {
  static constexpr std::string_view name = "either_nan";
  static constexpr std::string_view summary = "x or y is NaN";
  template <class V>
  static auto apply(V x, V y) {
    return detail::is_nan(x) || detail::is_nan(y);
  }
};

struct HugeQuotient : HazardTest<2, dtypes::wide_floats, Hazard::huge_quotient> {
  static constexpr std::string_view name = "huge_quotient";
  static constexpr std::string_view summary = "x is finite, y is not zero, and x / y overflows";
  template <class V>
  static auto apply(V x, V y) {
    const V infinity = detail::every<V>(std::numeric_limits<float>::infinity());
    return detail::without_sign(x) < infinity && y != 0 && detail::without_sign(x / y) == infinity;
  }
};

struct CountBeyondWidth : HazardTest<1, dtypes::integers, Hazard::wide_shift> {
  static constexpr std::string_view name = "count_beyond_width";
  static constexpr std::string_view summary = "it is negative, or not below the width";
  template <class V>
  static auto apply(V count) {
    return !detail::is_shift_in_range(count);
  }
};

struct CountBeyond31 : HazardTest<1, dtypes::integers, Hazard::wide_shift> {
  static constexpr std::string_view name = "count_beyond_31";
  static constexpr std::string_view summary = "it is negative or above 31";
  template <class V>
  static auto apply(V count) {
    return detail::UnsignedLanes<V>(count) > 31;
  }
};

struct NegativeExponent : HazardTest<1, dtypes::signed_integers, Hazard::negative_exponent> {
  static constexpr std::string_view name = "negative_exponent";
  static constexpr std::string_view summary = "it is negative";
  template <class V>
  static auto apply(V y) {
    return y < 0;
  }
};

struct BeyondBfloat16 : HazardTest<1, dtypes::float64, Hazard::outside_domain> {
  static constexpr std::string_view name = "beyond_bfloat16";
  static constexpr std::string_view summary = "it rounds to infinity in bfloat16, by way of float32";
  template <class V>
  static auto apply(V x) {
    return detail::without_sign(x) >= 0x1.feffffp127;
  }
};

struct Above32767 : HazardTest<1, dtypes::float32, Hazard::outside_domain> {
  static constexpr std::string_view name = "above_32767";
  static constexpr std::string_view summary = "it rounds to an int32 above 32767";
  template <class V>
  static auto apply(V x) {
    return x >= 32767.5F && x < 0x1p31F;
  }
};

struct ExponentialOverflows
    : HazardTest<1, dtypes::int32 | dtypes::int64 | dtypes::uint32 | dtypes::uint64, Hazard::outside_domain> {
  static constexpr std::string_view name = "exponential_overflows";
  static constexpr std::string_view summary = "exp(-x) overflows the type, with x read as signed";
  template <class V>
  static auto apply(V x) {
    constexpr int lowest =
        (sizeof(detail::Lane<V>) == 4 ? -21 : -43) - int{std::is_unsigned_v<detail::Lane<V>>};
    return detail::SignedLanes<V>(x) < lowest;
  }
};

struct OnlyBit31Orders : HazardTest<2, dtypes::int64, Hazard::depends_on_position> {
  static constexpr std::string_view name = "only_bit_31orders";
  static constexpr std::string_view summary = "x and y share their high half and differ in bit 31";
  template <class V>
  static auto apply(V x, V y) {
    return (x ^ y) >> 31 == 1;
  }
};

struct OnlyBit31OrdersZero : HazardTest<1, dtypes::int64, Hazard::depends_on_position> {
  static constexpr std::string_view name = "only_bit_31orders_zero";
  static constexpr std::string_view summary = "x is from 2^31 to 2^32 - 1";
  template <class V>
  static auto apply(V x) {
    return OnlyBit31Orders::apply(x, V{});
  }
};

struct HugePowerNearOne : HazardTest<2, dtypes::wide_floats, Hazard::depends_on_position> {
  static constexpr std::string_view name = "huge_power_near_one";
  static constexpr std::string_view summary =
      "abs(x) is the last number below 1, and abs(y) lies between 2^29 and 2^31 (float64: 2^61 and 2^63)";
  template <class V>
  static auto apply(V x, V y) {
    using Float = detail::Lane<V>;
    constexpr Float from = sizeof(Float) == 4 ? 0x1p29F : 0x1p61F;
    const V power = detail::without_sign(y);
    return detail::without_sign(x) == 1 - std::numeric_limits<Float>::epsilon() / 2 && power > from &&
           power < 4 * from;
  }
};

struct OddPowerOfSignedLimit : HazardTest<2, dtypes::wide_floats, Hazard::depends_on_position> {
  static constexpr std::string_view name = "odd_power_of_signed_limit";
  static constexpr std::string_view summary = "x is -0 or -inf, and y is odd and not 1";
  template <class V>
  static auto apply(V x, V y) {
    const auto is_whole = [](V magnitude) {
      constexpr auto anchor = 1 / std::numeric_limits<detail::Lane<V>>::epsilon();
      return magnitude >= anchor || (magnitude + anchor) - anchor == magnitude;
    };
    const V power = detail::without_sign(y);
    return detail::has_sign_bit(x) && (x == 0 || x < std::numeric_limits<detail::Lane<V>>::lowest()) &&
           y != 1 && is_whole(power) && !is_whole(power / 2);
  }
};

struct ZeroDivisor : HazardTest<1, dtypes::signed_integers | dtypes::float32, Hazard::zero_divisor> {
  static constexpr std::string_view name = "zero_divisor";
  static constexpr std::string_view summary = "it is zero";
  template <class V>
  static auto apply(V y) {
    return y == 0;
  }
};

struct FiniteFrom2To88 : HazardTest<1, dtypes::float32, Hazard::outside_domain> {
  static constexpr std::string_view name = "finite_from_2_to_88";
  static constexpr std::string_view summary = "it is finite, and its magnitude is 2^88 or more";
  template <class V>
  static auto apply(V x) {
    return detail::without_sign(x) >= 0x1p88F && x * 0 == 0;
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
