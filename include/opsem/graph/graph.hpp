// A few operators in sequence, joined by named values.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "opsem/core/suggest.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

using Names = detail::Vector<std::string>;

struct GraphInput {
  std::string name;

  /// What a call must give. By default any element type and any shape. A scale given here holds for a tensor
  /// that comes without one.
  TensorType type = {DType::none, Shape::unranked()};
};

struct Constant {
  std::string name;
  Tensor value;
};

struct Node {
  Operator op;
  Names inputs;   ///< an empty name is an omitted optional input
  Names outputs;  ///< those at the end that nothing needs may be left off
};

/// Each name is defined once, before its use. `as_operator` makes one run.
struct Graph {
  detail::Vector<GraphInput> inputs;
  detail::Vector<Constant> constants;
  detail::Vector<Node> nodes;
  Names outputs;
};

namespace detail {

/// `node 2 (y)`, for messages.
inline std::string node_label(const Graph& graph, std::size_t node) {
  const Names& outputs = graph.nodes[node].outputs;
  return outputs.empty() ? concat("node ", node) : concat("node ", node, " (", outputs[0].substr(0, 40), ')');
}

/// The names as numbers: the inputs, then the constants, then each node's outputs.
class Wiring {
 public:
  using Slots = Vector<std::size_t>;
  static constexpr std::size_t omitted = SIZE_MAX;

  /// Fails on a name that is undefined or defined twice.
  static Result<Wiring> of(const Graph& graph) {
    Wiring wiring;
    const Status status = wiring.connect(graph);
    return {std::move(wiring), status};
  }

  /// `omitted` if there is no such value.
  std::size_t slot_of(const std::string& name) const {
    const auto found = slots_.find(name);
    return found != slots_.end() ? found->second : omitted;
  }

  Names names;
  Vector<Slots> node_inputs;
  Vector<Slots> node_outputs;
  Slots outputs;

 private:
  Status define(const std::string& name) {
    if (name.empty()) return invalid("a value needs a name");
    if (!slots_.emplace(name, names.size()).second) return invalid(Quoted{name}, " is defined twice");
    names.push_back(name);
    return {};
  }

  Status use(const std::string& name, Slots& slots) const {
    slots.push_back(slot_of(name));
    if (slots.back() != omitted) return {};
    Suggester suggester(name);
    for (const std::string& known : names) suggester.consider(known);
    return invalid("the value ", Quoted{name}, " is undefined here", suggester.hint());
  }

  Status connect(const Node& node) {
    const Signature& signature = node.op.signature();
    if (node.outputs.empty()) return invalid("it needs an output");
    if (node.inputs.size() < signature.required_inputs || node.inputs.size() > signature.input_count()) {
      return invalid("the inputs of ", node.op.name(), " are ", list_words(signature.inputs), "; it has ",
                     node.inputs.size());
    }
    Status status;
    Slots& reads = node_inputs.emplace_back();
    for (const std::string& name : node.inputs) {
      if (name.empty()) reads.push_back(omitted);
      if (!name.empty()) status = status.and_also(use(name, reads));
    }
    Slots& writes = node_outputs.emplace_back();
    for (const std::string& name : node.outputs) {
      writes.push_back(names.size());
      status = status.and_also(define(name));
    }
    return status;
  }

  Status connect(const Graph& graph) {
    if (graph.inputs.empty() || graph.outputs.empty()) return invalid("a graph needs an input and an output");
    Status status;
    for (const GraphInput& input : graph.inputs) status = status.and_also(define(input.name));
    for (const Constant& constant : graph.constants) status = status.and_also(define(constant.name));
    const std::size_t given = names.size();
    for (std::size_t node = 0; status && node < graph.nodes.size(); ++node)
      status = connect(graph.nodes[node]).within(node_label(graph, node));
    for (const std::string& name : graph.outputs) {
      if (status) status = use(name, outputs).within("the outputs");
      if (!status) break;
      if (outputs.back() < given) return invalid("the output ", Quoted{name}, " must come from a node");
      if (std::count(outputs.begin(), outputs.end(), outputs.back()) > 1)
        return invalid("the output ", Quoted{name}, " is listed twice");
    }
    return status;
  }

  std::map<std::string, std::size_t> slots_;
};

}  // namespace detail

OPSEM_END_NAMESPACE
