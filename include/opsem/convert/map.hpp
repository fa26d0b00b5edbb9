// What to write for an operator in another framework: a graph of that framework's operators, checked by
// `diff`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/recipes/choose.hpp"
#include "opsem/convert/recipes/sources.hpp"
#include "opsem/convert/recipes/text.hpp"
#include "opsem/convert/recipes/top.hpp"
#include "opsem/frameworks/catalog.hpp"

OPSEM_BEGIN_NAMESPACE

struct MapOptions {
  DTypeSet dtypes = dtypes::all;  ///< of the first input

  /// Where the recipe needs ranks, shapes or scales. By default the usual inputs, of any shape. For tpu_mlir
  /// one may be a constant.
  TensorTypes inputs = {};

  std::size_t trials = 300;  ///< of hard inputs from each side. The types after the first get a third
  bool shrinks = true;       ///< the counterexamples
};

namespace detail::recipes {

inline TensorTypes with_usual_rest(const Operator& source, TensorTypes given, const TensorTypes& usual) {
  if (source.infer(given)) return given;
  while (given.size() < usual.size()) given.push_back(usual[given.size()]);
  return given;
}

/// The inputs for each type that the source takes, its natural one first.
inline Result<Vector<TensorTypes>> accepted_inputs(const Operator& source, const MapOptions& options) {
  Vector<TensorTypes> accepted;
  DTypeSet taken = {};
  Status failure = invalid(source.name(), ": the first input has none of the types asked for");
  for_each_dtype(options.dtypes, [&](DType dtype) {
    if (!options.inputs.empty() && options.inputs[0].dtype != dtype) return;
    TensorTypes types = usual_inputs(source, dtype);
    if (!options.inputs.empty()) types = with_usual_rest(source, options.inputs, types);
    types = completed(source, types);
    const Status status = source.infer(types).status();
    if (status) accepted.push_back(types);
    if (status) taken = taken | set_of(dtype);
    if (!status && (failure.answer() == Answer::invalid || dtype <= DType::float32)) failure = status;
  });
  if (accepted.empty()) return invalid(failure.message());
  const DType natural = natural_type(source, taken);
  std::stable_partition(accepted.begin(), accepted.end(),
                        [&](const TensorTypes& types) { return types[0].dtype == natural; });
  return accepted;
}

inline Status check_options(const MapOptions& options, const MapTarget& target) {
  constexpr std::int64_t most_elements = 1 << 24;
  if (options.trials == 0) return invalid("no trials were asked for, and that is no pass");
  if (target.is_top() && !contains(options.dtypes, DType::float32))
    return unsupported("Top computes in float32 only");
  for (const TensorType& type : options.inputs) {
    if (!target.is_top() && (type.omitted() || type.weak || type.constant))
      return invalid(
          "each input of a recipe is a tensor, given by its type; one that is not used can be empty");
    if (element_count(type.shape) > most_elements)
      return invalid(to_string(type), " is too large to check; leave some dims unknown, as in [?,3,224,224]");
  }
  return {};
}

inline Result<Recipe> recipe_for(const Request& request, Planner plan, std::string& outline) {
  auto planned = plan(request);
  Candidates candidates = planned ? std::move(*planned) : Candidates();
  if (plan != plan_elementwise) add_namesake(request, candidates);
  if (candidates.sketches.empty())
    return planned ? unsupported("the table has no recipe for these inputs") : planned.status();
  if (request.target.dialect == Dialect::openvino &&
      request.source.infer(request.types)->front().dtype == DType::float64)
    candidates.obstacle = table::lacks_float64;
  return Chooser(request, std::move(candidates)).choose(outline);
}

/// With samples for the attributes that it cannot do without.
inline Mapping begin_mapping(const Operator& op, std::string_view to, const MapOptions& options) {
  const Attributes samples = graph_of(op) != nullptr ? Attributes() : samples_for(op);
  if (const auto sampled = op.with(samples); sampled && !samples.empty() && !accepted_inputs(op, options))
    return {*sampled, samples, std::string(to), {}};
  return {op, {}, std::string(to), {}};
}

inline Result<Mapping> map_with(const Operator& op, std::string_view to, const MapOptions& options,
                                FindOperator finder) {
  const auto target = MapTarget::named(to, finder);
  if (!target) return target.status();
  if (const Status status = check_options(options, *target); !status) return status;
  Mapping mapping = begin_mapping(op, to, options);
  if (target->is_top())
    return top_mapping(std::move(mapping), options.inputs, *target, options.trials, options.shrinks);
  const Planner plan = planner_for(op);
  if (plan == nullptr) {
    return unsupported("the table lacks ", op.name(),
                       ". It has arithmetic with its broadcasts, division, remainder, ",
                       "rounding, minimum, maximum and clip, quantization, pools and resizing");
  }
  const auto inputs = accepted_inputs(mapping.source, options);
  if (!inputs) return inputs.status();

  Names outlines;
  for (const TensorTypes& types : *inputs) {
    std::string outline;
    const std::size_t trials = outlines.empty() ? options.trials : (options.trials + 2) / 3;
    auto recipe = recipe_for({mapping.source, types, *target, trials, options.shrinks}, plan, outline);
    if (!recipe && mapping.recipes.empty()) return recipe.status().within(op.name());
    if (!recipe) outline = recipe.status().message();
    const auto place =
        static_cast<std::size_t>(std::find(outlines.begin(), outlines.end(), outline) - outlines.begin());
    if (place == outlines.size()) {
      outlines.push_back(outline);
      mapping.recipes.push_back(recipe ? std::move(*recipe)
                                       : Recipe{{}, {}, MapVerdict::unsupported, {}, outline});
    }
    mapping.recipes[place].dtypes = mapping.recipes[place].dtypes | set_of(types[0].dtype);
  }
  return mapping;
}

}  // namespace detail::recipes

/// `target` is `openvino`, `onnx`, `onnxruntime` or `tpu_mlir`, with a release, a backend or an opset as in
/// an operator's name: `openvino@2026.4/cpu`, `onnx(opset=13)`. The source may be open. Fails for an operator
/// or a target that the table lacks; that no recipe holds is a verdict.
template <class Deferred = void>
Result<Mapping> map(const Operator& source, std::string_view target, const MapOptions& options = {}) {
  return detail::recipes::map_with(source, target, options, &find<Deferred>);
}

OPSEM_END_NAMESPACE
