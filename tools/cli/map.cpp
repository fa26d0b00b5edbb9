// map: a checked recipe for an operator in another framework.
#include "opsem/convert/map.hpp"

#include <iostream>
#include <sstream>
#include <string>

#include "opsem/io/mapping_json.hpp"

#include "commands.hpp"
#include "map_examples.hpp"
#include "report.hpp"

namespace opsem::cli {
namespace {

struct Options {
  std::string op;
  std::string target;
  std::string dtype;
  Words inputs;
  std::string output;
  bool all = false;
  bool json = false;

  std::vector<Flag> flags() {
    return {{"OP", "", "The operator", &op},
            {"--to", "FRAMEWORK",
             "openvino, onnx, onnxruntime or tpu_mlir, as in openvino@2026.4/cpu or 'onnx(opset=13)'",
             &target, Flag::required},
            {"--dtype", "T", "Only this type of the first input", &dtype},
            inputs_flag("TYPE", inputs, Flag::optional),
            {"-o,--output", "FILE", "Write the first recipe as a graph file", &output},
            {"--all", "", "In place of OP, go through examples of the whole table", &all}};
  }
};

Result<Mapping> mapping_for(const Options& options) {
  const auto op = operator_from(options.op);
  if (!op) return op.status().answer() == Answer::refused ? invalid(op.status().message()) : op.status();
  MapOptions asked;
  if (!options.dtype.empty()) {
    const auto dtype = dtype_named(options.dtype);
    if (!dtype)
      return invalid("--dtype: unknown type ", detail::Quoted{options.dtype}, "; the types are ",
                     dtypes::all);
    asked.dtypes = set_of(*dtype);
  }
  for (const std::string& text : options.inputs) {
    const auto type = parse_tensor_type(text);
    if (!type) return type.status();
    asked.inputs.push_back(*type);
  }
  return map(*op, options.target, asked);
}

Options example_options(const Options& options, std::string_view op, std::string_view inputs) {
  Options one = options;
  one.op = op;
  std::istringstream words{std::string(inputs)};
  for (std::string word; words >> word;) (dtype_named(word) ? one.dtype : one.inputs.emplace_back()) = word;
  return one;
}

Exit run_examples(const Options& options) {
  if (!options.op.empty() || !options.dtype.empty() || !options.inputs.empty() || !options.output.empty())
    return fail(invalid("--all takes no OP, --dtype, -i or -o"));
  Status status;
  Table rows;
  for (const MapExample& example : map_examples) {
    detail::for_each_word(example.inputs, [&](std::string_view inputs) {
      const auto mapping = status ? mapping_for(example_options(options, example.op, inputs)) : status;
      status = mapping.status();
      if (!mapping) return;
      const Recipe& recipe = mapping->recipes[0];
      if (options.json) return print_json(detail::recipe_json(*mapping, recipe));
      rows.push_back({std::string(name_of(recipe.verdict)), concat(recipe.graph.nodes.size(), " nodes"),
                      concat(example.op, " on ", inputs)});
    });
  }
  print_table(rows);
  return status ? Exit::done : fail(status, options.json);
}

Exit run_map(const Options& options) {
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
