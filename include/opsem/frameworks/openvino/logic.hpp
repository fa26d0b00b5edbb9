// OpenVINO's comparisons, logical operators and Select.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto predicate =
    group(drops_axis,
          cpu(under_pdpd(on(boolean | bytes | floats,
                            given(Situation::axis_above_zero, bad_shape("the plugin takes no axis here"))))));
inline constexpr auto comparison = group(predicate, core(accepts(boolean | core_types)),
                                         cpu(accepts(boolean | numbers), since("2026.5", in_int32)));

/// The core swaps the operands and not the axis. The plugin's instruction for it varies with the CPU.
inline constexpr auto greater = group(
    comparison, core(under_pdpd(given(Situation::shapes_differ, unknown("the kernel reads stray memory")))),
    cpu(unspecified_if(EitherNan{})));

inline constexpr auto logical = group(predicate, accepts(boolean), computes_in<boolean>);

inline constexpr auto selection = group(
    core(accepts(boolean | numbers)), cpu(accepts(boolean | numbers), in_int32), Choice{},
    core(under_pdpd(when(
        "axis", "-1",
        given(Situation::condition_rank_differs, unknown("the kernel places the condition by y's rank"))))),
    cpu(under_pdpd(on(boolean | bytes | floats,
                      given(Situation::shapes_differ, unknown("the plugin fails with an internal error"))))));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Equal = binary("Equal", comparison, core(accepts(boolean | numbers)), IsEqual{});
inline constexpr auto NotEqual = binary("NotEqual", comparison, IsUnequal{});
inline constexpr auto Less = binary("Less", comparison, IsLess{});
inline constexpr auto LessEqual = binary("LessEqual", comparison, IsAtMost{});
inline constexpr auto Greater = binary("Greater", greater, IsGreater{});
inline constexpr auto GreaterEqual = binary("GreaterEqual", greater, IsAtLeast{});

inline constexpr auto LogicalAnd = binary("LogicalAnd", logical, BothTrue{});
inline constexpr auto LogicalOr = binary("LogicalOr", logical, EitherTrue{});
inline constexpr auto LogicalXor = binary("LogicalXor", logical, OneTrue{});
inline constexpr auto LogicalNot =
    unary("LogicalNot", core(accepts(boolean | uint8 | core_types)), cpu(accepts(boolean | numbers)),
          computes_in<boolean>, Truth::as_number, IsFalse{});

inline constexpr auto Select =
    declare<families::Conditional>(both_backends, "Select", broadcasting_node, selection);

}  // namespace openvino
OPSEM_END_NAMESPACE
