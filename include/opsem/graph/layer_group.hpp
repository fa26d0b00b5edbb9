// Neighbouring operators that run together, tile by tile, in a local memory. Sizes and offsets are in bytes a
// lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "opsem/op/plan.hpp"
#include "opsem/op/tile.hpp"

OPSEM_BEGIN_NAMESPACE

/// The room for one value's tiles. Others have it before its first step and after its last.
struct LocalBuffer {
  std::string name;
  DType dtype = DType::none;
  int lane_axis = -1;      ///< see `lane_bytes_of`
  bool is_loaded = false;  ///< from global memory, before its first step; else that step computes it
  bool is_stored = false;  ///< to global memory, after its first step
  std::size_t first_step = 0;
  std::size_t last_step = 0;
  Shape largest = {};  ///< of its tiles
  std::int64_t offset = 0;
  std::int64_t lane_bytes = 0;
};

struct GroupStep {
  static constexpr std::size_t omitted = SIZE_MAX;

  std::size_t node = 0;  ///< in the graph

  // The rest is set only in a local group.
  detail::Vector<std::size_t> inputs = {};  ///< among the buffers, or `omitted`
  std::size_t output = 0;
  std::int64_t kernel_lane_bytes = 0;   ///< the scratch of opsem's kernel, spread over the lanes
  std::int64_t buffer_lane_bytes = 0;   ///< what the operator states for the target's own kernel
  std::int64_t scratch_lane_bytes = 0;  ///< what is set aside: the larger of the two, aligned
  std::int64_t scratch_offset = 0;
};

struct GroupTile {
  detail::Vector<Box> boxes;           ///< what each buffer holds, which is enough for all its readers
  detail::Vector<OperatorTile> steps;  ///< what each step reads and writes
  detail::Vector<std::shared_ptr<const Plan>> plans;  ///< for each step
};

/// A global group is one step on whole tensors, without buffers or tiles.
struct LayerGroup {
  bool is_local() const { return !tiles.empty(); }

  bool has_halo() const {
    bool found = false;
    for (const GroupTile& tile : tiles) {
      for (const OperatorTile& step : tile.steps) {
        for (const InputTile& input : step.inputs) {
          for (const AxisPadding& halo : input.halo) found = found || halo.before > 0 || halo.after > 0;
        }
      }
    }
    return found;
  }

  detail::Vector<GroupStep> steps;
  detail::Vector<LocalBuffer> buffers;
  Shape parts;                      ///< along each axis of the last step's output
  detail::Vector<GroupTile> tiles;  ///< in row-major order of `parts`
  std::int64_t lane_bytes = 0;      ///< up to the end of the highest buffer or scratch
  std::string why_global;
};

OPSEM_END_NAMESPACE
