// The ONNX standard's comparisons, logical operators and Where.
#pragma once

#include "opsem/frameworks/onnx/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto strict_order = group(legacy_broadcast, accepts(ieee_floats),
                                           since_opset(9, with_bfloat16_from(13, integers | ieee_floats)));
inline constexpr auto weak_order = group(newer_schema(12), with_bfloat16_from(16, integers | ieee_floats));
inline constexpr auto logical = group(legacy_broadcast, accepts(boolean));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Equal =
    binary("Equal", legacy_broadcast, accepts(boolean | int32 | int64),
           since_opset(11, with_bfloat16_from(13, boolean | integers | ieee_floats)), IsEqual{});
inline constexpr auto Less = binary("Less", strict_order, IsLess{});
inline constexpr auto LessOrEqual = binary("LessOrEqual", weak_order, IsAtMost{});
inline constexpr auto Greater = binary("Greater", strict_order, IsGreater{});
inline constexpr auto GreaterOrEqual = binary("GreaterOrEqual", weak_order, IsAtLeast{});

inline constexpr auto And = binary("And", logical, BothTrue{});
inline constexpr auto Or = binary("Or", logical, EitherTrue{});
inline constexpr auto Xor = binary("Xor", logical, OneTrue{});
inline constexpr auto Not = unary("Not", accepts(boolean), IsFalse{});

inline constexpr auto Where =
    declare<families::Conditional>(framework, "Where", standard, newer_schema(9),
                                   with_bfloat16_from(16, boolean | integers | ieee_floats), Choice{});

}  // namespace onnx
OPSEM_END_NAMESPACE
