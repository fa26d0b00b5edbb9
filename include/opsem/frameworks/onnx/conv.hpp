// Conv and ConvTranspose.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/conv.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto conv_schema = group(
    choice("auto_pad", "NOTSET|VALID|SAME_UPPER|SAME_LOWER", "NOTSET"),
    optional_attribute("dilations", AttributeType::integers), attribute("group", AttributeType::integer, "1"),
    optional_attribute("kernel_shape", AttributeType::integers),
    optional_attribute("pads", AttributeType::integers),
    optional_attribute("strides", AttributeType::integers), kernel_from("kernel_shape"),
    strides_from("strides"), dilations_from("dilations"), pads_from("pads"),
    PaddingListForm::begins_then_ends, conv_groups_from("group"),
    when("auto_pad", "VALID", WindowPadding::valid),
    when("auto_pad", "SAME_UPPER", WindowPadding::same_upper),
    when("auto_pad", "SAME_LOWER", WindowPadding::same_lower),
    unless("auto_pad", "NOTSET",
           unless("pads", "None", rejected(Refusal::attribute, "pads cannot be given with auto_pad"))));

inline constexpr auto conv_transpose_schema =
    group(ConvDirection::transposed, optional_attribute("output_padding", AttributeType::integers),
          optional_attribute("output_shape", AttributeType::integers), conv_lengths_from("output_shape"));

inline constexpr auto conv_by_the_text =
    group(releases, accepts(floats - bfloat16), since_opset(22, accepts(floats)),
          conv_refuses_dilations_below_one, conv_refuses(ConvFact::negative_padding, Refusal::attribute),
          conv_refuses(ConvFact::no_spatial_axes, Refusal::shape));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Conv = declare<families::Conv>(framework, "Conv", conv_schema, conv_by_the_text);

inline constexpr auto ConvTranspose =
    declare<families::Conv>(framework, "ConvTranspose", conv_schema, conv_transpose_schema, conv_by_the_text,
                            TransposedSame::input_times_stride, TransposedRequest::splits_difference,
                            before_opset(11, TransposedRequest::splits_swapped),
                            since_opset(11, conv_refuses(ConvFact::long_output_padding, Refusal::attribute)),
                            conv_refuses(ConvFact::negative_output_padding, Refusal::attribute),
                            conv_refuses(ConvFact::whole_shape_requested, Refusal::attribute));

}  // namespace onnx
OPSEM_END_NAMESPACE
