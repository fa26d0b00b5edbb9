// Division and remainder on the vector path.
//
// No instruction set divides integer lanes, so they are divided as floats. That is exact while the dividend
// fits the mantissa: a quotient that is not an integer is then too far from one to round to it.
#pragma once

#include <cstddef>
#include <limits>

#include "opsem/kernels/scalar_rule.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE

#ifdef OPSEM_SIMD
namespace detail {

template <class T>
struct DivisionForm {
  using Lane = simd::LaneOf<T>;
  using Batch = simd::Batch<Lane>;

  /// An integer quotient out of range betrays a zero divisor, MIN / -1, or an int64 too long for a double.
  static bool is_ordinary([[maybe_unused]] Batch quotient) {
    if constexpr (std::is_integral_v<T>) {
      return simd::all_below(quotient, static_cast<Lane>(std::numeric_limits<T>::max()) + 1);
    } else {
      return true;
    }
  }

  /// fmod, while the quotient is short enough. An infinite divisor, or an overflow, shows as NaN or infinity.
  static bool float_remainder(Batch x, Batch y, Batch& remainder) {
    const Batch dividend = xsimd::abs(x);
    const Batch divisor = xsimd::abs(y);
    const Batch quotient = simd::trunc(simd::divide(dividend, divisor));
    const Batch residue = simd::exact_residue(dividend, quotient, divisor);
    // The division may have rounded up to the next integer.
    remainder = simd::with_sign_of(xsimd::select(residue < Batch(0), residue + divisor, residue), x);
    return simd::all_below(quotient, simd::exact_quotient_limit<Lane>) &&
           simd::all_below(residue, std::numeric_limits<Lane>::infinity());
  }

  /// Where a truncated remainder is not the floored one.
  static auto has_wrong_sign(Batch remainder, Batch y) { return (remainder ^ simd::sign_bit(y)) < Batch(0); }

  /// A zero keeps its sign.
  static Batch floored(Batch remainder, Batch y) {
    return xsimd::select(has_wrong_sign(remainder, y), remainder + y, remainder);
  }

  /// As the scalar function of this name, for finite operands and a divisor that is not zero.
  template <class Step>
  static bool floor_div_by_remainder(Batch x, Batch y, Batch& result, Step step) {
    Batch remainder;
    if (!float_remainder(x, y, remainder)) return false;
    const Batch whole = step(simd::divide(step(x - remainder), y));
    const Batch quotient = xsimd::select(has_wrong_sign(remainder, y), step(whole - Lane{1}), whole);
    const Batch floor = simd::floor(quotient);
    const Batch nearest = xsimd::select(quotient - floor > Batch(0.5), step(floor + Lane{1}), floor);
    result = xsimd::select(quotient == Batch(0), simd::sign_bit(x ^ y), nearest);
    return true;
  }
};

template <class T>
struct BatchForm<rules::TrueDiv, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    result = simd::divide(x, y);
    return true;
  }
};

template <class T>
struct BatchForm<rules::TruncDiv, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    result = simd::trunc(simd::divide(x, y));
    return BatchForm::is_ordinary(result);
  }
};

template <class T>
struct BatchForm<rules::FloorDiv, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    if constexpr (std::is_integral_v<T>) {
      result = simd::floor(simd::divide(x, y));
      return BatchForm::is_ordinary(result);
    } else {
      return BatchForm::floor_div_by_remainder(x, y, result, [](Batch lanes) { return lanes; });
    }
  }
};

template <class T>
struct BatchForm<rules::TruncMod, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    if constexpr (std::is_integral_v<T>) {
      const Batch quotient = simd::trunc(simd::divide(x, y));
      result = x - quotient * y;
      return BatchForm::is_ordinary(quotient);
    } else {
      return BatchForm::float_remainder(x, y, result);
    }
  }
};

template <class T>
struct BatchForm<rules::FloorMod, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    if constexpr (std::is_integral_v<T>) {
      const Batch quotient = simd::floor(simd::divide(x, y));
      result = x - quotient * y;
      return BatchForm::is_ordinary(quotient);
    } else {
      Batch remainder;
      const bool exact = BatchForm::float_remainder(x, y, remainder);
      result = simd::with_sign_of(BatchForm::floored(remainder, y), y);
      return exact;
    }
  }
};

}  // namespace detail
#endif

// The rules of these names over `count` consecutive pairs; see apply_rule.

template <class T>
Hazard true_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TrueDiv>(x, y, out, count);
}

template <class T>
Hazard trunc_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TruncDiv>(x, y, out, count);
}

template <class T>
Hazard floor_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::FloorDiv>(x, y, out, count);
}

template <class T>
Hazard trunc_mod(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TruncMod>(x, y, out, count);
}

template <class T>
Hazard floor_mod(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::FloorMod>(x, y, out, count);
}

OPSEM_END_NAMESPACE
