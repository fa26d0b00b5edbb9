#pragma once

#include <cstdint>
#include <string_view>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

/// Something about the operands, other than one element type, that sends a framework down another path.
/// A family reports those that it is sure of; `a | b` means both. `named_situations` defines each.
///
/// A family may add one enum of up to 64 facts of its own, with a `text_of` beside it that defines them.
class Situation {
 public:
  enum Fact : std::uint8_t {
    none,
    types_differ,
    shapes_differ,
    python_scalar,
    zero_dim_operand,
    empty_operand,
    y_has_one_element,
    y_has_higher_rank,
    axis_below_minus_one,
    inner_one_stretches,
    operand_stretches,
    innermost_stretches,
    x_stands_still,
    in_vector_body,

    y_stands_still,
    second_choice_stands_still,
    only_condition_differs,
    condition_rank_differs,
    y_is_zero_dim,
    y_has_dims,
    y_stretches,
    y_is_constant,
    y_is_full,
    y_does_not_fit_x,
    axis_above_zero,
    over_five_runs,
    rank_beyond_limit,
    x_is_python_scalar,
    y_is_python_scalar,
    only_python_scalars,
    python_condition,
    x_is_bool,
    x_is_integer,
    x_is_uint64,
    x_is_float,
    y_is_bool,
    y_is_integer,
    y_is_uint64,
    y_is_float,
    one_input,
    two_inputs,
    many_inputs,
    x_has_result_shape,
    y_has_result_shape,
    one_element,
    x_below_rank_two,
    y_above_rank_one,
    bias_shape_differs,
    axis_out_of_range,
    huge_python_integer,
    python_bool,
    python_integer,
    python_float,
    y_is_single,
    later_input,
    side_operand,
    attribute,
    real_parameter,
    bool_parameter,
    normal_parameter,
    y_is_row,
    other_path,
    no_scales,

    one_scale,
    several_scales,
    scales_have_axis,
    spare_scales,
    axis_above_one,
    blocked,
    blocked_across_rows,
    unquantized,
    input_zero_point,
    nonzero_zero_point,
    output_scaling_differs,
    ratio_within_limits,
    ratio_beyond_limits,
    scale_not_normal,
    infinite_weight_scale,
    input_ratio_not_normal,
    power_of_two_scales,
    larger_scale_is_not_outputs,
    q3_12_input,
    output_does_not_span_one,
    wider_than_16_bits,

    has_bias,
    no_bias,
    int32_bias,
    int64_bias,
    bias_is_not_a_row,
    bias_zero_point,
    unsigned_weights,
    weight_zero_point,
    no_weight_zero_point,
    several_weight_zero_points,
    unequal_weight_zero_points,
    several_input_parameters,
    no_terms,
    vector_operand,
    ranks_differ,
    empty_batch_stretches,
    grouped,
    ragged_groups,
    depth_multiplier_divides,
    windows_touch,
    dilated,

    no_axes,
    some_axes,
    repeated_axes,
    over_image_axes,
    axes_as_resolved,
  };

  constexpr Situation(Fact fact = none)
      : low_(fact != none && fact < 64 ? 1ULL << fact : 0), high_(fact >= 64 ? 1ULL << (fact - 64) : 0) {}

  template <class Own, class = decltype(text_of(Own{}))>
  constexpr Situation(Own fact)
      : low_(0), high_(0), own_(1ULL << static_cast<int>(fact)), own_text_(&text_at<Own>) {}

  constexpr Situation& operator|=(Situation other) {
    if (other.own_ != 0) own_text_ = other.own_text_;
    own_ |= other.own_;
    low_ |= other.low_;
    high_ |= other.high_;
    return *this;
  }
  constexpr void note(bool holds, Fact fact) {
    if (holds) (fact < 64 ? low_ : high_) |= 1ULL << (fact % 64);
  }

  template <class Own, class = decltype(text_of(Own{}))>
  constexpr void note(bool holds, Own fact) {
    if (holds) *this |= fact;
  }

  template <class Visit>
  void for_each_own_text(Visit&& visit) const {
    for (int fact = 0; fact < 64; ++fact) {
      if ((own_ >> fact & 1) != 0) visit(own_text_(fact));
    }
  }

