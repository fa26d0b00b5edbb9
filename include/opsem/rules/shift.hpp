// Shifts. They differ in what a count does that is negative, or not below the width.
#pragma once

#include "opsem/rules/arithmetic.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class V>
constexpr auto is_shift_in_range(V count) {
  return UnsignedLanes<V>(count) < lane_bits<V>;
}

/// The count, or `otherwise` where it is out of range.
template <class V>
constexpr V count_or(V count, int otherwise) {
  return is_shift_in_range(count) ? count : every<V>(otherwise);
}

template <class V>
constexpr V clamped_count(V count) {
  return count > 0 ? count_or(count, lane_bits<V> - 1) : V{};
}

}  // namespace detail

namespace rules {

struct ShiftLeftOrZero : OnBits<2, dtypes::integers> {
  static constexpr std::string_view name = "shift_left_or_zero";
  static constexpr std::string_view summary = "x << y; a count out of range gives 0";
  template <class V>
  static constexpr V apply(V x, V y) {
    return detail::is_shift_in_range(y) ? V(detail::wrapping(x) << detail::wrapping(detail::count_or(y, 0)))
                                        : V{};
  }
};

struct ShiftRightLogical : OnBits<2, dtypes::integers> {
  static constexpr std::string_view name = "shift_right_logical";
  static constexpr std::string_view summary = "x >> y, filling with zeros; a count out of range gives 0";
  template <class V>
  static constexpr V apply(V x, V y) {
    return detail::is_shift_in_range(y) ? V(detail::wrapping(x) >> detail::wrapping(detail::count_or(y, 0)))
                                        : V{};
  }
};

struct ShiftRightArithmetic : OnBits<2, dtypes::integers> {
  static constexpr std::string_view name = "shift_right_arithmetic";
  static constexpr std::string_view summary =
      "x >> y, filling with the top bit; a count out of range leaves only the fill";
  template <class V>
  static constexpr V apply(V x, V y) {
    using Signed = detail::SignedLanes<V>;
    return V(Signed(x) >> Signed(detail::count_or(y, detail::lane_bits<V> - 1)));
  }
};

struct ShiftLeftClamped : OnLanes<2, dtypes::integers> {
  static constexpr std::string_view name = "shift_left_clamped";
  static constexpr std::string_view summary = "x << y, with the count clamped to the width less one";
  template <class V>
  static constexpr V apply(V x, V y) {
    return ShiftLeftOrZero::apply(x, detail::clamped_count(y));
  }
};

struct ShiftRightClamped : OnLanes<2, dtypes::integers> {
  static constexpr std::string_view name = "shift_right_clamped";
  static constexpr std::string_view summary = "x >> y, with the count clamped to the width less one";
  template <class V>
  static constexpr V apply(V x, V y) {
    return V(x >> detail::clamped_count(y));
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
