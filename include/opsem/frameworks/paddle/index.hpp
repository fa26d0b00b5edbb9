// Paddle's slices and gathers, as functions in the dynamic graph.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/gather.hpp"
#include "opsem/op/families/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto indexed_types = boolean | signed_integers | uint8 | floats | float8s;

inline constexpr auto slice_function =
    group(recorded("3.3.1"), accepts(indexed_types), required_attribute("axes", AttributeType::integers),
          required_attribute("starts", AttributeType::integers),
          required_attribute("ends", AttributeType::integers),
          given(SliceFact::rank_above_six, rejected(Refusal::shape, "the rank must be below 7")),
          given(SliceFact::repeated_axis,
                unknown("on a repeated axis it adds up the starts, and may read outside the tensor")));

inline constexpr auto gather_function = group(
    recorded("3.3.1"), index_types(int32 | int64), NegativeIndex::from_the_end,
    IndexOutOfRange::refused_if_read,
    given(GatherFact::zero_dim_data, rejected(Refusal::shape, "a 0-d tensor has no axis to gather along")),
    given(GatherFact::data_above_rank_eight, unknown("opsem does not know its limits above rank 8")));

inline constexpr auto unchecked_index_type =
    given(GatherFact::unusual_index_type, unknown("with indices of another type it writes nothing"));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto slice = declare<families::SliceByAttributes>(
    framework, "slice", slice_function, SliceClamp::as_python, SliceAxes::clamped,
    given(SliceFact::zero_dim_data, rejected(Refusal::shape, "a 0-d tensor has no axis to slice")),
    given(SliceFact::no_bounds, rejected(Refusal::attribute, "axes cannot be empty")));
inline constexpr auto strided_slice = declare<families::SliceByAttributes>(
    framework, "strided_slice", slice_function, required_attribute("strides", AttributeType::integers),
    SliceClamp::with_wrapping_count, SliceAxes::non_negative);

inline constexpr auto gather = declare<families::GatherSlices>(
    framework, "gather", gather_function, attribute("axis", AttributeType::integer, "0"),
    accepts(indexed_types - float16 - float8s), IndexShape::scalar_list_or_column,
    unless("axis", "0", unchecked_index_type),
    given(GatherFact::reads_empty_data, IndexOutOfRange::gives_zero,
          all_unspecified("from empty data it writes nothing")),
    given(GatherFact::axis_below_range, unknown("it does not check an axis below the range")));
inline constexpr auto index_select = declare<families::GatherSlices>(
    framework, "index_select", gather_function, attribute("axis", AttributeType::integer, "0"),
    accepts(boolean | int32 | int64 | bfloat16 | wide_floats), IndexShape::list_or_column);
inline constexpr auto take_along_axis = declare<families::GatherSingleElements>(
    framework, "take_along_axis", gather_function, required_attribute("axis", AttributeType::integer),
    attribute("broadcast", AttributeType::boolean, "true"),
    accepts(uint8 | int16 | int32 | int64 | wide_floats), IndexFit::within,
    when("broadcast", "true", IndexFit::broadcast),
    given(GatherFact::reads_empty_data, IndexOutOfRange::gives_zero), unchecked_index_type);

}  // namespace paddle
OPSEM_END_NAMESPACE
