// TensorFlow's raw pools.
#pragma once

#include "opsem/frameworks/pool.hpp"
#include "opsem/frameworks/tensorflow/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto raw_pool =
    group(recorded("2.19.1"), WindowListForm::per_input_axis, WindowLayout::channels_last,
          required_attribute("ksize", AttributeType::integers), kernel_from("ksize"),
          required_attribute("strides", AttributeType::integers), strides_from("strides"),
          when("padding", "VALID", WindowPadding::valid), when("padding", "SAME", WindowPadding::same_upper),
          WindowRounding::truncated_sum, positive_pool_kernel, positive_pool_strides,
          given(PoolFact::no_strides, bad_attribute("strides cannot be empty")),
          when("data_format", "NCHW|NCDHW", WindowLayout::channels_first,
               quirk("channels can come first only with oneDNN, which TensorFlow turns on for recent CPUs")),
          given(PoolFact::batch_window, bad_attribute("it cannot pool over the batch")));

inline constexpr auto pool_paddings = choice("padding", "SAME|VALID", "required");
inline constexpr auto no_channel_pool = bad_attribute("it cannot pool over channels");

inline constexpr auto image_pool = group(PoolAxes::two, choice("data_format", "NHWC|NCHW", "NHWC"));
inline constexpr auto volume_pool =
    group(PoolAxes::three, accepts(bfloat16 | float32), pool_paddings,
          choice("data_format", "NDHWC|NCDHW", "NDHWC"), given(PoolFact::channel_window, no_channel_pool),
          given(PoolFact::channel_stride, no_channel_pool));

inline constexpr auto explicit_pool_padding =
    group(choice("padding", "SAME|VALID|EXPLICIT", "required"),
          optional_attribute("explicit_paddings", AttributeType::integers),
          when("padding", "EXPLICIT", pads_from("explicit_paddings"), PaddingListForm::pairs_per_input_axis,
               when("explicit_paddings", "None|[]", bad_attribute("EXPLICIT needs explicit_paddings"))),
          no_negative_pool_padding, pool_padding_below_kernel,
          given(PoolFact::other_axis_padded, bad_attribute("it cannot pad the batch or the channels")));

inline constexpr auto channel_pool =
    given(PoolFact::channel_window, PoolScan::nan_only_first, PoolStart::minus_infinity,
          given(PoolFact::eight_channel_taps, PoolScan::open),
          on(float64, given(PoolFact::four_channel_taps, PoolScan::open)),
          when("data_format", "NCHW", unknown("opsem pools over channels only where they come last")),
          when("padding", "EXPLICIT", bad_attribute("a window over channels takes no explicit padding")));

/// Its own kernels flush float32 and most of bfloat16, and oneDNN's flush bfloat16 alone.
inline constexpr auto pool_subnormals =
    group(on(float64, PoolSubnormals::flushed), on(bfloat16 | float32, PoolSubnormals::open));

inline constexpr auto pool_average = group(PoolReduction::average, PoolSum::in_input_type);

inline constexpr auto declare_pool = declarer<families::Pool>(framework, raw_pool);

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto MaxPool =
    declare_pool("MaxPool", image_pool, accepts(numbers - uint32 - uint64), explicit_pool_padding,
                 pool_subnormals, on(bfloat16, PoolStart::lowest_or_minus_infinity), channel_pool);
inline constexpr auto AvgPool = declare_pool("AvgPool", image_pool, accepts(floats), pool_paddings,
                                             pool_average, given(PoolFact::channel_window, no_channel_pool));
inline constexpr auto MaxPool3D = declare_pool("MaxPool3D", volume_pool, PoolScan::open, pool_subnormals);
inline constexpr auto AvgPool3D = declare_pool("AvgPool3D", volume_pool, pool_average);

}  // namespace tensorflow
OPSEM_END_NAMESPACE
