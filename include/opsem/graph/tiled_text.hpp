// A tiled plan, for people.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/graph/tiled_plan.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// ` halo [0|0,1|2]`, or nothing if all are 0.
inline std::string sides_text(std::string_view title, Span<AxisPadding> sides) {
  std::string text;
  bool is_empty = true;
  for (const auto& [before, after] : sides) {
    text += concat(text.empty() ? "" : ",", before, '|', after);
    is_empty = is_empty && before == 0 && after == 0;
  }
  return is_empty ? std::string() : concat(' ', title, " [", text, ']');
}

/// 0-d inputs are left out.
inline std::string tile_text(const LayerGroup& group, std::size_t index) {
  std::string text = concat("  tile ", index, '\n');
  for (std::size_t step = 0; step < group.steps.size(); ++step) {
    const OperatorTile& tile = group.tiles[index].steps[step];
    text += concat("    ", group.buffers[group.steps[step].output].name, ' ', to_string(tile.output), '\n');
    for (std::size_t input = 0; input < tile.inputs.size(); ++input) {
      const InputTile& part = tile.inputs[input];
      if (part.box.empty()) continue;
      text +=
          concat("      from ", group.buffers[group.steps[step].inputs[input]].name, ' ', to_string(part.box),
                 sides_text("halo", part.halo), sides_text("padding", part.padding), '\n');
    }
  }
  return text;
}

inline std::string group_text(const Graph& graph, const LayerGroup& group) {
  std::string text =
      concat(group.tiles.size(), group.tiles.size() == 1 ? " tile" : " tiles, cut ",
             group.tiles.size() == 1 ? std::string() : to_string(group.parts),
             group.has_halo() ? ", with halos" : "", ", in ", group.lane_bytes, " bytes a lane\n");
  for (const GroupStep& step : group.steps) {
    text += concat("  ", node_label(graph, step.node), ": ", graph.nodes[step.node].op.name());
    text += step.scratch_lane_bytes > 0
                ? concat(", scratch ", step.scratch_lane_bytes, " at ", step.scratch_offset, '\n')
                : "\n";
  }
  for (const LocalBuffer& buffer : group.buffers) {
    text +=
        concat("  ", buffer.name, ": ", buffer.dtype, buffer.largest, ", ", buffer.lane_bytes, " at ",
               buffer.offset, buffer.is_loaded ? ", loaded" : "", buffer.is_stored ? ", stored" : "", '\n');
  }
  return text;
}

}  // namespace detail

/// Each group with its steps and buffers, and the boxes, halos and padding of its first `tiles` tiles.
inline std::string to_string(const TiledPlan& plan, std::size_t tiles = 0) {
  std::string text;
  std::size_t count = 0;
  for (const LayerGroup& group : plan.groups()) {
    text += detail::concat("group ", count++, ": ");
    text += group.is_local() ? detail::group_text(plan.graph(), group)
                             : detail::concat(detail::node_label(plan.graph(), group.steps[0].node), ": ",
                                              group.why_global, '\n');
    for (std::size_t tile = 0; tile < tiles && tile < group.tiles.size(); ++tile)
      text += detail::tile_text(group, tile);
  }
  return text;
}

OPSEM_END_NAMESPACE
