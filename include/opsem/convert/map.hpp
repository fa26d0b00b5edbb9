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

  /// Where the recipe needs ranks, shapes or scales. By default the usual inputs, of any shape.
  TensorTypes inputs = {};

  std::size_t trials = 300;  ///< of hard inputs, for each type
};

namespace detail::recipes {

/// The inputs for each type that the source takes, its natural one first.
inline Result<Vector<TensorTypes>> accepted_inputs(const Operator& source, const MapOptions& options) {
  Vector<TensorTypes> accepted;
  DTypeSet taken = {};
  Status failure = invalid(source.name(), ": the first input has none of the types asked for");
  for_each_dtype(options.dtypes, [&](DType dtype) {
    if (!options.inputs.empty() && options.inputs[0].dtype != dtype) return;
    const TensorTypes types =
        completed(source, options.inputs.empty() ? usual_inputs(source, dtype) : options.inputs);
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

inline Status check_inputs(const TensorTypes& inputs) {
  constexpr std::int64_t most_elements = 1 << 24;
  for (const TensorType& type : inputs) {
    if (type.omitted() || type.weak)
      return invalid("each input of a recipe is a tensor; one that is not used can be empty");
    if (element_count(type.shape) > most_elements)
      return invalid(to_string(type), " is too large to check; leave some dims unknown, as in [?,3,224,224]");
  }
  return {};
}

inline Result<Recipe> recipe_for(const Request& request, Planner plan, std::string& outline) {
  auto planned = plan(request);
  Candidates candidates = planned ? std::move(*planned) : Candidates();
  if (plan != plan_elementwise && plan != plan_top) add_namesake(request, candidates);
  if (candidates.sketches.empty())
    return planned ? unsupported("the table has no recipe for these inputs") : planned.status();
  auto recipe = Chooser(request, std::move(candidates)).choose(outline);
  if (!recipe) return recipe;
  for (const RecipeCheck& check : recipe->checks) {
    outline += concat('|', check.backend, holds(check.verdict) ? "" : name_of(check.verdict),
                      check.remark.empty() ? "" : "?");
    for (const std::string& corner : check.except) outline += corner;
  }
  for (const std::string& corner : recipe->shorter_except) outline += concat('|', corner);
  return recipe;
}

inline Result<Mapping> map_with(const Operator& op, std::string_view to, const MapOptions& options,
                                FindOperator finder) {
  const auto target = MapTarget::named(to, finder);
  if (!target) return target.status();
  const Planner plan = target->is_top() ? plan_top : planner_for(op);
  if (plan == nullptr) {
    return unsupported("the table lacks ", op.name(),
                       ". It has arithmetic with its broadcasts, division, remainder, ",
                       "rounding, minimum and maximum, quantization, pools and resizing");
  }
  if (options.trials == 0) return invalid("no trials were asked for, and that is no pass");
  if (const Status status = check_inputs(options.inputs); !status) return status;

  Mapping mapping = {op, {}, std::string(to), {}};
  auto inputs = accepted_inputs(op, options);
  if (const auto sampled = inputs ? op : op.with(samples_for(op)); !inputs && sampled) {
    mapping = {*sampled, samples_for(op), mapping.target, {}};
    inputs = accepted_inputs(mapping.source, options);
  }
  if (!inputs) return inputs.status();

  Names outlines;
  for (const TensorTypes& types : *inputs) {
    std::string outline;
    auto recipe = recipe_for({mapping.source, types, *target, options.trials}, plan, outline);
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
