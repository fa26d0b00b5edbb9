#pragma once

#include <cstdint>
#include <string_view>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

/// Something about the operands, other than one element type, that sends a framework down another path.
/// A family reports those that it is sure of; `a | b` means both.
enum class Situation : std::uint32_t {
  none = 0,
  types_differ = 1 << 0,
  shapes_differ = 1 << 1,
  python_scalar = 1 << 2,
  zero_dim_operand = 1 << 3,
  empty_operand = 1 << 4,
  y_has_one_element = 1 << 5,
  y_has_higher_rank = 1 << 6,
  axis_below_minus_one = 1 << 7,
  inner_one_stretches = 1 << 8,
  one_scale = 1 << 9,
  several_scales = 1 << 10,
  blocked = 1 << 11,
  blocked_across_rows = 1 << 12,
};

constexpr Situation operator|(Situation a, Situation b) {
  return static_cast<Situation>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}

namespace detail {

constexpr Situation situation_if(bool holds, Situation situation) {
  return holds ? situation : Situation::none;
}
constexpr bool includes(Situation all, Situation some) { return (all | some) == all; }

struct NamedSituation {
  Situation situation;
  std::string_view name;
};

inline constexpr NamedSituation named_situations[] = {
    {Situation::types_differ, "the types differ"},
    {Situation::shapes_differ, "the shapes differ"},
    {Situation::python_scalar, "an operand is a Python scalar"},
    {Situation::zero_dim_operand, "an operand is 0-d"},
    {Situation::empty_operand, "an operand is empty"},
    {Situation::y_has_one_element, "y has one element"},
    {Situation::y_has_higher_rank, "y has the higher rank"},
    {Situation::axis_below_minus_one, "the axis is below -1"},
    {Situation::inner_one_stretches, "a 1 stretches that is not a trailing one of the placed operand"},
    {Situation::one_scale, "there is one scale"},
    {Situation::several_scales, "there are several scales"},
    {Situation::blocked, "block_size is set"},
    {Situation::blocked_across_rows, "a block's elements are not consecutive"},
};

}  // namespace detail

OPSEM_END_NAMESPACE
