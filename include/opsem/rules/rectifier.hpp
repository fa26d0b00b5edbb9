// Relu with a slope or a threshold. The plain one is a lower bound of 0: see extremum.hpp.
#pragma once

#include "opsem/rules/arithmetic.hpp"
#include "opsem/rules/extremum.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct SlopeBelowZero : OnLanes<2, dtypes::int32 | dtypes::int64 | dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_below_zero";
  static constexpr std::string_view summary = "x < 0 ? x * slope : x";
  template <class V>
  static constexpr V apply(V x, V slope) {
    return x < 0 ? wrapping_multiply(x, slope) : x;
  }
};

struct SlopeUpToZero : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_up_to_zero";
  static constexpr std::string_view summary = "x > 0 ? x : x * slope";
  template <class V>
  static constexpr V apply(V x, V slope) {
    return x > 0 ? x : x * slope;
  }
};

struct SlopeBelowZeroClearingZero : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_below_zero_clearing_zero";
  static constexpr std::string_view summary = "x < 0 ? x * slope + 0 : x";
  template <class V>
  static V apply(V x, V slope) {
    return x < 0 ? unfused(x * slope) + 0 : x;
  }
};

struct SlopeByExtremum : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_by_extremum";
  static constexpr std::string_view summary =
      "the larger of x and x * slope; the smaller if the slope is 1 or more";
  template <class V>
  static constexpr V apply(V x, V slope) {
    return slope < 1 ? MaxOrFirst::apply(x, x * slope) : MinOrFirst::apply(x, x * slope);
  }
};

struct SlopeByProducts : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_by_products";
  static constexpr std::string_view summary =
      "p * x + (1 - p) * x * slope, where p is 1 for a positive x and else 0";
  template <class V>
  static V apply(V x, V slope) {
    const V positive = detail::one_if<V>(x > 0);
    return unfused(positive * x) + unfused((1 - positive) * x * slope);
  }
};

struct SlopeByParts : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_by_parts";
  static constexpr std::string_view summary = "max(x, 0) + slope * min(x, 0)";
  template <class V>
  static V apply(V x, V slope) {
    return MaxOrFirst::apply(x, V{}) + unfused(slope * MinOrFirst::apply(x, V{}));
  }
};

struct Threshold : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "threshold";
  static constexpr std::string_view summary = "x > threshold ? x : 0";
  template <class V>
  static constexpr V apply(V x, V threshold) {
    return x > threshold ? x : V{};
  }
};

struct ThresholdByProduct : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "threshold_by_product";
  static constexpr std::string_view summary =
      "(x > threshold) * x, so a negative gives -0 and -inf gives NaN";
  template <class V>
  static constexpr V apply(V x, V threshold) {
    return detail::one_if<V>(x > threshold) * x;
  }
};

struct ThresholdByProducts : OnLanes<3, dtypes::wide_floats> {
  static constexpr std::string_view name = "threshold_by_products";
  static constexpr std::string_view summary = "(x > threshold) * x + (x <= threshold) * value";
  template <class V>
  static constexpr V apply(V x, V threshold, V value) {
    return ThresholdByProduct::apply(x, threshold) + detail::one_if<V>(x <= threshold) * value;
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
