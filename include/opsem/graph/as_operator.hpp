// Lets a graph stand wherever an operator can.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "opsem/graph/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A family of one, whose signature is the graph's.
struct GraphFamily {
  static const GraphFamily& of(const Meaning& meaning) {
    return *static_cast<const GraphFamily*>(meaning.definition.get());
  }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const GraphFamily& self = of(meaning);
    const auto slots = SlotTypes::of(self.graph, self.wiring, inputs);
    if (!slots) return slots.status();
    Inference inference = {at_slots(slots->types, self.wiring.outputs)};
    for (TensorType& output : inference.outputs) output.constant.reset();
    for (std::size_t node = 0; node < self.graph.nodes.size(); ++node) {
      const Operator& op = self.graph.nodes[node].op;
      add_costs(op, read_by(op, slots->types, self.wiring.node_inputs[node]), inference);
    }
    return inference;
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs,
                                          LoopSource /*loops*/) {
    const GraphFamily& self = of(meaning);
    const auto slots = SlotTypes::of(self.graph, self.wiring, inputs);
    return slots ? GraphRun::prepare(self.graph, self.wiring, slots->types) : slots.status();
  }

  /// The nodes' tolerances add up, which is a bound as long as no later node magnifies an error.
  static void add_costs(const Operator& op, const TensorTypes& inputs, Inference& total) {
    const auto flops = op.flops(inputs).value();
    const bool known = flops && total.other_flops != unknown_dim && *flops <= INT64_MAX - total.other_flops;
    total.other_flops = known ? total.other_flops + *flops : unknown_dim;
    if (const auto own = op.tolerance(inputs).value()) {
      const Tolerance before = total.tolerance.value_or(Tolerance{});
      total.tolerance = {before.relative + own->relative, before.absolute + own->absolute};
    }
  }

  Graph graph;
  Wiring wiring;
  std::string input_words;
  FamilyHooks hooks = {};
};

/// Each result of such a graph depends on one element of each input, and on its place in no other way.
inline bool is_elementwise(const Graph& graph) {
  return std::all_of(graph.nodes.begin(), graph.nodes.end(),
                     [](const Node& node) { return node.op.signature().is_elementwise; });
}

}  // namespace detail

/// Fails on a value that is undefined or defined twice. Its evidence is that of its least certain node.
inline Result<Operator> as_operator(Graph graph, const std::string& name = "graph") {
  constexpr std::size_t most_values = detail::BufferCheck::most_buffers;
  auto wiring = detail::Wiring::of(graph);
  if (!wiring) return wiring.status().within(name);
  if (graph.inputs.size() + 2 * graph.outputs.size() > most_values)
    return unsupported(name, ": its inputs and twice its outputs may number ", most_values, " at most");

  detail::Meaning meaning;
  meaning.name = name;
  meaning.provenance.evidence = Evidence::recorded;
  for (const Node& node : graph.nodes) {
    if (node.op.evidence() > meaning.provenance.evidence) meaning.provenance = node.op.provenance();
  }
  auto family = std::make_shared<detail::GraphFamily>();
  for (const GraphInput& input : graph.inputs) {
    std::string word = input.name;
    std::replace(word.begin(), word.end(), '|', '_');
    family->input_words += (family->input_words.empty() ? "" : "|") + word;
  }
  detail::Signature signature = {family->input_words, graph.inputs.size()};
  signature.takes_python_scalars = signature.takes_quantized_inputs = true;
  signature.runs_in_place = false;
  signature.is_elementwise = detail::is_elementwise(graph);
  family->hooks = {signature, &detail::GraphFamily::infer, &detail::GraphFamily::prepare};
  family->graph = std::move(graph);
  family->wiring = std::move(*wiring);
  meaning.definition = family;
  return Operator({{}, &family->hooks, nullptr}, std::move(meaning), {name, {}, {}, {}});
}

/// Null unless the operator came from `as_operator`. It lives as long as the operator does.
inline const Graph* graph_of(const Operator& op) {
  return op.meaning().definition ? &detail::GraphFamily::of(op.meaning()).graph : nullptr;
}

OPSEM_END_NAMESPACE
