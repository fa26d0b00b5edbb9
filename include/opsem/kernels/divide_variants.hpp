// The variants of division and remainder on the vector path.
#pragma once

#include <limits>
#include <type_traits>

#include "opsem/kernels/divide.hpp"
#include "opsem/rules/divide_variants.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

// An int64 that the vector path takes is too short to lose bits in a double.
template <class T>
struct BatchForm<rules::TruncDivViaDouble, T> : BatchForm<rules::TruncDiv, T> {};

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

/// Flushing changes nothing while the operands lie well inside the range: a quotient is then far from
/// subnormal, and so is a remainder, which is a multiple of an operand's last place.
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
struct BatchForm<rules::TrueDivFlushing, T> : FlushingForm<rules::TrueDiv, T> {};

template <class T>
struct BatchForm<rules::FloorModFlushing, T> : FlushingForm<rules::FloorModKeepingZero, T> {};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
