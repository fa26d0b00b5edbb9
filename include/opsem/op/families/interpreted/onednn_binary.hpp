// An interpreter that hands a binary operator and its Relu to oneDNN. The shapes pick one of two kernels,
// which rectify differently.
#pragma once

#include <string_view>
#include <utility>

#include "opsem/op/families/interpreted/operands.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::string_view reference_relu_aspect =
    "lower bound, where oneDNN 3 has no compiled broadcast";

/// Only y may stretch, and past the second axis only along the leading ones.
inline bool has_compiled_broadcast(const Broadcast& shapes) {
  const int rank = shapes.shape.rank();
  if (shapes.x != shapes.shape) return false;
  if (shapes.y == shapes.x || rank <= 2) return true;
  const auto is_one = [&](int axis) { return shapes.y[axis] == 1; };
  for (int axis = 3; axis < rank; ++axis) {
    if (is_one(axis) && !is_one(axis - 1)) return false;
  }
  if (is_one(rank - 1)) return is_one(0) || !is_one(1);
  return is_one(1) || (is_one(0) && !is_one(2));
}

/// With the reference kernel's rule in force, if that kernel runs. Both clip alike when there is a limit.
inline Meaning with_onednn_kernel(Meaning meaning, Span<TensorType> inputs) {
  const Setting* relu = meaning.find(reference_relu_aspect, {});
  if (relu == nullptr || cast<float>(real_attribute(meaning, "relu_limit", 0)) > 0) return meaning;
  const std::size_t first = meaning.integer("is_reverse", 0) != 0 ? 1 : 0;
  if (has_compiled_broadcast(broadcast_numpy(inputs[first].shape, inputs[1 - first].shape))) return meaning;
  Term term = {{}, *relu};
  term.setting.aspect = lower_rule_aspect;
  meaning.terms.push_back(term);
  return meaning;
}

}  // namespace detail

namespace vocabulary {

template <class Rule>
constexpr auto reference_relu(Rule rule) {
  return detail::answering(detail::reference_relu_aspect, rule);
}

}  // namespace vocabulary
OPSEM_END_NAMESPACE
