// ONNX Runtime's MatMul and Gemm.
#pragma once

#include "opsem/frameworks/onnx/matmul.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto matmul_types = (floats - bfloat16) | onnx::matmul_integers;

inline constexpr auto matmul_of_no_terms =
    group(given(Situation::no_terms, MatMulOfNoTerms::first_matrix_is_zero,
                given(MatMulFact::b_adds_no_axis, MatMulOfNoTerms::zero, MatMulBatches::of_first),
                since_opset(9, accepts(matmul_types - unsigned_integers),
                            given(MatMulFact::empty_product, accepts(matmul_types)))),
          quirk("an inner dim of 0 has its own faults: unsigned types, B's batch dims, and all matrices but "
                "the first"));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto MatMul = declare<families::MatMul>(
    framework, "MatMul", releases, accepts(wide_floats), since_opset(6, accepts(floats - bfloat16)),
    since_opset(9, accepts(matmul_types)), matmul_of_no_terms,
    given(Situation::empty_batch_stretches,
          rejected(Refusal::shape, "a batch dim of 1 does not stretch to 0")),
    given(MatMulFact::vector_meets_no_rows, rejected(Refusal::shape, "a 1-d B needs an A that has rows")));

inline constexpr auto Gemm = declare<families::MatMulThenAddend>(
    framework, "Gemm", releases, detail::onnx::gemm_schema, accepts(floats - bfloat16),
    before_opset(7, rejected(Refusal::dtype, "there is no kernel before opset 7")),
    MatMulOfNoTerms::unscaled_addend, quirk("with an inner dim of 0, C is not multiplied by beta"));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
