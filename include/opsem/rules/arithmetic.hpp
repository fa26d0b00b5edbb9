// Sums, products and signs. Integers wrap.
#pragma once

#include <cmath>

#include "opsem/core/lanes.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Integers as unsigned ones of at least 32 bits, since those alone wrap in C++.
template <class V>
constexpr auto wrapping(V x) {
  if constexpr (has_floats<V>) {
    return x;
  } else if constexpr (std::is_integral_v<V>) {
    return 1U * UnsignedLanes<V>(x);
  } else {
    return UnsignedLanes<V>(x);
  }
}

}  // namespace detail

template <class V>
constexpr V wrapping_add(V x, V y) {
  return V(detail::wrapping(x) + detail::wrapping(y));
}

template <class V>
constexpr V wrapping_subtract(V x, V y) {
  return V(detail::wrapping(x) - detail::wrapping(y));
}

template <class V>
constexpr V wrapping_multiply(V x, V y) {
  return V(detail::wrapping(x) * detail::wrapping(y));
}

template <class V>
constexpr V wrapping_negate(V x) {
  return V(-detail::wrapping(x));
}

namespace rules {

struct Identity : OnBits<1> {
  static constexpr std::string_view name = "identity";
  static constexpr std::string_view summary = "x";
  template <class V>
  static constexpr V apply(V x) {
    return x;
  }
};

struct AlwaysZero : OnBits<1, dtypes::integers> {
  static constexpr std::string_view name = "always_zero";
  static constexpr std::string_view summary = "0";
  template <class V>
  static constexpr V apply(V /*x*/) {
    return V{};
  }
};

struct Sum : OnBits<2> {
  static constexpr std::string_view name = "sum";
  static constexpr std::string_view summary = "x + y; integers wrap";
  template <class V>
  static constexpr V apply(V x, V y) {
    return wrapping_add(x, y);
  }
};

struct Difference : OnBits<2> {
  static constexpr std::string_view name = "difference";
  static constexpr std::string_view summary = "x - y; integers wrap";
  template <class V>
  static constexpr V apply(V x, V y) {
    return wrapping_subtract(x, y);
  }
};

struct DifferenceByNegatedByte : OnLanes<2, dtypes::float32> {
  static constexpr std::string_view name = "difference_by_negated_byte";
  static constexpr std::string_view summary = "x + min(-y, 127)";
  template <class V>
  static constexpr V apply(V x, V y) {
    return x + (y < -127 ? detail::every<V>(127) : -y);
  }
};

struct Product : OnBits<2> {
  static constexpr std::string_view name = "product";
  static constexpr std::string_view summary = "x * y; integers wrap";
  template <class V>
  static constexpr V apply(V x, V y) {
    return wrapping_multiply(x, y);
  }
};

struct ScaledSum : OnBits<3> {
  static constexpr std::string_view name = "scaled_sum";
  static constexpr std::string_view summary = "x + y * factor, rounding both steps; integers wrap";
  template <class V>
  static V apply(V x, V y, V factor) {
    if constexpr (detail::has_floats<V>) {
      return x + unfused(y * factor);
    } else {
      return wrapping_add(x, wrapping_multiply(y, factor));
    }
  }
};

struct ScaledSumStepwise : ScalarRule {
  static constexpr std::string_view name = "scaled_sum_stepwise";
  static constexpr std::string_view summary = "x + y * factor, rounding both steps to the type";
  static constexpr std::size_t operands = 3;
  static constexpr DTypeSet inputs = dtypes::half_floats;
  template <class T>
  static T apply(T x, T y, T factor) {
    return T(widen(x) + widen(T(widen(y) * widen(factor))));
  }
};

struct ScaledSumFused : ScalarRule {
  static constexpr std::string_view name = "scaled_sum_fused";
  static constexpr std::string_view summary = "x + y * factor, as one fused step";
  static constexpr std::size_t operands = 3;
  static constexpr DTypeSet inputs = dtypes::floats;
  template <class T>
  static T apply(T x, T y, T factor) {
    return T(std::fma(widen(y), widen(factor), widen(x)));
  }
};

struct ScaledSumSkippingZero : OnLanes<3, dtypes::float32> {
  static constexpr std::string_view name = "scaled_sum_skipping_zero";
  static constexpr std::string_view summary = "scaled_sum, but x if the factor is zero";
  template <class V>
  static V apply(V x, V y, V factor) {
    return factor == 0 ? x : ScaledSum::apply(x, y, factor);
  }
};

struct ScaledSumFusedSkippingZero : ScalarRule {
  static constexpr std::string_view name = "scaled_sum_fused_skipping_zero";
  static constexpr std::string_view summary = "scaled_sum_fused, but x if the factor is zero";
  static constexpr std::size_t operands = 3;
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y, float factor) { return factor == 0 ? x : std::fma(y, factor, x); }
};

struct ProductWithTruth : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "product_with_truth";
  static constexpr std::string_view summary = "y ? x : +0";
  template <class V>
  static constexpr V apply(V x, V y) {
    return y != 0 ? x : V{};
  }
};

struct Negation : OnBits<1> {
  static constexpr std::string_view name = "negation";
  static constexpr std::string_view summary = "-x; integers wrap";
  template <class V>
  static constexpr V apply(V x) {
    return wrapping_negate(x);
  }
};

struct Magnitude : OnLanes<1> {
  static constexpr std::string_view name = "magnitude";
  static constexpr std::string_view summary = "x without its sign; the lowest integer stays";
  template <class V>
  static constexpr V apply(V x) {
    if constexpr (detail::has_floats<V>) {
      return detail::without_sign(x);
    } else {
      return V{} > x ? wrapping_negate(x) : x;
    }
  }
};

struct SignZeroOnNan : OnLanes<1> {
  static constexpr std::string_view name = "sign_zero_on_nan";
  static constexpr std::string_view summary = "(x > 0) - (x < 0), so NaN and -0 give +0";
  template <class V>
  static constexpr V apply(V x) {
    return V(detail::one_if<V>(x > V{}) - detail::one_if<V>(V{} > x));
  }
};

struct SignKeepingNan : OnLanes<1, dtypes::wide_floats> {
  static constexpr std::string_view name = "sign_keeping_nan";
  static constexpr std::string_view summary = "1, -1 or +0; NaN stays";
  template <class V>
  static constexpr V apply(V x) {
    return detail::is_nan(x) ? x : SignZeroOnNan::apply(x);
  }
};

struct SignKeepingZero : OnLanes<1, dtypes::wide_floats> {
  static constexpr std::string_view name = "sign_keeping_zero";
  static constexpr std::string_view summary = "1 or -1; NaN and both zeros stay";
  template <class V>
  static constexpr V apply(V x) {
    return x > 0 || x < 0 ? SignZeroOnNan::apply(x) : x;
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
