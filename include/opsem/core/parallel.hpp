// The hook through which the caller lends threads. opsem owns none.
#pragma once

#include <cstddef>

#include "opsem/core/config.hpp"

namespace opsem {

/// One piece of work for each index. It borrows the callable that it was made from.
class Tasks {
 public:
  template <class Callable>
  OPSEM_INLINE Tasks(std::size_t count, const Callable& callable)
      : count_(count), callable_(&callable), invoke_(&invoke<Callable>) {}

  OPSEM_INLINE std::size_t count() const { return count_; }
  OPSEM_INLINE void run(std::size_t index) const { invoke_(callable_, index); }

 private:
  template <class Callable>
  static void invoke(const void* callable, std::size_t index) {
    (*static_cast<const Callable*>(callable))(index);
  }

  std::size_t count_;
  const void* callable_;
  void (*invoke_)(const void*, std::size_t);
};

/// `run` calls `tasks.run(i)` once for every i below `tasks.count()`, in any order and on any threads, and
/// returns when all are done. `context` is passed back to it. Left empty, work stays on the calling thread.
struct ParallelFor {
  void (*run)(const Tasks& tasks, void* context) = nullptr;
  void* context = nullptr;
};

}  // namespace opsem
