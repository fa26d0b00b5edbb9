// The ONNX standard's MatMul and Gemm.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto matmul_integers = int32 | int64 | uint32 | uint64;
inline constexpr auto matmul_types =
    group(accepts(floats - bfloat16), since_opset(9, accepts((floats - bfloat16) | matmul_integers)),
          since_opset(13, accepts(floats | matmul_integers)));

inline constexpr auto gemm_schema = group(
    MatMulRanks::two, alpha_and_beta(AttributeType::real), attribute("transA", AttributeType::integer, "0"),
    unless("transA", "0", first_factor_transposed), attribute("transB", AttributeType::integer, "0"),
    unless("transB", "0", second_factor_transposed),
    before_opset(7, attribute("broadcast", AttributeType::integer, "0"),
                 when("broadcast", "0", MatMulAddend::same_shape)),
    before_opset(11, given(Situation::no_bias, rejected(Refusal::attribute, "C is required at this opset"))));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto MatMul = declare<families::MatMul>(framework, "MatMul", releases, matmul_types);

inline constexpr auto Gemm = declare<families::MatMulThenAddend>(
    framework, "Gemm", releases, matmul_types, gemm_schema, MatMulZeroScale::multiplies,
    on(integers, given(MatMulFact::fractional_scale,
                       all_unspecified("the text does not say how to round a scaled integer"))));

}  // namespace onnx
OPSEM_END_NAMESPACE
