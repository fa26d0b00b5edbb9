// map: a checked recipe for an operator in another framework.
#include "opsem/convert/map.hpp"

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

#include "opsem/io/mapping_json.hpp"

#include "commands.hpp"
#include "map_examples.hpp"
#include "report.hpp"
#include "type_flags.hpp"

namespace opsem::cli {
namespace {

struct MapFlags {
  std::string op;
  std::string target;
  std::string dtype;
  Words inputs;
  std::string output;
  std::int64_t trials = static_cast<std::int64_t>(MapOptions().trials);
  bool all = false;
  bool json = false;

  std::vector<Flag> flags() {
    return {
        {"OP", "", "The operator; for tpu_mlir it may be a graph file", &op},
        {"--to", "FRAMEWORK",
         "openvino, onnx, onnxruntime or tpu_mlir, as in openvino@2026.4/cpu or 'onnx(opset=13)'", &target,
         Flag::required},
        dtypes_flag(dtype),
        inputs_flag("TYPE", inputs, Flag::optional),
        {"-o,--output", "FILE", "Write the first recipe as a graph file", &output},
        {"--trials", "N", "Hard inputs to draw for each side of a check", &trials},
        {"--all", "", "Go through examples of the whole table, or those that have OP in their name", &all}};
  }
};

Result<Mapping> mapping_for(const MapFlags& options) {
  const auto op = operator_from(options.op);
  if (!op) return op.status().answer() == Answer::refused ? invalid(op.status().message()) : op.status();
  if (options.trials < 0) return invalid("--trials cannot be negative");
  MapOptions asked;
  asked.trials = static_cast<std::size_t>(options.trials);
  asked.shrinks = !options.all;
  if (const Status status = read_dtype_list(options.dtype, asked.dtypes); !status) return status;
  Tensors constants;
  for (const std::string& text : options.inputs) {
    const auto type = parse_tensor_type(text);
    if (type) {
      asked.inputs.push_back(*type);
    } else if (const auto constant = load_tensor(text)) {
      asked.inputs.push_back(constants.emplace_back(*constant).constant_type());
    } else {
      return type.status();
    }
  }
  return map(*op, options.target, asked);
}

MapFlags example_options(const MapFlags& options, std::string_view op, std::string_view inputs) {
  MapFlags one = options;
  one.op = op;
  std::istringstream words{std::string(inputs)};
  for (std::string word; words >> word;) (dtype_named(word) ? one.dtype : one.inputs.emplace_back()) = word;
  return one;
}

Status run_example(const MapFlags& options, std::string_view op, std::string_view inputs) {
  const auto mapping = mapping_for(example_options(options, op, inputs));
  if (!mapping) return mapping.status();
  const Recipe& recipe = mapping->recipes[0];
  if (options.json) {
    print_json(detail::recipe_json(*mapping, recipe));
  } else {
    std::cout << std::left << std::setw(20) << name_of(recipe.verdict) << std::right << std::setw(3)
              << recipe.graph.nodes.size() << "  " << op << " on " << inputs
              << (recipe.except.empty() ? "" : ", except on ") << detail::recipes::joined(recipe.except, "; ")
              << '\n';
  }
  std::cout.flush();
  return {};
}

Exit run_examples(const MapFlags& options) {
  if (!options.dtype.empty() || !options.inputs.empty() || !options.output.empty())
    return fail(invalid("--all takes no --dtype, -i or -o"));
  const bool is_top = options.target.rfind("tpu_mlir", 0) == 0;
  Status status;
  bool has_run = false;
  for (const MapExample& example : is_top ? top_examples : map_examples) {
    if (example.op.find(options.op) == std::string_view::npos) continue;
    has_run = true;
    detail::for_each_word(example.inputs, [&](std::string_view inputs) {
      if (status) status = run_example(options, example.op, inputs);
    });
  }
  if (!has_run) status = invalid("no example has ", detail::Quoted{options.op}, " in its name");
  return status ? Exit::done : fail(status, options.json);
}

Exit run_map(const MapFlags& options) {
  if (options.all) return run_examples(options);
  if (options.op.empty()) return fail(invalid("map needs an operator, or --all"));
  const auto mapping = mapping_for(options);
  if (!mapping) return fail(mapping.status(), options.json);
  const Recipe& first = mapping->recipes[0];
  if (!options.output.empty() && !first.graph.nodes.empty()) {
    if (const Status status = save_graph(options.output, first.graph); !status) return fail(status);
  }
  if (options.json) print_json(detail::mapping_json(*mapping));
  if (!options.json) std::cout << to_string(*mapping);
  if (first.verdict == MapVerdict::unsupported) return Exit::unusable;
  return holds(first.verdict) ? Exit::done : Exit::differs_or_refused;
}

}  // namespace

Command map_command() {
  return command("map", "A checked recipe for an operator in another framework", run_map);
}

}  // namespace opsem::cli
