// Compares results as "exact" means it: the same bits, except that any NaN equals any NaN.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "opsem/core/tensor.hpp"
#include "opsem/core/tolerance.hpp"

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
inline Vector<std::size_t> differing_positions(const Tensor& got, const Tensor& want,
                                               std::optional<Tolerance> tolerance = std::nullopt) {
  Vector<std::size_t> positions;
  visit_dtype(got.dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    for (std::size_t position = 0; position < got.size(); ++position) {
      const T a = got.at<T>(position);
      const T b = want.at<T>(position);
      if (same_bits(a, b)) continue;
      if (!tolerance || !tolerance->allows(static_cast<double>(widen(a)), static_cast<double>(widen(b))))
        positions.push_back(position);
    }
  });
  return positions;
}

}  // namespace detail

OPSEM_END_NAMESPACE
