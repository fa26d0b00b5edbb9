// Rules as an x86 CPU runs them when it is set to flush: it reads a subnormal operand as zero, and writes
// zero for a subnormal result. float16 is computed in float32, where none of its values is subnormal.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/rules/divide.hpp"
#include "opsem/rules/power.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class V>
inline constexpr Lane<V> least_normal = std::numeric_limits<Lane<V>>::min();

template <class V>
auto is_subnormal(V x) {
  return without_sign(x) < least_normal<V> && x != 0;
}

/// Keeps the sign. It uses no arithmetic, which is slow on subnormals.
template <class V>
V zero_if(decltype(V{} < V{}) tiny, V x) {
  return tiny ? (has_sign_bit(x) ? every<V>(-0.0) : V{}) : x;
}

template <class V>
V flushed(V x) {
  return zero_if(without_sign(x) < least_normal<V>, x);
}

/// The CPU also flushes a result that rounds up to the least normal number only for want of bits. Twice the
/// result has those bits.
template <class V>
V flushed_result(V result, V twice) {
  return zero_if(without_sign(twice) < 2 * least_normal<V>, result);
}

template <class V>
V flushing_product(V x, V y) {
  return flushed_result(flushed(x) * flushed(y), 2 * flushed(x) * flushed(y));
}

template <class V>
V flushing_quotient(V x, V y) {
  return flushed_result(flushed(x) / flushed(y), 2 * flushed(x) / flushed(y));
}

/// Rounds to T, which is no wider than Float.
template <class T, class Float>
Float as_stored(Float value) {
  return widen(static_cast<T>(flushed(value)));
}

/// Floor division from the remainder, with each step flushed and rounded to T.
template <class T, class Divide>
T flushing_floor_div(T dividend, T divisor, Divide divide) {
  const auto x = widen(dividend);
  const auto y = flushed(widen(divisor));
  const auto remainder = flushed(std::fmod(x, y));
  const auto whole = as_stored<T>(divide(y == 0 ? x : as_stored<T>(flushed(x) - remainder), y));
  const bool rounded_up = remainder != 0 && signs_differ(remainder, y);
  return static_cast<T>(std::round(rounded_up ? as_stored<T>(whole - 1) : whole));
}

/// Repeated squaring in T, and a reciprocal for a negative exponent.
template <class T, class Exponent>
T flushing_power(T x, Exponent y) {
  if constexpr (std::is_integral_v<T>) {
    return wrapping_power(x, y);
  } else {
    const bool inverts = Exponent{0} > y;
    const auto multiply = [](T a, T b) { return static_cast<T>(flushing_product(widen(a), widen(b))); };
    const T power =
        y == 1 ? x : power_by_squaring(x, wrapping(inverts ? wrapping_negate(y) : y), T(1), multiply);
    return inverts ? static_cast<T>(flushing_quotient<ArithmeticOf<T>>(1, widen(power))) : power;
  }
}

}  // namespace detail

namespace rules {

struct FlushSubnormal : OnLanes<1, dtypes::wide_floats> {
  static constexpr std::string_view name = "flush_subnormal";
  static constexpr std::string_view summary = "a subnormal becomes a zero of its sign";
  static constexpr std::string_view aspect = "flushing";
  template <class V>
  static V apply(V x) {
    return detail::flushed(x);
  }
};

struct ProductFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "product_flushing";
  static constexpr std::string_view summary = "x * y, flushing";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushing_product(x, y);
  }
};

struct TrueDivFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "true_div_flushing";
  static constexpr std::string_view summary = "x / y, flushing";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushing_quotient(x, y);
  }
};

struct ProductWithReciprocalFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "product_with_reciprocal_flushing";
  static constexpr std::string_view summary = "x * (1 / y), flushing";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushing_product(x, detail::flushing_quotient(detail::every<V>(1), y));
  }
};

struct ReciprocalIfTrue : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "reciprocal_if_true";
  static constexpr std::string_view summary = "1 / y, flushing, unless x is zero; then +0";
  template <class V>
  static V apply(V x, V y) {
    return x != 0 ? detail::flushing_quotient(detail::every<V>(1), y) : V{};
  }
};

struct TruncModFlushing : ScalarRule {
  static constexpr std::string_view name = "trunc_mod_flushing";
  static constexpr std::string_view summary = "fmod, with a subnormal divisor taken for zero";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    return trunc_mod(x, detail::flushed(y));
  }
};

struct FloorModFlushing : ScalarRule {
  static constexpr std::string_view name = "floor_mod_flushing";
  static constexpr std::string_view summary = "floor_mod_keeping_zero, flushing outside fmod";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    const T remainder = TruncModFlushing::apply(x, y);
    const bool wrong_sign = detail::flushed(remainder) != 0 && detail::signs_differ(remainder, y);
    return wrong_sign ? detail::flushed(remainder + y) : remainder;
  }
};

struct FloorDivFlushing : ScalarRule {
  static constexpr std::string_view name = "floor_div_flushing";
  static constexpr std::string_view summary =
      "round((x - fmod(x, y)) / y), less 1 if the signs differ; each step is flushed and rounded to the type";
  static constexpr DTypeSet inputs = dtypes::floats;
  template <class T>
  static T apply(T x, T y) {
    return detail::flushing_floor_div(x, y, detail::flushing_quotient<ArithmeticOf<T>>);
  }
};

struct FloorDivByReciprocal : ScalarRule {
  static constexpr std::string_view name = "floor_div_by_reciprocal";
  static constexpr std::string_view summary = "floor_div_flushing, multiplying by 1 / y";
  static constexpr DTypeSet inputs = dtypes::floats;
  template <class T>
  static T apply(T x, T y) {
    return detail::flushing_floor_div(x, y, [](auto dividend, auto divisor) {
      const auto reciprocal = detail::flushing_quotient<ArithmeticOf<T>>(1, divisor);
      return detail::flushing_product(
          dividend, std::is_same_v<T, float16> ? detail::as_stored<T>(reciprocal) : reciprocal);
    });
  }
};

struct PowerByProducts : ScalarRule {
  static constexpr std::string_view name = "power_by_products";
  static constexpr std::string_view summary =
      "repeated squaring in the type, then a reciprocal if y is negative; integers wrap, floats flush";
  static constexpr DTypeSet inputs = dtypes::numbers;
  static constexpr DType second = DType::int64;
  template <class T>
  static T apply(T x, std::int64_t y) {
    return detail::flushing_power(x, y);
  }
};

struct UnsignedPowerByProducts : ScalarRule {
  static constexpr std::string_view name = "unsigned_power_by_products";
  static constexpr std::string_view summary = "power_by_products, for a uint64 exponent";
  static constexpr DTypeSet inputs = dtypes::numbers;
  static constexpr DType second = DType::uint64;
  template <class T>
  static T apply(T x, std::uint64_t y) {
    return detail::flushing_power(x, y);
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
