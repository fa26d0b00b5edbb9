// Finds how to cut one group so that it fits a local memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "opsem/graph/tiling/layout.hpp"
#include "opsem/graph/tiling/slices.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A cut is a count of parts for each axis of the last output. One is judged by its heaviest tile, and only
/// the chosen one by all.
class GroupCutter {
 public:
  /// Of all steps of a group together. The plan keeps about a kilobyte for each.
  static constexpr std::int64_t most_tiles = 1 << 17;

  GroupCutter(LocalNodes& nodes, const LocalMemory& memory, std::size_t begin, std::size_t end,
              bool fills_lanes = true)
      : nodes_(nodes), memory_(memory), slices_(nodes, begin, end), shape_(slices_.last_shape()) {
    const GroupStep& last = slices_.outline.steps.back();
    for (int axis = 0; axis < shape_.rank(); ++axis) {
      const bool has_lanes = fills_lanes && axis == slices_.outline.buffers[last.output].lane_axis;
      grains_.push_back(std::lcm(slices_.op(last).grain(axis), has_lanes ? memory.lanes : 1));
      uncut_.push_back(1);
      order_.push_back(axis);
    }
    std::stable_partition(order_.begin(), order_.end(), [&](int axis) { return !holds_channels(axis); });
  }

  /// Within the limit on halos.
  bool may_fit() { return slices_.has_one_shape_at_its_ends() && (fits(uncut_) || fits(finest(true))); }

  /// The coarsest cut that fits. One operator on its own may exceed the limit on halos, as it recomputes
  /// nothing.
  Result<LayerGroup> cut() {
    const bool is_alone = slices_.outline.steps.size() == 1;
    Shape parts = fits(uncut_) ? uncut_ : coarsest_within(finest(!is_alone || fits(finest(true))));
    for (;;) {
      if (!failure_) return failure_;
      LayerGroup group = estimate(parts);
      if (group.lane_bytes <= memory_.lane_bytes) add_tiles(group);
      if (failure_ && group.lane_bytes <= memory_.lane_bytes) return group;
      if (failure_ && !refine(parts, finest(!is_alone))) return too_small(group);
    }
  }

 private:
  /// What cutting one axis does to each value.
  struct AxisCut {
    Vector<Shape> largest;
    WindowPart heaviest;  ///< the part of the last output for which the values are longest together
    bool is_thrifty = true;
  };

  bool holds_channels(int axis) const {
    bool is_stated = false;
    for (const GroupStep& step : slices_.outline.steps) {
      const LocalForm& form = slices_.op(step).form();
      const int own = form.channel_axis != LocalForm::any_axis ? form.channel_axis : form.lane_axis;
      if (own < 0 || own >= slices_.shape(step.output).rank()) continue;
      if (slices_.leads(step.output)[own] == axis) return true;
      is_stated = true;
    }
    return !is_stated && axis == slices_.outline.buffers[slices_.outline.steps.back().output].lane_axis;
  }

  WindowPart part(int axis, std::int64_t parts, std::int64_t index) const {
    return even_part(shape_[axis], parts, index, grains_[axis]);
  }

