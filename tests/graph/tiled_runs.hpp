// What every tiled plan must satisfy.
#pragma once

#include <algorithm>
#include <cstring>
#include <set>

#include "opsem/graph/tiled_text.hpp"

#include "graph/networks.hpp"
#include "support/answers.hpp"

namespace opsem::test {

inline bool same_bytes(const Tensors& a, const Tensors& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Tensor& x, const Tensor& y) {
    return x.shape() == y.shape() && x.dtype() == y.dtype() &&
           std::memcmp(x.data(), y.data(), x.size_bytes()) == 0;
  });
}

/// Before each step it overwrites all of the arena but the values that earlier steps have left for later
/// ones.
inline Result<Tensors> run_with_scrambling(const TiledPlan& plan, const Tensors& inputs, Tensors* masks) {
  detail::OwnedBuffers owned(plan.outputs(), plan.scratch_bytes(), masks);
  std::vector<char> arena(plan.memory().bytes());
  const auto scramble = [&](std::size_t group, std::size_t /*tile*/, std::size_t step) {
    const std::vector<char> before = arena;
    std::memset(arena.data(), 0x5A, arena.size());
    for (const LocalBuffer& buffer : plan.groups()[group].buffers) {
      const std::int64_t at = buffer.offset * plan.memory().lanes;
      if (buffer.first_step < step && step <= buffer.last_step)
        std::copy_n(before.data() + at, buffer.lane_bytes * plan.memory().lanes, arena.data() + at);
    }
  };
  std::vector<View> views;
  for (const Tensor& input : inputs) views.push_back(input.view());
  const Status status =
      plan.run(views, owned.output_views, {arena.data(), arena.size()}, owned.options, scramble);
  return {std::move(owned.outputs), status};
}

/// Returns the tiled results.
inline Tensors check_against_whole(const TiledPlan& plan, const Tensors& inputs) {
  Tensors masks;
  Tensors whole_masks;
  const auto whole = as_operator(plan.graph())->evaluate(inputs, &whole_masks);
  const auto tiled = run_with_scrambling(plan, inputs, &masks);
  REQUIRE(told(tiled.status()) == told(whole.status()));
  CHECK(same_bytes(tiled.value_even_if_unspecified(), whole.value_even_if_unspecified()));
  CHECK(same_bytes(masks, whole_masks));
  return tiled.value_even_if_unspecified();
}

/// What is in use at one step lies apart, aligned, and within the memory.
inline void check_layout(const LayerGroup& group, const LocalMemory& memory) {
  bool is_sound = group.lane_bytes <= memory.lane_bytes;
  for (std::size_t step = 0; group.is_local() && step < group.steps.size(); ++step) {
    std::multiset<std::pair<std::int64_t, std::int64_t>> rooms;
    if (group.steps[step].scratch_lane_bytes > 0)
      rooms.emplace(group.steps[step].scratch_offset, group.steps[step].scratch_lane_bytes);
    for (const LocalBuffer& buffer : group.buffers) {
      if (buffer.first_step <= step && step <= buffer.last_step)
        rooms.emplace(buffer.offset, buffer.lane_bytes);
    }
    std::int64_t end = 0;
    for (const auto& [offset, bytes] : rooms) {
      is_sound =
          is_sound && offset >= end && offset % memory.alignment == 0 && offset + bytes <= group.lane_bytes;
      end = offset + bytes;
    }
  }
  CHECK(is_sound);
}

/// The number after "needs" in the message about a memory that is too small.
inline std::int64_t bytes_needed(const Status& status) {
  const std::string message = status.message();
  REQUIRE(message == Mentions{"its smallest tile"});
  return std::stoll(message.substr(message.find("needs ") + 6));
}

}  // namespace opsem::test
