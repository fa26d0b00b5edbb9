// TensorFlow's Pad, PadV2, MirrorPad, Reshape, Transpose and ExpandDims.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto layout_op = group(recorded("2.19.1"), accepts(all), list_types(int32 | int64));

inline constexpr auto pad_op =
    group(layout_op, accepts(boolean | numbers), PadList::pairs, ListShape::two_columns,
          given(LayoutFact::negative_pad, bad_shape("a pad cannot be negative")));

inline constexpr auto constant_pad_op =
    group(pad_op, PadMode::constant, layout_ranks(0, 8),
          given(LayoutFact::over_six_blocks, bad_shape("no kernel takes so many padded axes")));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto Pad = declare<families::Pad<2>>(framework, "Pad", constant_pad_op);
inline constexpr auto PadV2 =
    declare<families::Pad<3>>(framework, "PadV2", constant_pad_op, PadValueInput::scalar);

inline constexpr auto MirrorPad = declare<families::Pad<2>>(
    framework, "MirrorPad", pad_op, layout_ranks(0, 5), choice("mode", "REFLECT|SYMMETRIC", "required"),
    when("mode", "REFLECT", PadMode::reflect,
         given(LayoutFact::pad_reaches_dim, bad_shape("a pad must be shorter than its dim"))),
    when("mode", "SYMMETRIC", PadMode::symmetric,
         given(LayoutFact::pad_exceeds_dim, bad_shape("a pad cannot be longer than its dim"))));

inline constexpr auto Reshape =
    declare<families::Reshape<2>>(framework, "Reshape", layout_op, ListShape::scalar_or_vector,
                                  ReshapeZero::literal, ReshapeBesideZero::zeros_ignored);

inline constexpr auto Transpose = declare<families::Transpose<2>>(
    framework, "Transpose", layout_op, accepts(all - nibbles),
    given(LayoutFact::negative_axis_moves,
          all_unspecified("a negative axis passes the checks, and then aborts")));

inline constexpr auto ExpandDims =
    declare<families::Unsqueeze<2>>(framework, "ExpandDims", layout_op, ListShape::one_element);

}  // namespace tensorflow
OPSEM_END_NAMESPACE
