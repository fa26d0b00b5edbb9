// Applies a target's patterns to a graph, node by node.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "opsem/convert/lower/rewriter.hpp"

OPSEM_BEGIN_NAMESPACE

struct LowerOptions {
  DType precision = DType::float32;  ///< float32, float16, bfloat16 or int8

  /// For int8. If it is empty, it is gathered from the samples. If not, they serve only for the steps that
  /// the mapping to Top adds.
  Calibration calibration = {};

  /// Each has a tensor for each input of the graph. The first also settles what the graph leaves open of
  /// their types and shapes.
  detail::Vector<Tensors> samples = {};

  /// Whether activations get zero points. By default, as is usual on the target.
  std::optional<bool> asymmetric = {};

  /// By default the lowered graph takes and gives float32, through casts. These leave the casts out.
  bool lowers_inputs = false;
  bool lowers_outputs = false;

  /// Called as the samples are gone through.
  std::function<void(std::size_t done, std::size_t total)> progress = {};
};

struct Lowered {
  Graph top;  ///< the float graph that the patterns saw
  Graph graph;
  detail::Vector<NodeOrigin> origins;       ///< one for each node of `graph`
  detail::Vector<ElementType> input_types;  ///< one for each of its inputs
  Calibration calibration;                  ///< as given or gathered
};

namespace detail {

inline const Pattern* find_pattern(const Target& target, const std::string& op, DType precision) {
  for (auto pattern = target.patterns.rbegin(); pattern != target.patterns.rend(); ++pattern) {
    if (pattern->op == op && contains(pattern->precisions, precision)) return &*pattern;
  }
  return nullptr;
}

/// Each precision is tried once at most, so patterns that fall back on each other come to an end.
inline Status lower_node(LoweringJob& job, const Node& node, DType asked) {
  const Target& target = job.target;
  const std::string& op = node.op.spelling().op;
  std::string reason;
  DTypeSet tried = {};
  for (DType precision = asked; precision != DType::none && !contains(tried, precision);) {
    tried = tried | set_of(precision);
    Rewriter rewriter(job, node, precision);
    if (const Pattern* pattern = find_pattern(target, op, precision)) {
      pattern->rewrite(rewriter);
    } else if (precision == target.fallback && target.keeps && target.keeps(node)) {
      rewriter.keep();
    } else {
      rewriter.fall_back("");
    }
    const PatternOutcome& outcome = rewriter.outcome();
    if (!outcome.status) return outcome.status;
    if (outcome.is_finished) {
      NodeOrigin* origin = job.draft.origin_of(job.computed_form(node.outputs[0])->name);
      if (origin != nullptr && precision != asked)
        origin->notes.emplace_back("fallback", reason.empty() ? concat("no pattern for ", asked) : reason);
      return {};
    }
    if (!rewriter.is_stopped()) return invalid("its pattern must call finish, fall_back or fail");
    if (reason.empty()) reason = outcome.reason;
    precision = outcome.fallback;
  }
  if (!reason.empty()) return unsupported(target.name, " cannot lower it to ", tried, ": ", reason);
  return unsupported(target.name, " has no pattern for it; it needs one for ", tried);
}

inline std::string label_of(const Node& node) {
  return concat(node.op.spelling().op, ' ', Quoted{node.outputs[0]});
}

inline std::string first_reader_of(const Graph& graph, const std::string& input) {
  const GraphLinks links(graph);
  return links.readers(input).empty() ? "an unused input" : label_of(*links.readers(input)[0]);
}

inline Status lower_inputs(LoweringJob& job, const Graph& source, const LowerOptions& options) {
  for (const GraphInput& input : source.inputs) {
    TensorType type = job.source_type(input.name);
    ElementType element = {type.dtype};
    if (options.lowers_inputs && is_float(type.dtype)) {
      element = {options.precision};
      if (element.is_quantized()) {
        const auto range = job.range_of(input.name);
        if (!range) return range.status().within(first_reader_of(source, input.name));
        element = job.target.quantized_type(*range, job.asymmetric);
        if (job.target.tensors_carry_scales)
          type.quantization = Quantization(element.scale, element.zero_point);
      }
    }
    type.dtype = element.dtype;
    job.draft.add_input(input.name, type);
    job.draft.add_form(input.name, {input.name, element});
  }
  return {};
}

/// Outputs keep their names, and so does any other value in the form in which it was computed.
inline Status lower_outputs(LoweringJob& job, const Graph& source, const LowerOptions& options) {
  std::map<std::string, std::string> new_names;
  for (const std::string& name : source.outputs) {
    Rewriter rewriter(job, source.nodes.back(), options.precision);
    const ElementType type =
        options.lowers_outputs ? job.computed_form(name)->type : ElementType{job.source_type(name).dtype};
    const std::string value = rewriter.value_as(name, type, Channels::first);
    if (rewriter.is_stopped()) {
      const PatternOutcome& outcome = rewriter.outcome();
      return outcome.status.and_also(unsupported(outcome.reason)).within("the output ", Quoted{name});
    }
    if (rewriter.is_graph_input(value) || !new_names.emplace(value, name).second)
      return unsupported("the output ", Quoted{name}, " would be another name for an input or an output");
    job.draft.graph.outputs.push_back(value);
  }
  job.draft.prune();
  for (const auto& [name, forms] : job.draft.forms) {
    const bool is_output = std::count(source.outputs.begin(), source.outputs.end(), name) != 0;
    if (!forms.empty() && !is_output && job.draft.origin_of(forms[0].name) != nullptr)
      new_names.emplace(forms[0].name, name);
    if (!forms.empty() && job.constants.count(name) != 0) new_names.emplace(forms[0].name, name);
  }
  job.draft.rename(new_names);
  return {};
}

inline Result<Lowered> apply_patterns(const Graph& source, const Target& target, const LowerOptions& options,
                                      const Calibration& calibration, FindOperator find) {
  const auto types = infer_values(source);
  if (!types) return types.status();
  LoweringJob job(source, *types, target, find);
  if (options.precision == DType::int8) {
    job.asymmetric = options.asymmetric.value_or(target.is_asymmetric_by_default);
    job.set_ranges(source, calibration);
  }
  Status status = lower_inputs(job, source, options);
  for (const Node& node : source.nodes) {
    if (!status) return status;
    status = lower_node(job, node, options.precision).within(label_of(node));
  }
  if (status) status = lower_outputs(job, source, options);
  if (!status) return status;
  Lowered lowered = {source, std::move(job.draft.graph), std::move(job.draft.origins), {}, calibration};
  for (const GraphInput& input : source.inputs)
    lowered.input_types.push_back(job.computed_form(input.name)->type);
  return lowered;
}

}  // namespace detail
OPSEM_END_NAMESPACE
