// Shapes are without number, so a sweep of every value is a proof only where the declarations show that they
// cannot matter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "opsem/check/diff/causes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// Whether element types, attributes and scales settle these facts. One that is not listed costs a proof.
inline bool is_free_of_shapes(Situation facts) {
  using S = Situation;
  constexpr Situation settled =
      S::types_differ | S::x_is_bool | S::x_is_integer | S::x_is_uint64 | S::x_is_float | S::y_is_bool |
      S::y_is_integer | S::y_is_uint64 | S::y_is_float | S::one_input | S::two_inputs | S::many_inputs |
      S::later_input | S::side_operand | S::attribute | S::real_parameter | S::bool_parameter |
      S::normal_parameter | S::no_scales | S::one_scale | S::several_scales | S::unquantized |
      S::input_zero_point | S::nonzero_zero_point | S::output_scaling_differs | S::ratio_within_limits |
      S::ratio_beyond_limits | S::scale_not_normal | S::input_ratio_not_normal | S::power_of_two_scales |
      S::larger_scale_is_not_outputs | S::q3_12_input | S::output_does_not_span_one | S::wider_than_16_bits;
  return includes(settled, facts);
}

/// Those that hold for no call with the types and attributes of this one.
inline Situation impossible_facts(const DiffCall& call) {
  using S = Situation;
  constexpr Situation of_python = S::python_scalar | S::x_is_python_scalar | S::y_is_python_scalar |
                                  S::only_python_scalars | S::python_condition | S::huge_python_integer |
                                  S::python_bool | S::python_integer | S::python_float;
  const auto is_weak = [](const Tensor& input) { return input.type().weak; };
  const std::int64_t axis = call.op.meaning().integer("axis", -1);
  return situation_if(std::none_of(call.inputs.begin(), call.inputs.end(), is_weak), of_python) |
         situation_if(axis >= -1, S::axis_below_minus_one) |
         situation_if(axis <= 0 && pointwise_form(call.op), S::axis_above_zero);
}

/// That the call takes, gives or passes through.
inline DTypeSet types_in_play(const Witness& side) {
  DTypeSet types = set_of(side.context().input);
  for (const Tensors* tensors : {&side.call.inputs, &side.call.reply.outputs}) {
    for (const Tensor& tensor : *tensors) types = types | set_of(tensor.dtype());
  }
  if (!side.pointwise) return types | dtypes::wide_floats;
  types = types | set_of(side.pointwise->working_type());
  return types | types_on_the_way(types);
}

/// It takes inputs out of the operator's domain, and changes no result.
inline bool only_narrows(const Setting& setting) {
  for (const auto& [hazard, name] : named_hazards) {
    if (setting.aspect == name) return static_cast<Response>(setting.value) != Response::defined;
  }
  return setting.kind == Setting::Kind::gate || setting.aspect == vocabulary::all_unspecified({}).aspect;
}

/// A declaration may name a rule for some shapes that, on these types, is the rule for all.
inline bool is_usual_rule(const Witness& side, const Setting& setting) {
  if (!side.pointwise || setting.aspect != rules::Rule::aspect) return false;
  Context plain = side.context();
  plain.situation = side.pointwise->of_types.without(Situation::y_is_zero_dim | Situation::y_has_dims);
  return same_answer(&setting, side.pointwise->meaning.find(setting.aspect, plain));
}

inline bool has_rule_for_some_shapes(const DiffCall& call, bool is_source) {
  const Witness side(call);
  const DTypeSet types = types_in_play(side);
  const Situation impossible = impossible_facts(call);
  return std::any_of(side.terms().begin(), side.terms().end(), [&](const Term& term) {
    const auto& [condition, setting] = term;
    const bool may_apply = (condition.inputs & types) != DTypeSet{} &&
                           (condition.outputs & types) != DTypeSet{} &&
                           condition.situation.without(impossible) == condition.situation;
    return may_apply && setting.kind != Setting::Kind::quirk && !is_free_of_shapes(condition.situation) &&
           !(is_source && only_narrows(setting)) && !is_usual_rule(side, setting);
  });
}

/// Nothing if the call has no two operands to align.
inline std::optional<BroadcastRule> alignment_of(const DiffCall& call) {
  const Witness side(call);
  const Setting* setting = side.answer(setting_of(BroadcastRule{}).aspect);
  if (setting == nullptr || call.inputs.size() < 2) return std::nullopt;
  const auto rule = static_cast<BroadcastRule>(setting->value);
  const bool is_paddle = rule == BroadcastRule::paddle || rule == BroadcastRule::paddle_any_axis;
  return is_paddle && call.op.meaning().integer("axis", -1) == -1 ? BroadcastRule::numpy : rule;
}

/// Whether B takes all the shapes that A takes, and brings the same elements together.
inline bool align_alike(const Steps& a, const Steps& b) {
  const auto all_among = [](const Steps& steps, std::initializer_list<BroadcastRule> rules) {
    return std::all_of(steps.begin(), steps.end(), [&](const Step& step) {
      const auto rule = alignment_of(step.call);
      return !rule || std::find(rules.begin(), rules.end(), *rule) != rules.end();
    });
  };
  using Rule = BroadcastRule;
  if (all_among(b, {Rule::numpy}) && all_among(a, {Rule::none, Rule::numpy, Rule::unidirectional,
                                                   Rule::same_rank, Rule::equal_or_zero_dim, Rule::zero_dim}))
    return true;
  const auto axis = [](const Steps& steps) { return steps[0].call.op.meaning().attribute("axis"); };
  return a.size() == 1 && b.size() == 1 && alignment_of(a[0].call) == alignment_of(b[0].call) &&
         same_attribute(axis(a), axis(b));
}

/// Whether two calls that agree on every value also do so in every shape that A defines.
inline bool shapes_cannot_matter(const DiffCall& a, const DiffCall& b) {
  const Steps steps[] = {steps_of(a), steps_of(b)};
  for (const std::size_t side : {0U, 1U}) {
    for (const Step& step : steps[side]) {
      if (has_rule_for_some_shapes(step.call, side == 0)) return false;
    }
  }
  return align_alike(steps[0], steps[1]);
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE
