// Everything about one call of an elementwise operator that follows from the inputs' types and shapes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/pointwise/facts.hpp"
#include "opsem/op/families/promotion.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class PointwiseCall {
 public:
  PointwiseCall(const Meaning& declared, Span<TensorType> types, Form form)
      : meaning(declared), inputs(present_inputs(types, form)), situation(facts_of_types(inputs)) {
    if (const auto first = parameter(0)) situation |= facts_of_parameter(*first);
    of_types = situation;
    const Status shapes = broadcast();
    const Status dtypes = promote();
    find_result();
    Status gates;
    for (const CallInput& input : inputs) {
      const bool is_tensor = !input.type->weak && input.role != Role::condition;
      gates = gates.and_also(
          meaning.check_gates({is_tensor ? input.type->dtype : DType::none, result, situation}));
    }
    // Frameworks choose a kernel before they look at the shapes.
    const Status rest = gates.refusal() == Refusal::shape ? shapes.and_also(gates) : gates.and_also(shapes);
    status = gates.answer() == Answer::unsupported ? gates : dtypes.and_also(rest);
    if (status) status = check_parameters();
  }

  template <class Enum>
  Enum option(Situation more = {}) const {
    return meaning.option<Enum>(context(more));
  }

  const RuleFacts* rule_of(std::string_view aspect, Situation more = {}) const {
    const Setting* setting = meaning.find(aspect, context(more));
    return setting != nullptr ? setting->rule : nullptr;
  }

  /// The promoted type if the rule takes it, and else the nearest that it does take.
  DType working_type() const {
    if (const auto declared = meaning.type(&working_type_setting, context())) return *declared;
    const RuleFacts* rule = rule_of(rules::Rule::aspect);
    if (rule == nullptr) rule = rule_of(lower_rule_aspect);
    if (rule == nullptr || contains(rule->inputs, promoted)) return promoted;
    const DType widened = promoted == DType::bool_ ? DType::uint8
                          : is_float(promoted)     ? DType::float32
                                                   : promoted;
    return contains(rule->inputs, widened) ? widened : member_of(rule->inputs, 0);
  }

  bool flushes(Subnormals side, DType dtype) const {
    const auto declared = option<Subnormals>();
    return (declared == side || declared == Subnormals::flushed) && contains(dtypes::wide_floats, dtype);
  }

  Context context(Situation more = {}) const { return {promoted, result, situation | more}; }

  /// What a conversion's terms can ask about, beside its own two types.
  Situation of_conversions() const {
    return of_shapes | situation_if(is_float(inputs[0].type->dtype), Situation::x_is_float);
  }

  bool only_converts() const { return meaning.find(result_type_aspect, {}) != nullptr; }

  /// The number in `parameter_aspects[which]`. It goes by x's own type.
  std::optional<Parameter> parameter(std::size_t which) const {
    const Setting* source =
        meaning.find(parameter_aspects[which], {inputs[0].type->dtype, result, situation});
    return source != nullptr ? Parameter::from(meaning, source->text) : std::nullopt;
  }

  /// Empty unless the declaration weights its inputs.
  std::string_view factors() const {
    const Setting* name = meaning.find(vocabulary::weighted_by({}).aspect, context());
    const AttributeValue* list = name != nullptr ? meaning.attribute(name->text) : nullptr;
    return list != nullptr && !list->reals().empty() ? name->text : std::string_view();
  }

  const Meaning& meaning;
  Vector<CallInput> inputs;
  Situation situation;
  Situation of_types;
  Situation of_shapes;
  Situation of_sizes;
  Shape shape;
  bool overhangs = false;
  DType promoted = DType::none;
  DType result = DType::none;
  Status status;

 private:
  Shape shape_of(const CallInput& input) const {
    const bool as_vector = input.type->weak && meaning.option<ScalarShape>({}) == ScalarShape::one_dim;
    return as_vector ? Shape{1} : input.type->shape;
  }

  Status broadcast() {
    shape = shape_of(inputs[0]);
    for (std::size_t next = 1; next < inputs.size(); ++next) {
      CallInput& input = inputs[next];
      if (includes(situation, Situation::python_scalar) &&
          meaning.option<ScalarShape>({}) == ScalarShape::none)
        continue;
      const Broadcasting pair(meaning, shape, shape_of(input),
                              {inputs[0].type->dtype, DType::none, input.side()});
      input.situation = pair.situation;
      if (input.role == Role::condition)
        of_shapes |= facts_of_condition(shape_of(input), shape_of(inputs[0]), shape_of(inputs[1]));
      of_shapes |= pair.situation;
      situation |= of_shapes;
      if (!pair.status) return pair.status;
      for (std::size_t earlier = 0; earlier < next; ++earlier) inputs[earlier].axis += pair.result.x_axis;
      input.axis = pair.result.y_axis;
      shape = pair.result.shape;
      overhangs = overhangs || pair.result.overhangs;
    }
    const Setting* limit = meaning.find(vocabulary::rank_limit(0).aspect, {inputs[0].type->dtype});
    const bool is_deep = limit != nullptr && shape.rank() > static_cast<int>(limit->value);
    of_sizes = facts_of_sizes(inputs, shape);
    situation |= of_sizes;
    situation.note(is_deep && element_count(shape) != 0, Situation::rank_beyond_limit);
    return {};
  }

  Status promote() {
    const Context known = {DType::none, DType::none, situation};
    const auto promotion = meaning.option<Promotion>(known);
    Status refusal;
    Vector<Operand> operands;
    for (CallInput& input : inputs) {
      const auto scalars =
          meaning.option<PythonScalars>({DType::none, DType::none, situation | input.side()});
      if (input.type->weak && scalars == PythonScalars::refused)
        refusal =
            refusal.and_also(refused(Refusal::dtype, "input ", input.index, " cannot be a Python scalar"));
      input.operand = operand_of(*input.type, scalars);
      if (input.role == Role::condition || (promotion == Promotion::first && &input != inputs.data())) {
        const DTypeSet accepted = meaning.types(vocabulary::accepts_beside, known);
        refusal = refusal.and_also(check_type(input.type->dtype, accepted, concat("input ", input.index)));
      } else if (!input.type->weak || scalars != PythonScalars::take_the_type ||
                 includes(situation, Situation::only_python_scalars)) {
        operands.push_back(input.operand);
      }
    }
    const auto common = apply_promotion(promotion, operands);
    promoted =
        common ? meaning.type(vocabulary::promotes_to, {*common, DType::none, situation}).value_or(*common)
               : operands[0].dtype;
    const DTypeSet accepted = meaning.types(vocabulary::accepts, known);
    if (common)
      return refusal.and_also(
          check_type(promoted, accepted, inputs.size() == 1 ? "the input" : "the operands"));
    std::string others;
    for (std::size_t next = 1; next < operands.size(); ++next) append_item(others, operands[next].dtype);
    return refusal.and_also(refused(Refusal::dtype, promoted, " does not go with ", others,
                                    " (promotion: ", setting_of(promotion).text, "); accepted: ", accepted));
  }

  void find_result() {
    result = promoted;
    if (const Setting* name = meaning.find(result_type_aspect, {})) {
      result = meaning.dtype(name->text).value_or(promoted);
      situation |= situation_if(result != promoted, Situation::types_differ);
      return;
    }
    const RuleFacts* last = rule_of(then_aspect);
    if (last == nullptr) last = rule_of(rules::Rule::aspect);
    if (last != nullptr && last->outputs == dtypes::boolean && option<Truth>() == Truth::as_bool)
      result = DType::bool_;
  }

  Status check_parameters() const {
    if (only_converts())
      return check_type(result, meaning.types(vocabulary::produces, context()), "the output");
    if (const std::string_view name = factors();
        !name.empty() && meaning.attribute(name)->reals().size() != inputs.size())
      return refused(Refusal::attribute, name, " must have one number for each of the ", inputs.size(),
                     " inputs");
    const bool widened =
        contains(dtypes::half_floats, promoted) && option<Parameters>() != Parameters::rounded;
    const Hazard checked = meaning.hazards(Response::refused, context(Situation::attribute));
    std::optional<Parameter> all[4];
    for (std::size_t which = 0; which < 4; ++which) {
      if (all[which] = parameter(which); !all[which] || all[which]->attribute.empty()) continue;
      if (any(all[which]->hazards(widened ? DType::float32 : promoted) & checked))
        return refused(Refusal::attribute, all[which]->attribute, " is ", all[which]->real,
                       ", which does not fit ", promoted);
    }
    const bool crossed = all[2] && all[3] && all[2]->real > all[3]->real;
    if (crossed && option<CrossedBounds>() == CrossedBounds::refused)
      return refused(Refusal::attribute, "the lower bound ", all[2]->real, " exceeds the upper, ",
                     all[3]->real);
    return {};
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE
