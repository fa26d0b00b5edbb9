// The variants of division and remainder on the vector path.
#pragma once

#include <limits>
#include <type_traits>

#include "opsem/kernels/divide.hpp"
#include "opsem/rules/divide_variants.hpp"
#include "opsem/rules/flushing.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

// An int64 that these lanes take is too short to lose bits in a double.
template <class T>
struct BatchForm<rules::TruncDivViaDouble, T>
    : DivisionInLanes<T, /*Floors=*/false, /*GivesRemainder=*/false> {};
template <class T>
struct BatchForm<rules::TruncModViaDouble, T>
    : DivisionInLanes<T, /*Floors=*/false, /*GivesRemainder=*/true> {};

template <class T>
struct BatchForm<rules::TruncDivStepwise, T> : DivisionForm<T> {
  static bool apply(simd::Floats x, simd::Floats y, simd::Floats& result) {
    result = simd::trunc(simd::rounded_to<T>(simd::divide(x, y)));
    return true;
  }
};

template <class T>
struct BatchForm<rules::FloorDivStepwise, T> : DivisionForm<T> {
  static bool apply(simd::Floats x, simd::Floats y, simd::Floats& result) {
    return BatchForm::floor_div_by_remainder(x, y, result,
                                             [](simd::Floats lanes) { return simd::rounded_to<T>(lanes); });
  }
};

template <class T>
struct BatchForm<rules::FloorModKeepingZero, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    Batch remainder;
    const bool exact = BatchForm::float_remainder(x, y, remainder);
    result = BatchForm::floored(remainder, y);
    return exact;
  }
};

template <class T>
struct BatchForm<rules::FloorModByAdding, T> : DivisionForm<double> {
  static bool apply(Batch x, Batch y, Batch& result) {
    Batch remainder;
    return float_remainder(x, y, remainder) && float_remainder(remainder + y, y, result);
  }
};

template <class T>
struct BatchForm<rules::FloorModViaDouble, T> {
  using Lane = double;
  static bool apply(simd::Doubles x, simd::Doubles y, simd::Doubles& result) {
    const simd::Doubles quotient = simd::floor(simd::divide(x, y));
    result = x - simd::unfused_product(y, quotient);
    return std::is_floating_point_v<T> || simd::all_below(quotient, std::numeric_limits<double>::infinity());
  }
};

// A zero divisor never takes the vector path.
template <class T>
struct BatchForm<rules::TruncDivOrOnes, T> : BatchForm<rules::TruncDiv, T> {};
template <class T>
struct BatchForm<rules::FloorDivOrOnes, T> : BatchForm<rules::FloorDiv, T> {};
template <class T>
struct BatchForm<rules::TruncModOrDividend, T> : BatchForm<rules::TruncMod, T> {};

template <class T>
struct FloorOfQuotientForm {
  using Lane = T;
  static bool apply(simd::Batch<T> x, simd::Batch<T> y, simd::Batch<T>& result) {
    result = simd::floor(simd::divide(x, y));
    return true;
  }
};

template <>
struct BatchForm<rules::FloorOfQuotient, float> : FloorOfQuotientForm<float> {};
template <>
struct BatchForm<rules::FloorOfQuotientInDouble, float> : FloorOfQuotientForm<double> {};

template <>
struct BatchForm<rules::TruncModByFormula, float> : DivisionForm<float> {
  static bool apply(Batch x, Batch y, Batch& result) {
    result = x - simd::unfused_product(y, simd::trunc(simd::divide(x, y)));
    return true;
  }
};

template <>
struct BatchForm<rules::FloorModByFormula, float> : DivisionForm<float> {
  static bool apply(Batch x, Batch y, Batch& result) {
    result = x - simd::unfused_product(y, simd::floor(simd::divide(x, y)));
    return true;
  }
};

template <>
struct BatchForm<rules::ProductWithHalfReciprocal, float16> : DivisionForm<float16> {
  static bool apply(Batch x, Batch y, Batch& result) {
    result = x * simd::rounded_to<float16>(simd::divide(Batch(1), y));
    return true;
  }
};

/// Flushing changes nothing while the operands lie well inside the range: a remainder, which is a multiple of
/// an operand's last place, is then far from subnormal.
template <class Unflushed, class T>
struct FlushingForm : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    const auto is_moderate = [](Batch lanes) {
      const Batch magnitude = xsimd::abs(lanes);
      return ((magnitude > Batch(0x1p-60)) & (magnitude < Batch(0x1p60))) | (magnitude == Batch(0));
    };
    return xsimd::all(is_moderate(x) & is_moderate(y)) && BatchForm<Unflushed, T>::apply(x, y, result);
  }
};

template <class T>
struct BatchForm<rules::TruncModFlushing, T> : FlushingForm<rules::TruncMod, T> {};

template <class T>
struct BatchForm<rules::FloorModFlushing, T> : FlushingForm<rules::FloorModKeepingZero, T> {};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
