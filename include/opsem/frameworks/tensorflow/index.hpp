// TensorFlow's StridedSlice, Slice and GatherV2.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/gather.hpp"
#include "opsem/op/families/masked_slice.hpp"
#include "opsem/op/families/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto indexing_op = group(recorded("2.19.1"), accepts(all - nibbles));

inline constexpr auto slicing_op =
    group(indexing_op, given(SliceFact::bound_types_differ, bad_type("the bounds must have one type")),
          given(SliceFact::rank_above_eight,
                unknown("above rank 8, the alignment of a slice decides whether it is refused")));

constexpr auto bit_mask(std::string_view name) { return attribute(name, AttributeType::integer, "0"); }

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto StridedSlice = declare<families::MaskedSlice>(
    framework, "StridedSlice", slicing_op, index_types(int16 | int32 | int64), bit_mask("begin_mask"),
    bit_mask("end_mask"), bit_mask("ellipsis_mask"), bit_mask("new_axis_mask"), bit_mask("shrink_axis_mask"),
    SliceMasks::bits, SliceClamp::as_python, ShrunkAxis::needs_positive_stride);
inline constexpr auto Slice =
    declare<families::SliceBySizes>(framework, "Slice", slicing_op, index_types(int32 | int64));

inline constexpr auto GatherV2 = declare<families::GatherBatchedSlices>(
    framework, "GatherV2", indexing_op, attribute("batch_dims", AttributeType::integer, "0"),
    index_types(int16 | int32 | int64), gather_axis_types(int32 | int64), NegativeIndex::out_of_range,
    IndexOutOfRange::refused_if_read, given(GatherFact::zero_dim_data, bad_shape("params must have an axis")),
    given(GatherFact::axis_is_a_list, bad_shape("the axis must be 0-d")));

}  // namespace tensorflow
OPSEM_END_NAMESPACE
