// Compares results as "exact" means it: the same bits, except that any NaN equals any NaN.
#pragma once

#include <cmath>
#include <cstddef>

#include "opsem/core/tensor.hpp"

OPSEM_BEGIN_NAMESPACE

/// -0 differs from +0.
template <class T>
bool same_bits(T a, T b) {
  if constexpr (is_float(dtype_of<T>)) {
    const double x = widen(a);
    const double y = widen(b);
    return (std::isnan(x) && std::isnan(y)) || (x == y && std::signbit(x) == std::signbit(y));
  } else {
    return widen(a) == widen(b);
  }
}

namespace detail {

/// The row-major positions at which two tensors of one type and shape differ.
inline Vector<std::size_t> differing_positions(const Tensor& a, const Tensor& b) {
  Vector<std::size_t> positions;
  visit_dtype(a.dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    for (std::size_t position = 0; position < a.size(); ++position) {
      if (!same_bits(a.at<T>(position), b.at<T>(position))) positions.push_back(position);
    }
  });
  return positions;
}

}  // namespace detail

OPSEM_END_NAMESPACE
