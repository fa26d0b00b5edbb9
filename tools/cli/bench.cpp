// bench: times a prepared operator into a ready output.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <vector>

#include "opsem/frameworks/catalog.hpp"
#ifdef _OPENMP
#include "opsem/adapters/openmp.hpp"
#endif

#include "commands.hpp"
#include "report.hpp"

namespace opsem::cli {
namespace {

/// The best time of one run. Runs too short for the clock are timed in groups.
template <class Run>
double best_seconds(const Run& run) {
  using Clock = std::chrono::steady_clock;
  constexpr double shortest_sample = 20e-6;
  constexpr double whole_budget = 0.3;
  constexpr int fewest_samples = 5;

  std::int64_t group = 1;
  double best = 0;
  double spent = 0;
  for (int samples = 0; samples < fewest_samples || spent < whole_budget;) {
    const Clock::time_point start = Clock::now();
    for (std::int64_t repeat = 0; repeat < group; ++repeat) run();
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    spent += seconds;
    if (seconds < shortest_sample) {
      group *= 2;
      continue;
    }
    const double each = seconds / static_cast<double>(group);
    best = samples++ == 0 ? each : std::min(best, each);
  }
  return best;
}

Status use_threads(std::int64_t threads, [[maybe_unused]] RunOptions& options) {
  if (threads < 1 || threads > 1024) return invalid("--threads must be from 1 to 1024");
  if (threads == 1) return {};
#ifdef _OPENMP
  omp_set_num_threads(static_cast<int>(threads));
  options.parallel_for = openmp_parallel_for();
  return {};
#else
  return unsupported("--threads needs a build with OpenMP");
#endif
}

struct BenchFlags {
  std::string op;
  Words inputs;
  std::int64_t threads = 1;
  bool json = false;

  std::vector<Flag> flags() {
    return {operator_flag(op), inputs_flag("TENSOR", inputs), {"--threads", "N", "Threads to use", &threads}};
  }
};

Exit run_bench(const BenchFlags& options) {
  const auto inputs = load_inputs(options.inputs);
  if (!inputs) return fail(inputs.status());
  const auto op = operator_from(options.op);
  const auto first = op ? op->evaluate(*inputs) : op.status();
  if (!first.status().has_outputs()) return fail(first.status(), options.json);

  TensorTypes types;
  std::vector<View> input_views;
  for (const Tensor& input : *inputs) {
    types.push_back(input.constant_type());
    input_views.push_back(input.view());
  }
  Tensors outputs = first.value_even_if_unspecified();
  std::vector<MutableView> output_views;
  for (Tensor& output : outputs) output_views.push_back(output.mutable_view());
  const Plan plan = op->prepare(types).value();
  std::vector<std::byte> scratch(plan.scratch_bytes());
  RunOptions run_options = {scratch.data(), scratch.size(), {}, {}};
  if (const Status status = use_threads(options.threads, run_options); !status)
    return fail(status, options.json);

  const double seconds =
      best_seconds([&] { static_cast<void>(plan.run(input_views, output_views, run_options)); });
  const std::size_t elements = outputs.front().size();
  if (options.json) {
    print_json({{"op", op->name()},
                {"seconds", seconds},
                {"isa", catalog_isa()},
                {"threads", options.threads},
                {"elements", elements}});
    return Exit::done;
  }
  std::cout << printable(op->name()) << std::setprecision(4) << ": " << seconds * 1e6 << " us a run";
  if (elements > 0) std::cout << ", " << seconds * 1e9 / static_cast<double>(elements) << " ns an element";
  std::cout << " (" << catalog_isa() << ", " << options.threads
            << (options.threads == 1 ? " thread)\n" : " threads)\n");
  return Exit::done;
}

}  // namespace

Command bench_command() { return command("bench", "Time a prepared operator", run_bench); }

}  // namespace opsem::cli
