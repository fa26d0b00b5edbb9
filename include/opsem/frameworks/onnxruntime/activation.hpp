// ONNX Runtime's Clip and activations.
#pragma once

#include "opsem/frameworks/onnxruntime/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

using detail::onnx::with_alpha;

/// Up to opset 18, a type without a kernel runs the schema's function body, whose Where loses the sign of a
/// zero.
template <class... Parts>
constexpr auto as_function_from(int opset, DTypeSet types, const Parts&... parts) {
  return between_opsets(opset, 19, accepts(types), on(types - float32, parts...));
}

inline constexpr auto kernel_floats = float16 | float32;
inline constexpr auto by_polynomial = group(approximate(1, 2), on(float16, approximate(1)));

inline constexpr auto clipping =
    group(detail::onnx::clip_schema, BroadcastRule::zero_or_one_dim, kernels(6, kernel_floats),
          kernels(12, bytes | wide_integers | ieee_floats), before_opset(11, CrossedBounds::refused),
          between_opsets(11, 12, float32_range), misorders_int64, on(int64, bounds("-inf", "inf")),
          given(Situation::one_input, kernels(13, numbers), on(bfloat16, bounds("-inf", "inf"))));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Clip = declare<families::Bounded>(framework, "Clip", runtime, clipping);

inline constexpr auto Relu =
    unary("Relu", consumed_inputs, kernels(6, ieee_floats), kernels(14, int8 | int32 | ieee_floats),
          plain_bounds, lower_bound("0"),
          as_function_from(
              18, int8 | int32 | int64 | ieee_floats, misorders_int64,
              on(float16, given(Situation::x_stands_still, bounded_by(MaxNanOrSecond{}, MinOrFirst{})))));
inline constexpr auto LeakyRelu =
    unary("LeakyRelu", consumed_inputs, kernels(6, kernel_floats), with_alpha("0.01"), SlopeBelowZero{},
          as_function_from(16, ieee_floats, SlopeBelowZeroClearingZero{}));
inline constexpr auto ThresholdedRelu =
    unary("ThresholdedRelu", accepts(float32), kernels(6, kernel_floats), with_alpha("1"), Threshold{},
          as_function_from(18, ieee_floats, then(Sum{}, "0")));
inline constexpr auto Elu =
    unary("Elu", consumed_inputs, kernels(6, kernel_floats), with_alpha("1"),
          between_opsets(18, 19, accepts(ieee_floats)), ExponentialUnit{}, by_polynomial);
inline constexpr auto PRelu =
    binary("PRelu", consumed_inputs, BroadcastRule::numpy, kernels(7, kernel_floats), SlopeByProducts{},
           given(Situation::x_stands_still, SlopeUpToZero{}),
           as_function_from(16, int32 | int64 | ieee_floats, SlopeBelowZero{},
                            on(floats, SlopeBelowZeroClearingZero{})));
inline constexpr auto Sigmoid =
    unary("Sigmoid", consumed_inputs, kernels(6, ieee_floats), Logistic{}, by_polynomial);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
