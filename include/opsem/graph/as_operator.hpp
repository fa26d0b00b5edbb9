// Lets a graph stand wherever an operator can.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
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
      add_flops(op, read_by(op, slots->types, self.wiring.node_inputs[node]), inference);
    }
    return inference;
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs,
                                          LoopSource /*loops*/) {
    const GraphFamily& self = of(meaning);
    const auto slots = SlotTypes::of(self.graph, self.wiring, inputs);
    return slots ? GraphRun::prepare(self.graph, self.wiring, slots->types) : slots.status();
  }

  /// A sum's bound depends on its inputs' data, so an approximate graph is run as far as constants allow.
  static std::optional<Tolerance> tolerance(const Meaning& meaning, Span<TensorType> inputs) {
    const GraphFamily& self = of(meaning);
    if (!self.sum_of_tolerances(inputs, SlotTypes::most_steering)) return std::nullopt;
    return self.sum_of_tolerances(inputs, INT64_MAX);
  }

  /// That is a bound as long as no later node magnifies an error.
  std::optional<Tolerance> sum_of_tolerances(Span<TensorType> inputs, std::int64_t most_folded) const {
    const auto slots = SlotTypes::of(graph, wiring, inputs, most_folded);
    if (!slots) return Tolerance{0, HUGE_VAL};  // a node refuses the data
    std::optional<Tolerance> total;
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      const Operator& op = graph.nodes[node].op;
      const auto own = op.tolerance(read_by(op, slots->types, wiring.node_inputs[node])).value();
      const Tolerance before = total.value_or(Tolerance{});
      if (own) total = {before.relative + own->relative, before.absolute + own->absolute};
    }
    return total;
  }

  static void add_flops(const Operator& op, const TensorTypes& inputs, Inference& total) {
    const auto flops = op.flops(inputs).value();
    const bool known = flops && total.other_flops != unknown_dim && *flops <= INT64_MAX - total.other_flops;
    total.other_flops = known ? total.other_flops + *flops : unknown_dim;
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
  family->hooks.tolerance = &detail::GraphFamily::tolerance;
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
