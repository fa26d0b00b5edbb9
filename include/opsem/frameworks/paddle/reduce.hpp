// Paddle's reductions and softmax, as functions of the dynamic graph.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/reduction.hpp"
#include "opsem/op/families/softmax.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto over_axes =
    group(recorded("3.3.1"), ReductionAxisRange::scalar_has_one,
          given(ReductionFact::rank_above_9, bad_shape("the rank must not be above 9")));

inline constexpr auto any_reduction =
    group(over_axes, attribute("keepdim", AttributeType::boolean, "false"),
          when("keepdim", "true", ReducedDims::kept),
          given(Situation::repeated_axes, bad_attribute("an axis is listed twice")));

inline constexpr auto several_axes = optional_attribute("axis", AttributeType::integers);
inline constexpr auto summed_types = boolean | signed_integers | uint8 | floats;

inline constexpr auto converts_first = group(optional_attribute("dtype", AttributeType::dtype),
                                             accepts(summed_types | float8s), halves_through_float32);

inline constexpr auto value_search =
    group(Reducer::value, several_axes, accepts(wide_floats | int32 | int64), TieWinner::last,
          UnsteadySets::zeros, VectorSearch::whole_tensor, on(floats, SetOrder::last_axis_outermost),
          given(ReductionFact::rank_above_6, SetOrder::row_major),
          given(ReductionFact::empty_sets, bad_shape("a reduced axis has no elements to choose from")));

inline constexpr auto index_search = group(
    Reducer::index, optional_attribute("axis", AttributeType::integer),
    attribute("dtype", AttributeType::dtype, "int64"), accepts(wide_floats | uint8 | int16 | int32 | int64),
    reduces(int32 | int64), NanRank::unordered, SearchSeed::finite, EmptySetResult::unspecified,
    unless("axis", "None", when("keepdim", "true", ReducedDims::kept_and_scalar_gains_one),
           given(ReductionFact::rank_above_6, bad_shape("with an axis, the rank must not be above 6"))));

inline constexpr auto reduction = declarer<families::Reduction>(framework, any_reduction);

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto argmax = reduction("argmax", index_search, Extreme::largest);
inline constexpr auto argmin = reduction("argmin", index_search, Extreme::smallest);
inline constexpr auto max = reduction("max", value_search, Extreme::largest);
inline constexpr auto min = reduction("min", value_search, Extreme::smallest);
inline constexpr auto sum =
    reduction("sum", Reducer::sum, several_axes, converts_first, accepts(summed_types), reduces(summed_types),
              on(boolean | int32, ReducedType::int64), to(half_floats, PartialSums::in_element_type),
              on(half_floats, computes_in<float32>, Operands::unpromoted),
              on(summed_types, to(float8s, unknown("opsem has no sum in float8"))));
inline constexpr auto mean = reduction(
    "mean", Reducer::mean, several_axes, converts_first, reduces(boolean | int32 | int64 | wide_floats),
    to(boolean | integers, computes_in<float32>), to(integers, EmptySetResult::unspecified));

}  // namespace paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto softmax = declare<families::Softmax>(
    framework, "nn.functional.softmax", over_axes, converts_first, reduces(wide_floats),
    attribute("axis", AttributeType::integer, "-1"), SoftmaxFloor::minus_64,
    given(ReductionFact::input_is_0d, SoftmaxSpecials::unread),
    to(float32, given(ReductionFact::long_rows, SoftmaxSpecials::all_unsteady)));

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
