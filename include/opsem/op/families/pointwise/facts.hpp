// The inputs of an elementwise call, and the facts about them that a declaration can ask for.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "opsem/op/families/broadcasting.hpp"
#include "opsem/op/families/pointwise/parameter.hpp"
#include "opsem/rules/promote.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What the inputs are to the rule.
enum class Form : std::uint8_t {
  values,   ///< its operands; if there are more than it takes, it is folded over them
  bounded,  ///< a value, a lower bound and an upper bound
  between,  ///< a lower bound, a value and an upper bound
  choice,   ///< a condition and two values
};

enum class Role : std::uint8_t { value, condition, lower_bound, upper_bound };

constexpr Role role_of(Form form, std::size_t input) {
  constexpr Role roles[][3] = {{Role::value, Role::lower_bound, Role::upper_bound},
                               {Role::lower_bound, Role::value, Role::upper_bound},
                               {Role::condition, Role::value, Role::value}};
  return form == Form::values ? Role::value : roles[static_cast<std::size_t>(form) - 1][input];
}

struct CallInput {
  std::size_t index;
  Role role;
  const TensorType* type;
  Operand operand = {};      ///< as promotion sees it
  int axis = 0;              ///< where its first dim lies in the result
  Situation situation = {};  ///< of its shape against those before it

  Situation side() const { return situation_if(role != Role::value, Situation::side_operand); }
};

/// The values come first. The first is x, and "y" is any other but a condition.
inline Vector<CallInput> present_inputs(Span<TensorType> types, Form form) {
  Vector<CallInput> inputs;
  for (const bool values : {true, false}) {
    for (std::size_t index = 0; index < types.size(); ++index) {
      const Role role = role_of(form, index);
      if ((role == Role::value) == values && !types[index].omitted())
        inputs.push_back({index, role, &types[index]});
    }
  }
  return inputs;
}

inline Situation facts_of_types(Span<CallInput> inputs) {
  constexpr Situation::Fact counts[] = {Situation::one_input, Situation::two_inputs, Situation::many_inputs};
  constexpr Situation::Fact kinds[] = {Situation::python_bool, Situation::python_integer,
                                       Situation::python_float};
  Situation facts = counts[inputs.size() < 3 ? inputs.size() - 1 : 2];
  bool only_scalars = true;
  for (const CallInput& input : inputs) {
    const TensorType& type = *input.type;
    facts.note(type.weak && type.dtype == DType::uint64, Situation::huge_python_integer);
    facts.note(type.weak && input.role == Role::condition, Situation::python_condition);
    if (input.role == Role::condition) continue;
    const bool is_x = &input == inputs.data();
    facts.note(type.weak, is_x ? Situation::x_is_python_scalar : Situation::y_is_python_scalar);
    facts.note(is_float(type.dtype), is_x ? Situation::x_is_float : Situation::y_is_float);
    facts.note(is_integer(type.dtype), is_x ? Situation::x_is_integer : Situation::y_is_integer);
    facts.note(type.dtype == DType::uint64, is_x ? Situation::x_is_uint64 : Situation::y_is_uint64);
    facts.note(type.dtype == DType::bool_, is_x ? Situation::x_is_bool : Situation::y_is_bool);
    facts.note(!is_x && type.shape.has_rank(),
               type.shape.rank() == 0 ? Situation::y_is_zero_dim : Situation::y_has_dims);
    facts.note(type.weak, Situation::python_scalar);
    facts.note(type.weak, kinds[kind_rank(type.dtype)]);
    facts.note(type.dtype != inputs[0].type->dtype, Situation::types_differ);
    only_scalars = only_scalars && type.weak;
  }
  facts.note(only_scalars, Situation::only_python_scalars);
  return facts;
}

inline Situation facts_of_parameter(const Parameter& parameter) {
  Situation facts;
  facts.note(!parameter.whole, Situation::real_parameter);
  facts.note(parameter.is_bool, Situation::bool_parameter);
  facts.note(std::isnormal(static_cast<float>(parameter.real)), Situation::normal_parameter);
  return facts;
}

inline Situation facts_of_condition(const Shape& condition, const Shape& x, const Shape& y) {
  Situation facts;
  facts.note(broadcast_none(x, y) && !broadcast_none(x, condition), Situation::only_condition_differs);
  facts.note(condition.has_rank() && y.has_rank() && condition.rank() != y.rank(),
             Situation::condition_rank_differs);
  facts.note(y_stands_still(broadcast_numpy(condition, x).shape, broadcast_numpy(condition, y).shape),
             Situation::second_choice_stands_still);
  return facts;
}

inline Situation facts_of_sizes(Span<CallInput> inputs, const Shape& result) {
  const auto count = element_count(result);
  Situation facts;
  if (!count) return facts;
  facts.note(count == 0, Situation::empty_operand);
  facts.note(count == 1, Situation::one_element);
  facts.note(inputs.size() == 1 && x_stands_still(result, Shape()), Situation::x_stands_still);
  if (inputs.size() == 1) return facts;

  const Shape& y = inputs[1].type->shape;
  facts.note(inputs[0].type->shape == result, Situation::x_has_result_shape);
  facts.note(y == result, Situation::y_has_result_shape);
  facts.note(y.rank() > 0 && element_count(y) == y[y.rank() - 1], Situation::y_is_row);
  facts.note(!broadcast_none(y, inputs[inputs.size() - 1].type->shape), Situation::bias_shape_differs);
  for (const CallInput& input : inputs)
    facts.note(element_count(input.type->shape) < count, Situation::operand_stretches);
  bool constant = true;
  bool single = true;
  for (std::size_t next = 1; next < inputs.size(); ++next) {
    const Shape& own = inputs[next].type->shape;
    const auto size = element_count(own);
    single = single && size == 1;
    constant = constant && (own.rank() == 0 || (size == 1 && count > 1));
    facts.note(size < count, Situation::y_stretches);
    facts.note(own.rank() > 0 && size == count && (count > 1 || result.rank() == 1), Situation::y_is_full);
  }
  facts.note(constant, Situation::y_is_constant);
  facts.note(single, Situation::y_is_single);
  return facts;
}

}  // namespace detail
OPSEM_END_NAMESPACE