  const AxisCut& along(int axis, std::int64_t parts) {
    AxisCut& cut = axis_cuts_[{axis, parts}];
    if (!cut.largest.empty()) return cut;
    const Vector<LocalBuffer>& buffers = slices_.outline.buffers;
    Vector<Shape> totals;
    Box last = whole_box(shape_);
    std::int64_t most_weight = -1;
    for (std::int64_t index = 0; index < parts; ++index) {
      const WindowPart own = last[static_cast<std::size_t>(axis)] = part(axis, parts, index);
      const Vector<Box> boxes = slices_.boxes(last);
      std::int64_t weight = 0;
      for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
        const Shape lengths = shape_of(boxes[buffer]);
        if (index == 0) cut.largest.push_back(totals.emplace_back(lengths));
        for (int each = 0; each < lengths.rank(); ++each) {
          cut.largest[buffer][each] = std::max(cut.largest[buffer][each], lengths[each]);
          totals[buffer][each] += index > 0 ? lengths[each] : 0;
          weight += lengths[each];
        }
      }
      if (weight > most_weight) cut.heaviest = own;
      most_weight = std::max(most_weight, weight);
    }
    for (std::size_t buffer = 0; parts > 1 && buffer < buffers.size(); ++buffer)
      cut.is_thrifty = cut.is_thrifty && is_thrifty(buffer, axis, totals[buffer]);
    return cut;
  }

  /// TPU-MLIR's bound: the slices of a value may add up to one and a half times its length. A computed value
  /// that every part needs whole exceeds that at once.
  bool is_thrifty(std::size_t buffer, int axis, const Shape& totals) const {
    for (int each = 0; each < totals.rank(); ++each) {
      if (slices_.leads(buffer)[each] == axis) return 2 * totals[each] <= 3 * slices_.shape(buffer)[each];
    }
    return slices_.outline.buffers[buffer].is_loaded;
  }

  /// The least count up to `most` that passes, where `most` does and larger ones tend to. Small counts are
  /// tried first, as they are cheaper to judge.
  template <class Test>
  static std::int64_t least_passing(std::int64_t most, const Test& passes) {
    std::int64_t failing = 0;
    while (failing + 1 < most) {
      const std::int64_t count = std::min(2 * failing + 1, (failing + most) / 2);
      (passes(count) ? most : failing) = count;
    }
    return most;
  }

  Shape finest(bool limits_halos) {
    Shape parts;
    for (int axis = 0; axis < shape_.rank(); ++axis) {
      const std::int64_t most = std::min(steps_to_cover(shape_[axis], grains_[axis]), most_tiles + 1);
      const auto wastes = [&](std::int64_t count) { return !along(axis, count).is_thrifty; };
      parts.push_back(limits_halos && wastes(most) ? least_passing(most, wastes) - 1 : most);
    }
    return parts;
  }

  /// Gives back first the cuts that are to be made last.
  Shape coarsest_within(Shape parts) {
    if (!fits(parts)) return parts;
    for (auto axis = order_.rbegin(); axis != order_.rend(); ++axis) {
      parts[*axis] = least_passing(parts[*axis], [&](std::int64_t count) {
        Shape tried = parts;
        tried[*axis] = count;
        return fits(tried);
      });
    }
    return parts;
  }

  /// For when another tile than the heaviest has turned out to need more scratch.
  bool refine(Shape& parts, const Shape& limits) const {
    for (const int axis : order_) {
      if (parts[axis] >= limits[axis]) continue;
      parts[axis] = std::min(parts[axis] + 1 + parts[axis] / 8, limits[axis]);
      return true;
    }
    return false;
  }

  /// Preparing kernels to ask for their scratch takes most of the time, so the tensors are tried first.
  bool fits(const Shape& parts) {
    return without_scratch(parts).lane_bytes <= memory_.lane_bytes &&
           estimate(parts).lane_bytes <= memory_.lane_bytes;
  }

  LayerGroup without_scratch(const Shape& parts) {
    LayerGroup group = slices_.outline;
    group.parts = parts;
    for (std::size_t buffer = 0; buffer < group.buffers.size(); ++buffer) {
      Shape& largest = group.buffers[buffer].largest = slices_.shape(buffer);
      for (int axis = 0; axis < parts.rank(); ++axis) {
        const Shape& lengths = along(axis, parts[axis]).largest[buffer];
        for (int each = 0; each < largest.rank(); ++each)
          largest[each] = std::min(largest[each], lengths[each]);
      }
    }
    lay_out(group, memory_);
    return group;
  }

  LayerGroup estimate(const Shape& parts) {
    LayerGroup group = without_scratch(parts);
    Box heaviest;
    for (int axis = 0; axis < parts.rank(); ++axis) heaviest.push_back(along(axis, parts[axis]).heaviest);
    make_tile(heaviest, group);
    lay_out(group, memory_);
    return group;
  }

  /// Raises the steps' scratch to what this tile needs.
  GroupTile make_tile(const Box& last, LayerGroup& group) {
    GroupTile tile = {slices_.boxes(last), {}, {}};
    for (GroupStep& step : group.steps) {
      const LocalOperator& op = slices_.op(step);
      const OperatorTile& own = tile.steps.emplace_back(*op.tile(tile.boxes[step.output]));
      const auto plan = nodes_.plan_for(step.node, own);
      if (!plan) {
        failure_ = plan.status();
        break;
      }
      const auto bytes = static_cast<std::int64_t>(tile.plans.emplace_back(*plan)->scratch_bytes());
      step.kernel_lane_bytes = std::max(step.kernel_lane_bytes, steps_to_cover(bytes, memory_.lanes));
      step.buffer_lane_bytes = std::max(step.buffer_lane_bytes, op.buffer_bytes(own, memory_));
    }
    return tile;
  }

  void add_tiles(LayerGroup& group) {
    const std::int64_t count = element_count(group.parts).value_or(INT64_MAX);
    if (count > most_tiles / static_cast<std::int64_t>(group.steps.size())) {
      failure_ = unsupported(label(), ": in ", memory_.lane_bytes, " bytes a lane it would take more than ",
                             most_tiles, " tiles; it needs a larger memory");
    }
    for (std::int64_t index = 0; failure_ && index < count; ++index) {
      const Shape place = coordinates_of(index, group.parts);
      Box last;
      for (int axis = 0; axis < place.rank(); ++axis)
        last.push_back(part(axis, group.parts[axis], place[axis]));
      group.tiles.push_back(make_tile(last, group));
    }
    lay_out(group, memory_);
  }

  std::string label() const {
    const std::size_t node = slices_.outline.steps.back().node;
    return concat(node_label(nodes_.graph, node), ": ", nodes_.graph.nodes[node].op.name());
  }

  Status too_small(const LayerGroup& group) const {
    const GroupStep& step = group.steps.back();
    return invalid(label(), ": its smallest tile, ", group.buffers[step.output].largest, " of the output ",
                   shape_, ", needs ", group.lane_bytes, " bytes a lane (", step.scratch_lane_bytes,
                   " of them scratch), and the local memory has ", memory_.lane_bytes);
  }

  LocalNodes& nodes_;
  LocalMemory memory_;
  GroupSlices slices_;
  Shape shape_;  ///< of the last output
  Shape grains_;
  Shape uncut_;
  Vector<int> order_;  ///< in which the axes are cut
  std::map<std::pair<int, std::int64_t>, AxisCut> axis_cuts_;
  Status failure_;
};

