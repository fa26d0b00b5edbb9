// What `map` gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/diff.hpp"
#include "opsem/graph/graph.hpp"

OPSEM_BEGIN_NAMESPACE

enum class MapVerdict : std::uint8_t {
  proved_equal,
  no_difference_found,
  differ,            ///< of a recipe: only on the corners that it lists
  no_exact_mapping,  ///< even the closest recipe differs on ordinary inputs, or cannot run
  unsupported,       ///< the table lacks the type, or opsem does not know what the backend does with it
};

constexpr std::string_view name_of(MapVerdict verdict) {
  constexpr std::string_view names[] = {"proved_equal", "no_difference_found", "differ", "no_exact_mapping",
                                        "unsupported"};
  return names[static_cast<std::size_t>(verdict)];
}

constexpr bool holds(MapVerdict verdict) { return verdict < MapVerdict::differ; }

/// A recipe on one backend of the target.
struct RecipeCheck {
  std::string backend;  ///< as `map` takes a target: `openvino@2026.4/cpu`
  MapVerdict verdict = MapVerdict::unsupported;
  Names except = {};  ///< the corners that cover every difference found. Empty if there are other differences
  std::optional<DiffReport> report = {};
  std::string remark = {};  ///< without a report, why the backend cannot run it

  /// The backend may fuse these nodes, which can change results. The verdict takes each node alone.
  bool may_fuse = false;
};

struct Recipe {
  /// That share the nodes and the verdicts. The graph declares one of them, and has its constants.
  DTypeSet dtypes = {};
  Graph graph = {};  ///< without nodes if the target has none to offer
  MapVerdict verdict = MapVerdict::unsupported;
  Names except = {};
  std::string reason = {};  ///< why none holds, if that is known

  /// The recipe needs ranks or lengths that were not given. The graph declares samples, and the verdicts are
  /// for those.
  bool has_sample_shapes = false;

  /// First the backend that the recipe is for. An earlier release is listed only if its verdict is another.
  detail::Vector<RecipeCheck> checks = {};

  /// Fewer nodes that do as well, but for `shorter_except`.
  std::optional<Graph> shorter = {};
  Names shorter_except = {};
};

struct Mapping {
  Operator source;     ///< with the samples
  Attributes samples;  ///< values for the attributes, and the constant inputs, that were left open
  std::string target;

  /// At least one. The first is for the type that the source is mostly used on.
  detail::Vector<Recipe> recipes;
};

OPSEM_END_NAMESPACE
