// OpenVINO's MaxPool-14 and AvgPool-16. The earlier versions lack attributes, and are otherwise the same.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/frameworks/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto pool_node =
    group(required_attribute("kernel", AttributeType::integers), kernel_from("kernel"),
          required_attribute("strides", AttributeType::integers), strides_from("strides"),
          optional_attribute("dilations", AttributeType::integers), dilations_from("dilations"),
          optional_attribute("pads_begin", AttributeType::integers), pads_from("pads_begin"),
          optional_attribute("pads_end", AttributeType::integers), end_pads_from("pads_end"),
          choice("auto_pad", "explicit|valid|same_upper|same_lower|EXPLICIT|VALID|SAME_UPPER|SAME_LOWER",
                 "explicit"),
          when("auto_pad", "valid|VALID", WindowPadding::valid),
          when("auto_pad", "same_upper|SAME_UPPER", WindowPadding::same_upper),
          when("auto_pad", "same_lower|SAME_LOWER", WindowPadding::same_lower),
          choice("rounding_type", "floor|ceil|ceil_torch|FLOOR|CEIL|CEIL_TORCH", "floor"),
          when("rounding_type", "ceil|CEIL", WindowRounding::ceil),
          when("rounding_type", "ceil_torch|CEIL_TORCH", WindowRounding::ceil_starting_inside),
          given(PoolFact::no_spatial_axis, bad_shape("the input must be 3-d, 4-d or 5-d")),
          given(PoolFact::over_three_axes, bad_shape("the input must be 3-d, 4-d or 5-d")),
          given(PoolFact::no_kernel, bad_attribute("kernel cannot be empty")),
          given(PoolFact::kernel_below_one, bad_shape("a kernel size must be positive")),
          given(PoolFact::no_strides, bad_attribute("strides cannot be empty")),
          given(PoolFact::zero_stride, bad_attribute("a stride cannot be 0")),
          given(PoolFact::zero_dilation, bad_attribute("a dilation cannot be 0")),
          given(PoolFact::no_batch, bad_shape("the batch cannot be empty")),
          given(PoolFact::no_channels, bad_shape("it needs a channel")),
          given(PoolFact::span_exceeds_padded_input,
                bad_shape("the dilated kernel is larger than the padded input")),
          cpu(on(floats, computes_in<float32>), within_float32));

inline constexpr auto pool_maximum = group(
    one_or_two_outputs("2"), when("num_outputs", "2", PoolIndices::from_axis), PoolMissingIndex::zero,
    attribute("axis", AttributeType::integer, "0"),
    choice("index_element_type", "int64|int32|i64|i32", "int64"),
    when("index_element_type", "int32|i32", produces(int32)), on(floats, PoolStart::lowest_float32),
    core(accepts(core_types | bytes)),
    cpu(accepts(boolean | numbers | nibbles),
        on(boolean | nibbles | bfloat16 | (as_int32 - int32),
           unknown("the plugin converts this type, or lacks it")),
        on(int32,
           when("num_outputs", "1", unknown("without indices, the plugin may round int32 to float32")))));

/// The Python API spells the attribute with an underscore.
inline constexpr auto pool_divisor =
    group(attribute("exclude-pad", AttributeType::boolean, "true"),
          attribute("exclude_pad", AttributeType::boolean, "true"),
          given(PoolFact::padded, when("exclude-pad", "false", AverageDivisor::all_taps),
                when("exclude_pad", "false", AverageDivisor::all_taps)),
          quirk("it counts the taps that overhang in ceil mode only if some axis is padded"),
          when("exclude-pad", "true",
               when("exclude_pad", "true",
                    given(PoolFact::padding_reaches_span,
                          bad_attribute("a window could lie wholly in the padding")))));

inline constexpr auto pool_average =
    group(PoolReduction::average, EmptyAverage::quotient, core(accepts({})),
          cpu(accepts(boolean | numbers | nibbles), on(float32, to(bytes, CastNearestOrLowest{})),
              on(bytes, EmptyAverage::zero),
              on(boolean | as_int32 | nibbles,
                 unknown("the plugin converts this type, or lacks it on some CPUs"))));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto MaxPool =
    declare<families::Pool>(both_backends, "MaxPool", releases, pool_node, pool_maximum);
inline constexpr auto AvgPool = declare<families::Pool>(
    both_backends, "AvgPool", cpu(releases), core(read_in("2026.5.1", "src/core/src/op/avg_pool.cpp")),
    pool_node, pool_divisor, pool_average);

}  // namespace openvino
OPSEM_END_NAMESPACE
