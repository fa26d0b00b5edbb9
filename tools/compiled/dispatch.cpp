// The choice of loops for this CPU. Compiled with baseline flags.
#include <cstdlib>
#include <initializer_list>
#include <string_view>

#if defined(OPSEM_DISPATCH) && defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include "opsem/frameworks/compiled.hpp"

#include "loops.hpp"

namespace opsem::compiled {
namespace {

struct Upgrade {
  const Loops& loops;
  bool runs_here;
};

/// A loop that the best set lacks comes from the one before it.
struct Choice {
  const Loops* best = &base_loops;
  const Loops* previous = &base_loops;
};

Choice choose_among(std::initializer_list<Upgrade> upgrades) {
  const char* cap = std::getenv("OPSEM_MAX_ISA");  // NOLINT(concurrency-mt-unsafe): read once
  Choice choice;
  for (const auto& [loops, runs_here] : upgrades) {
    if (!runs_here || (cap != nullptr && std::string_view(cap) == choice.best->isa)) break;
    choice = {&loops, choice.best};
  }
  return choice;
}

Choice choose() {
#if !defined(OPSEM_DISPATCH)
  return choose_among({});
#elif defined(__aarch64__)
  return choose_among({{dot_loops, (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0}});
#else
  __builtin_cpu_init();  // in case a static initialiser gets here first
  // clang before 19 cannot ask for F16C, which every CPU with AVX2 and FMA has.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  return choose_among({{sse4_loops, static_cast<bool>(__builtin_cpu_supports("sse4.1"))},
                       {avx2_loops, avx2},
                       {avx512_loops, avx512},
                       {dot_loops, static_cast<bool>(__builtin_cpu_supports("avx512vnni"))}});
#endif
}

const Choice& choice() {
  static const Choice chosen = choose();
  return chosen;
}

}  // namespace

Loop find_loop(const LoopKey& key) {
  const Loop loop = choice().best->find_loop(key);
  return loop != nullptr ? loop : choice().previous->find_loop(key);
}

const char* isa() { return choice().best->isa; }

}  // namespace opsem::compiled
