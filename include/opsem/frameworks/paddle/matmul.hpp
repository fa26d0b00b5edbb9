// Paddle's matrix products, in the dynamic graph.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto matmul_kernel =
    group(recorded("3.3.1"), accepts(int32 | int64 | wide_floats),
          given(Situation::empty_operand, MatMulBatches::unchecked),
          given(Situation::empty_operand | Situation::types_differ,
                unknown("opsem has no empty product of mixed types")),
          on(float32, accepts_second_factor(float32 | int32 | int64)),
          on(integers, MatMulIntegers::in_float32,
             given(MatMulFact::higher_rank_stretches, MatMulBatches::unchecked,
                   all_unspecified("the output is too small, and the kernel writes past it"))));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto matmul = declare<families::MatMul>(framework, "matmul", matmul_kernel,
                                                         factors_transposed_by("transpose_x", "transpose_y"));

inline constexpr auto addmm = declare<families::AddendThenMatMul>(
    framework, "addmm", recorded("3.3.1"), accepts(wide_floats), MatMulRanks::two,
    alpha_and_beta(AttributeType::real),
    given(MatMulFact::addend_is_zero_dim, rejected(Refusal::shape, "the input must be 1-d or 2-d")),
    MatMulZeroScale::as_in_blas, given(Situation::no_terms, MatMulZeroScale::multiplies),
    MatMulOfNoTerms::scaled_addend);

}  // namespace paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto linear = declare<families::MatMulThenAddend>(
    framework, "nn.functional.linear", matmul_kernel, MatMulAddend::numpy, MatMulRounding::before_addend);

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
