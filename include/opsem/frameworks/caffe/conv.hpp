// Convolution and Deconvolution. The weights and the bias that a layer has learned come as further inputs.
#pragma once

#include "opsem/frameworks/caffe/layers.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::caffe {

inline constexpr auto convolution_param = group(
    recorded("1.0"), accepts(float32), optional_attribute("num_output", AttributeType::integer),
    optional_attribute("bias_term", AttributeType::boolean),
    optional_attribute("kernel_size", AttributeType::integers),
    optional_attribute("kernel_h", AttributeType::integer),
    optional_attribute("kernel_w", AttributeType::integer),
    optional_attribute("stride", AttributeType::integers),
    optional_attribute("stride_h", AttributeType::integer),
    optional_attribute("stride_w", AttributeType::integer),
    optional_attribute("pad", AttributeType::integers), optional_attribute("pad_h", AttributeType::integer),
    optional_attribute("pad_w", AttributeType::integer),
    optional_attribute("dilation", AttributeType::integers), attribute("group", AttributeType::integer, "1"),
    attribute("axis", AttributeType::integer, "1"),
    attribute("force_nd_im2col", AttributeType::boolean, "false"),
    choice("engine", "DEFAULT|CAFFE", "DEFAULT"),
    quirk("the learned blobs stand for num_output, kernel_size and bias_term where those are left out"),
    WindowListForm::height_and_width, kernel_from("kernel_size"), strides_from("stride"), pads_from("pad"),
    dilations_from("dilation"), conv_groups_from("group"), conv_outputs_from("num_output"),
    ConvBatch::before_axis,
    when("bias_term", "true", given(Situation::no_bias, bad_attribute("bias_term needs a bias"))),
    when("bias_term", "false", given(Situation::has_bias, bad_attribute("a bias needs bias_term"))),
    conv_refuses(ConvFact::negative_padding, Refusal::attribute),
    conv_refuses(ConvFact::negative_dilation, Refusal::attribute),
    conv_refuses(ConvFact::no_images, Refusal::shape),
    conv_refuses(ConvFact::no_input_channels, Refusal::shape),
    conv_refuses(ConvFact::no_output_channels, Refusal::attribute),
    conv_refuses(ConvFact::empty_input_axis, Refusal::shape),
    conv_refuses(ConvFact::empty_output_axis, Refusal::shape));

}  // namespace detail::caffe

namespace caffe {

using namespace detail::caffe;

inline constexpr auto Convolution =
    declare<families::Conv>(framework, "Convolution", convolution_param, ConvOverhang::truncates_steps);
inline constexpr auto Deconvolution =
    declare<families::Conv>(framework, "Deconvolution", convolution_param, ConvDirection::transposed);

}  // namespace caffe
OPSEM_END_NAMESPACE
