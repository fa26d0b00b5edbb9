// ONNX Runtime's integer convolutions and matrix products, as on a CPU with VNNI. Without it, MLAS saturates
// the sums of uint8 by int8 pairs.
#pragma once

#include "opsem/frameworks/onnx/product.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto product =
    group(releases, given(Situation::no_terms, all_unspecified("with no terms, the output is never written")),
          given(Situation::several_input_parameters,
                rejected(Refusal::shape, "the input takes one scale and one zero point")));

inline constexpr auto matmul =
    group(product, onnx::matmul_schema,
          given(Situation::empty_batch_stretches,
                rejected(Refusal::shape, "a batch dim of 1 does not stretch to 0")));

inline constexpr auto convolution =
    group(product, onnx::convolution_schema, NegativeSamePadding::skips_input,
          when("auto_pad", "SAME_UPPER|SAME_LOWER",
               given(Situation::dilated, rejected(Refusal::attribute, "SAME padding takes no dilation"))));

inline constexpr auto qlinear =
    group(onnx::qlinear_schema, on(uint8, produces(uint8)), on(int8, produces(int8), accepts_weights(int8)),
          Scales::any, requantizes(schemes::float32));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto MatMulInteger = declare<families::IntegerProduct>(framework, "MatMulInteger", matmul);

inline constexpr auto ConvInteger =
    declare<families::IntegerProduct>(framework, "ConvInteger", convolution,
                                      given(Situation::several_weight_zero_points,
                                            rejected(Refusal::shape, "the weights take one zero point")));

inline constexpr auto QLinearMatMul = declare<families::QLinearProduct>(
    framework, "QLinearMatMul", matmul, qlinear, since_opset(21, accepts_scale(float32 | float16)));

inline constexpr auto QLinearConv = declare<families::QLinearProductWithBias>(
    framework, "QLinearConv", convolution, qlinear, WeightZeroPoint::must_be_equal);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
