// Finds the elements whose value depends on whether a framework's vector body or its scalar tail takes them.
#pragma once

#include <cmath>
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
  DType result = DType::none;
};

/// A Loop over one tile, whose state is a Rivals. It stores the tail's results.
inline Hazard compare_rivals(const LoopArgs& args) {
  const auto& [tail, body, dtype] = *static_cast<const Rivals*>(args.state);
  const std::size_t size = size_of(dtype);
  alignas(64) char other[8 * TileRunner::direct_tile];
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
  Hazard found = Hazard::none;
  for (std::size_t index = 0; index < args.count; ++index) {
    if (std::memcmp(results + index * size, other + index * size, size) == 0) continue;
    bool both_nan = false;
    visit_dtype<dtypes::floats>(dtype, [&](auto tag) {
      using T = typename decltype(tag)::type;
      both_nan = std::isnan(widen(load_element<T>(results, index))) &&
                 std::isnan(widen(load_element<T>(other, index)));
    });
    if (both_nan) continue;
    found = Hazard::depends_on_position;
    if (args.hazards != nullptr) args.hazards[index] = args.hazards[index] | found;
  }
  return met | found;
}

}  // namespace detail
OPSEM_END_NAMESPACE
