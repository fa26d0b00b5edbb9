// What each family of recipes is asked, and what it gives.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/recipes/corners.hpp"
#include "opsem/convert/recipes/expand.hpp"
#include "opsem/op/families/pointwise/call.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline bool promotes(const Meaning& meaning) {
  return meaning.find(setting_of(Promotion::none).aspect, {}) != nullptr;
}

/// TFLite's arithmetic has one meaning for tensors with scales, and another for the rest.
inline Meaning plain_meaning(const Operator& op) {
  Meaning plain = op.meaning().under(Situation::no_scales);
  if (promotes(plain)) return plain;
  return op.meaning();
}

inline bool is_clip(const Operator& op) { return op.signature().inputs == "x|min|max"; }

inline bool is_pointwise(const Operator& op) {
  const std::string_view inputs = op.signature().inputs;
  return is_one_of(inputs.substr(0, inputs.find('|')), "x|x0") && !is_clip(op) && promotes(plain_meaning(op));
}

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
  bool shrinks;
  Meaning meaning = plain_meaning(source);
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

/// To work in, where a target lacks a kernel.
inline DType wider_type(DType dtype) {
  if (is_float(dtype)) return dtype == DType::float64 ? dtype : DType::float32;
  return bit_width(dtype) < 32 ? DType::int32 : dtype == DType::uint32 ? DType::int64 : dtype;
}

inline AttributeValue list_attribute(const Shape& values) { return AttributeValue::list_of(values); }

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
