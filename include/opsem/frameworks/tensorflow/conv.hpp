// Conv2D, Conv3D, DepthwiseConv2dNative and Conv2DBackpropInput. They take other attributes with oneDNN than
// without, so there are two backends: cpu is TF_ENABLE_ONEDNN_OPTS=0, and onednn is TF_ENABLE_ONEDNN_OPTS=1.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr Framework with_onednn_convolutions = {framework.name, "cpu|onednn"};

inline constexpr auto any_convolution = group(
    recorded("2.19.1"), accepts(floats), required_attribute("strides", AttributeType::integers),
    optional_attribute("dilations", AttributeType::integers), strides_from("strides"),
    dilations_from("dilations"), WindowListForm::per_input_axis, WindowLayout::channels_last,
    ConvOverhang::truncates_count, when("padding", "SAME", WindowPadding::same_upper),
    conv_refuses_dilations_below_one, when("strides", "[]", rejected(Refusal::attribute, "strides is empty")),
    when("dilations", "[]", rejected(Refusal::attribute, "dilations is empty")),
    when("data_format", "NCHW|NCDHW", WindowLayout::channels_first,
         backend("cpu", rejected(Refusal::attribute, "only the backend onednn takes channels first"))),
    backend("onednn", ConvPaddingTerms::are_open,
            on(all - float32, unknown("opsem has the backend onednn only for float32")),
            given(ConvFact::no_images, unknown("oneDNN gives an empty result another shape")),
            given(ConvFact::empty_output_axis, unknown("oneDNN gives an empty result another shape")),
            given(ConvFact::no_input_channels, unknown("opsem needs a channel under oneDNN")),
            given(ConvFact::no_output_channels, unknown("opsem needs a channel under oneDNN"))));

inline constexpr auto image_convolution = group(
    any_convolution, conv_axes(2), choice("padding", "SAME|VALID|EXPLICIT", "required"),
    choice("data_format", "NHWC|NCHW", "NHWC"), attribute("explicit_paddings", AttributeType::integers, "[]"),
    pads_from("explicit_paddings"), PaddingListForm::pairs_per_input_axis,
    conv_refuses(ConvFact::negative_padding, Refusal::attribute),
    when("padding", "EXPLICIT",
         when("explicit_paddings", "[]", rejected(Refusal::attribute, "EXPLICIT needs explicit_paddings"))),
    unless(
        "padding", "EXPLICIT",
        unless("explicit_paddings", "[]", rejected(Refusal::attribute, "explicit_paddings need EXPLICIT"))));

inline constexpr auto dense_convolution =
    group(accepts(floats | int32), attribute("use_cudnn_on_gpu", AttributeType::boolean, "true"));

inline constexpr auto dilates_only_with_onednn = backend(
    "cpu",
    given(Situation::dilated, rejected(Refusal::attribute, "only the backend onednn takes a dilation here")));

inline constexpr auto backprop_without_onednn = group(
    ConvWeights::taps_first, given(Situation::dilated, bad_attribute("EXPLICIT takes no dilation here")),
    when("data_format", "NCHW", bad_attribute("EXPLICIT takes only NHWC here")));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto Conv2D =
    declare<families::UnbiasedConv>(with_onednn_convolutions, "Conv2D", image_convolution, dense_convolution,
                                    ConvWeights::taps_first_grouped);

inline constexpr auto Conv3D = declare<families::UnbiasedConv>(
    with_onednn_convolutions, "Conv3D", any_convolution, conv_axes(3),
    choice("padding", "SAME|VALID", "required"), choice("data_format", "NDHWC|NCDHW", "NDHWC"),
    ConvWeights::taps_first, dilates_only_with_onednn, backend("cpu", NegativeSamePadding::is_halved),
    conv_refuses(ConvFact::no_input_channels, Refusal::shape),
    conv_refuses(ConvFact::no_output_channels, Refusal::shape));

inline constexpr auto DepthwiseConv2dNative =
    declare<families::UnbiasedConv>(with_onednn_convolutions, "DepthwiseConv2dNative", image_convolution,
                                    ConvWeights::depthwise, dilates_only_with_onednn,
                                    backend("cpu", conv_refuses(ConvFact::strides_differ, Refusal::attribute),
                                            given(ConvFact::no_taps, unknown("opsem needs a tap"))));

inline constexpr auto Conv2DBackpropInput = declare<families::ConvInputGradient>(
    with_onednn_convolutions, "Conv2DBackpropInput", image_convolution, dense_convolution,
    ConvDirection::transposed, TransposedRequest::is_forward_input, ConvWeights::taps_first,
    dilates_only_with_onednn,
    backend("onednn", ConvWeights::taps_first_grouped, when("padding", "EXPLICIT", backprop_without_onednn)),
    given(ConvFact::no_taps, unknown("opsem needs a tap")));

}  // namespace tensorflow
OPSEM_END_NAMESPACE
