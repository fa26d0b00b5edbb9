#pragma once

#include <memory>
#include <vector>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class U>
  Allocator(const Allocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* data, std::size_t count) { std::allocator<T>().deallocate(data, count); }

  friend bool operator==(Allocator /*a*/, Allocator /*b*/) { return true; }
  friend bool operator!=(Allocator /*a*/, Allocator /*b*/) { return false; }
};

/// A std::vector whose symbols carry the instruction set's name. A plain std::vector<double> would be shared
/// with translation units that were compiled for another CPU.
template <class T>
using Vector = std::vector<T, Allocator<T>>;

}  // namespace detail
OPSEM_END_NAMESPACE
