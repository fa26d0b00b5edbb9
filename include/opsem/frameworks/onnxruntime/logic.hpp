// ONNX Runtime's comparisons, logical operators and Where.
#pragma once

#include "opsem/frameworks/onnxruntime/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto strict_order =
    group(legacy_broadcast, kernels(7, ieee_floats), kernels(9, integers | ieee_floats));
inline constexpr auto weak_order = group(newer_schema(12), accepts(integers | ieee_floats));
inline constexpr auto logical = group(legacy_broadcast, kernels(7, boolean));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Equal = binary("Equal", legacy_broadcast, kernels(7, boolean | int32 | int64),
                                     kernels(11, boolean | integers | ieee_floats), IsEqual{});
inline constexpr auto Less = binary("Less", strict_order, IsLess{});
inline constexpr auto LessOrEqual = binary("LessOrEqual", weak_order, IsAtMost{});
inline constexpr auto Greater = binary("Greater", strict_order, IsGreater{});
inline constexpr auto GreaterOrEqual = binary("GreaterOrEqual", weak_order, IsAtLeast{});

inline constexpr auto And = binary("And", logical, BothTrue{});
inline constexpr auto Or = binary("Or", logical, EitherTrue{});
inline constexpr auto Xor = binary("Xor", logical, OneTrue{});
inline constexpr auto Not = unary("Not", accepts(boolean), IsFalse{});

/// It zeroes each side where it is not chosen, and then takes one side unless that is zero.
inline constexpr auto Where = declare<families::Conditional>(
    framework, "Where", runtime, newer_schema(9), accepts(uint8 | int32 | int64 | ieee_floats), Choice{},
    on(floats, ChoiceClearingZero{},
       given(Situation::second_choice_stands_still, ChoiceClearingOtherZero{})));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
