// Reads the small inputs that steer an operator, such as scales, axes and sizes. Not for inner loops.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/tensor_type.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The element at a row-major position, counted round and round, so that one value serves every position.
/// An omitted or empty input gives `absent`.
template <class T>
T cyclic_element(const View& view, std::int64_t position, T absent = 0) {
  std::int64_t offset = 0;
  for (int axis = view.shape.rank() - 1; axis >= 0; --axis) {
    if (view.shape[axis] == 0) return absent;
    offset += position % view.shape[axis] * view.strides[axis];
    position /= view.shape[axis];
  }
  visit_dtype<dtypes::all - dtypes::nibbles>(view.dtype, [&](auto tag) {
    using Stored = typename decltype(tag)::type;
    absent = cast<T>(
        load_element<Stored>(static_cast<const char*>(view.data) + offset * std::int64_t{sizeof(Stored)}));
  });
  return absent;
}

/// In row-major order, and empty for an omitted input. Nothing if the input is not a constant.
template <class T>
std::optional<Vector<T>> constant_values(const TensorType& input) {
  Vector<T> values;
  const auto count = input.omitted() ? 0 : element_count(input.shape);
  if (count == 0) return values;
  if (!count || !input.constant) return std::nullopt;
  for (std::int64_t position = 0; position < *count; ++position)
    values.push_back(cyclic_element<T>(*input.constant, position));
  return values;
}

}  // namespace detail
OPSEM_END_NAMESPACE
