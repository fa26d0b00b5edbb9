// The operands that an elementwise call's rules read: its inputs, then its parameters, each with its
// conversion.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "opsem/op/families/pointwise/call.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// One operand of the chain.
struct Slot {
  enum class Kind : std::uint8_t { tensor, scalar, constant };

  Kind kind = Kind::constant;
  Role role = Role::value;
  std::size_t input = 0;
  int axis = 0;
  DType dtype = DType::none;  ///< that the chain reads
  Conversion conversion;      ///< of a scalar or a constant; the pipeline converts a tensor
  std::uint64_t constant = 0;

  /// A Python integer bound that excludes no value of this type gives way to `constant`.
  DType loose_for = DType::none;
};

class Slots {
 public:
  Slots(const PointwiseCall& call, Assembler& assembler)
      : call_(call), assembler_(assembler), working_(call.working_type()) {
    const RuleFacts* rule = call_.rule_of(rules::Rule::aspect);
    for (const CallInput& input : call_.inputs) {
      const bool has_own_type = rule != nullptr && rule->second != DType::none &&
                                all.size() == (call_.option<Operands>() == Operands::swapped ? 0 : 1);
      add_input(input, has_own_type ? rule->second : working_);
    }
    constexpr Role roles[] = {Role::value, Role::value, Role::lower_bound, Role::upper_bound};
    for (std::size_t which = 0; which < 4; ++which) {
      const auto parameter = call_.parameter(which);
      if (parameter && (which < 2 || !find(roles[which]))) add_constant(*parameter, roles[which]);
    }
    first_factor = all.size();
    for (std::size_t index = 0; !call_.factors().empty() && index < call_.inputs.size(); ++index)
      add_constant(*Parameter::from(call_.meaning, call_.factors(), index), Role::value);
    const Setting* source = call_.meaning.find(then_operand_aspect, call_.context());
    if (const auto parameter =
            source != nullptr ? Parameter::from(call_.meaning, source->text) : std::nullopt) {
      then_operand = all.size();
      add_constant(*parameter, Role::value);
    }
  }

  std::optional<std::size_t> find(Role role) const {
    for (std::size_t index = 0; index < all.size(); ++index) {
      if (all[index].role == role) return index;
    }
    return std::nullopt;
  }

  Vector<Slot> all;
  std::size_t first_factor = 0;
  std::size_t then_operand = 1;

 private:
  void add_input(const CallInput& input, DType dtype) {
    const auto scalars = call_.option<PythonScalars>(input.side());
    const bool is_scalar = input.type->weak || input.operand.standing == Standing::python_scalar;
    const auto operands = call_.option<Operands>();
    const bool is_y = !all.empty();
    const bool skips_promotion =
        operands == Operands::unpromoted || (is_y && operands == Operands::y_unrounded);
    const DType first = input.role == Role::condition ? DType::bool_
                        : skips_promotion             ? dtype
                                                      : call_.promoted;

    Slot slot = {
        is_scalar ? Slot::Kind::scalar : Slot::Kind::tensor, input.role, input.index, input.axis, dtype, {}};
    const Situation situation = call_.of_conversions() | situation_if(is_scalar, Situation::python_scalar);
    DType from = input.type->dtype;
    if (operands == Operands::promoted_in_turn && call_.inputs.size() == 3 && all.size() < 2) {
      const DType stop =
          *apply_promotion(call_.option<Promotion>(), call_.inputs[0].operand, call_.inputs[1].operand);
      assembler_.convert(slot.conversion, std::exchange(from, stop), stop, situation);
    }
    if (!call_.only_converts()) assembler_.convert(slot.conversion, from, first, situation);
    if (first != dtype) assembler_.convert(slot.conversion, first, dtype, call_.of_conversions());
    if (call_.flushes(Subnormals::flushed_on_reading, dtype))
      slot.conversion.add(assembler_.loop(rules::FlushSubnormal::name, dtype, dtype));
    const DType x = call_.inputs[0].type->dtype;
    if (scalars == PythonScalars::dropped_if_loose && input.type->weak && is_integer(input.type->dtype) &&
        is_integer(x)) {
      constexpr double infinity = std::numeric_limits<double>::infinity();
      slot.loose_for = x;
      Parameter{input.role == Role::lower_bound ? -infinity : infinity}.store_as(dtype, &slot.constant);
    }
    all.push_back(slot);
  }

  void add_constant(Parameter parameter, Role role) {
    if (!parameter.attribute.empty()) {
      const auto treatment = call_.option<Parameters>();
      const Context conversion = {DType::float64, call_.promoted,
                                  Situation::attribute | Situation::types_differ};
      if (call_.meaning.option<Route>(conversion) == Route::through_float32)
        parameter.round_to(DType::float32);
      if (treatment == Parameters::inward)
        parameter = {role == Role::lower_bound ? std::ceil(parameter.real) : std::floor(parameter.real)};
      if (treatment == Parameters::rounded) parameter.round_to(call_.promoted);
    }
    Slot slot = {Slot::Kind::constant, role, 0, 0, working_, {}};
    parameter.store_as(working_, &slot.constant);
    if (call_.flushes(Subnormals::flushed_on_reading, working_))
      slot.conversion.add(assembler_.loop(rules::FlushSubnormal::name, working_, working_));
    all.push_back(slot);
  }

  const PointwiseCall& call_;
  Assembler& assembler_;
  DType working_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
