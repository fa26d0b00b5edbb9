// Applies the broadcast rule that a declaration names.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/op/family.hpp"
#include "opsem/rules/broadcast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class BroadcastRule : std::uint8_t {
  none,
  numpy,
  unidirectional,
  same_rank,
  equal_or_zero_dim,
  zero_dim,
  zero_or_one_dim,
  channels,
  last_channels,
  vector_on_channels,
  channels_if_they_fit,

  // These read the attribute `axis`.
  pdpd,
  pdpd_aligned_as_numpy,
  paddle,
  paddle_any_axis,
  onnx_legacy,
  caffe,
};

constexpr Setting setting_of(BroadcastRule rule) {
  return listed_option(
      "broadcast", rule,
      {"none", "NumPy's rule", "NumPy's rule, where only y stretches",
       "NumPy's rule, for equal ranks or a 0-d operand", "x's shape, or 0-d", "0-d", "0-d or [1]",
       "one value, or one for each index of axis 1", "one value, or one for each index of the last axis",
       "a vector lies along axis 1; else only y stretches",
       "a vector that fits axis 1 lies along it; else only y stretches", "OpenVINO's PDPD rule",
       "checked by the PDPD rule, and then aligned by NumPy's", "Paddle's axis rule",
       "Paddle's axis rule, with any axis for equal ranks", "ONNX's axis rule", "Caffe's axis rule"});
}

}  // namespace detail::choices

using detail::choices::BroadcastRule;