  constexpr Situation without(Situation other) const {
    other.own_ = own_ & ~other.own_;
    other.own_text_ = own_text_;
    other.low_ = low_ & ~other.low_;
    other.high_ = high_ & ~other.high_;
    return other;
  }
  friend constexpr Situation operator|(Situation a, Situation b) { return a |= b; }
  friend constexpr Situation operator|(Fact a, Fact b) { return Situation(a) |= b; }
  friend constexpr bool operator==(Situation a, Situation b) {
    return a.low_ == b.low_ && a.high_ == b.high_ && a.own_ == b.own_;
  }

 private:
  template <class Own>
  static constexpr std::string_view text_at(int fact) {
    return text_of(static_cast<Own>(fact));
  }

  std::uint64_t low_;
  std::uint64_t high_;
  std::uint64_t own_ = 0;
  std::string_view (*own_text_)(int) = nullptr;
};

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
    {Situation::y_stands_still, "y stretches along the innermost axis that both operands have"},
    {Situation::second_choice_stands_still,
     "y and the condition stretch along the innermost axis, and x does not"},
    {Situation::only_condition_differs, "only the condition's shape differs"},
    {Situation::condition_rank_differs, "the condition's rank is not y's"},
    {Situation::y_is_zero_dim, "y is 0-d"},
    {Situation::y_has_dims, "y or a bound is not 0-d"},
    {Situation::y_stretches, "y has fewer elements than the result"},
    {Situation::y_is_constant, "y, or each bound, is one value"},
    {Situation::y_is_full, "y or a bound has a value for each element"},
    {Situation::y_does_not_fit_x, "y does not stretch to x's shape by NumPy's rule"},
    {Situation::axis_above_zero, "the axis is above 0"},
    {Situation::over_five_runs, "the operands take turns to stretch over more than five runs of axes"},
    {Situation::rank_beyond_limit, "the rank is above its limit"},
    {Situation::x_is_python_scalar, "x is a Python scalar"},
    {Situation::y_is_python_scalar, "y or a bound is a Python scalar"},
    {Situation::only_python_scalars, "every value is a Python scalar"},
    {Situation::python_condition, "the condition is a Python scalar"},
    {Situation::x_is_bool, "x is bool"},
    {Situation::x_is_integer, "x is an integer"},
    {Situation::x_is_uint64, "x is uint64"},
    {Situation::x_is_float, "x is a float"},
    {Situation::y_is_bool, "y is bool"},
    {Situation::y_is_integer, "y is an integer"},
    {Situation::y_is_uint64, "y is uint64"},
    {Situation::y_is_float, "y or a bound is a float"},
    {Situation::one_input, "there is one input"},
    {Situation::two_inputs, "there are two inputs"},
    {Situation::many_inputs, "there are three inputs or more"},
    {Situation::x_has_result_shape, "x has the result's shape"},
    {Situation::y_has_result_shape, "y has the result's shape"},
    {Situation::one_element, "the result has one element"},
    {Situation::x_below_rank_two, "x is 0-d or 1-d"},
    {Situation::y_above_rank_one, "y is 2-d or more"},
    {Situation::bias_shape_differs, "the third input's shape is not y's"},
    {Situation::axis_out_of_range, "the axis is not one of x's"},
    {Situation::huge_python_integer, "a Python integer is 2^63 or more"},
    {Situation::python_bool, "an operand is a Python bool"},
    {Situation::python_integer, "an operand is a Python integer"},
    {Situation::python_float, "an operand is a Python float"},
    {Situation::y_is_single, "y, or each bound, has one element"},
    {Situation::later_input, "it is the third input or a later one"},
    {Situation::side_operand, "it is a bound or a condition"},
    {Situation::attribute, "it is an attribute"},
    {Situation::real_parameter, "the attribute is a float"},
    {Situation::bool_parameter, "the attribute is a bool"},
    {Situation::normal_parameter, "the attribute is a normal float32"},
    {Situation::y_is_row, "y's dims before its last are 1"},
    {Situation::other_path, "the position or the CPU picks the other path"},
    {Situation::no_scales, "no input has a scale"},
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
