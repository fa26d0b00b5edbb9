// The ONNX standard's reductions and Softmax. ONNX Runtime shares the schemas.
#pragma once

#include "opsem/frameworks/onnx/elementwise.hpp"
#include "opsem/op/families/reduction.hpp"
#include "opsem/op/families/softmax.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto keepdims_schema =
    group(attribute("keepdims", AttributeType::integer, "1"), when("keepdims", "1", ReducedDims::kept));

/// The axes became an input at `opset`.
constexpr auto reduce_schema(int opset) {
  return group(
      keepdims_schema, on(integers, PartialSums::in_element_type),
      before_opset(
          opset, optional_attribute("axes", AttributeType::integers),
          given(ReductionFact::axes_input, bad_attribute("the axes are an attribute at this opset"))),
      since_opset(opset, accepts_axes(int64), attribute("noop_with_empty_axes", AttributeType::integer, "0"),
                  when("noop_with_empty_axes", "1", NoAxes::reduce_none),
                  given(ReductionFact::axes_are_0d, bad_shape("the axes must be 1-d")),
                  given(ReductionFact::axes_above_1d, bad_shape("the axes must be 1-d"))));
}

inline constexpr auto reduce_sum_schema = reduce_schema(13);
inline constexpr auto later_reduce_schema = reduce_schema(18);

inline constexpr auto arg_schema =
    group(Reducer::index, keepdims_schema, attribute("axis", AttributeType::integer, "0"),
          since_opset(12, attribute("select_last_index", AttributeType::integer, "0"),
                      unless("select_last_index", "0", TieWinner::last)));

inline constexpr auto softmax_schema =
    group(before_opset(13, attribute("axis", AttributeType::integer, "1"), SoftmaxAxes::flattened_from_it),
          since_opset(13, attribute("axis", AttributeType::integer, "-1")));

constexpr auto zero_or_one(std::string_view name) {
  return unless(name, "0|1|None", unknown("the text gives a flag the values 0 and 1 only"));
}

inline constexpr auto summed_types = wide_integers | ieee_floats;

inline constexpr auto standard_reduction =
    group(releases, with_bfloat16_from(13, summed_types), zero_or_one("keepdims"),
          zero_or_one("noop_with_empty_axes"),
          given(Situation::repeated_axes, bad_attribute("an axis is listed twice")),
          when("noop_with_empty_axes", "1", given(Situation::no_axes, SumStart::first_term)));

inline constexpr auto standard_extreme =
    group(Reducer::value, UnsteadySets::zeros, since_opset(12, with_bfloat16_from(13, summed_types | bytes)),
          since_opset(20, accepts(summed_types | bytes | bfloat16 | boolean)));

inline constexpr auto standard_arg =
    group(releases, arg_schema, with_bfloat16_from(13, integers | ieee_floats), zero_or_one("keepdims"),
          given(ReductionFact::empty_sets, bad_shape("the axis has no elements to choose from")),
          between_opsets(11, 12, given(ReductionFact::empty_input, bad_shape("x must not be empty"))));

inline constexpr auto reduction = declarer<families::ReductionByEither>(framework, standard_reduction);

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto ArgMax =
    declare<families::Reduction>(framework, "ArgMax", standard_arg, Extreme::largest);
inline constexpr auto ArgMin =
    declare<families::Reduction>(framework, "ArgMin", standard_arg, Extreme::smallest);
inline constexpr auto ReduceMax =
    reduction("ReduceMax", later_reduce_schema, standard_extreme, Extreme::largest);
inline constexpr auto ReduceMin =
    reduction("ReduceMin", later_reduce_schema, standard_extreme, Extreme::smallest);
inline constexpr auto ReduceSum = reduction("ReduceSum", reduce_sum_schema, Reducer::sum);
inline constexpr auto ReduceSumSquare =
    reduction("ReduceSumSquare", later_reduce_schema, Reducer::sum_of_squares);
inline constexpr auto ReduceMean =
    reduction("ReduceMean", later_reduce_schema, Reducer::mean, EmptySetResult::unspecified);

inline constexpr auto Softmax = declare<families::Softmax>(
    framework, "Softmax", releases, softmax_schema, with_bfloat16_from(13, ieee_floats),
    before_opset(13, quirk("the evaluator does not flatten; the text and ONNX Runtime do")));

}  // namespace onnx
OPSEM_END_NAMESPACE
