#pragma once

#include <cstddef>
#include <thread>

#include "opsem/core/parallel.hpp"

namespace opsem::test {

/// For a ParallelFor whose context is an int, which counts the calls.
inline void run_on_two_threads(const Tasks& tasks, void* calls) {
  ++*static_cast<int*>(calls);
  const auto take_every_other = [&](std::size_t first) {
    for (std::size_t index = first; index < tasks.count(); index += 2) tasks.run(tasks.count() - 1 - index);
  };
  std::thread other(take_every_other, 1);
  take_every_other(0);
  other.join();
}

}  // namespace opsem::test
