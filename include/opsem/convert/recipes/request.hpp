// What each family of recipes is asked, and what it gives.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "opsem/convert/recipes/corners.hpp"
#include "opsem/convert/recipes/expand.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

struct Request {
  /// A sketch may be for narrower types than those that were asked for. That is then reported.
  Sketch sketch(const TensorTypes& assumed) const { return {target, source.signature().inputs, assumed}; }

  /// The types, with a rank for one input if it has none.
  TensorTypes with_rank(int rank) const {
    TensorTypes assumed = types;
    if (!assumed[0].shape.has_rank()) assumed[0].shape = unknown_dims(rank);
    return assumed;
  }

  const Operator& source;
  TensorTypes types;  ///< that the source accepts
  const MapTarget& target;
  std::size_t trials;
};

struct Candidates {
  void add(Sketch sketch, Values results) {
    sketch.finish(std::move(results));
    sketches.push_back(std::move(sketch));
  }

  Sketches sketches;
  Corners first_corners;  ///< the family's own, to try before those of values
  Corners last_corners;   ///< and after
  std::string obstacle;   ///< why none of the sketches would hold
};

inline AttributeValue list_attribute(const Shape& values) { return AttributeValue::list_of(values); }

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
