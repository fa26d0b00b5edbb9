// Cutting an axis into tiles: which part of an input a part of the output needs.
#pragma once

#include <cstdint>

#include "opsem/core/config.hpp"
#include "opsem/rules/round.hpp"
#include "opsem/rules/window.hpp"

namespace opsem {

/// What some neighbouring windows need of one axis of their input.
struct AxisTile {
  WindowPart part;      ///< of the input
  AxisPadding halo;     ///< the positions at each end of `part` that the windows before or after span too
  AxisPadding padding;  ///< how far the windows reach beyond `part`
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// Part `index` of an axis that is cut into `parts`, at multiples of `grain`. The first parts are the longer.
constexpr WindowPart even_part(std::int64_t length, std::int64_t parts, std::int64_t index,
                               std::int64_t grain = 1) {
  const std::int64_t grains = detail::steps_to_cover(length, grain);
  const auto start = [&](std::int64_t part) {
    return detail::clamp((part * (grains / parts) + detail::clamp(part, 0, grains % parts)) * grain, 0,
                         length);
  };
  return {start(index), start(index + 1)};
}

/// For the windows in `outputs`, at least one, over an input that is not empty. A tile is never empty:
/// windows that lie wholly in the padding get the nearest position, which a negative padding then skips.
constexpr AxisTile input_tile(const Window& window, WindowPart outputs) {
  const auto start = [&](std::int64_t index) { return position_in(window, index, 0); };
  const auto stop = [&](std::int64_t index) { return start(index) + span_of(window); };
  const std::int64_t first = detail::clamp(start(outputs.first), 0, window.input - 1);
  const std::int64_t end = detail::clamp(stop(outputs.end - 1), first + 1, window.input);
  const std::int64_t shared_before = outputs.first > 0 ? stop(outputs.first - 1) - first : 0;
  const std::int64_t shared_after = outputs.end < window.count ? end - start(outputs.end) : 0;
  return {{first, end},
          {detail::clamp(shared_before, 0, end - first), detail::clamp(shared_after, 0, end - first)},
          {first - start(outputs.first), stop(outputs.end - 1) - end}};
}

/// The windows in `outputs`, as they lie on their input tile.
constexpr Window tile_window(const Window& window, WindowPart outputs) {
  const AxisTile tile = input_tile(window, outputs);
  return {size_of(tile.part), window.taps,         window.stride,
          window.dilation,    tile.padding.before, size_of(outputs)};
}

OPSEM_END_NAMESPACE
