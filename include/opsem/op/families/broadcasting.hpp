// Applies the broadcast rule that a declaration names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/family.hpp"
#include "opsem/rules/broadcast.hpp"

OPSEM_BEGIN_NAMESPACE

/// Those with an axis read it from the attribute `axis`; without one it is -1.
enum class BroadcastRule : std::uint8_t { none, numpy, unidirectional, pdpd, paddle, paddle_any_axis };

constexpr detail::Setting setting_of(BroadcastRule rule) {
  constexpr std::string_view texts[] = {"none",
                                        "NumPy's rule",
                                        "NumPy's rule, where only y stretches",
                                        "OpenVINO's PDPD rule",
                                        "Paddle's axis rule",
                                        "Paddle's axis rule, with any axis for equal ranks"};
  return detail::option("broadcast", rule, texts[static_cast<std::size_t>(rule)]);
}

namespace detail {

inline Broadcast apply_broadcast_rule(BroadcastRule rule, const Shape& x, const Shape& y, std::int64_t axis) {
  switch (rule) {
    case BroadcastRule::numpy: return broadcast_numpy(x, y);
    case BroadcastRule::unidirectional: return broadcast_unidirectional(x, y);
    case BroadcastRule::pdpd: return broadcast_pdpd(x, y, axis);
    case BroadcastRule::paddle:
    case BroadcastRule::paddle_any_axis: return broadcast_paddle(x, y, axis, rule == BroadcastRule::paddle);
    case BroadcastRule::none: break;
  }
  return broadcast_none(x, y);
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
  Broadcasting(const Meaning& meaning, const Shape& x, const Shape& y) {
    const auto rule = meaning.option<BroadcastRule>({});
    const std::int64_t axis = meaning.integer("axis", -1);
    result = apply_broadcast_rule(rule, x, y, axis);
    const bool ranked = x.has_rank() && y.has_rank();
    situation =
        situation_if(!broadcast_none(x, y), Situation::shapes_differ) |
        situation_if(x == Shape() || y == Shape(), Situation::zero_dim_operand) |
        situation_if(element_count(x) == 0 || element_count(y) == 0, Situation::empty_operand) |
        situation_if(element_count(y) == 1, Situation::y_has_one_element) |
        situation_if(ranked && y.rank() > x.rank(), Situation::y_has_higher_rank) |
        situation_if(axis < -1, Situation::axis_below_minus_one) |
        situation_if(ranked && result && inner_one_stretches(x, y, result), Situation::inner_one_stretches);
    status = meaning.check_gates({DType::none, DType::none, situation});
    if (!result) status = status.and_also(refused(Refusal::shape, result.violation));
    if (status) return;
    const bool uses_axis = rule >= BroadcastRule::pdpd && meaning.attribute("axis") != nullptr;
    status = status.within("cannot broadcast ", x, " with ", y, uses_axis ? concat(" at axis ", axis) : "",
                           " (rule: ", setting_of(rule).text, ')');
  }

  Broadcast result;
  Situation situation = Situation::none;
  Status status;
};

}  // namespace detail

OPSEM_END_NAMESPACE
