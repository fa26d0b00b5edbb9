// Caffe's Pooling layer.
#pragma once

#include "opsem/frameworks/caffe/layers.hpp"
#include "opsem/frameworks/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::caffe {

/// A number for both axes, or one for each. `lone` is for a height without a width, or the reverse.
template <class Lone>
constexpr auto pool_field(std::string_view both, std::string_view height, std::string_view width,
                          const Lone& lone) {
  return group(
      optional_attribute(both, AttributeType::integer), optional_attribute(height, AttributeType::integer),
      optional_attribute(width, AttributeType::integer), when(height, "None", unless(width, "None", lone)),
      when(width, "None", unless(height, "None", lone)));
}

inline constexpr auto lone_pool_field =
    bad_attribute("a field for the height and one for the width come together");
inline constexpr auto lone_kernel_field =
    group(WindowListForm::one_or_per_axis,
          given(PoolFact::has_kernel, unknown("Caffe ignores a lone kernel_h or kernel_w")));

inline constexpr auto pool_fields =
    group(PoolAxes::two, WindowListForm::height_and_width,
          pool_field("kernel_size", "kernel_h", "kernel_w", lone_kernel_field), kernel_from("kernel_size"),
          pool_field("stride", "stride_h", "stride_w", lone_pool_field), strides_from("stride"),
          pool_field("pad", "pad_h", "pad_w", lone_pool_field), pads_from("pad"),
          choice("pool", "MAX|AVE|STOCHASTIC", "MAX"), choice("engine", "DEFAULT|CAFFE", "DEFAULT"),
          attribute("global_pooling", AttributeType::boolean, "false"));

inline constexpr auto no_global_kernel = bad_attribute("global_pooling takes no kernel");

inline constexpr auto pool_windows =
    group(WindowRounding::ceil, given(PoolFact::padded, WindowRounding::ceil_starting_inside),
          quirk("without any padding, the last window may start beyond the input"), no_negative_pool_padding,
          given(PoolFact::negative_stride, bad_attribute("a stride cannot be negative")),
          given(PoolFact::no_batch, bad_shape("a blob cannot be empty")),
          given(PoolFact::empty_image, bad_shape("a blob cannot be empty")),
          when("global_pooling", "false", positive_pool_kernel, pool_padding_below_kernel, some_pool_window,
               given(PoolFact::zero_stride, bad_shape("a zero stride gives no valid shape"))),
          when("global_pooling", "true", PoolWindows::global, given(PoolFact::has_kernel, no_global_kernel),
               unless("kernel_h", "None", no_global_kernel), unless("kernel_w", "None", no_global_kernel),
               given(PoolFact::padded, bad_attribute("global_pooling takes no padding")),
               given(PoolFact::strided, bad_attribute("global_pooling takes no stride"))));

}  // namespace detail::caffe

namespace caffe {

using namespace detail::caffe;

inline constexpr auto Pooling = declare<families::Pool>(
    framework, "Pooling", recorded("1.0"), accepts(float32), pool_windows, pool_fields,
    when("pool", "AVE", PoolReduction::average, AverageDivisor::taps_within_padding, EmptyAverage::quotient),
    when("pool", "STOCHASTIC", bad_attribute("STOCHASTIC has no CPU kernel")));

}  // namespace caffe
OPSEM_END_NAMESPACE
