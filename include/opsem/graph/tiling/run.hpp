// Runs one tile of a local group in an arena.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/graph/layer_group.hpp"
#include "opsem/kernels/rearrange.hpp"
#include "opsem/op/local_memory.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Between views of one type and shape, which are not empty.
inline void copy_elements(const View& from, const MutableView& to) {
  const auto size = static_cast<std::int64_t>(size_of(to.dtype));
  Tiling tiling;
  for (int axis = 0; axis < to.shape.rank(); ++axis) {
    Axis next = {to.shape[axis], {stride_along(from, axis)}};
    next.strides[output_track] = stride_along(to, axis);
    tiling.add_axis(next);
  }
  copy_tiles(tiling, static_cast<const char*>(from.data), static_cast<char*>(to.data), size,
             element_count(to.shape).value_or(0), {});
}

/// What has an offset and a size in each lane takes one stretch of the arena, at `lanes` times both. A tile
/// lies in it row-major.
class TileInArena {
 public:
  TileInArena(const LayerGroup& group, const GroupTile& tile, const LocalMemory& memory, void* arena)
      : group_(group), tile_(tile), lanes_(memory.lanes), arena_(static_cast<char*>(arena)) {}

  void load(std::size_t buffer, const View& whole) const {
    copy_elements(cropped(whole, tile_.boxes[buffer]), held(buffer));
  }

  void store(std::size_t buffer, const MutableView& whole) const {
    copy_elements(held(buffer), cropped(whole, tile_.boxes[buffer]));
  }

  /// A product back end is left out, as its order of summation could change with the tile.
  Status run_step(std::size_t index, const ParallelFor& parallel_for) const {
    const GroupStep& step = group_.steps[index];
    View inputs[BufferCheck::most_buffers];
    for (std::size_t input = 0; input < step.inputs.size(); ++input) {
      if (step.inputs[input] != GroupStep::omitted)
        inputs[input] = part_held(step.inputs[input], tile_.steps[index].inputs[input].box);
    }
    const RunOptions options = {arena_ + step.scratch_offset * lanes_,
                                static_cast<std::size_t>(step.scratch_lane_bytes * lanes_),
                                parallel_for,
                                {}};
    return tile_.plans[index]->run({inputs, step.inputs.size()}, {held(step.output)}, options);
  }

 private:
  MutableView held(std::size_t buffer) const {
    const LocalBuffer& room = group_.buffers[buffer];
    return {arena_ + room.offset * lanes_, room.dtype, shape_of(tile_.boxes[buffer])};
  }

  /// Another reader may want more of the value than this one.
  View part_held(std::size_t buffer, const Box& box) const {
    MutableView view = held(buffer);
    for (int axis = 0; axis < view.shape.rank(); ++axis) {
      const auto at = static_cast<std::size_t>(axis);
      view.data = static_cast<char*>(view.data) +
                  (box[at].first - tile_.boxes[buffer][at].first) * stride_along(view, axis);
      view.shape[axis] = size_of(box[at]);
    }
    return view;
  }

  const LayerGroup& group_;
  const GroupTile& tile_;
  std::int64_t lanes_;
  char* arena_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
