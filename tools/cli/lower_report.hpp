// How `lower` prints a lowered graph: a row for each operator, and the error of each output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "opsem/convert/lower/accuracy.hpp"
#include "opsem/graph/tiled_plan.hpp"
#include "opsem/io/tensor_json.hpp"

#include "report.hpp"

namespace opsem::cli {

struct LoweringReport {
  struct Row {
    const Node& node;
    const NodeOrigin& origin;
    const Accuracy& accuracy;
    TensorTypes inputs;
    TensorType output;  ///< with its scale, even where the target keeps that apart
    std::optional<std::int64_t> flops;
    std::size_t scratch_bytes;
    std::size_t group_index;
    const LayerGroup* group;  ///< null without a plan
    const GroupStep* step;
  };

  std::string target;
  DType precision;
  std::size_t samples;
  const Lowered& lowered;
  const Accuracies& accuracies;
  const TiledPlan* plan;

  Result<std::vector<Row>> rows() const {
    const auto types = infer_values(lowered.graph);
    if (!types) return types.status();
    std::vector<Row> all;
    for (const Node& node : lowered.graph.nodes) {
      const NodeOrigin& origin = lowered.origins[all.size()];
      TensorTypes inputs;
      for (const std::string& name : node.inputs)
        inputs.push_back(name.empty() ? TensorType() : types->at(name));
      TensorType output = types->at(node.outputs[0]);
      if (origin.type.is_quantized() && !origin.source.empty())
        output.quantization = Quantization(origin.type.scale, origin.type.zero_point);
      const auto prepared = node.op.prepare(inputs);
      if (!prepared) return prepared.status();
      all.push_back({node, origin, accuracies[all.size()], inputs, output, *node.op.flops(inputs),
                     prepared->scratch_bytes(), 0, nullptr, nullptr});
    }
    for (std::size_t index = 0; plan != nullptr && index < plan->groups().size(); ++index) {
      const LayerGroup& group = plan->groups()[index];
      for (const GroupStep& step : group.steps) {
        all[step.node].group_index = index;
        all[step.node].group = &group;
        all[step.node].step = &step;
      }
    }
    return all;
  }
};

using LoweringRows = std::vector<LoweringReport::Row>;

inline bool is_output(const LoweringReport& report, const Node& node) {
  const Names& outputs = report.lowered.graph.outputs;
  return std::find(outputs.begin(), outputs.end(), node.outputs[0]) != outputs.end();
}

inline Json accuracy_json(const Accuracy& accuracy) {
  if (accuracy.count() == 0) return Json::object();
  return {{"cosine", detail::real_json(accuracy.cosine())},
          {"sqnr_db", detail::real_json(accuracy.sqnr())},
          {"largest_difference", detail::real_json(accuracy.largest_difference())}};
}

inline Json row_json(const LoweringReport::Row& row) {
  Json json = {{"name", row.node.outputs[0]}};
  json.update(detail::name_json(row.node.op.spelling()));
  json["inputs"] = Json::array();
  for (const TensorType& input : row.inputs)
    json["inputs"].push_back(input.omitted() ? Json() : detail::type_json(input));
  json["output"] = detail::type_json(row.output);
  for (const auto& [name, value] : row.origin.notes) json[name] = detail::attribute_json(value);
  json["flops"] = row.flops ? Json(*row.flops) : Json();
  json["scratch_bytes"] = row.scratch_bytes;
  if (row.group != nullptr) {
    json["group"] = row.group_index;
    json["tiles"] = row.group->tiles.size();
    json["buffer_lane_bytes"] = row.step->buffer_lane_bytes;
    json["scratch_lane_bytes"] = row.step->scratch_lane_bytes;
  }
  json.update(accuracy_json(row.accuracy));
  return json;
}

inline Json group_json(const Graph& graph, const LayerGroup& group) {
  Json names = Json::array();
  for (const GroupStep& step : group.steps) names.push_back(graph.nodes[step.node].outputs[0]);
  if (!group.is_local()) return {{"nodes", names}, {"tiles", 0}, {"why_global", group.why_global}};
  return {{"nodes", names},
          {"tiles", group.tiles.size()},
          {"has_halo", group.has_halo()},
          {"lane_bytes", group.lane_bytes}};
}

inline Json report_json(const LoweringReport& report, const LoweringRows& rows) {
  Json json = {{"target", report.target},
               {"precision", name_of(report.precision)},
               {"samples", report.samples},
               {"nodes", Json::array()},
               {"outputs", Json::array()}};
  for (const auto& row : rows) {
    json["nodes"].push_back(row_json(row));
    if (!is_output(report, row.node)) continue;
    json["outputs"].push_back({{"name", row.node.outputs[0]}});
    json["outputs"].back().update(accuracy_json(row.accuracy));
  }
  if (report.plan == nullptr) return json;
  json["memory"] = to_string(report.plan->memory());
  for (const LayerGroup& group : report.plan->groups())
    json["groups"].push_back(group_json(report.lowered.graph, group));
  return json;
}

inline std::string figure(double value, int digits, bool is_fixed = false) {
  if (std::isnan(value)) return "nan";
  std::ostringstream text;
  text << (is_fixed ? std::fixed : std::defaultfloat) << std::setprecision(digits) << value;
  return text.str();
}

inline std::string counted(std::size_t count, const char* noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

/// A long list is cut to its first number.
inline std::string note_text(const NodeOrigin& origin, std::string_view name) {
  std::string text;
  for (const auto& [key, value] : origin.notes) {
    if (key != name) continue;
    const Span<double> numbers = value.reals();
    if (numbers.empty()) return to_string(value);
    const std::size_t shown = numbers.size() > 3 ? 1 : numbers.size();
    for (std::size_t index = 0; index < shown; ++index)
      text += concat(index > 0 ? "," : "", figure(numbers[index], value.integers().empty() ? 6 : 19));
    if (shown < numbers.size()) text += concat(",...(", numbers.size(), ')');
  }
  return text;
}

inline std::vector<std::string> row_cells(const LoweringReport::Row& row) {
  std::string op = row.node.op.spelling().op;
  if (op.rfind("tpu_mlir.", 0) == 0) op.erase(0, op.find('.') + 1);
  std::string tiles;
  std::string scratch = concat(row.scratch_bytes);
  if (row.group != nullptr)
    tiles = row.group->is_local() ? concat(row.group->tiles.size(), " in group ", row.group_index) : "global";
  if (row.group != nullptr && row.group->is_local()) scratch = concat(row.step->scratch_lane_bytes, "/lane");
  std::vector<std::string> cells = {row.node.outputs[0],
                                    op,
                                    concat(row.inputs[0].dtype, " > ", to_string(row.output)),
                                    note_text(row.origin, "multiplier"),
                                    note_text(row.origin, "shift"),
                                    row.flops ? concat(*row.flops) : "?",
                                    scratch,
                                    tiles};
  if (row.accuracy.count() == 0) return cells;
  cells.insert(cells.end(), {figure(row.accuracy.cosine(), 6, true), figure(row.accuracy.sqnr(), 1, true),
                             figure(row.accuracy.largest_difference(), 3)});
  return cells;
}

inline void print_report(const LoweringReport& report, const LoweringRows& rows) {
  Table table = {{"value", "operator", "types", "multiplier", "shift", "FLOPs", "scratch",
                  report.plan != nullptr ? "tiles" : "", "cosine", "SQNR", "largest"}};
  for (const auto& row : rows) table.push_back(row_cells(row));
  print_table(table);
  std::cout << '\n';
  for (const auto& row : rows) {
    const std::string reason = note_text(row.origin, "fallback");
    if (!reason.empty())
      std::cout << printable(
                       concat(row.origin.source, " falls back to ", row.origin.type.dtype, ": ", reason))
                << '\n';
  }
  if (report.plan != nullptr) {
    std::cout << "Ran in " << counted(report.plan->groups().size(), "group") << " within "
              << to_string(report.plan->memory()) << ", equal to the global run in every bit\n";
  }
  for (const auto& row : rows) {
    if (!is_output(report, row.node)) continue;
    std::cout << printable(row.node.outputs[0]) << " on " << report.target << " in "
              << name_of(report.precision) << ", over " << counted(report.samples, "sample") << ": cosine "
              << figure(row.accuracy.cosine(), 6, true) << ", SQNR " << figure(row.accuracy.sqnr(), 1, true)
              << " dB, largest difference " << figure(row.accuracy.largest_difference(), 3) << '\n';
  }
}

}  // namespace opsem::cli
