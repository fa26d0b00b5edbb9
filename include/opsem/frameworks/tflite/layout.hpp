// RESHAPE, TRANSPOSE and PADV2, where the output is quantized as the input is.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/keeping_scale.hpp"
#include "opsem/op/families/pad.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

using Reshaping = families::KeepingScale<families::Reshape<2>>;
using Transposing = families::KeepingScale<families::Transpose<2>>;
using Padding = families::KeepingScale<families::Pad<3>>;

inline constexpr auto moved_types = float32 | bytes | int16 | int32 | int64;
inline constexpr auto layout_op =
    group(accepts(all), on(all - moved_types, unknown("opsem does not know this type here")),
          list_types(int32), given(LayoutFact::empty_input, unknown("opsem needs an element here")));

/// XNNPACK does not check a shape or an order as the other kernels do, and opsem does not know what it makes
/// of them.
inline constexpr Framework undelegated = {framework.name, "reference|optimized"};
inline constexpr Framework litert_undelegated = {litert_framework.name, undelegated.backends};

inline constexpr auto reshape = group(layout_op, ReshapeZero::literal);
inline constexpr auto constant_pad =
    group(layout_op, list_types(int32 | int64), layout_ranks(0, 5), PadMode::constant, PadList::pairs,
          ListShape::two_columns, PadValueInput::one_element,
          optimized(PadValueInput::one_element_with_unsigned_zero),
          given(LayoutFact::negative_pad, rejected(Refusal::value, "a pad cannot be negative")));

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto RESHAPE = declare<Reshaping>(undelegated, "RESHAPE", recorded("2.19.1"), reshape);
inline constexpr auto TRANSPOSE =
    declare<Transposing>(undelegated, "TRANSPOSE", recorded("2.19.1"), layout_op, layout_ranks(0, 6));
inline constexpr auto PADV2 = declare_tflite<Padding>("PADV2", constant_pad);

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto RESHAPE = declare<Reshaping>(litert_undelegated, "RESHAPE", recorded("2.4.1"), reshape);
inline constexpr auto TRANSPOSE =
    declare<Transposing>(litert_undelegated, "TRANSPOSE", recorded("2.4.1"), layout_op, layout_ranks(0, 8));
inline constexpr auto PADV2 = declare_litert<Padding>("PADV2", constant_pad);

}  // namespace litert
OPSEM_END_NAMESPACE
