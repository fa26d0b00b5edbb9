// PyTorch's quantized tensors. A backend is a quantized engine; avx2 is fbgemm on a CPU without VNNI.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/product.hpp"
#include "opsem/op/families/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr Framework x86_engine = {framework.name, "x86"};
inline constexpr Framework engines = {framework.name, "x86|fbgemm|avx2|qnnpack|onednn"};

inline constexpr auto quantized = group(releases, Scales::any, ChannelLists::each);
inline constexpr auto from_float = group(quantized, accepts(float32), produces(bytes | int32),
                                         QuantizeByReciprocal{}, leaves_unspecified(Hazard::nan));

inline constexpr auto fbgemm =
    group(accepts(uint8), requantizes(schemes::float32, Overflow::lowest_beyond_int32),
          OutputZeroPoint::wrapped_to_int16, Bias::fused, given(Situation::scales_have_axis, Bias::divided),
          backend("avx2", Accumulation::saturating_pairs));

inline constexpr auto unusable_ratio =
    given(Situation::ratio_beyond_limits, rejected(Refusal::value, "the scales' ratio is out of range"));

/// It hands int8 to XNNPACK.
inline constexpr auto qnnpack = group(
    accepts(bytes), OutputZeroPoint::wrapped, Bias::quantized, unusable_ratio,
    on(uint8, requantizes(schemes::qnnpack, Overflow::lowest_beyond_int32), ratio_limits(0x1p-126, 0x1p128),
       given(Situation::input_ratio_not_normal,
             rejected(Refusal::value,
                      "the channels are padded with a scale of 1, whose ratio is out of range"))),
    on(int8, requantizes(schemes::xnnpack), WeightZeroPoint::must_be_zero, ratio_limits(0, 256),
       given(Situation::scales_have_axis, rejected(Refusal::dtype, "an int8 input takes one weight scale")),
       given(Situation::scale_not_normal,
             rejected(Refusal::value, "each scale must be a positive normal float32"))));

inline constexpr auto onednn_engine = group(
    accepts(bytes), OutputZeroPoint::any, WeightZeroPoint::must_be_zero, ScalePrecision::through_reciprocals,
    Bias::in_turn, on(uint8, requantizes(schemes::onednn, NanGives::highest)),
    on(int8, requantizes(schemes::onednn, ScaleComposition::in_turn, NanGives::zero)));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto quantize_per_tensor = declare<families::Quantize>(
    x86_engine, "quantize_per_tensor", from_float, to(bytes, leaves_unspecified(Hazard::beyond_int32)));

inline constexpr auto quantize_per_channel = declare<families::Quantize>(
    x86_engine, "quantize_per_channel", from_float, required_attribute("axis", AttributeType::integer));

inline constexpr auto dequantize = declare<families::Dequantize>(
    x86_engine, "dequantize", quantized, accepts(bytes | int32), Dequantize{}, on(int32, DequantizeInt32{}),
    leaves_unspecified(Hazard::accumulator_overflow),
    given(Situation::scales_have_axis, DequantizeByDoubleScale{}),
    given(Situation::unquantized, accepts(boolean | numbers), Dequantize{}));

inline constexpr auto quantized_linear = declare<families::QuantizedProduct>(
    engines, "ops.quantized.linear", quantized, ProductKind::linear, accepts_weights(int8),
    accepts_bias(float32), on(uint8, produces(uint8)), on(int8, produces(int8)),
    given(Situation::unquantized, rejected(Refusal::dtype, "the input and the weights must be quantized")),
    given(Situation::scales_have_axis | Situation::infinite_weight_scale,
          rejected(Refusal::value, "a channel's scale must fit float32")),
    backend("x86|fbgemm|avx2", fbgemm), backend("qnnpack", qnnpack), backend("onednn", onednn_engine),
    backend("x86|fbgemm|avx2|qnnpack",
            given(Situation::vector_operand, rejected(Refusal::shape, "the input must be at least 2-d"))));

}  // namespace torch
OPSEM_END_NAMESPACE
