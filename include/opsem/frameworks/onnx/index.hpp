// The ONNX standard's Slice, Gather and GatherElements. ONNX Runtime shares their schemas.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/gather.hpp"
#include "opsem/op/families/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto indexed_types =
    group(accepts(boolean | (numbers - bfloat16)), since_opset(13, accepts(boolean | numbers)),
          index_types(int32 | int64));

inline constexpr auto slice_schema = group(
    indexed_types, SliceClamp::starting_inside,
    given(SliceFact::zero_dim_data, rejected(Refusal::shape, "0-d data has no axis to slice")),
    before_opset(10, required_attribute("starts", AttributeType::integers),
                 required_attribute("ends", AttributeType::integers),
                 optional_attribute("axes", AttributeType::integers),
                 given(SliceFact::bound_inputs,
                       rejected(Refusal::attribute, "the bounds are attributes at this opset"))),
    since_opset(
        10,
        given(SliceFact::no_bound_inputs,
              rejected(Refusal::attribute, "starts and ends are required inputs at this opset")),
        given(SliceFact::bound_types_differ, rejected(Refusal::dtype, "the bounds must have one type"))));

inline constexpr auto gather_schema =
    group(indexed_types, attribute("axis", AttributeType::integer, "0"), NegativeIndex::from_the_end,
          IndexOutOfRange::refused,
          given(GatherFact::zero_dim_data, rejected(Refusal::shape, "0-d data has no axis to gather along")));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Slice = declare<families::SliceByAxesAndSteps>(
    framework, "Slice", releases, slice_schema, before_opset(11, SliceAxes::non_negative));
inline constexpr auto Gather =
    declare<families::GatherSlices>(framework, "Gather", releases, gather_schema, IndexShape::any,
                                    before_opset(11, NegativeIndex::out_of_range));
inline constexpr auto GatherElements = declare<families::GatherSingleElements>(
    framework, "GatherElements", releases, first_opset(11), gather_schema, IndexFit::within);

}  // namespace onnx
OPSEM_END_NAMESPACE
