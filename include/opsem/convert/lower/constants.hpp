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

namespace detail {

/// With leading ones up to that rank.
inline Shape widened(const Shape& shape, int rank) {
  Shape wide;
  while (wide.rank() + shape.rank() < rank) wide.push_back(1);
  for (const std::int64_t dim : shape) wide.push_back(dim);
  return wide;
}

inline Shape permuted(const Shape& shape, const Shape& order) {
  Shape moved;
  for (const std::int64_t axis : order) moved.push_back(shape[static_cast<int>(axis)]);
  return moved;
}

/// Row-major values of `shape`, of whose axes order[i] becomes axis i.
inline Reals permuted(const Reals& values, const Shape& shape, const Shape& order) {
  const Shape dims = permuted(shape, order);
  const Strides strides = permuted(View(nullptr, DType::none, shape).strides, order);
  Reals moved(values.size());
  for (std::size_t at = 0; at < moved.size(); ++at) {
    auto rest = static_cast<std::int64_t>(at);
    std::int64_t from = 0;
    for (int axis = dims.rank(); axis-- > 0; rest /= dims[axis]) from += rest % dims[axis] * strides[axis];
    moved[at] = values[static_cast<std::size_t>(from)];
  }
  return moved;
}

/// Real numbers, rounded to the nearest that the type has.
inline Result<Tensor> stored_as(const ElementType& type, const Shape& shape, Reals values,
                                bool carries_scale) {
  if (!type.is_quantized()) return tensor_of_reals(type.dtype, shape, values);
  for (double& value : values) value = std::round(value / type.scale) + static_cast<double>(type.zero_point);
  auto tensor = tensor_of_reals(type.dtype, shape, values);
  if (tensor && carries_scale) tensor->set_quantization({type.scale, type.zero_point});
  return tensor;
}

inline Result<Tensor> vector_of_reals(DType dtype, const Reals& values) {
  return tensor_of_reals(dtype, {static_cast<std::int64_t>(values.size())}, values);
}

inline Result<Tensor> vector_of_dims(DType dtype, const Shape& dims) {
  return vector_of_reals(dtype, Reals(dims.begin(), dims.end()));
}

}  // namespace detail

OPSEM_END_NAMESPACE
