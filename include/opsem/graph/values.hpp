// Every value of a graph: its type, or its data on given inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "opsem/graph/graph.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The caller's type, held against the declared one.
inline Result<TensorType> admit(const GraphInput& input, TensorType given) {
  const TensorType& declared = input.type;
  if (!declared.omitted() && given.dtype != declared.dtype)
    return refused(Refusal::dtype, Quoted{input.name}, " must be ", declared.dtype, ", not ", given.dtype);
  if (!given.quantization) given.quantization = declared.quantization;
  if (!declared.shape.has_rank()) return given;
  if (!given.shape.has_rank()) given.shape = declared.shape;
  bool fits = given.shape.rank() == declared.shape.rank();
  for (int axis = 0; fits && axis < given.shape.rank(); ++axis) {
    if (given.shape[axis] == unknown_dim) given.shape[axis] = declared.shape[axis];
    fits = declared.shape[axis] == unknown_dim || declared.shape[axis] == given.shape[axis];
  }
  if (fits) return given;
  return refused(Refusal::shape, Quoted{input.name}, " must have the shape ", declared.shape, ", not ",
                 given.shape);
}

template <class Value>
Vector<Value> at_slots(const Vector<Value>& values, const Wiring::Slots& slots) {
  Vector<Value> picked;
  for (const std::size_t slot : slots) picked.push_back(slot == Wiring::omitted ? Value() : values[slot]);
  return picked;
}

/// An operator that takes no scales reads the stored integers of a value that has one.
inline TensorTypes read_by(const Operator& op, const TensorTypes& types, const Wiring::Slots& slots) {
  TensorTypes read = at_slots(types, slots);
  for (TensorType& type : read) {
    if (!op.signature().takes_quantized_inputs) type.quantization.reset();
  }
  return read;
}

inline Status check_input_count(const Graph& graph, std::size_t count) {
  if (count == graph.inputs.size()) return {};
  return invalid("the graph has ", graph.inputs.size(), " inputs, and the call has ", count);
}

/// Those given, or if none are, those that the graph declares.
inline Result<TensorTypes> declared_inputs(const Graph& graph, Span<TensorType> given) {
  if (!given.empty()) return TensorTypes(given.begin(), given.end());
  TensorTypes declared;
  for (const GraphInput& input : graph.inputs) {
    if (input.type.omitted()) return invalid("the input ", Quoted{input.name}, " needs a dtype");
    declared.push_back(input.type);
  }
  return declared;
}

inline Status check_output_count(const Node& node, std::size_t count) {
  if (node.outputs.size() <= count) return {};
  return invalid("it names ", node.outputs.size(), " outputs, and ", node.op.name(), " has ", count);
}

/// The type in each slot. Small values that follow from constants are constants too, since a later node may
/// need them as axes, sizes or scales. It borrows the graph's constants and the caller's.
class SlotTypes {
 public:
  static constexpr std::int64_t most_steering = std::int64_t{2} * max_rank;  // the pads of the deepest shape

