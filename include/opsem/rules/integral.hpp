// From a float to a whole number of the same type. Unless a rule says otherwise, a zero has the sign of x.
#pragma once

#include <cmath>

#include "opsem/rules/round.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct IntegralRule : ScalarRule {
  static constexpr std::size_t operands = 1;
  static constexpr DTypeSet inputs = dtypes::wide_floats;
};

struct RoundDown : IntegralRule {
  static constexpr std::string_view name = "round_down";
  static constexpr std::string_view summary = "floor";
  template <class T>
  static T apply(T x) {
    return std::floor(x);
  }
};

struct RoundUp : IntegralRule {
  static constexpr std::string_view name = "round_up";
  static constexpr std::string_view summary = "ceil";
  template <class T>
  static T apply(T x) {
    return std::ceil(x);
  }
};

struct RoundTowardZero : IntegralRule {
  static constexpr std::string_view name = "round_toward_zero";
  static constexpr std::string_view summary = "trunc";
  template <class T>
  static T apply(T x) {
    return std::trunc(x);
  }
};

struct RoundHalfEven : IntegralRule {
  static constexpr std::string_view name = "round_half_even";
  static constexpr std::string_view summary = "to nearest, ties to even";
  template <class T>
  static T apply(T x) {
    return round_to_integral(x, Rounding::half_even);
  }
};

struct RoundHalfAway : IntegralRule {
  static constexpr std::string_view name = "round_half_away";
  static constexpr std::string_view summary = "to nearest, ties away from zero";
  template <class T>
  static T apply(T x) {
    return round_to_integral(x, Rounding::half_away);
  }
};

struct RoundHalfEvenClearingZero : IntegralRule {
  static constexpr std::string_view name = "round_half_even_clearing_zero";
  static constexpr std::string_view summary =
      "to nearest, ties to even; a negative that rounds to zero gives +0";
  template <class T>
  static T apply(T x) {
    return x == 0 ? x : round_to_integral(x, Rounding::half_even) + 0;
  }
};

struct RoundByAddingHalf : IntegralRule {
  static constexpr std::string_view name = "round_by_adding_half";
  static constexpr std::string_view summary =
      "floor(abs(x) + 0.5) with the sign of x; the sum rounds first, and -0 gives +0";
  template <class T>
  static T apply(T x) {
    return x < 0 ? -std::floor(T{0.5} - x) : std::floor(x + T{0.5});
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
