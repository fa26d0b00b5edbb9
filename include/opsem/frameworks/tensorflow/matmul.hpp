// TensorFlow's MatMul and its batched forms.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto matmul_types = int32 | int64 | floats;

/// The two attributes tell the compiler that the product is part of a gradient.
constexpr auto matmul_gradient_hints(std::string_view first, std::string_view second) {
  return group(attribute(first, AttributeType::boolean, "false"),
               attribute(second, AttributeType::boolean, "false"),
               quirk("the grad attributes are hints that change no result"));
}

inline constexpr auto matmul_kernel =
    group(recorded("2.19.1"), accepts(matmul_types), on(float32, to(bfloat16, CastTowardZero{})),
          quirk("a bfloat16 result is truncated; with oneDNN on, some CPUs round it"));

inline constexpr auto batch_matmul =
    group(matmul_kernel, MatMulRanks::from_two, factors_transposed_by("adj_x", "adj_y"),
          matmul_gradient_hints("grad_x", "grad_y"));

inline constexpr auto matmul_of_bytes =
    group(accepts(bytes | int16 | (matmul_types - float16)),
          on(bytes, produces(int32 | bfloat16), to(int32, accepts_second_factor(bytes)),
             to(bfloat16, accepts_second_factor(bfloat16))),
          on(bfloat16, accepts_second_factor(bytes | bfloat16)),
          to(bfloat16, given(Situation::types_differ, MatMulRounding::at_each_step)));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto MatMul = declare<families::MatMul>(framework, "MatMul", matmul_kernel, MatMulRanks::two,
                                                         factors_transposed_by("transpose_a", "transpose_b"),
                                                         matmul_gradient_hints("grad_a", "grad_b"));
inline constexpr auto BatchMatMul =
    declare<families::MatMul>(framework, "BatchMatMul", batch_matmul, MatMulBatches::equal);
inline constexpr auto BatchMatMulV2 =
    declare<families::MatMul>(framework, "BatchMatMulV2", batch_matmul, accepts(int16 | matmul_types));
inline constexpr auto BatchMatMulV3 =
    declare<families::MatMul>(framework, "BatchMatMulV3", batch_matmul,
                              required_attribute("Tout", AttributeType::dtype), matmul_of_bytes);

}  // namespace tensorflow
OPSEM_END_NAMESPACE
