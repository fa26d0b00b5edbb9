// PyTorch's matrix products.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto matmul_types = uint8 | signed_integers | floats;

/// With nothing to multiply, no kernel is looked up.
inline constexpr auto any_type_if_empty = given(Situation::empty_operand, accepts(all - nibbles));

inline constexpr auto matmul_kernel = group(
    releases, accepts(matmul_types), on(float8s, unknown("opsem has no float8 product")), any_type_if_empty,
    given(MatMulFact::a_is_vector, given(MatMulFact::b_is_vector, accepts(matmul_types))));

/// Without terms, addmm multiplies the addend by a Python scalar; without results, it does nothing.
inline constexpr auto addmm_scales =
    group(MatMulScales::working_type, given(Situation::no_terms, MatMulScales::own_type),
          given(MatMulFact::empty_product, MatMulScales::float32),
          on(wide_floats, MatMulZeroScale::as_in_blas), MatMulOfNoTerms::scaled_addend);

/// The function goes to addmm, with the input's leading dims as one.
inline constexpr auto fused_linear =
    group(MatMulAddend::stretches_over_rows, MatMulRounding::once, addmm_scales, any_type_if_empty,
          given(MatMulFact::b_is_vector, rejected(Refusal::shape, "with this bias, the weight must be 2-d")));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto matmul = declare<families::MatMul>(framework, "matmul", matmul_kernel);
inline constexpr auto mm = declare<families::MatMul>(framework, "mm", matmul_kernel, MatMulRanks::two);
inline constexpr auto bmm =
    declare<families::MatMul>(framework, "bmm", matmul_kernel, MatMulRanks::three, MatMulBatches::equal);

inline constexpr auto addmm = declare<families::AddendThenMatMul>(
    framework, "addmm", matmul_kernel, MatMulRanks::two, alpha_and_beta(AttributeType::scalar), addmm_scales);

}  // namespace torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto linear = declare<families::MatMulThenAddend>(
    framework, "nn.functional.linear", matmul_kernel, second_factor_transposed,
    given(MatMulFact::b_has_batches, rejected(Refusal::shape, "the weight must be 1-d or 2-d")),
    given(Situation::has_bias, MatMulRounding::before_addend,
          given(Situation::empty_operand, accepts(boolean | matmul_types)),
          given(MatMulFact::a_is_matrix, fused_linear), given(MatMulFact::addend_is_vector, fused_linear)));

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
