// What the elementwise operators of TFLite and LiteRT share, on tensors without a scale.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/tflite/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

/// The kernels take these types for quantized, and crash or give nonsense without a scale.
constexpr auto needs_scale(DTypeSet types) { return on(types, unknown("this type needs a scale")); }

/// The terms of an operator that is a quantized one too.
template <class... Parts>
constexpr auto without_scales(const Parts&... parts) {
  return given(Situation::no_scales, parts...,
               unless("output_scale", "None", unknown("an output with a scale needs inputs with scales")));
}

/// XNNPACK takes float32, and flushes subnormals.
template <class... Parts>
constexpr auto delegated_float(const Parts&... parts) {
  return backend("xnnpack", on(float32, unless("fused_activation_function", "TANH|SIGN_BIT", parts...)));
}

inline constexpr auto delegated_half =
    backend("xnnpack", on(float16, unknown("opsem lacks XNNPACK's float16 kernels")));

/// Even without an activation, the kernels clamp a float to the finite ones.
inline constexpr auto clamped =
    group(plain_bounds, on(float32, float32_range), on(float16, bounds("-65504", "65504")),
          delegated_float(bounds("-inf", "inf")), when("fused_activation_function", "RELU", lower_bound("0")),
          when("fused_activation_function", "RELU6", bounds("0", "6")),
          when("fused_activation_function", "RELU_N1_TO_1", bounds("-1", "1")));

/// Broadcasting kernels abort above some rank, and XNNPACK declines above 6.
inline constexpr auto limited_ranks =
    group(BroadcastRule::numpy, rank_limit(6),
          given(Situation::rank_beyond_limit,
                given(Situation::shapes_differ, unknown("the kernel cannot broadcast at this rank")),
                delegated_float(unknown("XNNPACK may decline this rank"))));

inline constexpr auto tflite_node = group(recorded("2.19.1"), limited_ranks);
inline constexpr auto tflite_pair = group(tflite_node, rank_limit(4));
inline constexpr auto litert_node = group(recorded("2.4.1"), limited_ranks);

inline constexpr auto unary = declarer<families::Unary>(framework, tflite_node);
inline constexpr auto binary = declarer<families::Binary>(framework, tflite_pair);
inline constexpr auto litert_unary = declarer<families::Unary>(litert_framework, litert_node);
inline constexpr auto litert_binary = declarer<families::Binary>(litert_framework, litert_node);

}  // namespace detail::tflite
OPSEM_END_NAMESPACE
