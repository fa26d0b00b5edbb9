// PyTorch's pad, reshape, permute, transpose and unsqueeze.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto any_layout = group(
    releases, accepts(all - nibbles), on(nibbles, unknown("opsem does not know the four-bit shell types")));

inline constexpr auto pad_value_in_range =
    given(LayoutFact::value_overflows, rejected(Refusal::attribute, "the value overflows the type"));

/// A lone element of a narrow float is filled without that check.
inline constexpr auto constant_pad =
    when("mode", "constant", PadMode::constant,
         to(half_floats | float8s, given(Situation::attribute, Route::through_float32)),
         given(LayoutFact::removes_too_much, rejected(Refusal::shape, "the pads remove more than there is")),
         on(integers | float32, pad_value_in_range),
         on(half_floats | float8s, given(LayoutFact::output_is_not_single, pad_value_in_range)));

inline constexpr auto image_pad =
    unless("mode", "constant",
           unless("value", "None|0|-0|0.0|-0.0", rejected(Refusal::attribute, "this mode takes no value")),
           given(LayoutFact::pads_no_image,
                 rejected(Refusal::shape, "this mode pads one to three axes after one or two leading ones")));

inline constexpr auto reflect_or_replicate_pad = group(
    when("mode", "reflect|replicate", accepts(signed_integers | uint8 | floats),
         given(LayoutFact::empty_beyond_batch, rejected(Refusal::shape, "only the batch can be empty")),
         given(LayoutFact::padded_axes_vanish, rejected(Refusal::shape, "every padded axis would be empty"))),
    when("mode", "replicate", PadMode::edge, PadCrop::last),
    when("mode", "reflect", PadMode::reflect, PadCrop::last,
         given(LayoutFact::pad_reaches_dim, rejected(Refusal::shape, "a pad must be shorter than its dim"))));

inline constexpr auto circular_pad = when(
    "mode", "circular", PadMode::wrap, PadCrop::first,
    given(LayoutFact::pad_exceeds_dim, rejected(Refusal::shape, "a pad cannot wrap around more than once")),
    given(LayoutFact::pad_exceeds_rest,
          unknown("opsem does not follow a circular pad that copies onto itself")),
    given(Situation(LayoutFact::removes_all) | LayoutFact::nonempty_output,
          all_unspecified("it copies from its uninitialized output")));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto reshape =
    declare<families::Reshape<1>>(framework, "reshape", any_layout, list_attribute("shape"),
                                  ReshapeZero::literal, ReshapeBesideZero::ambiguous);

inline constexpr auto permute =
    declare<families::Transpose<1>>(framework, "permute", any_layout, list_attribute("dims"));

inline constexpr auto transpose = declare<families::Transpose<1>>(
    framework, "transpose", any_layout, required_attribute("dim0", AttributeType::integer),
    required_attribute("dim1", AttributeType::integer), TransposeOrder::dim0_and_dim1);

inline constexpr auto unsqueeze = declare<families::Unsqueeze<1>>(
    framework, "unsqueeze", any_layout, list_attribute("dim", "required", AttributeType::integer));

}  // namespace torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto pad = declare<families::Pad<1>>(
    framework, "nn.functional.pad", any_layout, list_attribute("pad"), PadList::pairs_from_last,
    choice("mode", "constant|reflect|replicate|circular", "constant"),
    optional_attribute("value", AttributeType::real), constant_pad, image_pad, reflect_or_replicate_pad,
    circular_pad);

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
