// AVERAGE_POOL_2D, MAX_POOL_2D and MEAN on quantized tensors.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/mean.hpp"
#include "opsem/op/families/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

inline constexpr auto average_pool = group(quantized, fused_activation, Pooling::average);

inline constexpr auto max_pool =
    group(quantized, fused_activation, Pooling::maximum,
          xnnpack(given(Situation::windows_touch, ActivationBound::half_even_with_zero_point,
                        given(Situation::output_scaling_differs,
                              rejected(Refusal::value, "the output must be quantized as the input is")))));

inline constexpr auto mean =
    group(quantized, on(int16, centred), MeanByDividedMultiplier{}, requantizes(schemes::double_rounding));

inline constexpr auto image_mean =
    optimized(on(bytes, when("keep_dims", "true",
                             given(Situation::over_image_axes, MeanWithRoundedOffset{},
                                   vector_body(16, requantizes(schemes::double_rounding_up))))));

constexpr auto delegated_mean(Rounding rounding) {
  return xnnpack(
      given(Situation::some_axes, vector_width(0), MeanInFloat{}, requantizes(schemes::xnnpack, rounding)));
}

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto AVERAGE_POOL_2D =
    declare_tflite<families::QuantizedPool>("AVERAGE_POOL_2D", average_pool);
inline constexpr auto MAX_POOL_2D = declare_tflite<families::QuantizedPool>("MAX_POOL_2D", max_pool);
inline constexpr auto MEAN = declare_tflite<families::QuantizedMean>(
    "MEAN", mean, given(Situation::axes_as_resolved, image_mean), delegated_mean(Rounding::half_away),
    xnnpack(given(Situation::no_axes, rejected(Refusal::value, "XNNPACK needs an axis")),
            given(Situation::repeated_axes, rejected(Refusal::value, "XNNPACK takes no axis twice"))));

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto AVERAGE_POOL_2D =
    declare_litert<families::QuantizedPool>("AVERAGE_POOL_2D", average_pool);
inline constexpr auto MAX_POOL_2D = declare_litert<families::QuantizedPool>("MAX_POOL_2D", max_pool);
inline constexpr auto MEAN =
    declare_litert<families::QuantizedMean>("MEAN", mean, image_mean, delegated_mean(Rounding::half_even));

}  // namespace litert
OPSEM_END_NAMESPACE
