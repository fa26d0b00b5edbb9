// The schemas of the ONNX standard's elementwise operators, which ONNX Runtime shares.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/onnx/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto ieee_floats = floats - bfloat16;
inline constexpr auto wide_integers = int32 | int64 | uint32 | uint64;

inline constexpr auto consumed_inputs =
    before_opset(6, optional_attribute("consumed_inputs", AttributeType::integers));

inline constexpr auto legacy_broadcast =
    group(BroadcastRule::numpy,
          before_opset(7, attribute("broadcast", AttributeType::boolean, "false"),
                       optional_attribute("axis", AttributeType::integer), BroadcastRule::none,
                       when("broadcast", "true", BroadcastRule::onnx_legacy)));

inline constexpr auto arithmetic_schema = group(consumed_inputs, legacy_broadcast);
inline constexpr auto extremum_schema = group(consumed_inputs, since_opset(8, BroadcastRule::numpy));

// Either zero may win, wherever it stands among the inputs.
inline constexpr auto largest_of_many = given(Situation::many_inputs, MaxIeee{}, sometimes(MaxOtherZero{}));
inline constexpr auto smallest_of_many = given(Situation::many_inputs, MinIeee{}, sometimes(MinOtherZero{}));

constexpr auto newer_schema(int opset) { return group(first_opset(opset), BroadcastRule::numpy); }

inline constexpr auto mod_schema =
    group(newer_schema(10), attribute("fmod", AttributeType::boolean, "false"),
          when("fmod", "false", FloorMod{}, on(floats, bad_attribute("floats need fmod=1"))),
          when("fmod", "true", TruncMod{}));

inline constexpr auto shift_schema =
    group(newer_schema(11), choice("direction", "LEFT|RIGHT", "required"),
          when("direction", "LEFT", ShiftLeftOrZero{}), when("direction", "RIGHT", ShiftRightLogical{}));

/// From opset 12, the exponent has a type of its own.
inline constexpr auto pow_schema =
    group(legacy_broadcast, since_opset(12, Promotion::first), Operands::unpromoted,
          on(floats, FloatPower{}, given(Situation::types_differ, computes_in<float64>), approximate(2)));

inline constexpr auto clip_schema = group(
    consumed_inputs, plain_bounds, float32_attributes,
    since_opset(11, on(float16, bounds("-65504", "65504")),
                on(bfloat16, bounds("-3.3895313892515355e38", "3.3895313892515355e38")),
                on(float32, float32_range), on(float64, float64_range)),
    before_opset(11, attribute("min", AttributeType::real, "-3.4028234663852886e38"),
                 attribute("max", AttributeType::real, "3.4028234663852886e38"), bounds("min", "max"),
                 given(Situation::two_inputs, bad_attribute("the bounds are attributes at this opset")),
                 given(Situation::many_inputs, bad_attribute("the bounds are attributes at this opset"))));

constexpr auto with_alpha(std::string_view fallback) {
  return group(parameter("alpha", fallback), float32_attributes);
}

/// The standard's own declarations. Their types grew with the opsets.
inline constexpr auto standard = group(releases, Parameters::rounded);

inline constexpr auto unary = declarer<families::Unary>(framework, standard);
inline constexpr auto binary = declarer<families::Binary>(framework, standard);

constexpr auto with_bfloat16_from(int opset, DTypeSet types) {
  return group(accepts(types), since_opset(opset, accepts(types | bfloat16)));
}

inline constexpr auto ordered_types =
    group(accepts(ieee_floats), since_opset(12, with_bfloat16_from(13, integers | ieee_floats)));

}  // namespace detail::onnx
OPSEM_END_NAMESPACE
