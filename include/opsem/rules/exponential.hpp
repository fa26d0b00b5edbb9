// Activations built on the exponential function. Operators declare them approximate.
#pragma once

#include "opsem/core/lanes.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// exp(x) is (1 + fraction) * high * low. Two factors reach the subnormal results.
template <class V>
struct Exponential {
  V fraction;
  V high;
  V low;
};

/// Taylor's series for exp, from its thirteenth term down to its second.
inline constexpr double inverse_factorials[] = {
    1 / 6227020800.0, 1 / 479001600.0, 1 / 39916800.0, 1 / 3628800.0, 1 / 362880.0, 1 / 40320.0,
    1 / 5040.0,       1 / 720.0,       1 / 120.0,      1 / 24.0,      1 / 6.0,      1 / 2.0};

/// Of doubles that are not above zero. It calls no libm, so the bits are the same everywhere.
template <class V>
Exponential<V> exponential(V x) {
  constexpr double anchor = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
  constexpr double ln2_high = 0x1.62e42feep-1;
  constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  const auto power_of_two = [](V whole) {
    return bit_cast<V>(bit_cast<UnsignedLanes<V>>(whole + (anchor + 1023)) << 52);
  };

  x = x < -800 ? every<V>(-800) : x;
  const V twos = (unfused(x * 0x1.71547652b82fep0) + anchor) - anchor;
  const V rest = (x - twos * ln2_high) - unfused(twos * ln2_low);
  V series = {};
  for (const double coefficient : inverse_factorials) series = unfused(rest * (series + coefficient));
  const V high = twos < -600 ? every<V>(-600) : twos;
  return {rest + unfused(rest * series), power_of_two(high), power_of_two(twos - high)};
}

}  // namespace detail

namespace rules {

struct Logistic : InDouble<1> {
  static constexpr std::string_view name = "logistic";
  static constexpr std::string_view summary = "1 / (1 + exp(-x)), in double";
  template <class V>
  static V apply(V x) {
    const auto [fraction, high, low] = detail::exponential(-detail::without_sign(x));
    const V small = unfused((1 + fraction) * high * low);
    return (x < 0 ? small : detail::every<V>(1)) / (1 + small);
  }
};

struct LogisticUnit : InDouble<1> {
  static constexpr std::string_view name = "logistic_unit";
  static constexpr std::string_view summary = "x / (1 + exp(-x)), in double";
  template <class V>
  static V apply(V x) {
    return x * Logistic::apply(x);
  }
};

struct HyperbolicTangent : InDouble<1> {
  static constexpr std::string_view name = "hyperbolic_tangent";
  static constexpr std::string_view summary = "tanh(x), in double";
  template <class V>
  static V apply(V x) {
    const auto [fraction, high, low] = detail::exponential(-2 * detail::without_sign(x));
    const V less_one = unfused(fraction * high) + (high - 1);
    const V magnitude = -less_one / (2 + less_one);
    return x < 0 ? -magnitude : x == 0 ? x : magnitude;
  }
};

struct ExponentialUnit : InDouble<2> {
  static constexpr std::string_view name = "exponential_unit";
  static constexpr std::string_view summary = "x < 0 ? alpha * (exp(x) - 1) : x, in double";
  template <class V>
  static V apply(V x, V alpha) {
    const auto [fraction, high, low] = detail::exponential(x < 0 ? x : V{});
    return x < 0 ? alpha * (unfused(fraction * high) + (high - 1)) : x;
  }
};

struct IsPositiveAsSigned : OnBits<1, dtypes::integers> {
  static constexpr std::string_view name = "is_positive_as_signed";
  static constexpr std::string_view summary = "1 if x, read as signed, is above 0; else 0";
  template <class V>
  static constexpr V apply(V x) {
    return detail::one_if<V>(detail::SignedLanes<V>(x) > 0);
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
