// Finds the elements whose value depends on whether a framework's vector body or its scalar tail takes them.
#pragma once

#include <cstddef>
#include <cstring>

#include "opsem/kernels/pipeline.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct Rivals {
  struct Side {
    Loop loop = nullptr;
    void* state = nullptr;
  };

  Side tail;
  Side body;
  std::size_t result_size = 0;  ///< at most 4
};

/// A Loop over one tile, whose state is a Rivals. It stores the tail's results.
inline Hazard compare_rivals(const LoopArgs& args) {
  const auto& [tail, body, size] = *static_cast<const Rivals*>(args.state);
  alignas(64) char other[4 * TileRunner::direct_tile];
  LoopArgs side = args;
  side.output = other;
  side.hazards = nullptr;
  side.state = body.state;
  body.loop(side);
  side = args;
  side.state = tail.state;
  const Hazard met = tail.loop(side);

  const auto* const results = static_cast<const char*>(args.output);
  if (std::memcmp(results, other, size * args.count) == 0) return met;
  for (std::size_t index = 0; args.hazards != nullptr && index < args.count; ++index) {
    const bool differs = std::memcmp(results + index * size, other + index * size, size) != 0;
    args.hazards[index] = args.hazards[index] | hazard_if(differs, Hazard::depends_on_position);
  }
  return met | Hazard::depends_on_position;
}

}  // namespace detail
OPSEM_END_NAMESPACE
