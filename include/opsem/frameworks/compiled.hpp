// What the target opsem::compiled exports. It defines OPSEM_COMPILED for those who link it.
#pragma once

#include "opsem/kernels/loop.hpp"

// Outside the instruction set's namespace, so that callers find these whatever their flags are.
namespace opsem::compiled {

/// A LoopSource for the whole catalog, on the best instruction set that this CPU has. The environment
/// variable OPSEM_MAX_ISA, if it names one that `isa` can return, caps the choice.
Loop find_loop(const LoopKey& key);

/// sse2, sse4.1, avx2, avx512, avx512vnni, neon, dotprod or scalar.
const char* isa();

}  // namespace opsem::compiled
