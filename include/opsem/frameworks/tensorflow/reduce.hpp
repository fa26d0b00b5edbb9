// TensorFlow's reductions and Softmax.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/reduction.hpp"
#include "opsem/op/families/softmax.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto any_reduction = group(
    recorded("2.19.1"), accepts(numbers), accepts_axes(int32 | int64), NoAxes::reduce_none,
    attribute("keep_dims", AttributeType::boolean, "false"), when("keep_dims", "true", ReducedDims::kept),
    given(Situation::repeated_axes, rejected(Refusal::value, "an axis is listed twice")));

/// Where each set has one element, this and the search for a value copy the input.
inline constexpr auto summation =
    group(on(float16, PartialSums::in_element_type), given(ReductionFact::one_term, SumStart::first_term));

inline constexpr auto value_search =
    group(Reducer::value, TieWinner::last, UnsteadySets::zeros, VectorSearch::rows,
          on(floats, SetOrder::last_run_outermost), on(half_floats, VectorSearch::rows_and_columns),
          on(wide_floats, SearchedSubnormals::flushed), on(bfloat16, SearchedSubnormals::tie_with_zero),
          given(ReductionFact::one_term, SearchedSubnormals::ordered));

inline constexpr auto index_search =
    group(recorded("2.19.1"), Reducer::index, accepts(boolean | numbers), accepts_axes(int32 | int64),
          attribute("output_type", AttributeType::dtype, "int64"), reduces(int32 | int64),
          ReductionAxisBits::low_32,
          given(ReductionFact::axes_are_int16, unknown("the kernel reads past an int16 dimension")),
          NanRank::unordered, SearchSeed::finite, on(flushed_types, SearchedSubnormals::tie_with_zero),
          given(ReductionFact::axes_are_1d, bad_shape("the dimension must be 0-d")),
          given(ReductionFact::axes_above_1d, bad_shape("the dimension must be 0-d")),
          given(ReductionFact::rank_above_7, bad_shape("the rank must not be above 7")),
          given(ReductionFact::empty_sets, bad_shape("the axis has no elements to choose from")));

inline constexpr auto reduction = declarer<families::ReductionByInput>(framework, any_reduction);
inline constexpr auto arg_reduction = declarer<families::ReductionByInput>(framework, index_search);

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto ArgMax =
    arg_reduction("ArgMax", Extreme::largest, reduces(int16 | uint16 | int32 | int64));
inline constexpr auto ArgMin = arg_reduction("ArgMin", Extreme::smallest);
inline constexpr auto Max = reduction("Max", value_search, Extreme::largest);
inline constexpr auto Min = reduction("Min", value_search, Extreme::smallest);
inline constexpr auto Sum = reduction("Sum", summation, Reducer::sum);
inline constexpr auto Mean = reduction("Mean", summation, Reducer::mean);

inline constexpr auto Softmax = declare<families::Softmax>(
    framework, "Softmax", recorded("2.19.1"), accepts(floats), on(half_floats, PartialSums::in_element_type),
    on(float32 | bfloat16, SoftmaxSpecials::unsteady,
       quirk("with oneDNN on, NaN does not reach the whole set, and a rank above 5 is refused")),
    given(ReductionFact::input_is_0d, bad_shape("the logits must not be 0-d")));

}  // namespace tensorflow
OPSEM_END_NAMESPACE
