// Logical operators, and the choice between two values by a condition, which comes as 0 or 1.
#pragma once

#include "opsem/core/unfused.hpp"
#include "opsem/rules/compare.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct BothTrue : Predicate<2, dtypes::boolean> {
  static constexpr std::string_view name = "both_true";
  static constexpr std::string_view summary = "x and y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x != 0 && y != 0;
  }
};

struct EitherTrue : Predicate<2, dtypes::boolean> {
  static constexpr std::string_view name = "either_true";
  static constexpr std::string_view summary = "x or y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x != 0 || y != 0;
  }
};

struct OneTrue : Predicate<2, dtypes::boolean> {
  static constexpr std::string_view name = "one_true";
  static constexpr std::string_view summary = "x or y, but not both";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return (x != 0) != (y != 0);
  }
};

struct IsFalse : Predicate<1, dtypes::boolean> {
  static constexpr std::string_view name = "is_false";
  static constexpr std::string_view summary = "not x";
  template <class V>
  static constexpr auto apply(V x) {
    return x == 0;
  }
};

struct Choice : OnBits<3> {
  static constexpr std::string_view name = "choice";
  static constexpr std::string_view summary = "condition ? x : y";
  template <class V>
  static constexpr V apply(V x, V y, V condition) {
    return condition != 0 ? x : y;
  }
};

struct ChoiceByProducts : OnLanes<3, dtypes::wide_floats> {
  static constexpr std::string_view name = "choice_by_products";
  static constexpr std::string_view summary =
      "x * condition + y * (1 - condition), so an infinity or NaN that is not chosen gives NaN";
  template <class V>
  static V apply(V x, V y, V condition) {
    return unfused(x * condition) + unfused(y * (1 - condition));
  }
};

struct ChoiceClearingZero : OnLanes<3, dtypes::wide_floats> {
  static constexpr std::string_view name = "choice_clearing_zero";
  static constexpr std::string_view summary = "condition ? x + 0 : y, so a -0 from x becomes +0";
  template <class V>
  static constexpr V apply(V x, V y, V condition) {
    return condition != 0 ? x + 0 : y;
  }
};

struct ChoiceClearingOtherZero : OnLanes<3, dtypes::wide_floats> {
  static constexpr std::string_view name = "choice_clearing_other_zero";
  static constexpr std::string_view summary = "condition ? x : y + 0, so a -0 from y becomes +0";
  template <class V>
  static constexpr V apply(V x, V y, V condition) {
    return condition != 0 ? x : y + 0;
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
