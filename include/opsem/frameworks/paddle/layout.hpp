// Paddle's pad, reshape, transpose and unsqueeze, in the dynamic graph, with Python lists as arguments.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto layout_view = group(
    recorded("3.3.1"), accepts(boolean | signed_integers | uint8 | floats | float8s), layout_ranks(0, 9));

/// A constant pad goes to the operator `pad`, unless its list has a pair for all axes but two.
inline constexpr auto pad_of_any_axes =
    when("mode", "constant", PadMode::constant, accepts((signed_integers - int8) | (floats - float16)),
         given(LayoutFact::pads_other_than_all_but_two, PadList::pairs_from_last_to_fit, layout_ranks(0, 9),
               given(LayoutFact::nonempty_input, layout_ranks(0, 6)),
               given(LayoutFact::negative_pad,
                     rejected(Refusal::shape, "only a list for the spatial axes can have a negative pad"))),
         when("pad_from_left_axis", "true", given(LayoutFact::pads_every_axis, PadList::pairs)),
         given(LayoutFact::scalar_input, all_unspecified("it crashes on a 0-d input")));

inline constexpr auto pad3d_types = accepts(int32 | int64 | wide_floats);

/// Every other pad goes to `pad3d`.
inline constexpr auto pad_of_spatial_axes =
    group(given(LayoutFact::pads_all_but_two_axes, pad3d_types, PadList::pairs_from_last, layout_ranks(3, 5),
                when("data_format", "NLC|NHWC|NDHWC|nlc|nhwc|ndhwc", PadList::pairs_before_channels),
                when("data_format", "NCL|NLC|ncl|nlc", layout_ranks(3, 3)),
                when("data_format", "NCHW|NHWC|nchw|nhwc", layout_ranks(4, 4)),
                when("data_format", "NCDHW|NDHWC|ncdhw|ndhwc", layout_ranks(5, 5))),
          unless("mode", "constant", pad3d_types, PadCrop::last,
                 given(LayoutFact::pads_other_than_all_but_two,
                       rejected(Refusal::shape, "this mode needs a pair for each spatial axis"))),
          when("mode", "replicate", PadMode::edge), when("mode", "circular", PadMode::wrap),
          when("mode", "reflect", PadMode::reflect,
               given(Situation(LayoutFact::pad_reaches_dim) | LayoutFact::nonempty_input,
                     rejected(Refusal::shape, "a pad must be shorter than its dim"))));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto reshape =
    declare<families::Reshape<1>>(framework, "reshape", layout_view, list_attribute("shape"),
                                  ReshapeZero::copies_unless_empty, ReshapeBesideZero::zeros_paired);

inline constexpr auto transpose = declare<families::Transpose<1>>(
    framework, "transpose", layout_view, list_attribute("perm"), TransposeOrder::leading_axes);

inline constexpr auto unsqueeze = declare<families::Unsqueeze<1>>(
    framework, "unsqueeze", layout_view, layout_ranks(0, 8), list_attribute("axis"), UnsqueezeAxes::in_turn);

}  // namespace paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto pad = declare<families::Pad<1>>(
    framework, "nn.functional.pad", recorded("3.3.1"), list_attribute("pad"), PadList::pairs_from_last,
    choice("mode", "constant|reflect|replicate|circular", "constant"),
    attribute("value", AttributeType::real, "0"),
    choice("data_format", "NCL|NLC|NCHW|NHWC|NCDHW|NDHWC|ncl|nlc|nchw|nhwc|ncdhw|ndhwc", "None"),
    attribute("pad_from_left_axis", AttributeType::boolean, "true"),
    to(bfloat16, given(Situation::attribute, Route::through_float32)), pad_of_any_axes, pad_of_spatial_axes,
    quirk("an empty input gives the value everywhere, in any mode"));

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
