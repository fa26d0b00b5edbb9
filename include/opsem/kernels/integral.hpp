// Rounding to a whole number, on the vector path.
#pragma once

#include <limits>

#include "opsem/kernels/scalar_rule.hpp"
#include "opsem/rules/integral.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// `Form::round(x)` is right on every lane.
template <class Form, class T>
struct IntegralForm {
  using Lane = T;
  static bool apply(simd::Batch<T> x, simd::Batch<T>& result) {
    result = Form::round(x);
    return true;
  }
};

template <class T>
struct BatchForm<rules::RoundDown, T> : IntegralForm<BatchForm<rules::RoundDown, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) { return simd::floor(x); }
};

template <class T>
struct BatchForm<rules::RoundUp, T> : IntegralForm<BatchForm<rules::RoundUp, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) { return simd::negated(simd::floor(simd::negated(x))); }
};

template <class T>
struct BatchForm<rules::RoundTowardZero, T> : IntegralForm<BatchForm<rules::RoundTowardZero, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) { return simd::trunc(x); }
};

template <class T>
struct BatchForm<rules::RoundHalfEven, T> : IntegralForm<BatchForm<rules::RoundHalfEven, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) {
    const simd::Batch<T> magnitude = xsimd::abs(x);
    const simd::Batch<T> anchor(simd::integral_from<T>);
    return xsimd::select(magnitude < anchor, ((magnitude + anchor) - anchor) | simd::sign_bit(x), x);
  }
};

template <class T>
struct BatchForm<rules::RoundHalfEvenClearingZero, T>
    : IntegralForm<BatchForm<rules::RoundHalfEvenClearingZero, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) {
    return xsimd::select(x == simd::Batch<T>(0), x, BatchForm<rules::RoundHalfEven, T>::round(x) + T{0});
  }
};

template <class T>
struct BatchForm<rules::RoundHalfAway, T> : IntegralForm<BatchForm<rules::RoundHalfAway, T>, T> {
  // The last number below a half reaches the next whole number only from a tie or above.
  static simd::Batch<T> round(simd::Batch<T> x) {
    return simd::trunc(x +
                       (simd::Batch<T>(T{0.5} - std::numeric_limits<T>::epsilon() / 4) | simd::sign_bit(x)));
  }
};

template <class T>
struct BatchForm<rules::RoundByAddingHalf, T> : IntegralForm<BatchForm<rules::RoundByAddingHalf, T>, T> {
  static simd::Batch<T> round(simd::Batch<T> x) {
    const simd::Batch<T> whole = simd::floor(xsimd::abs(x) + T{0.5});
    return xsimd::select(x < simd::Batch<T>(0), simd::negated(whole), whole);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
