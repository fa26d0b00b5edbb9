// What the planner knows of each node and value of a graph before it groups any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "opsem/graph/values.hpp"
#include "opsem/op/local_operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// It borrows all that it is given.
class LocalNodes {
 public:
  LocalNodes(const Graph& whole, const Wiring& wired, const TensorTypes& slot_types)
      : graph(whole),
        wiring(wired),
        types(slot_types),
        last_reader(types.size()),
        plans_(graph.nodes.size()) {
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      const Operator& op = graph.nodes[node].op;
      operators.push_back(
          wiring.node_outputs[node].size() == 1
              ? LocalOperator::of(op, read_by(op, types, wiring.node_inputs[node]))
              : unsupported(op.name(), ": it only runs globally: a tile has only the first output"));
      for (const std::size_t slot : wiring.node_inputs[node]) {
        if (slot != Wiring::omitted) last_reader[slot] = node;
      }
    }
    for (const std::size_t slot : wiring.outputs) last_reader[slot] = graph.nodes.size();
    find_lane_axes();
  }

  /// Tiles that are alike share one plan.
  Result<std::shared_ptr<const Plan>> plan_for(std::size_t node, const OperatorTile& tile) {
    std::shared_ptr<const Plan>& known = plans_[node][likeness(*operators[node], tile)];
    if (known) return known;
    auto plan = operators[node]->prepare(tile);
    if (!plan) return plan.status().within(node_label(graph, node));
    return known = std::make_shared<const Plan>(std::move(*plan));
  }

  /// Frees the plans of the cuts that were tried and not taken.
  void forget_plans(std::size_t node) { plans_[node].clear(); }

  const Graph& graph;
  const Wiring& wiring;
  const TensorTypes& types;
  Vector<Result<LocalOperator>> operators;
  Vector<std::size_t> last_reader;  ///< by slot; past the last node for an output of the graph
  Vector<int> lane_axes;            ///< by slot; -1 for none

 private:
  static constexpr int open_axis = -2;

  static Vector<std::int64_t> likeness(const LocalOperator& op, const OperatorTile& tile) {
    Vector<std::int64_t> key;
    for (const WindowPart& part : tile.output) key.push_back(size_of(part));
    if (op.form().reuses_whole) return key;
    for (const LocalForm::Link& link : op.form().links) {
      const TensorType& type = op.inputs()[link.input];
      const auto axis = static_cast<std::size_t>(link.input_axis);
      const InputTile& input = tile.inputs[link.input];
      const bool has_own_data = type.constant || (type.quantization && type.quantization->axis());
      key.insert(key.end(), {size_of(input.box[axis]), input.padding[axis].before, input.padding[axis].after,
                             link.slides && !has_own_data ? 0 : tile.along(link.output_axis).first});
    }
    return key;
  }

  /// Operators that know their layout tell their neighbours, downstream and then upstream.
  void find_lane_axes() {
    lane_axes.assign(types.size(), open_axis);
    const std::size_t count = graph.nodes.size();
    for (std::size_t node = 0; node < count; ++node) spread_lane_axis(node, false);
    for (std::size_t node = count; node-- > 0;) spread_lane_axis(node, false);
    for (std::size_t node = 0; node < count; ++node) spread_lane_axis(node, true);
  }

  void spread_lane_axis(std::size_t node, bool settles) {
    if (!operators[node]) return;
    const LocalForm& form = operators[node]->form();
    const Wiring::Slots& reads = wiring.node_inputs[node];
    const int rank = operators[node]->output().shape.rank();
    int& own = lane_axes[wiring.node_outputs[node][0]];
    if (form.lane_axis != LocalForm::any_axis) own = form.lane_axis;
    for (const std::size_t slot : reads) {
      if (own == open_axis && slot != Wiring::omitted && types[slot].shape.rank() == rank)
        own = lane_axes[slot];
    }
    if (own == open_axis && settles) own = rank > 2 ? 1 : rank == 2 ? 0 : -1;
    for (std::size_t input = 0; own != open_axis && input < reads.size(); ++input) {
      if (reads[input] != Wiring::omitted && lane_axes[reads[input]] == open_axis)
        lane_axes[reads[input]] = input_lane_axis(form, input, own, types[reads[input]].shape.rank() == rank);
    }
  }

  static int input_lane_axis(const LocalForm& form, std::size_t input, int of_output, bool has_same_rank) {
    for (const LocalForm::LaneAxis& stated : form.input_lane_axes) {
      if (stated.input == input) return stated.axis;
    }
    for (const LocalForm::Link& link : form.links) {
      if (link.input == input && link.output_axis == of_output) return link.input_axis;
    }
    return has_same_rank ? of_output : -1;
  }

  Vector<std::map<Vector<std::int64_t>, std::shared_ptr<const Plan>>> plans_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
