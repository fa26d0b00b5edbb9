// OpenVINO's reductions, whose axes are a constant of the model, and Softmax.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/reduction.hpp"
#include "opsem/op/families/softmax.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto over_axes =
    group(releases, ReductionAxisRange::scalar_has_one,
          cpu(on(float64, computes_in<float32>), within_float32,
              on(nibbles | float8s, unknown("opsem has no reduction of this type in the plugin"))));

inline constexpr auto plugin_without_axes = cpu(given(
    Situation::no_axes,
    before("2026.5", when("keep_dims", "false",
                          given(ReductionFact::rank_above_1,
                                on(numbers, bad_shape("without axes, this release needs keep_dims"))))),
    given(ReductionFact::rank_above_5, unknown("without axes and above rank 5, the plugin loses elements"))));

inline constexpr auto any_reduction =
    group(over_axes, accepts_axes(integers), NoAxes::reduce_none, plugin_without_axes,
          attribute("keep_dims", AttributeType::boolean, "false"),
          when("keep_dims", "true", ReducedDims::kept,
               given(Situation::some_axes,
                     given(ReductionFact::input_is_0d, bad_shape("a 0-d tensor has no dim to keep")))),
          given(ReductionFact::axes_above_1d, bad_shape("the axes must be 0-d or 1-d")),
          core(accepts(core_types), half_precision, on(integers, PartialSums::in_element_type)),
          cpu(accepts(numbers), on(integers, computes_in<float32>),
              on(float32, to(as_int32, Route::through_int32))));

inline constexpr auto value_search =
    group(Reducer::value, core(accepts(core_types | bytes), NanRank::unordered, SearchSeed::infinite),
          cpu(NanRank::restarts, TieWinner::last, SearchSeed::finite, on(float16, SearchSeed::infinite),
              VectorSearch::rows, UnsteadySets::zeros_and_nan));

inline constexpr auto reduction = declarer<families::ReductionByInput>(both_backends, any_reduction);

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto ReduceMax =
    reduction("ReduceMax", value_search, Extreme::largest, core(on(float32, SearchSeed::finite)));
inline constexpr auto ReduceMin = reduction("ReduceMin", value_search, Extreme::smallest);
inline constexpr auto ReduceSum = reduction("ReduceSum", Reducer::sum);
inline constexpr auto ReduceMean =
    reduction("ReduceMean", Reducer::mean, EmptySetResult::zero,
              cpu(given(Situation(ReductionFact::rank_above_5) | ReductionFact::axes_out_of_sequence,
                        on(float32, to(integers, CastNearestOrLowest{})),
                        quirk("its fallback kernel rounds an integer mean to nearest"))));

inline constexpr auto Softmax = declare<families::Softmax>(
    both_backends, "Softmax", over_axes, attribute("axis", AttributeType::integer, "1"), accepts(floats),
    cpu(SoftmaxSpecials::only_nan_unsteady, given(ReductionFact::input_is_0d, SoftmaxSpecials::unread),
        on(boolean | integers, unknown("opsem has no Softmax of integers in the plugin"))));

}  // namespace openvino
OPSEM_END_NAMESPACE
