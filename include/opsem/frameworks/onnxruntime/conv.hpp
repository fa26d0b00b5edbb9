// Conv and ConvTranspose.
#pragma once

#include "opsem/frameworks/onnx/conv.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto conv_kernel =
    group(releases, accepts(float32), since_opset(6, accepts(float16 | float32)), computes_in<float32>,
          ConvBias::first_elements, given(ConvFact::short_bias, all_unspecified("it reads beyond the bias")),
          conv_refuses(ConvFact::empty_output_axis, Refusal::shape),
          given(ConvFact::negative_dilation, unknown("opsem takes no negative dilation")));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Conv = declare<families::Conv>(
    framework, "Conv", detail::onnx::conv_schema, conv_kernel, NegativeSamePadding::skips_input,
    conv_refuses(ConvFact::groups_below_one, Refusal::shape),
    when("auto_pad", "SAME_UPPER|SAME_LOWER",
         given(Situation::dilated, rejected(Refusal::attribute, "SAME takes no dilation"))));

inline constexpr auto ConvTranspose = declare<families::Conv>(
    framework, "ConvTranspose", detail::onnx::conv_schema, detail::onnx::conv_transpose_schema, conv_kernel,
    TransposedSame::at_most_uncropped, TransposedRequest::splits_excess,
    given(ConvFact::stride_below_one, unknown("opsem takes no stride below 1")),
    given(ConvFact::no_taps, unknown("opsem needs a tap")),
    given(ConvFact::negative_length_requested, unknown("opsem takes no negative output_shape")),
    when("pads", "None", given(ConvFact::list_misfits, unknown("opsem needs lists of the right length"))),
    given(Situation(ConvFact::two_spatial_axes) | ConvFact::room_for_another_window,
          unknown("the runtime recounts the inputs from the output's lengths, and reads the wrong ones")));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
