// oneDNN's int8 matmul and convolution, in the layouts that it picks itself. The bias is a real value.
//
// The backends are what it runs on AVX-512 with VNNI, what it runs on AVX2, and its reference implementation.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onednn {

using namespace vocabulary;

inline constexpr Framework framework = {"onednn", "vnni|avx2|ref"};

inline constexpr auto primitive =
    group(recorded("3.13.4"), attribute("output_scale", AttributeType::reals, "1"), accepts(bytes),
          accepts_bias(float32 | int32 | int8), produces(bytes | int32 | float32), Scales::any,
          OutputZeroPoint::any, Bias::in_turn, requantizes(schemes::onednn, ScaleComposition::in_turn),
          backend("avx2", requantizes(schemes::onednn)));

inline constexpr auto reference = group(requantizes(schemes::onednn, ScaleComposition::in_turn_dividing),
                                        Accumulation::exact, Weights::as_given);
inline constexpr auto reference_matmul = group(reference, Bias::in_turn_or_zero);

}  // namespace detail::onednn

namespace onednn {

using namespace detail::onednn;

inline constexpr auto matmul = declare<families::QuantizedProduct>(
    framework, "matmul", primitive, ProductKind::matmul, accepts_weights(bytes),
    given(Situation::vector_operand, rejected(Refusal::shape, "both operands must be at least 2-d")),
    given(Situation::ranks_differ, rejected(Refusal::shape, "the operands must have one rank")),
    given(Situation::no_terms, all_unspecified("with no terms, the output is never written")),
    backend("avx2", Accumulation::saturating_pairs_in_halves,
            on(int8, given(Situation::input_zero_point, Accumulation::exact),
               given(Situation::weight_zero_point, Accumulation::exact))),
    backend("ref", reference_matmul), given(Situation::unsigned_weights, reference_matmul),
    given(Situation::unequal_weight_zero_points, reference_matmul),
    given(Situation::bias_is_not_a_row, reference_matmul));

inline constexpr auto convolution = declare<families::QuantizedProduct>(
    framework, "convolution", primitive, ProductKind::convolution_nchw, windows_by_left_and_right,
    attribute("groups", AttributeType::integer, "1"), accepts_weights(int8),
    given(Situation::weight_zero_point, rejected(Refusal::attribute, "the weights take no zero point")),
    backend("vnni",
            given(Situation::ragged_groups, quirk("for a few shapes it composes the scales as avx2 does"))),
    backend("avx2", on(uint8, Accumulation::saturating_pairs), on(int8, Weights::halved),
            given(Situation::ragged_groups, reference)),
    backend("ref", reference));

}  // namespace onednn
OPSEM_END_NAMESPACE
