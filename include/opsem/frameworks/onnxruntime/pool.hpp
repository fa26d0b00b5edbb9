// ONNX Runtime's pools. Plain float32 ones go to its library MLAS, and the rest to scalar loops.
#pragma once

#include "opsem/frameworks/onnx/pool.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

using detail::onnx::average_pool_schema;
using detail::onnx::max_pool_schema;
using detail::onnx::pool_schema;

inline constexpr auto pool_kernel =
    group(releases, accepts(float32), since_opset(7, accepts(float16 | float32)),
          on(float16, PoolStart::lowest_float32),
          given(PoolFact::no_spatial_axis, bad_shape("the input needs a spatial axis")),
          given(PoolFact::over_three_axes, bad_shape("it pools at most three axes")),
          given(PoolFact::empty_image, bad_shape("only the batch may be empty")));

inline constexpr auto sliding_pool =
    group(pool_padding_below_kernel, given(PoolFact::zero_stride, unknown("a zero stride crashes it")),
          WindowRounding::truncated, when("ceil_mode", "1", WindowRounding::ceil_starting_inside),
          NegativeSamePadding::is_halved, PoolSameSpan::undilated);

inline constexpr auto mlas_stray_read =
    given(PoolFact::negative_padding, unknown("with a negative padding it may read stray memory"));
inline constexpr auto mlas_negative_pads = group(given(PoolFact::small_image_window, mlas_stray_read),
                                                 given(PoolFact::small_volume_window, mlas_stray_read));

inline constexpr auto mlas_maximum =
    group(on(float16 | float32,
             unless("num_outputs", "2",
                    when("storage_order", "0|None", given(PoolFact::whole_plane, PoolScan::four_lanes),
                         given(PoolFact::small_image_window, PoolScan::four_columns),
                         given(PoolFact::small_volume_window, PoolScan::four_columns_from_start),
                         mlas_negative_pads))),
          given(PoolFact::dilated, PoolScan::first_number));

inline constexpr auto pool_average_kernels =
    group(before_opset(7, accepts({})),
          before_opset(19, unless("count_include_pad", "0", AverageDivisor::all_taps), EmptyAverage::quotient,
                       given(PoolFact::small_image_window, PoolSum::by_columns), mlas_negative_pads),
          since_opset(19, PoolEndPadding::read_as_pairs,
                      quirk("it takes the wrong entry of pads for the end of each axis but the last")));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto MaxPool = declare<families::Pool>(
    framework, "MaxPool", pool_kernel, since_opset(8, accepts(floats - bfloat16)),
    since_opset(12, accepts(bytes | (floats - bfloat16))), pool_schema, max_pool_schema, sliding_pool,
    mlas_maximum, PoolMissingIndex::minus_one_on_each_axis);
inline constexpr auto AveragePool =
    declare<families::Pool>(framework, "AveragePool", pool_kernel, pool_schema, average_pool_schema,
                            sliding_pool, pool_average_kernels);
inline constexpr auto GlobalMaxPool = declare<families::Pool>(framework, "GlobalMaxPool", pool_kernel,
                                                              PoolWindows::global, PoolScan::four_lanes);
inline constexpr auto GlobalAveragePool = declare<families::Pool>(
    framework, "GlobalAveragePool", pool_kernel, PoolWindows::global, PoolReduction::average);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
