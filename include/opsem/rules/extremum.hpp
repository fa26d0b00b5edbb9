// Maximum and minimum. They agree on integers, and differ in what wins on NaN and between +0 and -0.
#pragma once

#include "opsem/core/lanes.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct MaxOrFirst : OnLanes<2> {
  static constexpr std::string_view name = "max_or_first";
  static constexpr std::string_view summary = "y > x ? y : x, so x wins on NaN and between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y > x ? y : x;
  }
};

struct MaxOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_or_second";
  static constexpr std::string_view summary = "x > y ? x : y, so y wins on NaN and between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x > y ? x : y;
  }
};

struct MaxNanOrFirst : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_nan_or_first";
  static constexpr std::string_view summary = "the larger; NaN if either is; x between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y > x || detail::is_nan(y) ? y : x;
  }
};

struct MaxNanOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_nan_or_second";
  static constexpr std::string_view summary = "the larger; NaN if either is; y between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x > y || detail::is_nan(x) ? x : y;
  }
};

struct MaxIeee : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_ieee";
  static constexpr std::string_view summary = "the larger; NaN if either is; -0 is below +0";
  template <class V>
  static V apply(V x, V y) {
    return x > y || detail::is_nan(x) || (x == y && detail::has_sign_bit(y)) ? x : y;
  }
};

struct MaxOtherZero : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_other_zero";
  static constexpr std::string_view summary = "the larger; NaN if either is; -0 is above +0";
  template <class V>
  static V apply(V x, V y) {
    return x > y || detail::is_nan(x) || (x == y && detail::has_sign_bit(x)) ? x : y;
  }
};

struct MaxNumberOrFirst : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_number_or_first";
  static constexpr std::string_view summary = "the larger; NaN only if both are; x between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x >= y || detail::is_nan(y) ? x : y;
  }
};

struct MaxNumberOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_number_or_second";
  static constexpr std::string_view summary = "the larger; NaN only if both are; y between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x > y || detail::is_nan(y) ? x : y;
  }
};

struct MinOrFirst : OnLanes<2> {
  static constexpr std::string_view name = "min_or_first";
  static constexpr std::string_view summary = "y < x ? y : x, so x wins on NaN and between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y < x ? y : x;
  }
};

struct MinOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_or_second";
  static constexpr std::string_view summary = "x < y ? x : y, so y wins on NaN and between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x < y ? x : y;
  }
};

struct MinNanOrFirst : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_nan_or_first";
  static constexpr std::string_view summary = "the smaller; NaN if either is; x between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y < x || detail::is_nan(y) ? y : x;
  }
};

struct MinNanOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_nan_or_second";
  static constexpr std::string_view summary = "the smaller; NaN if either is; y between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x < y || detail::is_nan(x) ? x : y;
  }
};

struct MinIeee : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_ieee";
  static constexpr std::string_view summary = "the smaller; NaN if either is; -0 is below +0";
  template <class V>
  static V apply(V x, V y) {
    return x < y || detail::is_nan(x) || (x == y && detail::has_sign_bit(x)) ? x : y;
  }
};

struct MinOtherZero : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_other_zero";
  static constexpr std::string_view summary = "the smaller; NaN if either is; -0 is above +0";
  template <class V>
  static V apply(V x, V y) {
    return x < y || detail::is_nan(x) || (x == y && detail::has_sign_bit(y)) ? x : y;
  }
};

struct MinNumberOrFirst : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_number_or_first";
  static constexpr std::string_view summary = "the smaller; NaN only if both are; x between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x <= y || detail::is_nan(y) ? x : y;
  }
};

struct MinNumberOrSecond : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_number_or_second";
  static constexpr std::string_view summary = "the smaller; NaN only if both are; y between zeros";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x < y || detail::is_nan(y) ? x : y;
  }
};

struct MinWithPositive : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_with_positive";
  static constexpr std::string_view summary = "the smaller; a y that is not above 0 means no limit";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y > 0 ? MinOrFirst::apply(x, y) : x;
  }
};

struct ClampTestingLowerFirst : OnLanes<3> {
  static constexpr std::string_view name = "clamp_testing_lower_first";
  static constexpr std::string_view summary = "x < lower ? lower : x > upper ? upper : x";
  template <class V>
  static constexpr V apply(V x, V lower, V upper) {
    return x < lower ? lower : MinOrFirst::apply(x, upper);
  }
};

struct ClampTestingUpperFirst : OnLanes<3, dtypes::unsigned_integers> {
  static constexpr std::string_view name = "clamp_testing_upper_first";
  static constexpr std::string_view summary = "x > upper ? upper : x < lower ? lower : x";
  template <class V>
  static constexpr V apply(V x, V lower, V upper) {
    return x > upper ? upper : MaxOrFirst::apply(x, lower);
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
