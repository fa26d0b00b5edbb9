// Division and remainder, truncating and flooring.
//
// These functions never trap. An integer zero divisor gives 0; the lowest integer over -1 gives itself, with
// remainder 0. float16 and bfloat16 are computed in float and rounded once.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T>
constexpr bool signs_differ(T a, T b) {
  if constexpr (std::is_unsigned_v<T>) {
    return false;
  } else {
    return (a < 0) != (b < 0);
  }
}

template <class T>
constexpr bool quotient_overflows(T x, T y) {
  return std::is_signed_v<T> && x == std::numeric_limits<T>::lowest() && y == static_cast<T>(-1);
}

/// Python's floor division, with every intermediate rounded to `Step`. It starts from the exact remainder, as
/// floor(x / y) is wrong where the quotient rounds up to an integer: 1 // 0.1 is 9.
template <class Step, class Float>
Float floor_div_by_remainder(Float x, Float y) {
  const auto step = [](Float value) { return static_cast<Float>(static_cast<Step>(value)); };
  if (y == 0) return x / y;
  const Float remainder = std::fmod(x, y);
  Float quotient = step(step(x - remainder) / y);
  if (remainder != 0 && signs_differ(remainder, y)) quotient = step(quotient - 1);
  if (quotient == 0) return std::copysign(Float{0}, x / y);
  const Float floor = std::floor(quotient);
  return quotient - floor > Float{0.5} ? step(floor + 1) : floor;
}

}  // namespace detail

/// The IEEE quotient of two floats.
template <class T>
T true_div(T x, T y) {
  static_assert(is_float(dtype_of<T>), "integers have no true quotient: choose trunc_div or floor_div");
  return static_cast<T>(widen(x) / widen(y));
}

/// The quotient rounded toward zero, as in C: -3 and 2 give -1. For floats, trunc(x / y).
template <class T>
constexpr T trunc_div(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    if (y == 0) return 0;
    return detail::quotient_overflows(x, y) ? x : static_cast<T>(x / y);
  } else {
    return static_cast<T>(std::trunc(widen(x) / widen(y)));
  }
}

/// The remainder of trunc_div, with the dividend's sign: -3 and 2 give -1. For floats, the exact fmod.
template <class T>
constexpr T trunc_mod(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return y == 0 || detail::quotient_overflows(x, y) ? T{0} : static_cast<T>(x % y);
  } else {
    return static_cast<T>(std::fmod(widen(x), widen(y)));
  }
}

/// The quotient rounded down, as in Python: -3 and 2 give -2.
template <class T>
constexpr T floor_div(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    const bool inexact = trunc_mod(x, y) != 0;
    const bool rounded_up = inexact & detail::signs_differ(x, y);  // no branch: signs are random
    return static_cast<T>(trunc_div(x, y) - static_cast<T>(rounded_up));
  } else {
    return static_cast<T>(detail::floor_div_by_remainder<ArithmeticOf<T>>(widen(x), widen(y)));
  }
}

/// The remainder of floor_div, with the divisor's sign: -3 and 2 give 1. A float zero has that sign too.
template <class T>
constexpr T floor_mod(T x, T y) {
  const auto divisor = widen(y);
  const auto remainder = trunc_mod(widen(x), divisor);
  if constexpr (!std::is_integral_v<T>) {
    if (remainder == 0) return static_cast<T>(std::copysign(remainder, divisor));
  }
  const bool wrong_sign = (remainder != 0) & detail::signs_differ(remainder, divisor);
  return static_cast<T>(remainder + (wrong_sign ? divisor : 0));
}

namespace rules {

struct DivisionRule : ScalarRule {
  static constexpr DTypeSet inputs = dtypes::numbers;

  template <class T>
  static constexpr Hazard hazards([[maybe_unused]] T x, [[maybe_unused]] T y) {
    if constexpr (std::is_integral_v<T>) {
      return detail::hazard_if(y == 0, Hazard::zero_divisor) |
             detail::hazard_if(detail::quotient_overflows(x, y), Hazard::quotient_overflow);
    } else {
      return Hazard::none;
    }
  }
};

struct TrueDiv : DivisionRule {
  static constexpr std::string_view name = "true_div";
  static constexpr std::string_view summary = "the IEEE quotient";
  static constexpr DTypeSet inputs = dtypes::floats;
  template <class T>
  static T apply(T x, T y) {
    return true_div(x, y);
  }
};

struct TruncDiv : DivisionRule {
  static constexpr std::string_view name = "trunc_div";
  static constexpr std::string_view summary = "the quotient rounded toward zero";
  template <class T>
  static constexpr T apply(T x, T y) {
    return trunc_div(x, y);
  }
};

struct FloorDiv : DivisionRule {
  static constexpr std::string_view name = "floor_div";
  static constexpr std::string_view summary = "the quotient rounded down, as in Python";
  template <class T>
  static constexpr T apply(T x, T y) {
    return floor_div(x, y);
  }
};

struct TruncMod : DivisionRule {
  static constexpr std::string_view name = "trunc_mod";
  static constexpr std::string_view summary = "the remainder with the dividend's sign";
  template <class T>
  static constexpr T apply(T x, T y) {
    return trunc_mod(x, y);
  }
};

struct FloorMod : DivisionRule {
  static constexpr std::string_view name = "floor_mod";
  static constexpr std::string_view summary = "the remainder with the divisor's sign";
  template <class T>
  static constexpr T apply(T x, T y) {
    return floor_mod(x, y);
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
