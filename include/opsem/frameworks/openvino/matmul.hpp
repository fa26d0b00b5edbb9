// OpenVINO's MatMul.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto plugin_matmul =
    cpu(accepts(all), on(nibbles | float8s, unknown("opsem has no product of 4-bit or float8 values")),
        on(bytes, MatMulIntegers::saturate), on(as_int32, MatMulIntegers::as_int32_in_float32),
        on(float64, computes_in<float32>, to(float32, CastWithinFloat32{})),
        on(float32, to(float64, CastWithinFloat32{}), to(bfloat16, CastFlushingToBfloat16{})));

inline constexpr auto empty_matmul_fails = cpu(before(
    "2026.5", given(Situation::empty_operand,
                    on(boolean | integers | bfloat16,
                       bad_shape("before 2026.5, an empty factor must be float16, float32 or float64")),
                    given(MatMulFact::matrix_is_transposed,
                          bad_shape("before 2026.5, an empty product cannot transpose a factor")))));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto MatMul = declare<families::MatMul>(
    both_backends, "MatMul", releases, factors_transposed_by("transpose_a", "transpose_b"),
    core(accepts(core_types), on(float32, to(bfloat16, CastRoundingOdd{}))), plugin_matmul,
    empty_matmul_fails);

}  // namespace openvino
OPSEM_END_NAMESPACE
