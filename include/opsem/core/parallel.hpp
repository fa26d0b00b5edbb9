// The hook through which the caller lends threads. opsem owns none.
#pragma once

#include <cstddef>
#include <cstdint>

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

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Calls `work(begin, end)` on ranges that cover `count` items, each of which takes about `steps` operations.
template <class Work>
void share_out(const ParallelFor& parallel_for, std::int64_t count, std::int64_t steps, const Work& work) {
  constexpr std::int64_t steps_per_task = 32768;  // worth waking a thread for
  const std::int64_t each = steps >= steps_per_task ? 1 : steps_per_task / (steps > 0 ? steps : 1);
  if (parallel_for.run == nullptr || count < 2 * each) return work(std::int64_t{0}, count);
  const auto task = [&](std::size_t index) {
    const std::int64_t begin = static_cast<std::int64_t>(index) * each;
    work(begin, count - begin > each ? begin + each : count);
  };
  parallel_for.run(Tasks(static_cast<std::size_t>((count - 1) / each + 1), task), parallel_for.context);
}

}  // namespace detail
OPSEM_END_NAMESPACE
