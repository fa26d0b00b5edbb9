// The convolutions of torch.nn.functional, and their transposes.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

/// Where torch is sure to use its own kernels.
template <class Part>
constexpr auto in_own_conv_kernels(const Part& part) {
  return group(on(float64 | integers, part), on(float32, given(ConvFact::small_single_image, part)));
}

inline constexpr auto any_convolution = group(
    releases, conv_python_arguments, WindowListForm::one_or_per_axis, ConvBatch::optional_axis,
    accepts(floats | int64), given(ConvFact::no_input_channels, unknown("opsem needs an input channel")),
    conv_refuses_dilations_below_one, conv_refuses(ConvFact::no_output_channels, Refusal::shape),
    conv_refuses(ConvFact::empty_input_axis, Refusal::shape));

inline constexpr auto forward_convolution = group(
    any_convolution, integers_or("padding", "same|valid", "0"), accepts(floats | signed_integers | uint8),
    given(Situation::dilated, accepts(floats | int64)), ConvPaddingTerms::are_open,
    in_own_conv_kernels(ConvPaddingTerms::are_zeros),
    when("padding", "same", WindowPadding::same_upper,
         given(ConvFact::stride_above_one, rejected(Refusal::attribute, "padding same takes no stride"))));

inline constexpr auto too_short_output = rejected(Refusal::shape, "a spatial axis of the output is empty");
inline constexpr auto empty_transposed_output =
    group(in_own_conv_kernels(too_short_output), given(ConvFact::room_for_another_window, too_short_output),
          on(half_floats, unknown("it is refused only on a CPU for which oneDNN lacks the type")));

inline constexpr auto transposed_convolution =
    group(any_convolution, attribute("padding", AttributeType::integers, "0"), conv_python_output_padding,
          given(ConvFact::other_bias_type, unknown("only some of its kernels convert the bias")),
          conv_refuses(ConvFact::long_output_padding, Refusal::attribute),
          given(ConvFact::empty_output_axis, given(ConvFact::some_images, empty_transposed_output)));

inline constexpr auto convolves = declarer<families::Conv>(framework, forward_convolution);
inline constexpr auto convolves_back = declarer<families::Conv>(framework, transposed_convolution);

}  // namespace detail::torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto conv1d = convolves("nn.functional.conv1d", conv_axes(1));
inline constexpr auto conv2d = convolves("nn.functional.conv2d", conv_axes(2));
inline constexpr auto conv3d = convolves("nn.functional.conv3d", conv_axes(3));
inline constexpr auto conv_transpose1d = convolves_back("nn.functional.conv_transpose1d", conv_axes(1));
inline constexpr auto conv_transpose2d = convolves_back("nn.functional.conv_transpose2d", conv_axes(2));
inline constexpr auto conv_transpose3d = convolves_back("nn.functional.conv_transpose3d", conv_axes(3));

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
