// The ONNX standard's pools.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/frameworks/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto pool_schema = group(
    required_attribute("kernel_shape", AttributeType::integers), kernel_from("kernel_shape"),
    optional_attribute("strides", AttributeType::integers), strides_from("strides"),
    dilations_from("dilations"), optional_attribute("pads", AttributeType::integers), pads_from("pads"),
    PaddingListForm::begins_then_ends, choice("auto_pad", "NOTSET|VALID|SAME_UPPER|SAME_LOWER", "NOTSET"),
    when("auto_pad", "VALID", WindowPadding::valid),
    when("auto_pad", "SAME_UPPER", WindowPadding::same_upper),
    when("auto_pad", "SAME_LOWER", WindowPadding::same_lower),
    since_opset(10, attribute("ceil_mode", AttributeType::integer, "0")), positive_pool_kernel);

inline constexpr auto max_pool_schema =
    group(since_opset(10, optional_attribute("dilations", AttributeType::integers)),
          since_opset(8, attribute("storage_order", AttributeType::integer, "0"), one_or_two_outputs("1"),
                      when("num_outputs", "2", PoolIndices::in_tensor,
                           unless("storage_order", "0", PoolIndices::in_tensor_by_columns))));

inline constexpr auto average_pool_schema =
    group(PoolReduction::average, since_opset(19, optional_attribute("dilations", AttributeType::integers)),
          since_opset(7, attribute("count_include_pad", AttributeType::integer, "0"),
                      unless("count_include_pad", "0", AverageDivisor::taps_within_padding)));

inline constexpr auto pool_types =
    group(releases, accepts(floats - bfloat16), since_opset(22, accepts(floats)));

inline constexpr auto pool_text =
    group(positive_pool_strides, positive_pool_dilations, no_negative_pool_padding,
          unless("auto_pad", "NOTSET",
                 given(PoolFact::pads_listed, bad_attribute("pads cannot be given with auto_pad"))),
          when("auto_pad", "NOTSET",
               unless("ceil_mode", "0|None", WindowRounding::ceil,
                      since_opset(22, WindowRounding::ceil_starting_inside))));

inline constexpr auto open_pool_maximum = group(PoolScan::open, PoolStart::minus_infinity);
inline constexpr auto open_pool_average = group(PoolSum::in_input_type, EmptyAverage::open);

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto MaxPool = declare<families::Pool>(
    framework, "MaxPool", pool_types, since_opset(12, accepts(bytes | (floats - bfloat16))),
    since_opset(22, accepts(bytes | floats)), pool_schema, max_pool_schema, pool_text, open_pool_maximum);
inline constexpr auto AveragePool = declare<families::Pool>(
    framework, "AveragePool", pool_types, pool_schema, average_pool_schema, pool_text, open_pool_average);
inline constexpr auto GlobalMaxPool =
    declare<families::Pool>(framework, "GlobalMaxPool", pool_types, PoolWindows::global, open_pool_maximum);
inline constexpr auto GlobalAveragePool =
    declare<families::Pool>(framework, "GlobalAveragePool", pool_types, PoolWindows::global,
                            PoolReduction::average, open_pool_average);

}  // namespace onnx
OPSEM_END_NAMESPACE
