// Convolution, ConvolutionBackpropData and their Group forms. The core infers their shapes, and has no
// kernel.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto any_convolution = group(
    core(
        read_in("2026.5.1", "src/core/shape_inference/include/convolution_backprop_shape_inference_util.hpp"),
        given(ConvFact::is_run,
              rejected(Refusal::dtype, "the core has no kernel for it; use the backend cpu"))),
    cpu(releases, computes_in<float32>, within_float32, ConvPaddingTerms::are_open,
        on(integers | float8s | nibbles, unknown("opsem has the plugin's convolutions only for floats")),
        given(ConvFact::no_input_channels, unknown("opsem needs an input channel")),
        given(ConvFact::empty_input_axis, unknown("opsem needs an input element")),
        given(ConvFact::negative_padding, unknown("opsem takes no negative padding in the plugin"))),
    accepts(all - boolean), optional_attribute("strides", AttributeType::integers),
    optional_attribute("pads_begin", AttributeType::integers),
    optional_attribute("pads_end", AttributeType::integers),
    optional_attribute("dilations", AttributeType::integers),
    choice("auto_pad", "explicit|valid|same_upper|same_lower|EXPLICIT|VALID|SAME_UPPER|SAME_LOWER",
           "explicit"),
    strides_from("strides"), dilations_from("dilations"), pads_from("pads_begin"), end_pads_from("pads_end"),
    when("auto_pad", "valid|VALID", WindowPadding::valid),
    when("auto_pad", "same_upper|SAME_UPPER", WindowPadding::same_upper),
    when("auto_pad", "same_lower|SAME_LOWER", WindowPadding::same_lower), conv_refuses_dilations_below_one,
    conv_refuses(ConvFact::no_spatial_axes, Refusal::shape),
    conv_refuses(ConvFact::over_three_spatial_axes, Refusal::shape),
    given(ConvFact::no_taps, unknown("opsem needs a tap")));

inline constexpr auto convolution_backprop =
    group(ConvDirection::transposed, optional_attribute("output_padding", AttributeType::integers),
          TransposedSame::crops_nothing, TransposedRequest::splits_excess_if_same,
          conv_refuses(ConvFact::whole_shape_requested, Refusal::shape),
          cpu(conv_refuses(ConvFact::no_output_channels, Refusal::shape)));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Convolution =
    declare<families::UnbiasedConv>(both_backends, "Convolution", any_convolution);
inline constexpr auto GroupConvolution = declare<families::UnbiasedConv>(
    both_backends, "GroupConvolution", any_convolution, ConvWeights::groups_first);
inline constexpr auto ConvolutionBackpropData = declare<families::ConvToShape>(
    both_backends, "ConvolutionBackpropData", any_convolution, convolution_backprop);
inline constexpr auto GroupConvolutionBackpropData = declare<families::ConvToShape>(
    both_backends, "GroupConvolutionBackpropData", any_convolution, convolution_backprop,
    ConvWeights::groups_first,
    cpu(given(ConvFact::one_group_of_several_channels,
              rejected(Refusal::shape, "the plugin finds no kernel for one group of several channels"))));

}  // namespace openvino
OPSEM_END_NAMESPACE
