// lower: a graph at a target's precision, with its tiling plan and its error against float.
#include "opsem/convert/lower.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "opsem/check/compare.hpp"
#include "opsem/check/inputs/elements.hpp"
#include "opsem/check/inputs/random.hpp"
#include "opsem/convert/targets.hpp"
#include "opsem/graph/tiled_text.hpp"
#include "opsem/io/calibration_table.hpp"
#include "opsem/io/graph_file.hpp"

#include "commands.hpp"
#include "lower_report.hpp"
#include "progress.hpp"

namespace opsem::cli {
namespace {

using Samples = detail::Vector<Tensors>;

struct LowerFlags {
  std::string graph;
  std::string target;
  std::string precision = "INT8";
  Words inputs;
  std::int64_t samples = 4;
  std::int64_t seed = 0;
  std::string calibration;
  std::string save_calibration;
  bool symmetric = false;
  bool asymmetric = false;
  bool lower_inputs = false;
  bool lower_outputs = false;
  bool keep_unknown = false;
  std::string memory;
  std::int64_t show_tiles = -1;
  std::string output;
  bool json = false;

  std::vector<Flag> flags() {
    return {{"GRAPH", "", "A graph file in float32, or one operator", &graph, Flag::required},
            {"--to", "TARGET", "bm1684x, cv18xx, tflite or onnx", &target, Flag::required},
            {"--precision", "P", "F32, F16, BF16 or INT8 (the default)", &precision},
            {"-i,--input", "TENSOR", "Samples: a tensor for each input, then the next sample's", &inputs},
            {"--samples", "N", "Without -i, so many random samples between -1 and 1 (default 4)", &samples},
            {"--seed", "S", "Of the random samples", &seed},
            {"--calibration", "FILE", "A TPU-MLIR calibration table, in place of the samples' ranges",
             &calibration},
            {"--save-calibration", "FILE", "Write the ranges as such a table", &save_calibration},
            {"--symmetric", "", "No zero points; the default for bm1684x and cv18xx", &symmetric},
            {"--asymmetric", "", "With zero points; the default for tflite and onnx", &asymmetric},
            {"--lower-inputs", "", "Take the inputs at the precision, not as float32", &lower_inputs},
            {"--lower-outputs", "", "Give the outputs as they are computed, not as float32", &lower_outputs},
            {"--keep-unknown", "", "Leave an operator that has no pattern in float32", &keep_unknown},
            {"--memory", "MEMORY",
             "Run in tiles within a chip's local memory, or lanes=8,lane_bytes=4KiB,alignment=16; or none",
             &memory},
            {"--show-tiles", "N", "Print each group's buffers and its first N tiles", &show_tiles},
            {"-o,--output", "FILE", "Write the lowered graph", &output}};
  }
};

Result<DType> precision_named(const std::string& name) {
  const std::pair<std::string_view, DType> precisions[] = {
      {"F32", DType::float32}, {"F16", DType::float16}, {"BF16", DType::bfloat16}, {"INT8", DType::int8}};
  for (const auto& [short_name, dtype] : precisions) {
    if (detail::edit_distance(short_name, name) == 0 || name == name_of(dtype)) return dtype;
  }
  return invalid("--precision must be F32, F16, BF16 or INT8, not ", detail::Quoted{name});
}

Result<Target> target_from(const LowerFlags& options) {
  auto target = find_target(options.target);
  if (target && options.keep_unknown) target->keeps = [](const Node&) { return true; };
  return target;
}

/// Of one operator that is not elementwise, the inputs after the first are its weights.
Result<Graph> graph_from(const std::string& text, Tensors& given) {
  const auto op = operator_from(text);
  if (!op) return op.status();
  if (const Graph* graph = graph_of(*op)) return *graph;
  if (given.empty()) return invalid("one operator needs its inputs: give them with -i");
  TensorTypes types;
  Tensors fed;
  for (const Tensor& input : given) {
    const bool is_fed = !input.type().weak && (types.empty() || op->signature().is_elementwise);
    types.push_back(is_fed ? input.type() : input.constant_type());
    if (is_fed && !input.type().omitted()) fed.push_back(input);
  }
  auto graph = detail::graph_of_one_node(*op, types);
  given = fed;
  return graph;
}

Result<Samples> given_samples(const Graph& graph, const Tensors& given) {
  const std::size_t each = graph.inputs.size();
  if (each == 0 || given.size() % each != 0)
    return invalid("a sample has ", each, " tensors, one for each input, and -i gives ", given.size());
  Samples samples;
  for (std::size_t first = 0; first < given.size(); first += each)
    samples.emplace_back(&given[first], &given[first] + each);
  return samples;
}

/// An input without a dtype becomes float32.
Result<Samples> random_samples(Graph& graph, const LowerFlags& options) {
  if (options.samples < 1 || options.samples > 10000) return invalid("--samples must be from 1 to 10000");
  detail::hard::Random random(static_cast<std::uint64_t>(options.seed));
  Samples samples(static_cast<std::size_t>(options.samples));
  for (Tensors& sample : samples) {
    for (auto& [name, type] : graph.inputs) {
      if (!type.shape.is_static() || !(type.omitted() || type.dtype == DType::float32))
        return invalid("random samples need the input ", detail::Quoted{name},
                       " to be float32 and of a whole shape; or give samples with -i");
      type.dtype = DType::float32;
      auto tensor = Tensor::zeros({DType::float32, type.shape});
      if (!tensor) return invalid(tensor.status().message());
      for (std::size_t at = 0; at < tensor->size(); ++at)
        detail::store_element(tensor->data(), at, static_cast<float>(random.bits() >> 40) * 0x1p-23F - 1);
      sample.push_back(*tensor);
    }
  }
  return samples;
}

Result<LowerOptions> lowering_options(const LowerFlags& options, Samples samples) {
  const auto precision = precision_named(options.precision);
  if (!precision) return precision.status();
  if (options.symmetric && options.asymmetric) return invalid("give --symmetric or --asymmetric, not both");
  if (*precision != DType::int8 && !options.save_calibration.empty())
    return invalid("--save-calibration needs INT8");
  const auto table =
      options.calibration.empty() ? Calibration() : load_calibration_table(options.calibration);
  if (!table) return table.status();
  LowerOptions lowering = {*precision,           *table, std::move(samples), {}, options.lower_inputs,
                           options.lower_outputs};
  // Ranges of random numbers must not get into a table that was made from real ones.
  if (!table->empty() && options.inputs.empty()) lowering.samples.clear();
  if (options.symmetric || options.asymmetric) lowering.asymmetric = options.asymmetric;
  return lowering;
}

/// The target's own memory is only tried, as the chip can always work in global memory.
Result<std::optional<TiledPlan>> plan_for(const Lowered& lowered, const Target& target,
                                          const std::string& memory) {
  std::optional<TiledPlan> none;
  if (memory == "none" || (memory.empty() && !target.memory)) return none;
  const auto local = memory.empty() ? *target.memory : parse_local_memory(memory);
  const auto plan = local ? plan_tiles(lowered.graph, *local) : local.status();
  if (plan) return std::optional(*plan);
  if (!memory.empty()) return plan.status();
  std::cerr << "opsem: running without tiles: " << printable(plan.status().message()) << '\n';
  return none;
}

Status check_tiled_run(const TiledPlan& plan, const Tensors& inputs, const Tensors& global) {
  const auto result = plan.evaluate(inputs);
  if (!result.status().has_outputs()) return result.status();
  for (std::size_t index = 0; index < global.size(); ++index) {
    const std::size_t count =
        detail::differing_positions(result.value_even_if_unspecified()[index], global[index], {}).size();
    if (count > 0)
      return invalid("in tiles, ", count, " elements of ", detail::Quoted{plan.graph().outputs[index]},
                     " differ from the global run");
  }
  return {};
}

Result<Accuracies> measure(const Graph& graph, const Lowered& lowered, const Samples& samples,
                           const TiledPlan* plan) {
  Accuracies accuracies;
  Progress progress("measuring");
  for (std::size_t index = 0; index < samples.size(); ++index) {
    progress(index, samples.size());
    const auto outputs = measure_accuracy(graph, lowered, samples[index], accuracies);
    Status status = outputs.status().has_outputs() ? Status() : outputs.status();
    if (status && plan != nullptr)
      status = check_tiled_run(*plan, *lowered_inputs(lowered, samples[index]),
                               outputs.value_even_if_unspecified());
    if (!status) return invalid("sample ", index + 1, ": ", status.message());
  }
  return accuracies;
}

Result<Lowered> lower_showing_progress(const Graph& graph, const Target& target, LowerOptions lowering) {
  Progress progress("calibrating");
  lowering.progress = [&](std::size_t done, std::size_t total) { progress(done, total); };
  return lower(graph, target, lowering);
}

Status print(const LoweringReport& report, const LowerFlags& options) {
  const auto rows = report.rows();
  if (!rows) return rows.status();
  if (options.json) {
    print_json(report_json(report, *rows));
    return {};
  }
  print_report(report, *rows);
  if (report.plan == nullptr || options.show_tiles < 0) return {};
  std::istringstream lines('\n' + to_string(*report.plan, static_cast<std::size_t>(options.show_tiles)));
  for (std::string line; std::getline(lines, line);) std::cout << printable(line) << '\n';
  return {};
}

Status lower_and_report(const LowerFlags& options) {
  const auto target = target_from(options);
  auto given = target ? load_inputs(options.inputs) : target.status();
  auto graph = given ? graph_from(options.graph, *given) : given.status();
  if (!graph) return graph.status();
  const auto samples = given->empty() ? random_samples(*graph, options) : given_samples(*graph, *given);
  const auto lowering = samples ? lowering_options(options, *samples) : samples.status();
  const auto lowered = lowering ? lower_showing_progress(*graph, *target, *lowering) : lowering.status();
  const auto plan = lowered ? plan_for(*lowered, *target, options.memory) : lowered.status();
  if (!plan) return plan.status();
  const TiledPlan* tiled = plan->has_value() ? &**plan : nullptr;
  const auto accuracies = measure(*graph, *lowered, *samples, tiled);
  Status status = accuracies.status();
  if (status && !options.save_calibration.empty())
    status = save_calibration_table(options.save_calibration, lowered->calibration);
  if (status && !options.output.empty()) status = save_graph(options.output, lowered->graph);
  if (!status) return status;
  return print({target->name, lowering->precision, samples->size(), *lowered, *accuracies, tiled}, options);
}

/// That a target's operator refuses its operands is no answer about the graph: it cannot be lowered.
Exit run_lower(const LowerFlags& options) {
  const Status status = lower_and_report(options);
  if (status) return Exit::done;
  return fail(status.answer() == Answer::refused ? unsupported(status.message()) : status, options.json);
}

}  // namespace

Command lower_command() {
  return command("lower", "Lower a graph to a target's precision, and tile it", run_lower);
}

}  // namespace opsem::cli
