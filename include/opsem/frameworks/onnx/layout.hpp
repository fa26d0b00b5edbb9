// The ONNX standard's Pad, Reshape, Transpose and Unsqueeze. ONNX Runtime shares the schemas.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto layout_types =
    group(accepts(boolean | (numbers - bfloat16)), since_opset(13, accepts(boolean | numbers)));

inline constexpr auto pad_schema = group(
    choice("mode", "constant|reflect|edge|wrap", "constant"), when("mode", "constant", PadMode::constant),
    when("mode", "reflect", PadMode::reflect), when("mode", "edge", PadMode::edge),
    when("mode", "wrap", PadMode::wrap), PadList::begins_then_ends,
    before_opset(2, list_attribute("paddings")),
    before_opset(11, since_opset(2, list_attribute("pads")), attribute("value", AttributeType::real, "0"),
                 given(Situation::attribute, Route::through_float32)),
    since_opset(11, list_types(int64), PadValueInput::one_element),
    before_opset(18, given(LayoutFact::has_axes, rejected(Refusal::attribute, "axes needs opset 18"))),
    unless(
        "mode", "constant",
        given(LayoutFact::empty_axis_grows, rejected(Refusal::shape, "an empty axis has nothing to copy"))));

inline constexpr auto reshape_schema = group(
    before_opset(5, list_attribute("shape"), optional_attribute("consumed_inputs", AttributeType::integers)),
    since_opset(5, list_types(int64)), ReshapeZero::copies_dim, ReshapeBesideZero::ambiguous,
    when("allowzero", "1", ReshapeZero::literal),
    since_opset(14, attribute("allowzero", AttributeType::integer, "0")), layout_types,
    before_opset(5, accepts(floats - bfloat16)));

inline constexpr auto no_negative_axis =
    given(LayoutFact::negative_entry, rejected(Refusal::attribute, "an axis cannot be negative"));

inline constexpr auto transpose_schema =
    group(list_attribute("perm", "None"), no_negative_axis, layout_types, since_opset(21, accepts(all)));

inline constexpr auto unsqueeze_schema = group(
    before_opset(13, list_attribute("axes")), since_opset(13, list_types(int64), ListShape::scalar_or_vector),
    UnsqueezeAxes::in_output, layout_types);

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Pad = declare<families::Pad<1, 4>>(
    framework, "Pad", releases, pad_schema, PadCrop::either_way, accepts(floats - bfloat16),
    since_opset(11, accepts(numbers - bfloat16)), since_opset(13, accepts(boolean | numbers)),
    since_opset(21, accepts(all)),
    before_opset(
        2, given(LayoutFact::negative_pad, rejected(Refusal::attribute, "a negative pad needs opset 2"))),
    before_opset(19, when("mode", "wrap", rejected(Refusal::attribute, "the mode wrap needs opset 19"))));

inline constexpr auto Reshape = declare<families::Reshape<1, 2>>(
    framework, "Reshape", releases, reshape_schema, since_opset(19, accepts(all - nibbles)),
    since_opset(21, accepts(all)),
    since_opset(14, unless("allowzero", "0|1", unknown("the text defines allowzero only as 0 or 1"))));

inline constexpr auto Transpose =
    declare<families::Transpose<1>>(framework, "Transpose", releases, transpose_schema);

inline constexpr auto Unsqueeze =
    declare<families::Unsqueeze<1, 2>>(framework, "Unsqueeze", releases, unsqueeze_schema,
                                       before_opset(11, no_negative_axis), since_opset(21, accepts(all)));

}  // namespace onnx
OPSEM_END_NAMESPACE
