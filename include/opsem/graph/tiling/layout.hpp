// Gives each buffer and each step's scratch an offset, so that no two that are in use together overlap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/graph/layer_group.hpp"
#include "opsem/op/local_memory.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// From each buffer's largest tile and each step's needs. The largest is placed first, in the lowest gap.
inline void lay_out(LayerGroup& group, const LocalMemory& memory) {
  struct Room {
    std::int64_t bytes;
    std::size_t first_step;
    std::size_t last_step;
    std::int64_t* offset;
  };
  Vector<Room> rooms;
  for (LocalBuffer& buffer : group.buffers) {
    buffer.lane_bytes = lane_bytes_of(memory, buffer.dtype, buffer.largest, buffer.lane_axis);
    rooms.push_back({buffer.lane_bytes, buffer.first_step, buffer.last_step, &buffer.offset});
  }
  for (std::size_t index = 0; index < group.steps.size(); ++index) {
    GroupStep& step = group.steps[index];
    step.scratch_lane_bytes =
        round_up(std::max(step.kernel_lane_bytes, step.buffer_lane_bytes), memory.alignment);
    rooms.push_back({step.scratch_lane_bytes, index, index, &step.scratch_offset});
  }
  std::stable_sort(rooms.begin(), rooms.end(),
                   [](const Room& a, const Room& b) { return a.bytes > b.bytes; });

  Vector<Room> placed;  // by offset
  group.lane_bytes = 0;
  for (const Room& room : rooms) {
    std::int64_t& offset = *room.offset = 0;
    for (const Room& other : placed) {
      const bool meet = other.first_step <= room.last_step && room.first_step <= other.last_step;
      if (meet && *other.offset < offset + room.bytes) offset = std::max(offset, *other.offset + other.bytes);
    }
    const auto is_above = [&](const Room& other) { return *other.offset > offset; };
    placed.insert(std::find_if(placed.begin(), placed.end(), is_above), room);
    group.lane_bytes = std::max(group.lane_bytes, offset + room.bytes);
  }
}

}  // namespace detail
OPSEM_END_NAMESPACE
