#pragma once

#include "opsem/kernels/loop.hpp"

namespace opsem::compiled {

/// All that one build of loops.cpp exports. It is constant data, so reading it runs none of that build's
/// code.
struct Loops {
  const char* isa;
  LoopSource find_loop;
};

extern const Loops base_loops;
extern const Loops sse4_loops;
extern const Loops avx2_loops;
extern const Loops avx512_loops;
extern const Loops dot_loops;

}  // namespace opsem::compiled
