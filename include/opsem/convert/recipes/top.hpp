// TPU-MLIR's Top dialect as a target. The lowering's own front end makes the recipe.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "opsem/convert/recipes/choose.hpp"
#include "opsem/convert/recipes/sources.hpp"
#include "opsem/convert/to_top.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// The source as a graph, with those inputs inside it that are constants.
inline Result<Graph> source_graph(const Operator& op, const TensorTypes& types) {
  const Graph* own = graph_of(op);
  if (own == nullptr) {
    const auto outputs = op.infer(types);
    if (outputs && outputs->size() > 1) return unsupported(op.name(), ": Top gives only its first output");
    return graph_of_one_node(op, types);
  }
  Graph graph = *own;
  if (const Status status = check_input_count(graph, types.size()); !status) return status;
  for (std::size_t index = 0; index < types.size(); ++index) graph.inputs[index].type = types[index];
  return graph;
}

inline Result<Graph> top_graph(const Operator& op, const TensorTypes& types, const MapTarget& target) {
  auto graph = source_graph(op, types);
  return graph ? map_to_top(std::move(*graph), top_target(), target.asked.finder) : graph;
}

/// Top takes shapes, axes and bounds as attributes.
inline TensorTypes types_for_top(const Operator& op, const Trial& trial) {
  TensorTypes types;
  for (const Tensor& input : trial.inputs) {
    const bool is_data = input.dtype() == DType::float32 && (types.empty() || !is_clip(op));
    types.push_back(is_data || input.type().omitted() ? input.type() : input.constant_type());
  }
  return types;
}

/// The least is the most like a layer of a network: it has all its inputs, needs few nodes and attributes,
/// and has four dims that are not 1.
inline auto oddness_of(const Trial& trial, const Graph& top) {
  int given = 0;
  std::ptrdiff_t ones = 0;
  for (const Tensor& input : trial.inputs) {
    given += input.type().omitted() ? 0 : 1;
    ones += std::count(input.shape().begin(), input.shape().end(), 1);
  }
  const Tensor& x = trial.inputs[0];
  return std::tuple(x.size() == 0, -given, top.nodes.size(), trial.attributes.size(),
                    std::abs(x.shape().rank() - 4), ones, x.size());
}

/// One of the hard inputs that Top has a form for.
inline Result<Trial> sample_for_top(const Operator& op, const MapTarget& target) {
  TrialOptions options = {dtypes::float32, 0, 100};
  options.mix_types = false;
  std::optional<std::pair<Trial, Graph>> best;
  Status failure;
  const Status drawn = for_each_trial(op, options, [&](const Trial& trial) {
    const auto closed = op.with(trial.attributes);
    const auto top = closed ? top_graph(*closed, types_for_top(op, trial), target) : closed.status();
    if (top && (!best || oddness_of(trial, *top) < oddness_of(best->first, best->second)))
      best.emplace(trial, *top);
    if (failure) failure = top.status();
    return true;
  });
  return best ? Result<Trial>(best->first) : drawn ? failure : drawn;
}

inline Result<Recipe> top_recipe(const Operator& op, const TensorTypes& types, const MapTarget& target,
                                 std::size_t trials, bool shrinks) {
  const auto graph = top_graph(op, types, target);
  if (!graph) return graph.status();
  const bool has_all_inputs = graph->inputs.size() == types.size();
  const auto source = has_all_inputs ? op : as_operator(*source_graph(op, types), op.name());
  if (!source) return source.status();
  if (graph->inputs.empty()) return invalid(op.name(), ": every input is a constant");
  Candidates candidates;
  const Request request = {*source, candidates.sketches.emplace_back(target, *graph).types(), target, trials,
                           shrinks};
  std::string outline;
  return Chooser(request, std::move(candidates)).choose(outline);
}

/// Without `types`, it is for inputs of any shape if it can be, and else for a sample.
inline Result<Mapping> top_mapping(Mapping mapping, TensorTypes types, const MapTarget& target,
                                   std::size_t trials, bool shrinks) {
  std::optional<Trial> sample;
  if (const Graph* graph = graph_of(mapping.source)) {
    auto declared = declared_inputs(*graph, types);
    if (!declared) return declared.status();
    types = std::move(*declared);
  } else if (types.empty()) {
    types = usual_inputs(mapping.source, DType::float32);
    if (!top_graph(mapping.source, types, target)) {
      auto found = sample_for_top(mapping.source, target);
      if (!found) return found.status();
      sample = std::move(*found);
      mapping.source = *mapping.source.with(sample->attributes);
      mapping.samples.insert(mapping.samples.end(), sample->attributes.begin(), sample->attributes.end());
      types = types_for_top(mapping.source, *sample);
      const Names names = diffing::input_names(mapping.source);
      for (std::size_t index = 0; index < types.size(); ++index) {
        if (const auto values = constant_values<double>(types[index]); values && types[index].constant)
          mapping.samples.emplace_back(names[index], AttributeValue::list_of(*values));
      }
    }
  }
  auto recipe = top_recipe(mapping.source, types, target, trials, shrinks);
  if (!recipe) return recipe.status();
  recipe->has_sample_shapes = sample.has_value();
  mapping.recipes.push_back(std::move(*recipe));
  return mapping;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
