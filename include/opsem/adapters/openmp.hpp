// Lends OpenMP's threads to a run. Compile and link with OpenMP.
#pragma once

#include <cstddef>

#include <omp.h>

#include "opsem/core/parallel.hpp"

OPSEM_BEGIN_NAMESPACE

/// Uses as many threads as OpenMP is set to. For `RunOptions::parallel_for`.
inline ParallelFor openmp_parallel_for() {
  return {[](const Tasks& tasks, void* /*context*/) {
    const auto count = static_cast<std::ptrdiff_t>(tasks.count());
#pragma omp parallel for schedule(static)
    for (std::ptrdiff_t index = 0; index < count; ++index) tasks.run(static_cast<std::size_t>(index));
  }};
}

OPSEM_END_NAMESPACE
