// What ADD, SUB, MUL and LOGISTIC do on quantized tensors.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/quantized_binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

inline constexpr auto quantized_pair = group(quantized, fused_activation, on(int16, centred));

template <class... Parts>
constexpr auto with_power_of_two_scales(const Parts&... parts) {
  return on(int16, when("pot_scale_int16", "true", given(Situation::power_of_two_scales, parts...)));
}

inline constexpr auto sum =
    group(quantized_pair, attribute("pot_scale_int16", AttributeType::boolean, "true"), RescaledSum{},
          requantizes(schemes::double_rounding));

inline constexpr auto other_sums = group(
    with_power_of_two_scales(
        ShiftedSum{}, vector_width(0),
        given(Situation::larger_scale_is_not_outputs,
              rejected(Refusal::value, "with power-of-two scales, the larger must be the output's"))),
    xnnpack(ratio_limits(0x1p-10, 256), given(Situation::ratio_within_limits, delegated, FixedPointSum{})));

inline constexpr auto quantized_add =
    group(sum,
          optimized(vector_body(16, RescaledSumShiftingFirst{}),
                    on(uint8, vector_body(8, RescaledSumShiftingLast{})),
                    given(Situation::innermost_stretches, vector_body(8, RescaledSumShiftingLast{})),
                    on(int16, given(Situation::operand_stretches, vector_width(0)))),
          other_sums,
          with_power_of_two_scales(
              given(Situation::operand_stretches, all_unspecified("this kernel aborts on a broadcast"))));

inline constexpr auto quantized_subtract = group(sum, QuantizedOperation::difference, other_sums);

inline constexpr auto quantized_multiply =
    group(quantized_pair, QuantizedOperation::product, RescaledProduct{},
          on(int16, to(bytes, unknown("int16 to 8 bits is a kernel of its own"))),
          optimized(on(int8, vector_body(16, RescaledProductThroughInt16{})),
                    on(uint8, vector_body(8, RescaledProductThroughInt16{}))));

inline constexpr auto delegated_multiply =
    xnnpack(ratio_limits(0x1p-16, 256),
            given(Situation::ratio_within_limits, delegated, requantizes(schemes::xnnpack)));

inline constexpr auto spans_one =
    given(Situation::output_does_not_span_one,
          rejected(Refusal::value, "the output's scale must be 2^-8, or for int16 2^-15"));

inline constexpr auto quantized_logistic =
    group(quantized, LogisticInFloat{}, backend("reference|optimized", on(bytes, spans_one)),
          xnnpack(LogisticInDouble{}),
          on(int16, centred, spans_one, LogisticByInterpolation{},
             optimized(given(Situation::q3_12_input, LogisticInFixedPoint{}))));

}  // namespace detail::tflite
OPSEM_END_NAMESPACE
