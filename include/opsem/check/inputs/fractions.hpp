// Multipliers and shifts that are attributes, as a compiler for a chip leaves them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/check/inputs/scales.hpp"
#include "opsem/op/families/interpreted/words.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

inline constexpr std::string_view multiplier_words = "multiplier|multipliers";
inline constexpr std::string_view shift_words = "rshift|rshifts|shift";

/// Sets those that have no default, to about `ratio`, and returns the ratio that then holds. Lists get an
/// entry for each of `count` operands.
inline double settle_fraction(Draft& draft, double ratio, std::size_t count = 1) {
  const Setting* shift_attribute = draft.declared(shift_words);
  if (shift_attribute == nullptr) return ratio;
  const auto product = draft.meaning.option<FractionProduct>({draft.aim.dtype});
  const int sign = draft.meaning.option<ShiftDirection>({}) == ShiftDirection::left ? -1 : 1;
  const int implied = product == FractionProduct::high_half ? 31 : 0;
  const bool is_short = product == FractionProduct::in_float32 || count > 1 || draft.random.one_in(2);
  const int top_bit = product == FractionProduct::shift_only ? 0 : implied == 0 && is_short ? 6 : 30;
  int shift = 0;
  while (shift < 62 && ratio * two_to(shift) < two_to(top_bit)) ++shift;

  const auto settle = [&](std::string_view names, std::int64_t value, std::size_t entries) {
    if (draft.declared(names) == nullptr || (draft.value(names) != nullptr && !draft.varies(names))) return;
    const bool is_list = type_of(*draft.declared(names)) == AttributeType::integers;
    draft.set(names, is_list ? AttributeValue::list_of(Integers(entries, value)) : value);
  };
  settle(multiplier_words, static_cast<std::int64_t>(element_of(DType::int32, ratio * two_to(shift))), count);
  settle(shift_words, std::int64_t{sign} * (shift - implied),
         product == FractionProduct::in_float32 ? 1 : count);

  const AttributeValue* multiplier = draft.value(multiplier_words);
  const bool multiplies = multiplier != nullptr && !multiplier->reals().empty() && top_bit > 0;
  const std::int64_t right = std::clamp<std::int64_t>(sign * draft.integer(shift_words).value_or(0), -64, 64);
  return (multiplies ? multiplier->reals()[0] : 1) * two_to(-static_cast<int>(right) - implied);
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
