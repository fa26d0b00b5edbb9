// From a box of a group's last output back to the box of every value in the group.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/graph/layer_group.hpp"
#include "opsem/graph/tiling/nodes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Each axis of a value follows one axis of the last output or is held whole, so a cut along one axis can be
/// judged apart from the others.
class GroupSlices {
 public:
  static constexpr std::int64_t held_whole = -1;

  /// The nodes from `begin` up to `end`, all of which can run locally.
  GroupSlices(const LocalNodes& nodes, std::size_t begin, std::size_t end) : nodes_(nodes) {
    for (std::size_t node = begin; node < end; ++node) {
      GroupStep step = {node};
      for (const std::size_t slot : nodes.wiring.node_inputs[node])
        step.inputs.push_back(slot == Wiring::omitted ? GroupStep::omitted : use(slot, true));
      const std::size_t written = nodes.wiring.node_outputs[node][0];
      step.output = use(written, false);
      outline.buffers[step.output].is_stored = nodes.last_reader[written] >= end;
      outline.steps.push_back(step);
    }
    for (auto step = outline.steps.rbegin(); step != outline.steps.rend(); ++step) trace_axes(*step);
  }

  const LocalOperator& op(const GroupStep& step) const { return *nodes_.operators[step.node]; }
  const Shape& shape(std::size_t buffer) const { return nodes_.types[slots_[buffer]].shape; }
  const Shape& last_shape() const { return shape(outline.steps.back().output); }

  /// For each axis of a buffer's value, the axis of the last output that it follows, or `held_whole`.
  const Shape& leads(std::size_t buffer) const { return leads_[buffer]; }

  /// A value that no step reads is cut as the last output is, so it needs that shape.
  bool has_one_shape_at_its_ends() const {
    return std::all_of(outline.steps.begin(), outline.steps.end(), [&](const GroupStep& step) {
      return !is_end(step.output) || shape(step.output) == last_shape();
    });
  }

  /// Over all tiles, they cover every computed value: what the whole run would refuse, the tiled run meets.
  Vector<Box> boxes(const Box& last) const {
    Vector<Box> all;
    for (std::size_t buffer = 0; buffer < slots_.size(); ++buffer) {
      Box& box = all.emplace_back(whole_box(shape(buffer)));
      for (std::size_t axis = 0; axis < box.size(); ++axis) {
        if (leads_[buffer][static_cast<int>(axis)] != held_whole)
          box[axis] = is_end(buffer) ? last[axis] : WindowPart{INT64_MAX, 0};
      }
    }
    for (auto step = outline.steps.rbegin(); step != outline.steps.rend(); ++step) {
      Box& output = all[step->output];
      widen_to_grains(op(*step), output);
      for (const LocalForm::Link& link : op(*step).form().links) {
        const std::size_t buffer = step->inputs[link.input];
        const WindowPart outputs = output[static_cast<std::size_t>(link.output_axis)];
        const WindowPart needed = outline.buffers[buffer].is_loaded
                                      ? LocalOperator::input_tile(link, outputs).part
                                      : without_gaps(link, outputs);
        WindowPart& part = all[buffer][static_cast<std::size_t>(link.input_axis)];
        part = {std::min(part.first, needed.first), std::max(part.end, needed.end)};
      }
    }
    return all;
  }

  /// The steps and the buffers, without sizes or tiles.
  LayerGroup outline;

 private:
  std::size_t use(std::size_t slot, bool is_read) {
    const auto buffer =
        static_cast<std::size_t>(std::find(slots_.begin(), slots_.end(), slot) - slots_.begin());
    const std::size_t step = outline.steps.size();
    if (buffer == slots_.size()) {
      slots_.push_back(slot);
      leads_.push_back(Shape::unranked());
      outline.buffers.push_back({nodes_.wiring.names[slot], nodes_.types[slot].dtype, nodes_.lane_axes[slot],
                                 is_read, false, step});
    }
    outline.buffers[buffer].last_step = step;
    return buffer;
  }

  bool is_end(std::size_t buffer) const {
    const LocalBuffer& held = outline.buffers[buffer];
    return !held.is_loaded && held.first_step == held.last_step;
  }

  /// The readers of the step's output have been traced. Where two disagree, the axis is held whole.
  void trace_axes(const GroupStep& step) {
    Shape& own = leads_[step.output];
    const Shape& output = shape(step.output);
    if (is_end(step.output)) own = output;
    for (int axis = 0; axis < output.rank(); ++axis) {
      if (is_end(step.output)) own[axis] = axis;
      if (op(step).grain(axis) >= output[axis]) own[axis] = held_whole;
    }
    for (std::size_t input = 0; input < step.inputs.size(); ++input) {
      if (step.inputs[input] == GroupStep::omitted) continue;
      Shape wanted;
      while (wanted.rank() < shape(step.inputs[input]).rank()) wanted.push_back(held_whole);
      for (const LocalForm::Link& link : op(step).form().links) {
        if (link.input == input) wanted[link.input_axis] = own[link.output_axis];
      }
      Shape& agreed = leads_[step.inputs[input]];
      if (!agreed.has_rank()) agreed = wanted;
      for (int axis = 0; axis < wanted.rank(); ++axis) {
        if (agreed[axis] != wanted[axis]) agreed[axis] = held_whole;
      }
    }
  }

  static void widen_to_grains(const LocalOperator& op, Box& box) {
    int axis = 0;
    for (WindowPart& part : box) {
      const std::int64_t grain = op.grain(axis);
      part = {part.first / grain * grain, std::min(round_up(part.end, grain), op.output().shape[axis++])};
    }
  }

  /// With what a stride skips before the next tile, and what no window reaches at the ends.
  static WindowPart without_gaps(const LocalForm::Link& link, WindowPart outputs) {
    const WindowPart part = LocalOperator::input_tile(link, outputs).part;
    const std::int64_t next = steps_to_cover(outputs.end, link.outputs_a_window);
    const Window& window = link.window;
    return {
        outputs.first == 0 ? 0 : part.first,
        next == window.count ? window.input : clamp(position_in(window, next, 0), part.end, window.input)};
  }

  const LocalNodes& nodes_;
  Wiring::Slots slots_;  ///< by buffer
  Vector<Shape> leads_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
