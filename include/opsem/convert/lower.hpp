// Lowers a float graph to a target and a precision.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "opsem/convert/lower/accuracy.hpp"
#include "opsem/convert/lower/top_calibration.hpp"
#include "opsem/convert/to_top.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Status check_request(const Graph& graph, const Target& target, const LowerOptions& options) {
  const bool is_int8 = options.precision == DType::int8;
  const std::string first = label_of(graph.nodes[0]);
  if (!contains(target.precisions, options.precision))
    return unsupported(first, ": ", target.name, " has no precision ", options.precision,
                       "; it needs one of ", target.precisions);
  if (is_int8 && options.asymmetric == true && !target.has_zero_points)
    return unsupported(first, ": ", target.name, " has no zero points; it needs symmetric quantization");
  return {};
}

/// A lowered graph is for one shape of each input.
inline Status settle_inputs(Graph& graph, Span<Tensors> samples) {
  Status status = samples.empty() ? Status() : check_input_count(graph, samples[0].size());
  for (std::size_t index = 0; status && index < graph.inputs.size(); ++index) {
    GraphInput& input = graph.inputs[index];
    const auto type = samples.empty() ? input.type : admit(input, samples[0][index].type());
    if (!type) return invalid("the first sample: ", type.status().message());
    input.type = *type;
    if (input.type.omitted() || !input.type.shape.is_static())
      return invalid("the input ", Quoted{input.name},
                     " needs a dtype and a whole shape, from the graph or from a sample");
    if (input.type.quantization)
      return unsupported("the input ", Quoted{input.name}, " is quantized already");
  }
  return status;
}

inline Result<Graph> rewritten(const Graph& top, const Target& target, FindOperator find) {
  Target rewriting = {target.name, dtypes::float32, DType::float32, {}, target.rewrites};
  rewriting.keeps = [](const Node&) { return true; };
  auto changed = apply_patterns(top, rewriting, {}, {}, find);
  if (!changed) return changed.status();
  return std::move(changed->graph);
}

inline Result<Lowered> lower_with(Graph graph, const Target& target, const LowerOptions& options,
                                  FindOperator find) {
  Status status = Wiring::of(graph).status();
  if (status) status = check_request(graph, target, options);
  if (status) status = settle_inputs(graph, options.samples);
  if (!status) return status;
  // What has no Top form goes on to the target, and so does whatever the target has a pattern of its own for.
  Target top = top_target();
  top.keeps = [](const Node&) { return true; };
  for (const Pattern& pattern : target.patterns)
    top.patterns.push_back({pattern.op, dtypes::float32, keep_node});
  auto mapped = map_to_top(graph, top, find);
  if (mapped && !target.rewrites.empty()) mapped = rewritten(*mapped, target, find);
  const auto calibration = mapped ? calibration_for(graph, *mapped, options) : mapped.status();
  return calibration ? apply_patterns(*mapped, target, options, *calibration, find) : calibration.status();
}

}  // namespace detail

/// Maps the graph to Top, calibrates it if need be, and applies the target's patterns. The result has the
/// graph's inputs and outputs, by the same names.
template <class Deferred = void>
Result<Lowered> lower(const Graph& graph, const Target& target, const LowerOptions& options) {
  return detail::lower_with(graph, target, options, &find<Deferred>);
}

OPSEM_END_NAMESPACE
