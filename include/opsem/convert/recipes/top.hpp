// TPU-MLIR's Top dialect as a target. The lowering's own front end makes the recipe.
#pragma once

#include "opsem/convert/recipes/request.hpp"
#include "opsem/convert/to_top.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline Result<Candidates> plan_top(const Request& request) {
  if (request.source.infer(request.types)->size() > 1) return unsupported("Top gives only its first output");
  auto graph = graph_of_one_node(request.source, request.types);
  if (graph) graph = map_to_top(*graph, top_target(), request.target.asked.finder);
  if (!graph) return graph.status();
  Candidates candidates;
  candidates.sketches.emplace_back(request.target, *graph);
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
