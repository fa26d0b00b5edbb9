#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "opsem/core/config.hpp"

namespace opsem {

/// A read-only window on contiguous elements, for parameters: takes a container or a braced list.
/// It borrows, so one made from a braced list ends with the call that it was made for.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  OPSEM_INLINE constexpr Span(const T* data, std::size_t size) : data_(data), size_(size) {}
  OPSEM_INLINE constexpr Span(std::initializer_list<T> list) : Span(list.begin(), list.size()) {}

  template <class Container, class = std::enable_if_t<
                                 std::is_same_v<decltype(std::declval<const Container&>().data()), const T*>>>
  OPSEM_INLINE constexpr Span(const Container& container) : Span(container.data(), container.size()) {}

  OPSEM_INLINE constexpr const T* data() const { return data_; }
  OPSEM_INLINE constexpr std::size_t size() const { return size_; }
  OPSEM_INLINE constexpr bool empty() const { return size_ == 0; }
  OPSEM_INLINE constexpr const T* begin() const { return data_; }
  OPSEM_INLINE constexpr const T* end() const { return data_ + size_; }
  OPSEM_INLINE constexpr const T& operator[](std::size_t index) const { return data_[index]; }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace opsem
