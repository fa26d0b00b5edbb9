// FULLY_CONNECTED, CONV_2D and DEPTHWISE_CONV_2D on quantized tensors.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

inline constexpr auto product = group(
    quantized, fused_activation, accepts_weights(int8), on(uint8, accepts_weights(uint8)),
    accepts_bias(int32), on(int16, centred, accepts_bias(int64)),
    on(uint8, given(Situation::several_scales, rejected(Refusal::dtype, "uint8 weights take one scale"))));

inline constexpr auto either_bias_type = group(
    choice("quantized_bias_type", "int32|int64", "None"),
    on(int16, when("quantized_bias_type", "int32", accepts_bias(int32)),
       when(
           "quantized_bias_type", "None",
           given(Situation::int32_bias, unknown("without quantized_bias_type, the bias is read as int64")))));

/// int16 takes 64-bit accumulators, unless its bias is declared to be int32.
template <class... Parts>
constexpr auto wide(const Parts&... parts) {
  return on(int16, unless("quantized_bias_type", "int32", parts...));
}

inline constexpr auto delegated_product =
    group(delegated, requantizes(schemes::xnnpack), Bias::accumulated,
          given(Situation::ratio_beyond_limits,
                rejected(Refusal::value, "XNNPACK takes no multiplier from 256 up")));

inline constexpr auto fully_connected =
    group(product, either_bias_type, ProductKind::fully_connected,
          attribute("keep_num_dims", AttributeType::boolean, "false"),
          attribute("asymmetric_quantize_inputs", AttributeType::boolean, "false"),
          choice("weights_format", "DEFAULT|SHUFFLED4x16INT8", "DEFAULT"),
          unless("weights_format", "DEFAULT", unknown("opsem has no shuffled weights")),
          on(uint8, to(int16, unknown("uint8 to int16 is a kernel of its own"))),
          when("fused_activation_function", "TANH|SIGN_BIT",
               rejected(Refusal::attribute, "the activation must be a clamp")),
          given(Situation::one_scale, Bias::accumulated_at_its_scale),
          given(Situation::several_scales, WeightZeroPoint::ignored), xnnpack(ratio_limits(0, 256)));

/// `reference` is what the reference kernel does. The optimized one falls back to it for some int16 nodes.
template <class Reference>
constexpr auto fully_connected_kernels(const Reference& reference, ScaleComposition composition) {
  return group(reference,
               optimized(requantizes(schemes::double_rounding_up, composition),
                         on(int16, given(Situation::int64_bias, reference),
                            given(Situation::one_scale | Situation::weight_zero_point, reference))));
}

constexpr auto in_fixed_point(ScaleComposition composition) {
  return fully_connected_kernels(
      group(requantizes(schemes::double_rounding, composition), wide(requantizes(schemes::q15, composition))),
      composition);
}

inline constexpr auto convolution = group(
    product, windows_by_named_axes, attribute("dilation_h_factor", AttributeType::integer, "1"),
    attribute("dilation_w_factor", AttributeType::integer, "1"), on(uint8, Bias::accumulated_at_its_scale),
    given(Situation::bias_zero_point, rejected(Refusal::value, "the bias's zero point must be 0")),
    requantizes(schemes::double_rounding), xnnpack(ratio_limits(0, 256)));

inline constexpr auto conv_2d = group(convolution, either_bias_type, ProductKind::convolution_nhwc,
                                      on(int8 | int16, WeightZeroPoint::must_be_zero),
                                      given(Situation::no_bias, rejected(Refusal::value, "it needs a bias")));

constexpr auto conv_2d_kernels(ScaleComposition composition) {
  return group(requantizes(schemes::double_rounding, composition),
               optimized(requantizes(schemes::double_rounding_up, composition),
                         given(Situation::grouped, requantizes(schemes::double_rounding, composition))),
               wide(requantizes(schemes::q15)));
}

inline constexpr auto depthwise_conv_2d = group(
    convolution, ProductKind::depthwise_nhwc, attribute("depth_multiplier", AttributeType::integer, "0"),
    on(int8 | int16, WeightZeroPoint::ignored), on(int16, requantizes(schemes::q15)),
    optimized(on(int8, vector_body(8, requantizes(schemes::double_rounding_up))),
              on(bytes, given(Situation::no_bias, all_unspecified("without a bias, this kernel crashes")))));

template <class... Parts>
constexpr auto delegated_depthwise(const Parts&... parts) {
  return xnnpack(given(Situation::has_bias | Situation::depth_multiplier_divides, delegated_product,
                       on(int8, WeightZeroPoint::must_be_zero), parts...));
}

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto FULLY_CONNECTED = declare_tflite<families::QuantizedProduct>(
    "FULLY_CONNECTED", fully_connected, in_fixed_point(ScaleComposition::float64),
    given(Situation::one_scale, in_fixed_point(ScaleComposition::float32_product)),
    xnnpack(delegated_product, on(int8, WeightZeroPoint::ignored,
                                  given(Situation::several_scales, WeightZeroPoint::must_be_zero))));

inline constexpr auto CONV_2D = declare_tflite<families::QuantizedProduct>(
    "CONV_2D", conv_2d, conv_2d_kernels(ScaleComposition::float64),
    on(uint8, conv_2d_kernels(ScaleComposition::float32_product)),
    xnnpack(delegated_product, NegativeSamePadding::reads_only_padding));

inline constexpr auto DEPTHWISE_CONV_2D = declare_tflite<families::QuantizedProduct>(
    "DEPTHWISE_CONV_2D", depthwise_conv_2d,
    on(uint8, requantizes(schemes::double_rounding, ScaleComposition::float32_product)),
    delegated_depthwise(NegativeSamePadding::reads_only_padding));

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto FULLY_CONNECTED = declare_litert<families::QuantizedProduct>(
    "FULLY_CONNECTED", fully_connected,
    fully_connected_kernels(requantizes(schemes::float64), ScaleComposition::float64),
    on(int16, when("quantized_bias_type", "int64", requantizes(schemes::float64))),
    xnnpack(on(uint8, delegated_product), given(Situation::no_weight_zero_point, delegated_product)));

inline constexpr auto CONV_2D = declare_litert<families::QuantizedProduct>(
    "CONV_2D", conv_2d, conv_2d_kernels(ScaleComposition::float64), xnnpack(delegated_product));

inline constexpr auto DEPTHWISE_CONV_2D = declare_litert<families::QuantizedProduct>(
    "DEPTHWISE_CONV_2D", depthwise_conv_2d, delegated_depthwise(),
    xnnpack(on(int8, given(Situation::several_scales | Situation::weight_zero_point,
                           unknown("XNNPACK may or may not take these weights")))));

}  // namespace litert
OPSEM_END_NAMESPACE
