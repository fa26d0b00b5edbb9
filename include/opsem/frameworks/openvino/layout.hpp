// OpenVINO's Pad (version 12), Reshape, Transpose and Unsqueeze. Every input but the data is a constant.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

/// The plugin has no 64-bit types, even where it only copies.
inline constexpr auto layout_node = group(releases, accepts(all), list_types(integers | nibbles),
                                          cpu(on(int64 | uint64, Route::through_int32), within_float32));

/// The core pads four-bit elements as if they were bytes, and transposes only some shapes of them.
inline constexpr auto packed_kernel =
    core(on(nibbles, unknown("opsem does not follow the core on four-bit elements")));

inline constexpr auto pad_modes = group(
    choice("pad_mode", "constant|edge|reflect|symmetric|CONSTANT|EDGE|REFLECT|SYMMETRIC", "constant"),
    PadValueInput::unread, when("pad_mode", "constant|CONSTANT", PadMode::constant, PadValueInput::scalar),
    when("pad_mode", "edge|EDGE", PadMode::edge,
         given(LayoutFact::empty_axis_is_padded, bad_shape("an empty axis has no edge"))),
    when("pad_mode", "reflect|REFLECT", PadMode::reflect,
         given(LayoutFact::pad_reaches_dim, bad_shape("a pad must be shorter than its dim"))),
    when("pad_mode", "symmetric|SYMMETRIC", PadMode::symmetric,
         given(LayoutFact::pad_exceeds_dim, bad_shape("a pad cannot be longer than its dim"))));

/// The plugin keeps the constant as a float32, and clears the memory if that is zero.
inline constexpr auto plugin_pad =
    cpu(layout_ranks(1, max_rank),
        on(float8s, unknown("the plugin converts float8 to pad it, which opsem does not follow")),
        when("pad_mode", "constant|CONSTANT", PadValueInput::scalar_with_unsigned_zero),
        given(Situation::side_operand, on(integers - short_integers, Route::through_float32),
              on(float32, to(integers, CastNearestOrLowest{}))),
        given(Situation(LayoutFact::one_end_removes_too_much) | LayoutFact::nonempty_output,
              all_unspecified("it writes beyond its output")));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Pad = declare<families::PadByBeginsAndEnds>(
    both_backends, "Pad", layout_node, pad_modes, PadCrop::last, plugin_pad, packed_kernel);

inline constexpr auto Reshape = declare<families::Reshape<2>>(
    both_backends, "Reshape", layout_node, attribute("special_zero", AttributeType::boolean, "false"),
    ReshapeZero::literal, ReshapeBesideZero::copies_cancel,
    when("special_zero", "true", ReshapeZero::copies_dim, ReshapeCount::unchecked_after_copy));

inline constexpr auto Transpose = declare<families::Transpose<2>>(
    both_backends, "Transpose", layout_node, TransposeOrder::reversed_if_empty, packed_kernel,
    given(LayoutFact::negative_entry, rejected(Refusal::value, "an axis cannot be negative")),
    cpu(given(LayoutFact::narrow_list,
              unknown("the plugin can lose the input if the order has fewer than 32 bits")),
        given(Situation(LayoutFact::empty_input) | LayoutFact::only_unit_dims_move,
              unknown("the plugin makes this a Reshape, in which a 0 copies another dim"))));

inline constexpr auto Unsqueeze = declare<families::Unsqueeze<2>>(
    both_backends, "Unsqueeze", layout_node, list_types(numbers | nibbles), ListShape::scalar_or_vector,
    UnsqueezeAxes::in_output_merged, given(LayoutFact::empty_list, bad_shape("it needs an axis")));

}  // namespace openvino
OPSEM_END_NAMESPACE
