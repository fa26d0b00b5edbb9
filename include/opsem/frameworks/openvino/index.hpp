// OpenVINO's Slice, StridedSlice, Gather and GatherElements. Bounds and axes are constants in its models.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/gather.hpp"
#include "opsem/op/families/masked_slice.hpp"
#include "opsem/op/families/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

/// The plugin holds 64-bit elements in 32 bits.
inline constexpr auto indexing_node =
    group(accepts(all), cpu(on(int64 | uint64, to(int64 | uint64, Route::through_int32)), within_float32,
                            on(nibbles, unknown("opsem has four bits only in the plugin's Convert"))));

inline constexpr auto slicing_node = group(
    releases, indexing_node, index_types(integers | nibbles), SliceClamp::starting_inside,
    cpu(given(SliceFact::step_below_int32, all_unspecified("the plugin cannot negate the step in int32")),
        given(SliceFact::bound_beyond_int64, unknown("opsem takes only bounds that fit int64"))));

constexpr auto list_mask(std::string_view name) { return attribute(name, AttributeType::integers, "[]"); }

inline constexpr auto strided_slice_masks =
    group(list_mask("begin_mask"), list_mask("end_mask"), list_mask("new_axis_mask"),
          list_mask("shrink_axis_mask"), list_mask("ellipsis_mask"), SliceMasks::lists);

inline constexpr auto strided_slice_faults = group(
    core(on(nibbles, unknown("the core takes four bits for a byte")),
         given(SliceFact::zero_dim_data, all_unspecified("from 0-d data the core writes nothing")),
         given(SliceFact::backwards_on_empty_axis, unknown("the core makes one stray element of none")),
         given(SliceFact::ellipsis_marked_twice, unknown("the core infers one shape and writes another"))),
    cpu(given(SliceFact::mark_without_bounds, unknown("the plugin reads outside its lists")),
        given(SliceFact::empty_ellipsis_in_matrix, unknown("the plugin may write outside its output")),
        given(SliceFact::reshaped_before_unnamed_axes,
              all_unspecified("the plugin loses the last axes, and writes part of the output"))));

inline constexpr auto gathering_node =
    group(indexing_node, NegativeIndex::from_the_end, cpu(IndexWidth::int32),
          given(GatherFact::zero_dim_data, bad_shape("0-d data has no axis to gather along")));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Slice = declare<families::SliceByStepsAndAxes>(
    both_backends, "Slice", slicing_node, core(accepts(all - nibbles)),
    given(SliceFact::zero_dim_data, bad_shape("0-d data has no axis to slice")));
inline constexpr auto StridedSlice = declare<families::MaskedSlice>(
    both_backends, "StridedSlice", slicing_node, stride_types(numbers | nibbles), strided_slice_masks,
    core(ShrunkAxis::at_begin), cpu(ShrunkAxis::at_masked_begin), strided_slice_faults);

inline constexpr auto Gather = declare<families::GatherBatchedSlices>(
    both_backends, "Gather", releases, gathering_node, attribute("batch_dims", AttributeType::integer, "0"),
    gather_axis_types(integers | nibbles), IndexOutOfRange::gives_zero,
    core(accepts(core_types | boolean | bytes), index_types(int32 | int64)),
    cpu(index_types(integers | nibbles),
        given(GatherFact::empty_data,
              all_unspecified("from empty data the plugin writes nothing, or crashes"))),
    given(GatherFact::batch_dims_below_range,
          unknown("it does not check batch_dims below the range, and reads outside the shape")));
inline constexpr auto GatherElements = declare<families::GatherSingleElements>(
    both_backends, "GatherElements", gathering_node, attribute("axis", AttributeType::integer, "0"),
    index_types(int32 | int64), IndexFit::equal, IndexOutOfRange::spoils_all, cpu(releases),
    core(read_in("2026.5.1", "src/core/src/op/gather_elements.cpp"), accepts({})));

}  // namespace openvino
OPSEM_END_NAMESPACE
