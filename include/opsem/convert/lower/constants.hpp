// Makes and reads the constants of a lowered graph.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "opsem/convert/lower/element_type.hpp"
#include "opsem/core/tensor.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE

using Reals = detail::Vector<double>;

/// The elements as they are stored, in row-major order.
inline Reals reals_of(const Tensor& tensor) {
  Reals values(tensor.size());
  detail::visit_dtype<dtypes::numbers | dtypes::boolean>(tensor.dtype(), [&](auto tag) {
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = cast<double>(tensor.at<typename decltype(tag)::type>(at));
  });
  return values;
}

/// A float is rounded to nearest, and an integer truncated and saturated. Fails unless the shape has as many
/// elements as there are values.
inline Result<Tensor> tensor_of_reals(DType dtype, const Shape& shape, Span<double> values) {
  if (element_count(shape) != static_cast<std::int64_t>(values.size()))
    return invalid(values.size(), " values cannot fill the shape ", shape);
  auto tensor = Tensor::zeros({dtype, shape});
  if (!tensor) return tensor;
  void* data = tensor->data();
  detail::visit_dtype<dtypes::numbers>(dtype, [&](auto tag) {
    for (std::size_t at = 0; at < values.size(); ++at)
      detail::store_element(data, at, cast<typename decltype(tag)::type>(values[at]));
  });
  return tensor;
}

/// From the least value to the greatest, or NaN if one of them is.
inline RealRange range_of(Span<double> values) {
  RealRange range = values.empty() ? RealRange{} : RealRange{values[0], values[0]};
  for (const double value : values) {
    if (std::isnan(value)) return {value, value};
    range = {std::min(range.min, value), std::max(range.max, value)};
  }
  return range;
}

OPSEM_END_NAMESPACE
