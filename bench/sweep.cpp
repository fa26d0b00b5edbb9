// Two requantization schemes on all 2^32 accumulators, through `diff` and on every core.
#include <cstdint>

#include <benchmark/benchmark.h>

#include "opsem/adapters/openmp.hpp"
#include "opsem/check/diff.hpp"
#include "opsem/frameworks/catalog.hpp"

namespace opsem::bench {
namespace {

/// Times all that `diff` does: its search, the sweep, and shrinking.
void sweep(benchmark::State& state, const char* a, const char* b, float multiplier) {
  const auto requantization = [&](const char* scheme) {
    return find("opsem.requantize", {{"scheme", scheme}, {"input_scale", multiplier}}).value();
  };
  DiffOptions options;
  options.inputs.dtypes = dtypes::int32;
  options.exhaustive = true;
  options.parallel_for = openmp_parallel_for();
  while (state.KeepRunning()) {
    const Coverage coverage = diff(requantization(a), requantization(b), options).value().coverage;
    const Sweep& all = coverage.sweeps.at(0);
    if (all.tried - all.left_out != std::uint64_t{1} << 32)
      return state.SkipWithError("the sweep is not full");
    state.SetLabel(detail::concat(all.differing, " of ", all.tried, " differ"));
  }
}

void run_once(benchmark::internal::Benchmark* run) {
  run->Iterations(1)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kSecond);
}

// A layer's usual multiplier, and one so small that no accumulator saturates int8.
BENCHMARK_CAPTURE(sweep, double_against_single, "double_rounding", "single_rounding", 0.0007F)
    ->Apply(run_once);
BENCHMARK_CAPTURE(sweep, double_against_float32, "double_rounding", "float32", 5e-8F)->Apply(run_once);

}  // namespace
}  // namespace opsem::bench

BENCHMARK_MAIN();
