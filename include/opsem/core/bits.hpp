// Bit-level access without undefined behaviour.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class To, class From>
OPSEM_INLINE To bit_cast(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(static_cast<void*>(&result), &value, sizeof result);
  return result;
}

/// Buffers inside a model file have any alignment, and their bools any non-zero byte.
template <class T>
OPSEM_INLINE T load_element(const void* data, std::size_t index = 0) {
  if constexpr (std::is_same_v<T, bool>) {
    return load_element<unsigned char>(data, index) != 0;
  } else {
    T value;
    std::memcpy(static_cast<void*>(&value), static_cast<const char*>(data) + index * sizeof(T), sizeof(T));
    return value;
  }
}

template <class T>
OPSEM_INLINE void store_element(void* data, std::size_t index, T value) {
  std::memcpy(static_cast<char*>(data) + index * sizeof(T), &value, sizeof(T));
}

}  // namespace detail
OPSEM_END_NAMESPACE
