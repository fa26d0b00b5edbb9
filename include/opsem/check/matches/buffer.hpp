// A caller's data as a tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <type_traits>
#include <utility>

#include "opsem/core/tensor.hpp"
#include "opsem/op/buffers.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T, std::size_t... Index>
constexpr bool is_among_elements(std::index_sequence<Index...> /*all*/) {
  if constexpr (std::is_void_v<T>) {  // what a Tensor's data points to
    return false;
  } else {
    return (same_representation<T, ElementOf<static_cast<DType>(Index)>>() || ...);
  }
}

template <class T>
inline constexpr bool is_element =
    is_among_elements<std::remove_cv_t<T>>(std::make_index_sequence<dtype_count>{});

template <class Container>
using ItemOf = std::remove_pointer_t<decltype(std::data(std::declval<const Container&>()))>;

}  // namespace detail

/// Copies a number, a contiguous container or a view. `{}` is an omitted input.
class Buffer : public Tensor {
 public:
  Buffer() = default;
  Buffer(const Tensor& tensor) : Tensor(tensor) {}

  template <class Void>
  Buffer(const BasicView<Void>& view, const std::optional<Quantization>& scaling = std::nullopt) {
    copy(view, scaling);
  }

  template <class T, std::enable_if_t<detail::is_element<T>, int> = 0>
  Buffer(T number) : Buffer(View(&number, {})) {}

  template <class T>
  Buffer(const Weak<T>& scalar) : Tensor(static_cast<Tensor>(scalar)) {}

  template <class Container, std::enable_if_t<detail::is_element<detail::ItemOf<Container>>, int> = 0>
  Buffer(const Container& items) : Buffer(items, {static_cast<std::int64_t>(std::size(items))}) {}

  template <class Container, std::enable_if_t<detail::is_element<detail::ItemOf<Container>>, int> = 0>
  Buffer(const Container& items, const Shape& shape,
         const std::optional<Quantization>& scaling = std::nullopt) {
    if (element_count(shape) == static_cast<std::int64_t>(std::size(items))) {
      copy(View(std::data(items), shape), scaling);
    } else {
      status_ = invalid("a buffer of ", std::size(items), " elements cannot have the shape ", shape);
    }
  }

  /// Why it holds nothing, if the shape did not fit the data.
  const Status& status() const { return status_; }

 private:
  void copy(const View& view, const std::optional<Quantization>& scaling) {
    if (view.dtype == DType::none) return;
    auto tensor = Tensor::zeros({view, scaling});
    detail::Extent extent;
    status_ = tensor ? detail::check_view(view, view.dtype, view.shape, extent) : tensor.status();
    if (!status_) return;
    Tensor::operator=(*tensor);
    const std::size_t width = size_of(view.dtype);
    for (std::size_t position = 0; position < size(); ++position) {
      auto rest = static_cast<std::int64_t>(position);
      std::int64_t offset = 0;
      for (int axis = view.shape.rank() - 1; axis >= 0; rest /= view.shape[axis--])
        offset += rest % view.shape[axis] * view.strides[axis];
      std::memcpy(static_cast<char*>(data()) + position * width,
                  static_cast<const char*>(view.data) + offset * static_cast<std::int64_t>(width), width);
    }
  }

  Status status_;
};

OPSEM_END_NAMESPACE
