// Powers. Those of floats rest on libm, so operators declare them approximate.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/rules/arithmetic.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE

/// x to the power y, by squaring. `multiply` is each step.
template <class T, class Multiply>
constexpr T power_by_squaring(T x, std::uint64_t y, T one, Multiply multiply) {
  T result = one;
  for (; y != 0; y >>= 1, x = multiply(x, x)) {
    if (y % 2 != 0) result = multiply(result, x);
  }
  return result;
}

/// Wraps. A negative exponent gives 0, unless x is 1 or -1.
template <class T, class Exponent>
constexpr T wrapping_power(T x, Exponent y) {
  const bool is_unit = x == 1 || (std::is_signed_v<T> && x == static_cast<T>(-1));
  if (Exponent{0} > y && !is_unit) return 0;
  return power_by_squaring(x, static_cast<std::uint64_t>(y), T{1}, wrapping_multiply<T>);
}

namespace rules {

struct WrappingPower : ScalarRule {
  static constexpr std::string_view name = "wrapping_power";
  static constexpr std::string_view summary =
      "exact, and wraps; a negative exponent gives 0, unless x is 1 or -1";
  static constexpr DTypeSet inputs = dtypes::integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return wrapping_power(x, y);
  }
};

struct WrappingPowerOfSixBits : ScalarRule {
  static constexpr std::string_view name = "wrapping_power_of_six_bits";
  static constexpr std::string_view summary =
      "exact, and wraps, with the exponent read modulo 64; 0 to any power but 0 is 0";
  static constexpr DTypeSet inputs = dtypes::integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return x == 0 && y != 0 ? x : wrapping_power(x, y & 63);
  }
};

struct PowerInDouble : ScalarRule {
  static constexpr std::string_view name = "power_in_double";
  static constexpr std::string_view summary = "C's pow on doubles, truncated";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::int64 | dtypes::uint32 | dtypes::uint64;
  static constexpr DType second = DType::float64;
  template <class T>
  static T apply(T x, double y) {
    return cast<T>(std::pow(static_cast<double>(x), y));
  }
  template <class T>
  static Hazard hazards(T x, double y) {
    return detail::hazard_if(!detail::fits(std::pow(static_cast<double>(x), y), dtype_of<T>),
                             Hazard::beyond_target);
  }
};

struct PowerInDoubleOrZero : PowerInDouble {
  static constexpr std::string_view name = "power_in_double_or_zero";
  static constexpr std::string_view summary = "power_in_double, but 0 to a negative power is 0";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::int64;
  template <class T>
  static T apply(T x, double y) {
    return x == 0 && y < 0 ? x : PowerInDouble::apply(x, y);
  }
  template <class T>
  static Hazard hazards(T x, double y) {
    return x == 0 ? Hazard::none : PowerInDouble::hazards(x, y);
  }
};

struct PowerOrProducts : PowerInDouble {
  static constexpr std::string_view name = "power_or_products";
  static constexpr std::string_view summary = "power_in_double, but squares and cubes are products that wrap";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::int64;
  template <class T>
  static T apply(T x, double y) {
    return y == 2 || y == 3 ? wrapping_power(x, static_cast<int>(y)) : PowerInDouble::apply(x, y);
  }
  template <class T>
  static Hazard hazards(T x, double y) {
    return y == 2 || y == 3 ? Hazard::none : PowerInDouble::hazards(x, y);
  }
};

template <DType Exponent>
struct ExactPowerRule : ScalarRule {
  static constexpr std::string_view summary = "the power, where it is a whole number that fits the type";
  static constexpr DTypeSet inputs = dtypes::int32 | dtypes::int64;
  static constexpr DType second = Exponent;
  template <class T>
  static T apply(T x, ElementOf<Exponent> y) {
    // Beyond 64, only 0, 1 and -1 have such a power, so only the exponent's parity counts.
    const bool is_long = std::abs(static_cast<double>(y)) > 64;
    return wrapping_power(x, cast<std::int64_t>(is_long ? 64 + trunc_mod<decltype(y)>(y, 2) : y));
  }
  template <class T>
  static Hazard hazards(T x, ElementOf<Exponent> y) {
    // A power that has wrapped is far from the one in double.
    const auto real = static_cast<double>(y);
    const double near = std::pow(static_cast<double>(x), real);
    const bool exact = std::isfinite(real) && real == std::trunc(real) &&
                       (real >= 0 || std::abs(near) == 1) &&
                       std::abs(near - static_cast<double>(apply(x, y))) <= 0x1p20;
    return detail::hazard_if(!exact, Hazard::beyond_target);
  }
};

struct ExactPower : ExactPowerRule<DType::int64> {
  static constexpr std::string_view name = "exact_power";
};

struct ExactUnsignedPower : ExactPowerRule<DType::uint64> {
  static constexpr std::string_view name = "exact_unsigned_power";
};

struct ExactFloatPower : ExactPowerRule<DType::float64> {
  static constexpr std::string_view name = "exact_float_power";
};

struct FloatPower : ScalarRule {
  static constexpr std::string_view name = "float_power";
  static constexpr std::string_view summary = "C's pow, on doubles";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    return static_cast<T>(std::pow(double{x}, double{y}));
  }
};

struct PowerInFloat : ScalarRule {
  static constexpr std::string_view name = "power_in_float";
  static constexpr std::string_view summary = "C's powf";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y) { return std::pow(x, y); }
};

struct PowerOrRoot : ScalarRule {
  static constexpr std::string_view name = "power_or_root";
  static constexpr std::string_view summary =
      "float_power, but sqrt for the exponent 0.5, so -0 stays and -inf gives NaN";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    return y == T{0.5} ? std::sqrt(x) : FloatPower::apply(x, y);
  }
};

struct PowerOrRoots : ScalarRule {
  static constexpr std::string_view name = "power_or_roots";
  static constexpr std::string_view summary = "power_or_root, and 1 / sqrt for the exponent -0.5";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    return y == T{-0.5} ? 1 / std::sqrt(x) : PowerOrRoot::apply(x, y);
  }
};

struct PowerOverflowingEarly : ScalarRule {
  static constexpr std::string_view name = "power_overflowing_early";
  static constexpr std::string_view summary = "float_power, but infinite above 1.79769e308";
  static constexpr DTypeSet inputs = dtypes::float64;
  static double apply(double x, double y) {
    const double power = std::pow(x, y);
    return std::abs(power) > 1.79769e308 ? 2 * power : power;
  }
};

struct PowerOrClampedProducts : ScalarRule {
  static constexpr std::string_view name = "power_or_clamped_products";
  static constexpr std::string_view summary =
      "float_power, but within 1e-5 of a positive whole exponent, products that stop at the largest float";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y) {
    const float whole = std::round(y);
    if (!(whole >= 1 && whole < 0x1p31F && std::abs(y - whole) < 1e-5F)) return FloatPower::apply(x, y);
    const auto multiply = [](float a, float b) {
      return std::isinf(a * b) ? std::copysign(std::numeric_limits<float>::max(), a * b) : a * b;
    };
    float power = x;
    for (int bit = std::ilogb(whole) - 1; bit >= 0; --bit) {
      power = multiply(power, power);
      if ((static_cast<std::int32_t>(whole) >> bit) % 2 != 0) power = multiply(power, x);
    }
    return power;
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
