// The inputs of a graph, which take their roles from the nodes that read them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/check/inputs/kinds.hpp"
#include "opsem/check/inputs/sums.hpp"
#include "opsem/graph/as_operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

inline void make_graph_inputs(Draft& draft);

inline void make_inputs(Draft& draft) {
  if (graph_of(draft.op) != nullptr) return make_graph_inputs(draft);
  maker_for(draft.op)(draft);
  keep_sums_finite(draft);
}

/// Of a graph, the first input that no node reads as a condition.
inline std::size_t main_position(const Operator& op) {
  const Graph* graph = graph_of(op);
  if (graph == nullptr) return data_position(op.signature());
  for (std::size_t input = 0; input < graph->inputs.size(); ++input) {
    const auto reads_as_condition = [&](const Node& node) {
      return position_in(node.op.signature(), "condition") == 0 &&
             node.inputs[0] == graph->inputs[input].name;
    };
    if (std::none_of(graph->nodes.begin(), graph->nodes.end(), reads_as_condition)) return input;
  }
  return 0;
}

/// One node drafts first, for the inputs that reach it through elementwise nodes. Then each node drafts the
/// inputs that are left, to suit the values that it already has.
class GraphMaker {
 public:
  explicit GraphMaker(Draft& draft)
      : draft_(draft),
        graph_(*graph_of(draft.op)),
        wiring_(GraphFamily::of(draft.meaning).wiring),
        values_(wiring_.names.size()) {
    for (std::size_t input = 0; input < graph_.inputs.size(); ++input) {
      pins_.push_back(declared_pin(input));
      values_[input] = pins_[input].fixed;
    }
    TensorType& main = pins_[main_position(draft.op)].type;
    if (main.omitted()) main.dtype = draft.aim.dtype;
    for (std::size_t constant = 0; constant < graph_.constants.size(); ++constant)
      values_[pins_.size() + constant] = graph_.constants[constant].value;
  }

  void make() {
    evaluate_what_is_known();
    if (!graph_.nodes.empty()) draft_node(leading_node());
    for (std::size_t node = 0; node < graph_.nodes.size() && !is_complete(); ++node) {
      const Wiring::Slots& reads = wiring_.node_inputs[node];
      if (std::none_of(reads.begin(), reads.end(), [&](std::size_t slot) { return is_open(slot); })) continue;
      evaluate_what_is_known();
      draft_node(node);
    }
    for (std::size_t input = 0; input < pins_.size(); ++input) {
      const TensorType& type = pins_[input].type;
      Shape shape = type.shape.is_static() ? type.shape : ones(type.shape.rank());
      if (is_open(input))
        draft_.put(input, {type.omitted() ? draft_.aim.dtype : type.dtype, shape}, Mix::plain);
      if (!is_open(input)) draft_.trial.inputs[input] = values_[input];
    }
  }

 private:
  /// The input that a value comes from, element by element.
  struct Origin {
    std::size_t input = no_input;
    bool keeps_values = true;  ///< no node on the way has a scale
  };

  Pin declared_pin(std::size_t input) const {
    Pin pin = draft_.pin(input);
    const TensorType& declared = graph_.inputs[input].type;
    pin.presence = Pin::Presence::present;
    if (pin.type.omitted()) pin.type.dtype = declared.dtype;
    const auto admitted = admit(graph_.inputs[input], pin.type);
    if (admitted) pin.type = *admitted;
    return pin;
  }

  bool is_known(std::size_t slot) const { return slot == Wiring::omitted || !values_[slot].type().omitted(); }
  bool is_open(std::size_t slot) const { return slot < pins_.size() && !is_known(slot); }

  bool is_complete() const {
    for (std::size_t input = 0; input < pins_.size(); ++input) {
      if (is_open(input)) return false;
    }
    return true;
  }

