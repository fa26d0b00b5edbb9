// ADD, SUB, MUL and LOGISTIC on quantized tensors.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/quantized_binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

inline constexpr auto binary = group(quantized, fused_activation, on(int16, centred));

template <class... Parts>
constexpr auto with_power_of_two_scales(const Parts&... parts) {
  return on(int16, when("pot_scale_int16", "true", where(Situation::power_of_two_scales, parts...)));
}

inline constexpr auto sum = group(binary, attribute("pot_scale_int16", AttributeType::boolean, "true"),
                                  RescaledSum{}, requantizes(schemes::double_rounding));

inline constexpr auto other_sums = group(
    with_power_of_two_scales(
        ShiftedSum{}, vector_width(0),
        where(Situation::larger_scale_is_not_outputs,
              rejected(Refusal::value, "with power-of-two scales, the larger must be the output's"))),
    xnnpack(ratio_limits(0x1p-10, 256), where(Situation::ratio_within_limits, delegated, FixedPointSum{})));

inline constexpr auto add =
    group(sum,
          optimized(vector_body(16, RescaledSumShiftingFirst{}),
                    on(uint8, vector_body(8, RescaledSumShiftingLast{})),
                    where(Situation::innermost_stretches, vector_body(8, RescaledSumShiftingLast{})),
                    on(int16, where(Situation::operand_stretches, vector_width(0)))),
          other_sums,
          with_power_of_two_scales(
              where(Situation::operand_stretches, all_unspecified("this kernel aborts on a broadcast"))));

inline constexpr auto subtract = group(sum, QuantizedOperation::difference, other_sums);

inline constexpr auto multiply =
    group(binary, QuantizedOperation::product, RescaledProduct{},
          on(int16, to(bytes, unknown("int16 to 8 bits is a kernel of its own"))),
          optimized(on(int8, vector_body(16, RescaledProductThroughInt16{})),
                    on(uint8, vector_body(8, RescaledProductThroughInt16{}))));

inline constexpr auto delegated_multiply =
    xnnpack(ratio_limits(0x1p-16, 256),
            where(Situation::ratio_within_limits, delegated, requantizes(schemes::xnnpack)));

inline constexpr auto spans_one =
    where(Situation::output_does_not_span_one,
          rejected(Refusal::value, "the output's scale must be 2^-8, or for int16 2^-15"));

inline constexpr auto logistic =
    group(quantized, LogisticInFloat{}, backend("reference|optimized", on(bytes, spans_one)),
          xnnpack(LogisticInDouble{}),
          on(int16, centred, spans_one, LogisticByInterpolation{},
             optimized(where(Situation::q3_12_input, LogisticInFixedPoint{}))));

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto ADD = declare_tflite<families::QuantizedBinary>("ADD", add);
inline constexpr auto SUB = declare_tflite<families::QuantizedBinary>("SUB", subtract);
inline constexpr auto MUL = declare_tflite<families::QuantizedBinary>(
    "MUL", multiply, requantizes(schemes::double_rounding, ScaleComposition::float32), delegated_multiply);
inline constexpr auto LOGISTIC = declare_tflite<families::TableActivation>(
    "LOGISTIC", logistic, xnnpack(requantizes(schemes::xnnpack, Rounding::half_away)));

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto ADD = declare_litert<families::QuantizedBinary>("ADD", add);
inline constexpr auto SUB = declare_litert<families::QuantizedBinary>("SUB", subtract);
inline constexpr auto MUL = declare_litert<families::QuantizedBinary>(
    "MUL", multiply, requantizes(schemes::double_rounding), delegated_multiply);
inline constexpr auto LOGISTIC =
    declare_litert<families::TableActivation>("LOGISTIC", logistic, xnnpack(requantizes(schemes::xnnpack)));

}  // namespace litert
OPSEM_END_NAMESPACE
