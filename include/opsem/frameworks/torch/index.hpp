// PyTorch's slices and gathers.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/gather.hpp"
#include "opsem/op/families/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto sliced_view =
    group(releases, accepts(all),
          given(SliceFact::zero_dim_data, rejected(Refusal::shape, "a 0-d tensor has no dim to slice")));

inline constexpr auto stepped_view = group(
    sliced_view, attribute("dim", AttributeType::integer, "0"),
    optional_attribute("start", AttributeType::integer), optional_attribute("end", AttributeType::integer),
    attribute("step", AttributeType::integer, "1"), SliceClamp::with_wrapping_count,
    given(SliceFact::backwards, rejected(Refusal::attribute, "the step must be positive")),
    given(SliceFact::stride_wraps, rejected(Refusal::attribute, "the step overflows the view's stride")));

inline constexpr auto gather_along_dim =
    group(releases, required_attribute("dim", AttributeType::integer), index_types(int32 | int64),
          NegativeIndex::out_of_range, IndexOutOfRange::refused);

inline constexpr auto gathered_types = boolean | signed_integers | uint8 | floats;

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto aten_slice =
    declare<families::SliceAlongDim>(framework, "ops.aten.slice", stepped_view);
inline constexpr auto aten_slice_Tensor =
    declare<families::SliceAlongDim>(framework, "ops.aten.slice.Tensor", stepped_view);
inline constexpr auto narrow = declare<families::SliceByLength>(
    framework, "narrow", sliced_view, required_attribute("dim", AttributeType::integer),
    required_attribute("start", AttributeType::integer),
    required_attribute("length", AttributeType::integer));

inline constexpr auto index_select = declare<families::GatherSlices>(
    framework, "index_select", gather_along_dim, IndexShape::list, accepts(all),
    given(GatherFact::data_below_rank_two, accepts(gathered_types | float8s)),
    unless("dim", "0|1", on(nibbles, unknown("it takes four bits only where it can copy whole runs"))));
inline constexpr auto gather = declare<families::GatherSingleElements>(
    framework, "gather", gather_along_dim, IndexFit::within_unless_empty, accepts(gathered_types),
    given(GatherFact::empty_indices, accepts(all), index_types(all)));

}  // namespace torch
OPSEM_END_NAMESPACE