  /// A value of more than `most_folded` elements is not computed.
  static Result<SlotTypes> of(const Graph& graph, const Wiring& wiring, Span<TensorType> inputs,
                              std::int64_t most_folded = most_steering) {
    if (const Status status = check_input_count(graph, inputs.size()); !status) return status;
    SlotTypes slots;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      auto type = admit(graph.inputs[index], inputs[index]);
      if (!type) return type.status();
      slots.types.push_back(std::move(*type));
    }
    for (const Constant& constant : graph.constants) slots.types.push_back(constant.value.constant_type());
    std::size_t last_reader = 0;  // of constants: an elementwise node needs none
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      if (!graph.nodes[node].op.signature().is_elementwise) last_reader = node;
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      const Status status =
          slots.add(graph.nodes[node], wiring.node_inputs[node], node < last_reader ? most_folded : -1);
      if (!status) return status.within(node_label(graph, node));
    }
    return slots;
  }

  TensorTypes types;

 private:
  Status add(const Node& node, const Wiring::Slots& reads, std::int64_t most_folded) {
    const auto is_small = [&](const TensorType& type) {
      const auto count = element_count(type.shape);
      return count && *count <= most_folded;
    };
    const TensorTypes inputs = read_by(node.op, types, reads);
    auto outputs = node.op.infer(inputs);
    if (!outputs) return outputs.status();
    if (const Status status = check_output_count(node, outputs->size()); !status) return status;
    if (std::all_of(outputs->begin(), outputs->end(), is_small)) fold(node.op, inputs, *outputs);
    for (std::size_t index = 0; index < node.outputs.size(); ++index) types.push_back((*outputs)[index]);
    return {};
  }

  /// A failure is left for the run to report.
  void fold(const Operator& op, const TensorTypes& inputs, TensorTypes& outputs) {
    Vector<View> views;
    for (const TensorType& input : inputs) {
      if (!input.omitted() && !input.constant) return;
      views.push_back(input.constant.value_or(View()));
    }
    const auto plan = op.prepare(inputs);
    const auto values = plan ? plan->evaluate(views) : plan.status();
    for (std::size_t index = 0; values && index < outputs.size(); ++index)
      outputs[index].constant = folded_.emplace_back((*values)[index]).view();
  }

  Tensors folded_;
};

template <class Value>
std::map<std::string, Value> by_name(const Wiring& wiring, Vector<Value> values) {
  std::map<std::string, Value> named;
  for (std::size_t slot = 0; slot < values.size(); ++slot)
    named.emplace(wiring.names[slot], std::move(values[slot]));
  return named;
}

}  // namespace detail

using NamedTypes = std::map<std::string, TensorType>;
using NamedTensors = std::map<std::string, Tensor>;

/// The type of every value. Left empty, `inputs` are those that the graph declares. The type of a graph's
/// constant borrows its data.
inline Result<NamedTypes> infer_values(const Graph& graph, Span<TensorType> inputs = {}) {
  const auto wiring = detail::Wiring::of(graph);
  if (!wiring) return wiring.status();
  const auto declared = detail::declared_inputs(graph, inputs);
  if (!declared) return declared.status();
  auto slots = detail::SlotTypes::of(graph, *wiring, *declared);
  if (!slots) return slots.status();
  for (const auto& written : wiring->node_outputs) {
    for (const std::size_t slot : written) slots->types[slot].constant.reset();
  }
  return detail::by_name(*wiring, std::move(slots->types));
}

/// The data of every value, node by node. The status is that of the first node with unspecified elements.
inline Result<NamedTensors> evaluate_values(const Graph& graph, Span<Tensor> inputs) {
  const auto wiring = detail::Wiring::of(graph);
  Status status = wiring ? detail::check_input_count(graph, inputs.size()) : wiring.status();
  if (!status) return status;
  Tensors values(inputs.begin(), inputs.end());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const auto type = detail::admit(graph.inputs[index], inputs[index].type());
    if (!type) return type.status();
    if (type->quantization) values[index].set_quantization(*type->quantization);
  }
  for (const Constant& constant : graph.constants) values.push_back(constant.value);
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    Tensors read = detail::at_slots(values, wiring->node_inputs[index]);
    for (Tensor& tensor : read) {
      if (!node.op.signature().takes_quantized_inputs) tensor.clear_quantization();
    }
    const auto result = node.op.evaluate(read);
    const Status own = result.status().within(detail::node_label(graph, index));
    if (!own.has_outputs()) return own;
    const Tensors& outputs = result.value_even_if_unspecified();
    if (const Status count = detail::check_output_count(node, outputs.size()); !count)
      return count.within(detail::node_label(graph, index));
    for (std::size_t output = 0; output < node.outputs.size(); ++output) values.push_back(outputs[output]);
    status = status.and_also(own);
  }
  return {detail::by_name(*wiring, std::move(values)), status};
}

OPSEM_END_NAMESPACE
