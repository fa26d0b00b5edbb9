// The catalog, and the choice of loops for this CPU. Compiled with baseline flags.
#include "opsem/frameworks/catalog.hpp"

#include <cstdlib>
#include <string_view>

#include "opsem/frameworks/declarations.hpp"

#include "loops.hpp"

namespace opsem::compiled {
namespace {

const Loops& choose_loops() {
  const Loops* chosen = &base_loops;
#ifdef OPSEM_DISPATCH_X86
  __builtin_cpu_init();  // in case a static initialiser gets here first
  // clang before 19 cannot ask for F16C, which every CPU with AVX2 and FMA has.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  const struct {
    const Loops& loops;
    bool runs_here;
  } upgrades[] = {{sse4_loops, static_cast<bool>(__builtin_cpu_supports("sse4.1"))},
                  {avx2_loops, avx2},
                  {avx512_loops, avx512}};

  const char* cap = std::getenv("OPSEM_MAX_ISA");  // NOLINT(concurrency-mt-unsafe): read once
  for (const auto& [loops, runs_here] : upgrades) {
    if (!runs_here || (cap != nullptr && std::string_view(cap) == chosen->isa)) break;
    chosen = &loops;
  }
#endif
  return *chosen;
}

const Loops& loops() {
  static const Loops& chosen = choose_loops();
  return chosen;
}

}  // namespace

Loop find_loop(const LoopKey& key) { return loops().find_loop(key); }
const char* isa() { return loops().isa; }

}  // namespace opsem::compiled

OPSEM_BEGIN_NAMESPACE
namespace detail {

Span<Binding> library_catalog() { return AllDeclarations::bindings<&compiled::find_loop>(); }

}  // namespace detail
OPSEM_END_NAMESPACE
