// ONNX Runtime's reductions and Softmax.
#pragma once

#include "opsem/frameworks/onnx/reduce.hpp"
#include "opsem/frameworks/onnxruntime/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

using detail::onnx::arg_schema;
using detail::onnx::later_reduce_schema;
using detail::onnx::reduce_sum_schema;
using detail::onnx::softmax_schema;

/// float16 is cast to float32, by a form of Cast that came with opset 6.
constexpr auto with_float16_casts(DTypeSet types) {
  return group(accepts(types), kernels(6, types | float16));
}

/// An empty input takes a path of its own. From `checked_opset`, shape inference has tested the axes before.
constexpr auto axes_of_empty_inputs(int checked_opset) {
  return group(given(ReductionFact::empty_input, ReductionAxisRange::negatives_ignored, NoAxes::reduce_all),
               before_opset(checked_opset, given(ReductionFact::empty_input, ReductionAxisRange::unchecked),
                            given(ReductionFact::input_is_0d, ReductionAxisRange::unchecked)),
               quirk("on an empty input, negative axes and noop_with_empty_axes are ignored"));
}

inline constexpr auto reduced_types = wide_floats | int32 | int64;

inline constexpr auto empty_sum_inputs = axes_of_empty_inputs(11);

inline constexpr auto runtime_sum =
    group(releases, with_float16_casts(reduced_types), given(ReductionFact::last_axes, SumStart::first_term),
          unless("noop_with_empty_axes", "1", given(ReductionFact::input_is_0d, SumStart::zero)));

/// From opset 18 there is no float16 kernel, and the operator's function body runs.
inline constexpr auto expanded_squares = since_opset(
    18, on(float16,
           when("noop_with_empty_axes", "1",
                given(ReductionFact::empty_input,
                      given(Situation::no_axes, bad_shape("the result's shape is not the inferred one"))))));

inline constexpr auto runtime_extreme = group(
    releases, later_reduce_schema, Reducer::value, with_float16_casts(reduced_types),
    kernels(12, reduced_types | float16 | bytes), kernels(20, reduced_types | float16 | bytes | boolean),
    axes_of_empty_inputs(12), NanRank::unordered, VectorSearch::matrix_views,
    on(floats, UnsteadySets::zeros_and_nan), on(int64, UnsteadySets::bit_31),
    on(integers, EmptySetResult::zero),
    on(boolean,
       given(ReductionFact::empty_sets_have_results, bad_shape("an empty set of bools has no extreme"))));

inline constexpr auto runtime_arg = group(
    releases, arg_schema, with_float16_casts(reduced_types | bytes), axes_of_empty_inputs(11),
    NanRank::unordered, when("select_last_index", "0|None", given(ReductionFact::all_axes, NanRank::wins)),
    given(ReductionFact::empty_sets_have_results, bad_shape("the axis has no elements to choose from")));

inline constexpr auto sum_reduction = declarer<families::ReductionByEither>(framework, runtime_sum);
inline constexpr auto extreme_reduction = declarer<families::ReductionByEither>(framework, runtime_extreme);
inline constexpr auto arg_reduction = declarer<families::Reduction>(framework, runtime_arg);

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto ArgMax = arg_reduction("ArgMax", Extreme::largest);
inline constexpr auto ArgMin = arg_reduction("ArgMin", Extreme::smallest);
inline constexpr auto ReduceMax = extreme_reduction("ReduceMax", Extreme::largest);
inline constexpr auto ReduceMin = extreme_reduction("ReduceMin", Extreme::smallest);
inline constexpr auto ReduceSum =
    sum_reduction("ReduceSum", reduce_sum_schema, empty_sum_inputs, Reducer::sum);
inline constexpr auto ReduceSumSquare = sum_reduction(
    "ReduceSumSquare", later_reduce_schema, empty_sum_inputs, Reducer::sum_of_squares, expanded_squares);
inline constexpr auto ReduceMean =
    sum_reduction("ReduceMean", later_reduce_schema, empty_sum_inputs, Reducer::mean, EmptySetResult::zero);

inline constexpr auto Softmax = declare<families::Softmax>(
    framework, "Softmax", releases, softmax_schema, with_float16_casts(wide_floats),
    before_opset(11, given(ReductionFact::empty_input, ReductionAxisRange::unchecked)));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
