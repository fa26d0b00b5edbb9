// The ONNX standard's quantization.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/dynamic_quantize.hpp"
#include "opsem/op/families/quantize_linear.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto quantize_schema = group(
    first_opset(10), produces(int8 | uint8), since_opset(13, attribute("axis", AttributeType::integer, "1")),
    saturate_attribute, since_opset(19, produces(int8 | uint8 | float8s)),
    since_opset(21, attribute("block_size", AttributeType::integer, "0"),
                optional_attribute("output_dtype", AttributeType::dtype),
                produces(int8 | uint8 | int16 | uint16 | nibbles | float8s)),
    since_opset(23, optional_attribute("precision", AttributeType::dtype)), QuantizeHalfEven{},
    when("saturate", "true", to(float8s, SaturatingCast{})));

inline constexpr auto dequantize_schema =
    group(first_opset(10), accepts(int8 | uint8 | int32), accepts_scale(float32),
          produces(float32 | half_floats), since_opset(13, attribute("axis", AttributeType::integer, "1")),
          since_opset(19, accepts(int8 | uint8 | int32 | float8s), accepts_scale(float32 | half_floats)),
          since_opset(21, attribute("block_size", AttributeType::integer, "0"),
                      accepts(int8 | uint8 | int16 | uint16 | int32 | nibbles | float8s)),
          since_opset(23, optional_attribute("output_dtype", AttributeType::dtype)), Dequantize{},
          on(int32, DequantizeInt32{}));

inline constexpr auto one_type_for_x_and_scale =
    given(Situation::types_differ, rejected(Refusal::dtype, "the scale must have x's type"));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto QuantizeLinear = declare<families::QuantizeLinear>(
    framework, "QuantizeLinear", releases, quantize_schema, accepts(int32 | float32), accepts_scale(float32),
    before_opset(13, given(Situation::several_scales,
                           rejected(Refusal::shape, "before opset 13, there is one scale"))),
    since_opset(19, accepts(int32 | float32 | half_floats), accepts_scale(int32 | float32 | half_floats),
                before_opset(23, one_type_for_x_and_scale)),
    to(float8s, QuantizeUnrounded{}), leaves_unspecified(Hazard::nan));

inline constexpr auto DequantizeLinear = declare<families::DequantizeLinear>(
    framework, "DequantizeLinear", releases, dequantize_schema,
    since_opset(
        23,
        to(half_floats,
           quirk("this multiplies in float32, as the evaluator does; the text says in the output's type"))));

inline constexpr auto DynamicQuantizeLinear =
    declare<families::DynamicQuantize>(framework, "DynamicQuantizeLinear", releases, first_opset(11),
                                       QuantizeHalfEven{}, DegenerateRange::unspecified);

}  // namespace onnx
OPSEM_END_NAMESPACE
