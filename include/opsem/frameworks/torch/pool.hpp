// The pools of torch.nn.functional, on contiguous tensors.
#pragma once

#include "opsem/frameworks/pool.hpp"
#include "opsem/frameworks/torch/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto pool_positions =
    given(PoolFact::no_positions, bad_shape("a spatial axis cannot be empty"));
inline constexpr auto pool_channels = given(PoolFact::no_channels, bad_shape("it needs a channel"));

inline constexpr auto sliding_pool = group(
    releases, PoolBatch::optional, WindowListForm::one_or_per_axis,
    required_attribute("kernel_size", AttributeType::integers), kernel_from("kernel_size"),
    optional_attribute("stride", AttributeType::integers), strides_from("stride"), PoolDefaultStride::kernel,
    attribute("padding", AttributeType::integers, "0"), pads_from("padding"),
    attribute("ceil_mode", AttributeType::boolean, "false"),
    when("ceil_mode", "true", WindowRounding::ceil_starting_inside), positive_pool_kernel,
    positive_pool_strides, when("padding", "[]", bad_attribute("padding cannot be empty")),
    no_negative_pool_padding,
    given(PoolFact::padding_over_half_kernel, bad_attribute("a padding can be at most half the kernel")),
    pool_positions, pool_channels, some_pool_window);

inline constexpr auto pool_maximum =
    group(accepts(floats | signed_integers | uint8), PoolScan::last_nan, PoolStart::minus_infinity,
          attribute("dilation", AttributeType::integers, "1"), dilations_from("dilation"),
          positive_pool_dilations, given(PoolFact::no_dilations, bad_attribute("dilation cannot be empty")),
          attribute("return_indices", AttributeType::boolean, "false"),
          when("return_indices", "true", PoolIndices::in_plane));

inline constexpr auto pool_average =
    group(accepts(floats | int64), PoolReduction::average,
          attribute("count_include_pad", AttributeType::boolean, "true"),
          when("count_include_pad", "true", AverageDivisor::taps_within_padding));

inline constexpr auto pool_override =
    group(optional_attribute("divisor_override", AttributeType::integer),
          unless("divisor_override", "None", AverageStep::divides_by_override),
          when("divisor_override", "0", bad_attribute("divisor_override cannot be 0")));

/// With one output it is `mean`, which checks less.
inline constexpr auto adaptive_pool = group(
    releases, accepts(floats), PoolReduction::average, PoolWindows::adaptive, PoolBatch::optional,
    WindowListForm::number_or_per_axis, required_attribute("output_size", AttributeType::integers),
    given(PoolFact::negative_output_size, bad_attribute("an output size cannot be negative")),
    AverageStep::divides_by_axis, given(PoolFact::one_output, AverageStep::divides, EmptyAverage::quotient),
    given(PoolFact::several_outputs, pool_positions));

inline constexpr auto pool_by_mean = given(PoolFact::one_output, PoolBatch::any_axes);

inline constexpr auto declare_pool = declarer<families::Pool>(framework, sliding_pool);
inline constexpr auto declare_adaptive_pool = declarer<families::Pool>(framework, adaptive_pool);

}  // namespace detail::torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto max_pool1d = declare_pool("nn.functional.max_pool1d", PoolAxes::one, pool_maximum,
                                                when("return_indices", "false", accepts(floats)));
inline constexpr auto max_pool2d = declare_pool("nn.functional.max_pool2d", PoolAxes::two, pool_maximum);
inline constexpr auto max_pool3d = declare_pool("nn.functional.max_pool3d", PoolAxes::three, pool_maximum);

inline constexpr auto avg_pool1d = declare_pool("nn.functional.avg_pool1d", PoolAxes::one, pool_average);
inline constexpr auto avg_pool2d =
    declare_pool("nn.functional.avg_pool2d", PoolAxes::two, pool_average, pool_override);
inline constexpr auto avg_pool3d = declare_pool(
    "nn.functional.avg_pool3d", PoolAxes::three, pool_average, pool_override, accepts(wide_floats | int64),
    given(PoolFact::kernel_exceeds_input, bad_shape("the kernel must fit the input without its padding")));

inline constexpr auto adaptive_avg_pool1d =
    declare_adaptive_pool("nn.functional.adaptive_avg_pool1d", PoolAxes::one);
inline constexpr auto adaptive_avg_pool2d =
    declare_adaptive_pool("nn.functional.adaptive_avg_pool2d", PoolAxes::two, pool_by_mean);
inline constexpr auto adaptive_avg_pool3d = declare_adaptive_pool(
    "nn.functional.adaptive_avg_pool3d", PoolAxes::three, pool_by_mean,
    given(PoolFact::several_outputs, PoolSum::in_input_type, given(PoolFact::batched, pool_channels)));

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
