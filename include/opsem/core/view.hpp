// Strided views on buffers that the caller owns.
#pragma once

#include <cstdint>
#include <type_traits>

#include "opsem/core/element.hpp"
#include "opsem/core/shape.hpp"

namespace opsem {

/// One step an axis, counted in elements. A stride may be negative, and in an input it may be zero.
using Strides = Shape;

template <class Void>
struct BasicView {
  /// An omitted optional input.
  BasicView() = default;

  OPSEM_INLINE BasicView(Void* first, DType element, const Shape& dims, const Strides& steps)
      : data(first), dtype(element), shape(dims), strides(steps) {}

  /// Row-major.
  OPSEM_INLINE BasicView(Void* first, DType element, const Shape& dims)
      : BasicView(first, element, dims, dims) {
    std::uint64_t stride = 1;  // unsigned, as a count that overflows is only reported later
    for (int axis = dims.rank() - 1; axis >= 0; --axis) {
      strides[axis] = static_cast<std::int64_t>(stride);
      stride *= static_cast<std::uint64_t>(dims[axis]);
    }
  }

  template <class T>
  OPSEM_INLINE BasicView(T* first, const Shape& dims) : BasicView(first, dtype_of<T>, dims) {}

  template <class T>
  OPSEM_INLINE BasicView(T* first, const Shape& dims, const Strides& steps)
      : BasicView(first, dtype_of<T>, dims, steps) {}

  /// A writable view reads as a read-only one.
  template <class Other, class = std::enable_if_t<std::is_convertible_v<Other*, Void*>>>
  OPSEM_INLINE BasicView(const BasicView<Other>& other)
      : BasicView(other.data, other.dtype, other.shape, other.strides) {}

  Void* data = nullptr;  ///< the element whose coordinates are all zero; any alignment
  DType dtype = DType::none;
  Shape shape;
  Strides strides;
};

using View = BasicView<const void>;
using MutableView = BasicView<void>;

}  // namespace opsem
