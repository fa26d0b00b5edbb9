// ONNX Runtime's Pad, Reshape, Transpose and Unsqueeze.
#pragma once

#include "opsem/frameworks/onnx/layout.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto padded_numbers = numbers - int16 - uint16 - bfloat16;

inline constexpr auto pad_kernels =
    group(accepts({}), since_opset(2, accepts(wide_floats)), since_opset(6, accepts(floats - bfloat16)),
          since_opset(11, accepts(padded_numbers)), since_opset(13, accepts(padded_numbers | boolean)));

inline constexpr auto pad_limits = group(
    layout_ranks(1, max_rank),
    unless(
        "mode", "constant",
        given(LayoutFact::removes_all, rejected(Refusal::shape, "the negative pads leave nothing to copy"))),
    when("mode", "reflect",
         given(LayoutFact::lone_element_is_padded, rejected(Refusal::shape, "a mirror needs two elements"))),
    when("mode", "wrap",
         given(LayoutFact::empty_input, rejected(Refusal::shape, "wrap takes no empty input"))));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Pad = declare<families::Pad<1, 4>>(
    framework, "Pad", releases, detail::onnx::pad_schema, pad_kernels, pad_limits,
    PadCrop::first_within_output,
    before_opset(19, quirk("the mode wrap works before the opset that adds it")),
    since_opset(18, quirk("int32 axes work only as a run-time input; as an initializer they are refused")));

inline constexpr auto Reshape = declare<families::Reshape<1, 2>>(
    framework, "Reshape", releases, detail::onnx::reshape_schema, since_opset(21, accepts(all - nibbles)));

inline constexpr auto Transpose =
    declare<families::Transpose<1>>(framework, "Transpose", releases, detail::onnx::transpose_schema);

inline constexpr auto Unsqueeze = declare<families::Unsqueeze<1, 2>>(
    framework, "Unsqueeze", releases, detail::onnx::unsqueeze_schema,
    before_opset(11, quirk("a negative axis works before the opset that adds it")));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
