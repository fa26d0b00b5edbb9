#pragma once

#include <cstdint>
#include <string_view>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

/// Something about the operands, other than one element type, that sends a framework down another path.
/// A family reports those that it is sure of; `a | b` means both. `named_situations` defines each.
enum class Situation : std::uint64_t {
  none = 0,
  types_differ = 1ULL << 0,
  shapes_differ = 1ULL << 1,
  python_scalar = 1ULL << 2,
  zero_dim_operand = 1ULL << 3,
  empty_operand = 1ULL << 4,
  y_has_one_element = 1ULL << 5,
  y_has_higher_rank = 1ULL << 6,
  axis_below_minus_one = 1ULL << 7,
  inner_one_stretches = 1ULL << 8,
  operand_stretches = 1ULL << 9,
  innermost_stretches = 1ULL << 10,
  x_stands_still = 1ULL << 11,
  in_vector_body = 1ULL << 12,

  one_scale = 1ULL << 13,
  several_scales = 1ULL << 14,
  scales_have_axis = 1ULL << 15,
  spare_scales = 1ULL << 16,
  axis_above_one = 1ULL << 17,
  blocked = 1ULL << 18,
  blocked_across_rows = 1ULL << 19,
  unquantized = 1ULL << 20,
  input_zero_point = 1ULL << 21,
  nonzero_zero_point = 1ULL << 22,
  output_scaling_differs = 1ULL << 23,
  ratio_within_limits = 1ULL << 24,
  ratio_beyond_limits = 1ULL << 25,
  scale_not_normal = 1ULL << 26,
  infinite_weight_scale = 1ULL << 27,
  input_ratio_not_normal = 1ULL << 28,
  power_of_two_scales = 1ULL << 29,
  larger_scale_is_not_outputs = 1ULL << 30,
  q3_12_input = 1ULL << 31,
  output_does_not_span_one = 1ULL << 32,
  wider_than_16_bits = 1ULL << 33,

  has_bias = 1ULL << 34,
  no_bias = 1ULL << 35,
  int32_bias = 1ULL << 36,
  int64_bias = 1ULL << 37,
  bias_is_not_a_row = 1ULL << 38,
  bias_zero_point = 1ULL << 39,
  unsigned_weights = 1ULL << 40,
  weight_zero_point = 1ULL << 41,
  no_weight_zero_point = 1ULL << 42,
  several_weight_zero_points = 1ULL << 43,
  unequal_weight_zero_points = 1ULL << 44,
  several_input_parameters = 1ULL << 45,
  no_terms = 1ULL << 46,
  vector_operand = 1ULL << 47,
  ranks_differ = 1ULL << 48,
  empty_batch_stretches = 1ULL << 49,
  grouped = 1ULL << 50,
  ragged_groups = 1ULL << 51,
  depth_multiplier_divides = 1ULL << 52,
  windows_touch = 1ULL << 53,
  dilated = 1ULL << 54,

  no_axes = 1ULL << 55,
  some_axes = 1ULL << 56,
  repeated_axes = 1ULL << 57,
  over_image_axes = 1ULL << 58,
  axes_as_resolved = 1ULL << 59,
};

constexpr Situation operator|(Situation a, Situation b) {
  return static_cast<Situation>(static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b));
}

constexpr Situation& operator|=(Situation& a, Situation b) { return a = a | b; }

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
    {Situation::operand_stretches, "an operand stretches"},
    {Situation::innermost_stretches, "an operand stretches along the innermost axis"},
    {Situation::x_stands_still, "x stretches along the innermost axis that both operands have"},
    {Situation::in_vector_body, "the element is in the vector body"},
    {Situation::one_scale, "there is one scale"},
    {Situation::several_scales, "there are several scales"},
    {Situation::scales_have_axis, "the scales have an axis"},
    {Situation::spare_scales, "there are more scales than channels"},
    {Situation::axis_above_one, "the axis is above 1"},
    {Situation::blocked, "block_size is set"},
    {Situation::blocked_across_rows, "a block's elements are not consecutive"},
    {Situation::unquantized, "an input has no scale"},
    {Situation::input_zero_point, "the input's zero point is not 0"},
    {Situation::nonzero_zero_point, "an input's or the output's zero point is not 0"},
    {Situation::output_scaling_differs, "the output's scale or zero point is not the input's"},
    {Situation::ratio_within_limits, "the scale ratio is within its limits"},
    {Situation::ratio_beyond_limits, "the scale ratio is beyond its limits"},
    {Situation::scale_not_normal, "a scale is not a positive normal float32"},
    {Situation::infinite_weight_scale, "a weight scale overflows float32"},
    {Situation::input_ratio_not_normal,
     "the input's scale over the output's is not a positive normal float32"},
    {Situation::power_of_two_scales, "all scales are powers of two"},
    {Situation::larger_scale_is_not_outputs, "the larger input scale is not the output's"},
    {Situation::q3_12_input, "the input's scale is 2^-12"},
    {Situation::output_does_not_span_one, "the output's scale is not 2^-8 (int16: 2^-15)"},
    {Situation::wider_than_16_bits, "the input or the output has more than 16 bits"},
    {Situation::has_bias, "there is a bias"},
    {Situation::no_bias, "there is no bias"},
    {Situation::int32_bias, "the bias is int32"},
    {Situation::int64_bias, "the bias is int64"},
    {Situation::bias_is_not_a_row, "the bias is not one value a column"},
    {Situation::bias_zero_point, "the bias has one zero point, which is not 0"},
    {Situation::unsigned_weights, "the weights are uint8"},
    {Situation::weight_zero_point, "a weight zero point is not 0"},
    {Situation::no_weight_zero_point, "every weight zero point is 0"},
    {Situation::several_weight_zero_points, "there are several weight zero points"},
    {Situation::unequal_weight_zero_points, "the weight zero points are not all equal"},
    {Situation::several_input_parameters, "the input has several scales or zero points"},
    {Situation::no_terms, "a sum has no terms"},
    {Situation::vector_operand, "an operand is 1-d"},
    {Situation::ranks_differ, "the ranks differ"},
    {Situation::empty_batch_stretches, "a batch dim of 1 meets one of 0"},
    {Situation::grouped, "there are several groups"},
    {Situation::ragged_groups,
     "a group's inputs or outputs are no multiple of 4, outside 1-d and 2-d depthwise"},
    {Situation::depth_multiplier_divides, "depth_multiplier divides the outputs"},
    {Situation::windows_touch, "no stride exceeds its window"},
    {Situation::dilated, "a window is dilated"},
    {Situation::no_axes, "no axis is given"},
    {Situation::some_axes, "an axis is given"},
    {Situation::repeated_axes, "an axis is repeated"},
    {Situation::over_image_axes, "the axes are 1 and 2 of four"},
    {Situation::axes_as_resolved, "no axis is negative or repeated"},
};

}  // namespace detail

OPSEM_END_NAMESPACE