/// Leaving lanes idle makes no tensor smaller in a lane, but the kernel's scratch is spread over them all.
inline Result<LayerGroup> cut_alone(LocalNodes& nodes, const LocalMemory& memory, std::size_t node) {
  auto full = GroupCutter(nodes, memory, node, node + 1).cut();
  if (full) return full;
  auto sparse = GroupCutter(nodes, memory, node, node + 1, /*fills_lanes=*/false).cut();
  // An error should ask for a size that will do, and not one that takes too many tiles.
  const bool has_few_tiles = element_count(nodes.operators[node]->output().shape) <= GroupCutter::most_tiles;
  return std::move(sparse || has_few_tiles ? sparse : full);
}

/// Each group takes in the nodes before it for as long as it can still be cut to fit. Going backwards lets a
/// sum gather both of its branches.
inline Result<Vector<LayerGroup>> find_groups(LocalNodes& nodes, const LocalMemory& memory) {
  Vector<LayerGroup> groups;
  for (std::size_t end = nodes.operators.size(), begin = 0; end > 0; end = begin) {
    begin = end - 1;
    if (const Status& status = nodes.operators[begin].status(); !status) {
      if (status.answer() != Answer::unsupported) return status.within(node_label(nodes.graph, begin));
      groups.emplace_back().steps.push_back({begin});
      groups.back().why_global = status.message();
      continue;
    }
    while (begin > 0 && nodes.operators[begin - 1] && GroupCutter(nodes, memory, begin - 1, end).may_fit())
      --begin;
    const auto cut = [&] {
      return begin + 1 == end ? cut_alone(nodes, memory, begin)
                              : GroupCutter(nodes, memory, begin, end).cut();
    };
    auto group = cut();
    while (!group && ++begin < end) group = cut();
    if (!group) return group.status();
    groups.push_back(std::move(*group));
    for (std::size_t node = begin; node < end; ++node) nodes.forget_plans(node);
  }
  std::reverse(groups.begin(), groups.end());
  return groups;
}

}  // namespace detail
OPSEM_END_NAMESPACE
