// Names the rules behind a difference, looking into graphs node by node.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>

#include "opsem/check/diff/operator_causes.hpp"
#include "opsem/core/tensor_text.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

struct Step {
  std::string label;  ///< empty for an operator that is no node
  DiffCall call;
};

using Steps = Vector<Step>;

/// Each node on the values that reach it, up to the first that has no outputs.
inline Steps steps_of(const DiffCall& call) {
  const Graph* graph = graph_of(call.op);
  if (graph == nullptr) return {{"", call}};
  const Wiring wiring = Wiring::of(*graph).value();
  Tensors values = call.inputs;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto& declared = graph->inputs[index].type.quantization;
    if (declared && !values[index].type().quantization) values[index].set_quantization(*declared);
  }
  for (const Constant& constant : graph->constants) values.push_back(constant.value);
  Steps steps;
  for (std::size_t index = 0; index < graph->nodes.size(); ++index) {
    const Node& node = graph->nodes[index];
    Tensors inputs = at_slots(values, wiring.node_inputs[index]);
    for (Tensor& input : inputs) {
      if (input.type().quantization && !node.op.signature().takes_quantized_inputs)
        input = without_scaling(input);
    }
    const Reply reply = reply_to(node.op, inputs);
    for (Step& step : steps_of({node.op, inputs, reply}))
      steps.push_back({node_label(*graph, index), step.call});
    if (reply.outputs.size() < node.outputs.size()) break;
    for (std::size_t output = 0; output < node.outputs.size(); ++output)
      values.push_back(reply.outputs[output]);
  }
  return steps;
}

inline Causes causes_at(DifferenceKind kind, const Step& a, const Step& b) {
  Causes causes = causes_between_operators(kind, a.call, b.call);
  const std::string& label = b.label.empty() ? a.label : b.label;
  for (Cause& cause : causes) cause.aspect += label.empty() ? "" : concat(", at ", label);
  return causes;
}

/// The first conversion that loses something, as `16777217 becomes 16777216.0 at node 0 (a)`. That of the
/// last step is the result's own rounding.
inline std::string first_loss(const Steps& steps) {
  for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
    const auto& [label, call] = steps[index];
    const Witness witness(call);
    if (!witness.pointwise || !witness.pointwise->only_converts()) continue;
    for (std::size_t at = 0; at < call.inputs[0].size(); ++at) {
      const double before = hard::real_at(call.inputs[0], at);
      const bool is_beyond_double =
          !is_float(call.inputs[0].dtype()) && is_float(call.reply.outputs[0].dtype()) &&
          hard::element_of(call.inputs[0].dtype(), before) != hard::element_at(call.inputs[0], at);
      if (std::isnan(before) || (before == hard::real_at(call.reply.outputs[0], at) && !is_beyond_double))
        continue;
      return concat(element_text(call.inputs[0], at), " becomes ", element_text(call.reply.outputs[0], at),
                    " at ", label);
    }
  }
  return {};
}

/// As rounding an integer does.
inline bool hands_on_integers(const DiffCall& call) {
  return call.inputs.size() == 1 && call.reply.outputs.size() == 1 && is_integer(call.inputs[0].dtype()) &&
         same_tensor(call.inputs[0], call.reply.outputs[0]);
}

/// The one step that computes, if the others only convert and rearrange.
inline const Step* sole_computation(const Steps& steps, const Steps& other) {
  if (steps.size() == 1) return steps.data();
  const Step* sole = nullptr;
  for (const Step& step : steps) {
    const bool is_kin = other.size() == 1 &&
                        step.call.op.binding().family == other[0].call.op.binding().family &&
                        !pointwise_form(step.call.op);
    if (!is_kin && (hands_on_integers(step.call) || arithmetic_of(Witness(step.call)).empty())) continue;
    if (sole != nullptr) return nullptr;
    sole = &step;
  }
  return sole;
}

inline std::string recital(const Steps& steps) {
  std::string text;
  for (const Step& step : steps) {
    const std::string arithmetic = steps.size() == 1 ? arithmetic_of(Witness(step.call)) : "";
    text +=
        concat(text.empty() ? "" : ", then ", arithmetic.empty() ? step.call.op.spelling().op : arithmetic);
  }
  return text;
}

inline Causes causes_between(DifferenceKind kind, const Steps& a, const Steps& b) {
  for (std::size_t index = 0; a.size() == b.size() && index < a.size(); ++index) {
    const DiffCall& x = a[index].call;
    const DiffCall& y = b[index].call;
    if (a.size() == 1) return causes_at(kind, a[0], b[0]);
    if (!std::equal(x.inputs.begin(), x.inputs.end(), y.inputs.begin(), y.inputs.end(), same_tensor)) break;
    const auto own = defines_anything(x.reply) ? compare(x.reply, y.reply).kind : std::nullopt;
    if (own) return causes_at(*own, a[index], b[index]);
  }
  if (kind >= DifferenceKind::unspecified) {
    const auto failed =
        std::find_if(b.begin(), b.end(), [](const Step& step) { return !step.call.reply.status; });
    return failed != b.end() ? causes_at(kind, a.back(), *failed) : Causes();
  }
  const std::string losses[] = {first_loss(a), first_loss(b)};
  if (losses[0] != losses[1])
    return {{"conversion", losses[0].empty() ? "exact" : losses[0], losses[1].empty() ? "exact" : losses[1]}};
  const Step* x = sole_computation(a, b);
  const Step* y = sole_computation(b, a);
  Causes causes = x != nullptr && y != nullptr ? causes_at(kind, *x, *y) : Causes();
  if (causes.empty()) causes.push_back({"the steps", recital(a), recital(b)});
  return causes;
}

inline Causes causes_of(const Discrepancy& difference) {
  if (difference.b.op.is_open()) return {};  // it refuses the attributes that would have closed it
  return causes_between(difference.kind, steps_of(difference.a), steps_of(difference.b));
}

inline Causes other_rules_of(const Discrepancy& difference) {
  const bool has_graph = graph_of(difference.a.op) != nullptr || graph_of(difference.b.op) != nullptr;
  if (has_graph || difference.b.op.is_open()) return {};
  return CauseFinder(difference.a, difference.b).other_options(difference.causes);
}

}  // namespace detail::diffing

/// The rules on which two operators differ, as far as they bear on these inputs. Empty if `b` gives what `a`
/// defines there.
inline Causes differing_rules(const Operator& a, const Operator& b, Span<Tensor> inputs) {
  namespace diffing = detail::diffing;
  const DiffCall of_a = {a, {inputs.begin(), inputs.end()}, reply_to(a, inputs)};
  const DiffCall of_b = {b, of_a.inputs, reply_to(b, inputs)};
  if (!diffing::defines_anything(of_a.reply) || !diffing::is_an_answer(of_b.reply.status)) return {};
  const auto kind = diffing::compare(of_a.reply, of_b.reply).kind;
  return kind ? diffing::causes_of({*kind, of_a, of_b}) : Causes();
}

OPSEM_END_NAMESPACE