namespace detail {

inline Broadcast apply_broadcast_rule(BroadcastRule rule, const Shape& x, const Shape& y,
                                      std::optional<std::int64_t> axis) {
  const bool is_vector = y.rank() == 1 && x.rank() > 1;
  switch (rule) {
    case BroadcastRule::numpy: return broadcast_numpy(x, y);
    case BroadcastRule::unidirectional: return broadcast_unidirectional(x, y);
    case BroadcastRule::same_rank: return broadcast_same_rank(x, y);
    case BroadcastRule::equal_or_zero_dim:
      return y == Shape() ? broadcast_single(x, y, 0) : broadcast_none(x, y);
    case BroadcastRule::zero_dim: return broadcast_single(x, y, 0);
    case BroadcastRule::zero_or_one_dim: return broadcast_single(x, y, 1);
    case BroadcastRule::channels: return broadcast_channels(x, y, 1);
    case BroadcastRule::last_channels: return broadcast_channels(x, y, x.rank() - 1);
    case BroadcastRule::vector_on_channels:
      return is_vector ? broadcast_onnx_legacy(x, y, 1) : broadcast_unidirectional(x, y);
    case BroadcastRule::channels_if_they_fit:
      return is_vector && unify_dims(x[1], y[0]) ? broadcast_onnx_legacy(x, y, 1)
                                                 : broadcast_unidirectional(x, y);
    case BroadcastRule::pdpd: return broadcast_pdpd(x, y, axis.value_or(-1));
    case BroadcastRule::pdpd_aligned_as_numpy: {
      const Broadcast checked = broadcast_pdpd(x, y, axis.value_or(-1));
      return checked && broadcast_unidirectional(x, y) ? broadcast_unidirectional(x, y) : checked;
    }
    case BroadcastRule::paddle:
    case BroadcastRule::paddle_any_axis:
      return broadcast_paddle(x, y, axis.value_or(-1), rule == BroadcastRule::paddle);
    case BroadcastRule::onnx_legacy: return broadcast_onnx_legacy(x, y, axis);
    case BroadcastRule::caffe: return broadcast_caffe(x, y, axis.value_or(1));
    case BroadcastRule::none: break;
  }
  return broadcast_none(x, y);
}

inline bool x_stands_still(const Shape& x, const Shape& y) {
  if (x.rank() == 0) return true;
  int from_end = 1;
  while (from_end < x.rank() && from_end < y.rank() && x[x.rank() - from_end] <= 1 &&
         y[y.rank() - from_end] <= 1)
    ++from_end;
  return x[x.rank() - from_end] == 1;
}

inline bool y_stands_still(const Shape& x, const Shape& y) {
  return !x_stands_still(x, y) && x_stands_still(y, x);
}

/// Neighbouring axes are one run if the same operand, or neither, stretches along them.
inline int count_runs(const Broadcast& broadcast) {
  int runs = 0;
  int previous = -1;
  for (int axis = 0; axis < broadcast.shape.rank(); ++axis) {
    const int kind = (broadcast.x[axis] == 1 ? 1 : 0) + (broadcast.y[axis] == 1 ? 2 : 0);
    if (kind == 3 || kind == previous) continue;
    previous = kind;
    ++runs;
  }
  return runs;
}

/// Whether the operand of lower rank, less its trailing 1s, differs from the dims that it lies against.
inline bool inner_one_stretches(const Shape& x, const Shape& y, const Broadcast& broadcast) {
  const Shape& placed = x.rank() < y.rank() ? x : y;
  const int start = broadcast.x_axis + broadcast.y_axis;
  int length = placed.rank();
  while (length > 0 && placed[length - 1] == 1) --length;
  for (int axis = start; axis < start + length; ++axis) {
    if (!unify_dims(broadcast.x[axis], broadcast.y[axis])) return true;
  }
  return false;
}

struct Broadcasting {
  OPSEM_NOINLINE Broadcasting(const Meaning& meaning, const Shape& x, const Shape& y,
                              const Context& context = {}) {
    const auto rule = meaning.option<BroadcastRule>(context);
    const auto axis =
        meaning.attribute("axis") != nullptr ? std::optional(meaning.integer("axis", 0)) : std::nullopt;
    result = apply_broadcast_rule(rule, x, y, axis);
    const bool ranked = x.has_rank() && y.has_rank();
    const bool known = x.is_static() && y.is_static();
    situation.note(!broadcast_none(x, y), Situation::shapes_differ);
    situation.note(x == Shape() || y == Shape(), Situation::zero_dim_operand);
    situation.note(element_count(x) == 0 || element_count(y) == 0, Situation::empty_operand);
    situation.note(element_count(y) == 1, Situation::y_has_one_element);
    situation.note(ranked && y.rank() > x.rank(), Situation::y_has_higher_rank);
    situation.note(ranked && y.rank() != x.rank(), Situation::ranks_differ);
    situation.note(axis && axis < -1, Situation::axis_below_minus_one);
    situation.note(axis > 0, Situation::axis_above_zero);
    situation.note(axis && x.has_rank() && (axis < -x.rank() || axis >= x.rank()),
                   Situation::axis_out_of_range);
    situation.note(x.has_rank() && x.rank() < 2, Situation::x_below_rank_two);
    situation.note(y.rank() > 1, Situation::y_above_rank_one);
    situation.note(result && !broadcast_unidirectional(x, y), Situation::y_does_not_fit_x);
    situation.note(known && x_stands_still(x, y), Situation::x_stands_still);
    situation.note(known && y_stands_still(x, y), Situation::y_stands_still);
    situation.note(known && element_count(result.shape) != 0 && count_runs(result) > 5,
                   Situation::over_five_runs);
    situation.note(ranked && result && rule >= BroadcastRule::pdpd && inner_one_stretches(x, y, result),
                   Situation::inner_one_stretches);
    status = meaning.check_gates({DType::none, DType::none, situation});
    if (!result) status = status.and_also(refused(Refusal::shape, result.violation));
    if (status) return;
    const bool uses_axis = rule >= BroadcastRule::pdpd && axis;
    status = status.within("cannot broadcast ", x, " with ", y, uses_axis ? concat(" at axis ", *axis) : "",
                           " (rule: ", setting_of(rule).text, ')');
  }

  Broadcast result;
  Situation situation = Situation::none;
  Status status;
};

}  // namespace detail

OPSEM_END_NAMESPACE
