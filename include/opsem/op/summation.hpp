// The error bound of a float sum whose order the framework leaves open.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "opsem/core/span.hpp"
#include "opsem/core/tolerance.hpp"
#include "opsem/op/constants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Each result is `weight` times a sum of `terms` products, plus `addend_weight` times an addend. A product
/// takes an element from each of the inputs `factor` and `other_factor`.
struct Summation {
  static constexpr int no_input = -1;

  std::int64_t terms = 0;         ///< at most; may be unknown_dim
  DType precision = DType::none;  ///< the narrowest type that the framework rounds a partial sum to
  int factor = 0;
  int other_factor = no_input;
  double weight = 1;
  int addend = no_input;
  double addend_weight = 1;
};

/// Among the finite elements. An input that is not a constant counts as 1.
inline double largest_magnitude(const TensorType& input) {
  if (input.omitted()) return 0;
  if (!input.constant) return 1;
  double largest = 0;
  for (std::int64_t left = element_count(input.shape).value_or(0); left > 0; --left) {
    const double magnitude = std::abs(cyclic_element<double>(*input.constant, left - 1));
    if (std::isfinite(magnitude) && magnitude > largest) largest = magnitude;
  }
  return largest;
}

inline double epsilon_of(DType dtype) { return std::ldexp(1.0, -mantissa_bits(dtype)); }

inline double smallest_normal(DType dtype) {
  return dtype == DType::float16 ? 0x1p-14 : dtype == DType::float64 ? 0x1p-1022 : 0x1p-126;
}

/// In any order, a sum of n products is off by at most n half-epsilons of the sum of their magnitudes. That
/// holds for both sides, and four more steps cover the weights and the addend. Each step may also flush.
inline Tolerance tolerance_of(const Summation& sum, Span<TensorType> inputs, DType result) {
  if (sum.terms == unknown_dim) return {epsilon_of(result), HUGE_VAL};
  const auto largest = [&](int input, double absent) {
    return input == Summation::no_input ? absent : largest_magnitude(inputs[static_cast<std::size_t>(input)]);
  };
  const double first = largest(sum.factor, 1);
  const double second = largest(sum.other_factor, 1);
  const auto terms = static_cast<double>(sum.terms);
  const double magnitude =
      std::abs(sum.weight) * terms * first * second + std::abs(sum.addend_weight) * largest(sum.addend, 0);
  const double flushed = smallest_normal(sum.precision) * (1 + first + second);
  return {epsilon_of(result), (terms + 4) * (epsilon_of(sum.precision) * magnitude + flushed) +
                                  smallest_normal(result) * epsilon_of(result)};
}

}  // namespace detail
OPSEM_END_NAMESPACE
