// Comparisons. One with NaN is false, except for inequality.
#pragma once

#include "opsem/core/lanes.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

template <std::size_t Operands, DTypeSet Inputs = dtypes::integers | dtypes::wide_floats>
struct Predicate : OnLanes<Operands, Inputs> {
  static constexpr DTypeSet outputs = dtypes::boolean;
};

struct IsEqual : Predicate<2> {
  static constexpr std::string_view name = "is_equal";
  static constexpr std::string_view summary = "x == y";
  static constexpr bool ignores_sign = true;
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x == y;
  }
};

struct IsUnequal : Predicate<2> {
  static constexpr std::string_view name = "is_unequal";
  static constexpr std::string_view summary = "x != y";
  static constexpr bool ignores_sign = true;
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x != y;
  }
};

struct IsLess : Predicate<2> {
  static constexpr std::string_view name = "is_less";
  static constexpr std::string_view summary = "x < y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x < y;
  }
};

struct IsAtMost : Predicate<2> {
  static constexpr std::string_view name = "is_at_most";
  static constexpr std::string_view summary = "x <= y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x <= y;
  }
};

struct IsGreater : Predicate<2> {
  static constexpr std::string_view name = "is_greater";
  static constexpr std::string_view summary = "x > y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x > y;
  }
};

struct IsAtLeast : Predicate<2> {
  static constexpr std::string_view name = "is_at_least";
  static constexpr std::string_view summary = "x >= y";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return x >= y;
  }
};

struct Gap : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "gap";
  static constexpr std::string_view summary = "the magnitude of x - y";
  template <class V>
  static V apply(V x, V y) {
    return detail::without_sign(x - y);
  }
};

struct GapUnlessEqual : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "gap_unless_equal";
  static constexpr std::string_view summary = "0 if x == y, and else the magnitude of x - y";
  template <class V>
  static V apply(V x, V y) {
    return x == y ? V{} : Gap::apply(x, y);
  }
};

struct IsNotLess : Predicate<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "is_not_less";
  static constexpr std::string_view summary = "not x < y, so NaN gives true";
  template <class V>
  static constexpr auto apply(V x, V y) {
    return !(x < y);
  }
};

struct OrderAgainstUnsigned : OnLanes<2, dtypes::int64> {
  static constexpr std::string_view name = "order_against_unsigned";
  static constexpr std::string_view summary =
      "-1, 0 or 1 as x is below, at or above y, whose bits are unsigned";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x < y || x < 0 || y < 0 ? detail::every<V>(-1) : detail::one_if<V>(x > y);
  }
};

struct OrderAgainstSigned : OnLanes<2, dtypes::int64> {
  static constexpr std::string_view name = "order_against_signed";
  static constexpr std::string_view summary =
      "-1, 0 or 1 as x, whose bits are unsigned, is below, at or above y";
  template <class V>
  static constexpr V apply(V x, V y) {
    return -OrderAgainstUnsigned::apply(y, x);
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
