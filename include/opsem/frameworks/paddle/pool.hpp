// The pools of paddle.nn.functional, in the dynamic graph.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/frameworks/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto any_pool =
    group(recorded("3.3.1"), accepts(floats - bfloat16), WindowListForm::number_or_per_axis,
          when("data_format", "NHWC|NDHWC", WindowLayout::channels_last));

inline constexpr auto sliding_pool = group(
    required_attribute("kernel_size", AttributeType::integers), kernel_from("kernel_size"),
    optional_attribute("stride", AttributeType::integers), strides_from("stride"), PoolDefaultStride::kernel,
    integers_or("padding", "SAME|VALID|same|valid", "0"), pads_from("padding"),
    PaddingListForm::both_sides_or_pairs, when("padding", "SAME|same", WindowPadding::same_upper),
    when("padding", "[]", bad_attribute("padding cannot be empty")),
    when("stride", "[]", bad_attribute("stride cannot be empty")),
    given(PoolFact::no_kernel, bad_attribute("kernel_size cannot be empty")),
    given(PoolFact::zero_stride, bad_attribute("a stride cannot be 0")),
    attribute("ceil_mode", AttributeType::boolean, "false"), WindowRounding::truncated,
    when("ceil_mode", "true", WindowRounding::truncated_ceil,
         when("padding", "VALID|valid", bad_attribute("VALID cannot go with ceil_mode"))),
    PoolEndPadding::as_at_start);

inline constexpr auto image_pool = group(PoolAxes::two, choice("data_format", "NCHW|NHWC", "NCHW"));
inline constexpr auto volume_pool = group(PoolAxes::three, choice("data_format", "NCDHW|NDHWC", "NCDHW"));

inline constexpr auto pool_maximum = group(
    PoolScan::last_not_below, PoolStart::lowest_float32,
    attribute("return_mask", AttributeType::boolean, "false"),
    when("return_mask", "true", accepts(wide_floats), PoolScan::first_number, PoolIndices::in_plane,
         produces(int32), PoolMissingIndex::minus_one, PoolEndPadding::as_given, WindowPadding::listed,
         quirk("with return_mask, SAME pads nothing"),
         given(PoolFact::uneven_padding, bad_attribute("return_mask needs the same padding at both ends")),
         when("data_format", "NHWC|NDHWC", bad_attribute("return_mask needs channels first"))));

inline constexpr auto pool_average =
    group(PoolReduction::average, EmptyAverage::quotient, positive_pool_kernel, positive_pool_strides,
          attribute("exclusive", AttributeType::boolean, "true"),
          when("exclusive", "false", AverageDivisor::taps_within_padding));

inline constexpr auto pool_override =
    group(optional_attribute("divisor_override", AttributeType::real),
          unless("divisor_override", "None", AverageStep::rescales_by_override));

inline constexpr auto declare_pool = declarer<families::Pool>(framework, any_pool);

}  // namespace detail::paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto max_pool1d =
    declare_pool("nn.functional.max_pool1d", PoolAxes::one, sliding_pool, pool_maximum);
inline constexpr auto max_pool2d =
    declare_pool("nn.functional.max_pool2d", image_pool, sliding_pool, pool_maximum);
inline constexpr auto max_pool3d =
    declare_pool("nn.functional.max_pool3d", volume_pool, sliding_pool, pool_maximum);

inline constexpr auto avg_pool1d =
    declare_pool("nn.functional.avg_pool1d", PoolAxes::one, sliding_pool, pool_average);
inline constexpr auto avg_pool2d =
    declare_pool("nn.functional.avg_pool2d", image_pool, sliding_pool, pool_average, pool_override);
inline constexpr auto avg_pool3d =
    declare_pool("nn.functional.avg_pool3d", volume_pool, sliding_pool, pool_average, pool_override);

inline constexpr auto adaptive_avg_pool2d = declare_pool(
    "nn.functional.adaptive_avg_pool2d", image_pool, PoolWindows::adaptive, PoolReduction::average,
    EmptyAverage::quotient, required_attribute("output_size", AttributeType::integers),
    given(PoolFact::negative_output_size, unknown("a negative output size may crash it")));

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
