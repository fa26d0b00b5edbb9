// A small memory of parallel lanes, as an accelerator has, and the room that a tensor takes in it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/core/dtype.hpp"
#include "opsem/core/shape.hpp"
#include "opsem/rules/round.hpp"
#include "opsem/rules/window.hpp"

OPSEM_BEGIN_NAMESPACE

/// A buffer has the same offset and size in every lane. graph/local_memories.hpp has the chips' figures.
struct LocalMemory {
  std::int64_t lanes = 1;
  std::int64_t lane_bytes = 0;
  std::int64_t alignment = 1;  ///< in bytes, of each buffer and of each channel in it
  bool packs_batch = false;    ///< narrow elements of neighbouring images share a word of 4 bytes

  constexpr std::size_t bytes() const { return static_cast<std::size_t>(lanes * lane_bytes); }
};

/// The bytes a lane of a tensor whose channels, along `lane_axis`, are dealt out to the lanes. For [n,c,h,w]
/// that is n * ceil(c / lanes) * align(h * w * size). Without such an axis the tensor is one channel.
constexpr std::int64_t lane_bytes_of(const LocalMemory& memory, DType dtype, const Shape& shape,
                                     int lane_axis = 1) {
  const bool has_channels = lane_axis >= 0 && lane_axis < shape.rank();
  std::int64_t images = 1;
  std::int64_t channels = 1;
  std::int64_t plane = 1;
  for (int axis = 0; axis < shape.rank(); ++axis)
    (axis == lane_axis ? channels : axis == 0 && has_channels ? images : plane) *= shape[axis];
  auto size = static_cast<std::int64_t>(size_of(dtype));
  if (memory.packs_batch && has_channels && lane_axis > 0 && size < 4) {
    images = detail::steps_to_cover(images * size, 4);
    size = 4;
  }
  return images * detail::steps_to_cover(channels, memory.lanes) *
         detail::round_up(plane * size, memory.alignment);
}

OPSEM_END_NAMESPACE
