// The ONNX standard's Clip and activations.
#pragma once

#include "opsem/frameworks/onnx/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace onnx {

using namespace detail::onnx;

inline constexpr auto Clip = declare<families::Bounded>(framework, "Clip", standard, clip_schema,
                                                        ordered_types, BroadcastRule::zero_dim);

inline constexpr auto Relu =
    unary("Relu", consumed_inputs, with_bfloat16_from(13, ieee_floats),
          since_opset(14, accepts(signed_integers | floats)), plain_bounds, lower_bound("0"),
          unspecified_if(NanOperand{}), unspecified_if(NegativeZero{}));
inline constexpr auto LeakyRelu = unary("LeakyRelu", consumed_inputs, with_bfloat16_from(16, ieee_floats),
                                        with_alpha("0.01"), SlopeBelowZero{});
inline constexpr auto ThresholdedRelu = unary(
    "ThresholdedRelu", first_opset(10), with_bfloat16_from(22, ieee_floats), with_alpha("1"), Threshold{});
inline constexpr auto Elu =
    unary("Elu", consumed_inputs, with_bfloat16_from(22, ieee_floats), with_alpha("1"), ExponentialUnit{},
          approximate(1, 2), on(float32, approximate(1, 4)));
inline constexpr auto PRelu = binary(
    "PRelu", consumed_inputs, accepts(ieee_floats),
    since_opset(9, with_bfloat16_from(16, ieee_floats | wide_integers)), BroadcastRule::unidirectional,
    before_opset(7, BroadcastRule::vector_on_channels), SlopeBelowZero{}, on(unsigned_integers, Identity{}));
inline constexpr auto Sigmoid =
    unary("Sigmoid", consumed_inputs, with_bfloat16_from(13, ieee_floats), Logistic{}, approximate(4));

}  // namespace onnx
OPSEM_END_NAMESPACE
