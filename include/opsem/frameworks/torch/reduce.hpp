// PyTorch's reductions and softmax. An absent `dim` stands for None.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/op/families/reduction.hpp"
#include "opsem/op/families/softmax.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto reduced_numbers = signed_integers | uint8 | floats;

inline constexpr auto any_reduction =
    group(releases, ReductionAxisRange::scalar_has_one, attribute("keepdim", AttributeType::boolean, "false"),
          when("keepdim", "true", ReducedDims::kept),
          given(Situation::repeated_axes, bad_attribute("a dim is listed twice")));

inline constexpr auto converts_first =
    group(optional_attribute("dtype", AttributeType::dtype), accepts(all - nibbles), halves_through_float32,
          given(ReductionFact::empty_input,
                to(float8s | nibbles, unknown("opsem reduces no empty float8 or int4"))));

inline constexpr auto several_dims = optional_attribute("dim", AttributeType::integers);

/// No kernel is looked up for an empty result.
constexpr auto searches_among(DTypeSet types) {
  return group(accepts(types), given(ReductionFact::empty_output, accepts(all - (boolean - types))),
               given(ReductionFact::empty_sets, bad_shape("a reduced dim has no elements to choose from")));
}

inline constexpr auto index_search =
    group(Reducer::index, optional_attribute("dim", AttributeType::integer), searches_among(reduced_numbers),
          unless("dim", "None",
                 given(ReductionFact::one_term, accepts(all - boolean),
                       given(ReductionFact::input_is_0d, accepts(reduced_numbers)))));
inline constexpr auto value_search =
    group(Reducer::value, several_dims, searches_among(reduced_numbers | boolean), VectorSearch::long_runs,
          UnsteadySets::zeros);

inline constexpr auto any_softmax = group(releases, ReductionAxisRange::scalar_has_one, converts_first,
                                          reduces(floats), given(ReductionFact::empty_input, reduces(all)));

inline constexpr auto reduction = declarer<families::Reduction>(framework, any_reduction);

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto argmax = reduction("argmax", index_search, Extreme::largest);
inline constexpr auto argmin = reduction("argmin", index_search, Extreme::smallest);
inline constexpr auto amax = reduction("amax", value_search, Extreme::largest);
inline constexpr auto amin = reduction("amin", value_search, Extreme::smallest);
inline constexpr auto sum =
    reduction("sum", Reducer::sum, several_dims, converts_first, on(boolean | integers, ReducedType::int64),
              reduces(reduced_numbers | boolean), given(ReductionFact::empty_input, reduces(all)));
inline constexpr auto mean = reduction("mean", Reducer::mean, several_dims, converts_first, reduces(floats),
                                       to(half_floats, computes_in<float32>, Operands::unpromoted));

inline constexpr auto softmax = declare<families::Softmax>(framework, "softmax", any_softmax,
                                                           required_attribute("dim", AttributeType::integer));

}  // namespace torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto softmax = declare<families::Softmax>(framework, "nn.functional.softmax", any_softmax,
                                                           optional_attribute("dim", AttributeType::integer),
                                                           when("dim", "None", SoftmaxAxes::by_rank));

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