  /// Also traces the origins of the rest. A refusal is left for the whole graph to report.
  void evaluate_what_is_known() {
    origins_.assign(values_.size(), {});
    for (std::size_t input = 0; input < pins_.size(); ++input)
      origins_[input].input = is_open(input) ? input : no_input;
    for (std::size_t node = 0; node < graph_.nodes.size() && !is_complete(); ++node) {
      const Operator& op = graph_.nodes[node].op;
      const Wiring::Slots& reads = wiring_.node_inputs[node];
      const Wiring::Slots& writes = wiring_.node_outputs[node];
      const auto unknown =
          std::find_if(reads.begin(), reads.end(), [&](std::size_t slot) { return !is_known(slot); });
      if (unknown != reads.end() && op.signature().is_elementwise)
        origins_[writes[0]] = {origins_[*unknown].input,
                               origins_[*unknown].keeps_values && maker_for(op) == make_pointwise};
      if (unknown != reads.end() || is_known(writes[0])) continue;
      const auto outputs = evaluate_within_limits(op, at_slots(values_, reads));
      if (!outputs.status().has_outputs()) continue;
      const Tensors& tensors = outputs.value_even_if_unspecified();
      for (std::size_t output = 0; output < std::min(writes.size(), tensors.size()); ++output)
        values_[writes[output]] = tensors[output];
    }
  }

  /// Mostly the first of those that demand the most of the inputs.
  std::size_t leading_node() {
    Vector<std::size_t> candidates = {0};
    std::size_t best = 0;
    std::size_t most = 0;
    for (std::size_t node = 0; node < graph_.nodes.size(); ++node) {
      Vector<bool> reached(pins_.size(), false);
      for (const std::size_t slot : wiring_.node_inputs[node]) {
        if (slot != Wiring::omitted && origins_[slot].input != no_input) reached[origins_[slot].input] = true;
      }
      auto demands = static_cast<std::size_t>(std::count(reached.begin(), reached.end(), true));
      if (demands == 0) continue;
      candidates.push_back(node);
      if (!graph_.nodes[node].op.signature().is_elementwise) demands += 2;
      if (demands > most) best = node;
      most = std::max(most, demands);
    }
    return draft_.aim.round > 2 && draft_.rarely(3) ? draft_.random.pick(candidates) : best;
  }

  bool takes_values(const Operator& op, std::size_t slot) const {
    return slot < pins_.size() || (origins_[slot].keeps_values && !op.signature().takes_quantized_inputs);
  }

  Pin pin_for(const Operator& op, std::size_t slot) const {
    if (slot == Wiring::omitted) return {Pin().type, {}, Pin::Presence::absent};
    if (is_known(slot)) return pin_to(values_[slot]);
    const std::size_t input = origins_[slot].input;
    if (input != no_input && takes_values(op, slot)) return pins_[input];
    return {{DType::none, input != no_input ? pins_[input].type.shape : Shape::unranked()},
            {},
            Pin::Presence::present};
  }

  /// That of its main input or of an operand beside it; else the graph's, if the node may take it.
  DType dtype_for(const Operator& op, Span<Pin> pins) {
    const std::size_t main = main_position(op);
    if (!pins[main].type.omitted()) return pins[main].type.dtype;
    for (std::size_t input = main; input < pins.size() && maker_for(op) == make_pointwise; ++input) {
      if (!pins[input].type.omitted()) return pins[input].type.dtype;
    }
    const DTypeSet accepted = ever_named(op.meaning(), vocabulary::accepts);
    if (accepted == DTypeSet{} || contains(accepted, draft_.aim.dtype)) return draft_.aim.dtype;
    return draft_.random.pick(in_order_of_use(accepted));
  }

  void draft_node(std::size_t node) {
    const Operator& op = graph_.nodes[node].op;
    Wiring::Slots reads = wiring_.node_inputs[node];
    reads.resize(op.signature().input_count(), Wiring::omitted);
    Vector<Pin> pins;
    for (const std::size_t slot : reads) pins.push_back(pin_for(op, slot));
    Aim aim = draft_.aim;
    aim.dtype = dtype_for(op, pins);
    aim.varies_attributes = false;
    Draft own(op, pins, aim, draft_.random);
    make_inputs(own);
    draft_.status = draft_.status.and_also(own.status);
    for (std::size_t position = 0; position < reads.size(); ++position) {
      const std::size_t slot = reads[position];
      const Tensor& made = own.trial.inputs[position];
      if (is_known(slot) || !is_open(origins_[slot].input) || made.type().omitted()) continue;
      if (takes_values(op, slot)) values_[origins_[slot].input] = made;
      pins_[origins_[slot].input].type.shape = made.shape();
    }
  }

  Draft& draft_;
  const Graph& graph_;
  const Wiring& wiring_;
  Vector<Pin> pins_;  ///< for each input of the graph
  Tensors values_;    ///< for each slot; omitted while it is unknown
  Vector<Origin> origins_;
};

inline void make_graph_inputs(Draft& draft) { GraphMaker(draft).make(); }

}  // namespace detail::hard
OPSEM_END_NAMESPACE
