// The convolutions of paddle.nn.functional, and their transposes.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto any_convolution = group(
    recorded("3.3.1"), accepts(float32 | float64), conv_python_arguments, WindowListForm::number_or_per_axis,
    integers_or("padding", "SAME|VALID|same|valid|Same|Valid", "0"), PaddingListForm::both_sides_or_pairs,
    when("padding", "SAME|same|Same", WindowPadding::same_upper), ConvSameDilation::is_dropped,
    when("data_format", "NLC|NHWC|NDHWC", WindowLayout::channels_last), ConvBias::or_one_for_all,
    given(ConvFact::other_bias_type, unknown("opsem needs a bias of the input's type")),
    given(ConvFact::bias_above_rank_one, unknown("opsem needs a bias that is a vector")),
    given(Situation(ConvFact::bias_misfits) | ConvFact::one_output_channel,
          unknown("opsem does not stretch the output to the bias")),
    given(ConvFact::no_taps, unknown("opsem needs a tap")));

inline constexpr auto forward_convolution =
    group(any_convolution, ConvOverhang::truncates_steps,
          given(ConvFact::outer_product, ConvSumStart::negative_zero), conv_refuses_dilations_below_one,
          given(ConvFact::no_input_channels, unknown("opsem needs an input channel")),
          conv_refuses(ConvFact::no_output_channels, Refusal::shape));

inline constexpr auto transposed_convolution = group(
    any_convolution, conv_python_output_padding, optional_attribute("output_size", AttributeType::integers),
    conv_lengths_from("output_size"), TransposedSame::pads_as_forward,
    TransposedRequest::adds_less_than_stride,
    given(ConvFact::negative_dilation, unknown("opsem takes no negative dilation")),
    conv_refuses(ConvFact::whole_shape_requested, Refusal::attribute),
    given(ConvFact::room_for_another_window,
          rejected(Refusal::attribute, "output_padding must be below the stride")),
    when("data_format", "NLC|NHWC|NDHWC",
         given(ConvFact::some_images, conv_refuses(ConvFact::empty_output_axis, Refusal::shape))),
    when("output_size", "[]", rejected(Refusal::attribute, "output_size is empty")),
    unless(
        "output_size", "None",
        unless("output_padding", "0", rejected(Refusal::attribute, "output_size takes no output_padding"))));

inline constexpr auto conv_on_lines = group(conv_axes(1), choice("data_format", "NCL|NLC", "NCL"));
inline constexpr auto conv_on_images = group(conv_axes(2), choice("data_format", "NCHW|NHWC", "NCHW"));
inline constexpr auto conv_on_volumes = group(conv_axes(3), choice("data_format", "NCDHW|NDHWC", "NCDHW"));

inline constexpr auto convolves = declarer<families::Conv>(framework, forward_convolution);
inline constexpr auto convolves_back = declarer<families::Conv>(framework, transposed_convolution);

}  // namespace detail::paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto conv1d = convolves(
    "nn.functional.conv1d", conv_on_lines,
    on(float32 | float64, given(ConvFact::half_weights, unknown("opsem needs weights of the input's type"))));
inline constexpr auto conv2d = convolves("nn.functional.conv2d", conv_on_images);
inline constexpr auto conv3d = convolves("nn.functional.conv3d", conv_on_volumes);
inline constexpr auto conv1d_transpose = convolves_back("nn.functional.conv1d_transpose", conv_on_lines);
inline constexpr auto conv2d_transpose = convolves_back("nn.functional.conv2d_transpose", conv_on_images);
inline constexpr auto conv3d_transpose = convolves_back("nn.functional.conv3d_transpose", conv_on_volumes);

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
