// From a declaration's attributes and its tensors' scales to what an InterpretedRule needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/families/interpreted/words.hpp"
#include "opsem/op/families/scaling.hpp"
#include "opsem/rules/interpreted.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline double real_attribute(const Meaning& meaning, std::string_view name, double absent) {
  const AttributeValue* value = meaning.attribute(name);
  return value != nullptr ? value->reals()[0] : absent;
}

/// The numbers of whichever attribute in `a|b` the operator has.
inline Span<std::int64_t> integers_named(const Meaning& meaning, std::string_view names) {
  for (const Attribute& attribute : meaning.attributes) {
    if (is_one_of(attribute.name, names)) return attribute.value.integers();
  }
  return {};
}

inline constexpr std::string_view multiplier_names = "multiplier|multipliers";
inline constexpr std::string_view shift_names = "rshift|rshifts|shift";

/// The interpreter shifts an int32 in some modes, so C++ leaves longer shifts undefined.
inline Status check_fractions(const Meaning& meaning, const Context& context) {
  const bool in_float = meaning.option<FractionProduct>(context) == FractionProduct::in_float32;
  const std::int64_t sign = meaning.option<ShiftDirection>(context) == ShiftDirection::left ? -1 : 1;
  for (const std::int64_t multiplier : integers_named(meaning, multiplier_names)) {
    if (!fits(multiplier, DType::int32))
      return refused(Refusal::attribute, "the multiplier ", multiplier, " does not fit int32");
  }
  // The search for a multiplier of 0 ends at a shift of -32.
  const std::int64_t lowest = in_float ? 0 : meaning.integer("multiplier", 1) == 0 ? -32 : -31;
  for (const std::int64_t shift : integers_named(meaning, shift_names)) {
    if (!fits(shift, DType::int16) || sign * shift < lowest || (in_float && sign * shift > 30))
      return unsupported("a shift of ", shift, " is undefined in the interpreter");
  }
  const std::int64_t left = meaning.integer("lshift", 0);
  if (left < 0 || left > 63) return unsupported("an lshift of ", left, " is undefined in the interpreter");
  // CV18xx adds its products before it shifts, and so has one shift.
  for (const auto& [name, wanted] :
       {std::pair("multipliers", 2U), std::pair("rshifts", in_float ? 1U : 2U)}) {
    const AttributeValue* list = meaning.attribute(name);
    if (list != nullptr && list->integers().size() != wanted)
      return refused(Refusal::attribute, name, " must have ", wanted, " numbers, and has ",
                     list->integers().size());
  }
  return {};
}

/// After `check_fractions` and `check_scaling`.
inline InterpretedOperands interpreted_operands(const Meaning& meaning, const Context& context,
                                                Span<TensorType> operands, const TensorType& output) {
  InterpretedOperands with;
  const Span<std::int64_t> multipliers = integers_named(meaning, multiplier_names);
  const Span<std::int64_t> shifts = integers_named(meaning, shift_names);
  const int sign = meaning.option<ShiftDirection>(context) == ShiftDirection::left ? -1 : 1;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    InterpretedOperands::Side& side = index == 0 ? with.x : with.y;
    const Quantization scaling = scaling_of(operands[index]);
    side = {scaling.scales()[0], cast<float>(scaling.zero_points()[0])};
    if (index < multipliers.size()) side.by.multiplier = cast<std::int32_t>(multipliers[index]);
    if (index < shifts.size()) side.by.shift = sign * cast<std::int32_t>(shifts[index]);
  }
  with.output_scale = scaling_of(output).scales()[0];
  if (is_integer(output.dtype)) with.range = full_range(output.dtype, affine_of(output).zero_point);
  with.product = meaning.option<FractionProduct>(context);
  with.rounding = meaning.option<RoundMode>(context);
  with.has_relu = meaning.integer("do_relu", 0) != 0;
  with.limit = cast<float>(real_attribute(meaning, "relu_limit", 0));
  with.factor = cast<float>(real_attribute(meaning, "scale", 1));
  with.offset = cast<float>(real_attribute(meaning, "offset", 0));
  with.constant = real_attribute(meaning, "const_val", 0);
  with.left_shift = cast<int>(meaning.integer("lshift", 0));
  if (meaning.attribute("min_range") != nullptr) {
    const auto low = cast<float>(real_attribute(meaning, "min_range", 0));
    const auto high = cast<float>(real_attribute(meaning, "max_range", 0));
    with.factor = cast<float>(256.0 / double{high - low});
    with.offset = (high + low) / 2;
  }
  return with;
}

}  // namespace detail
OPSEM_END_NAMESPACE
