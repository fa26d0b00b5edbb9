// The activations of TFLite and LiteRT.
#pragma once

#include "opsem/frameworks/tflite/elementwise.hpp"
#include "opsem/frameworks/tflite/quantized_arithmetic.hpp"
#include "opsem/op/families/by_scales.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

using AnyActivation = families::ByScales<families::TableActivation, families::Unary>;

inline constexpr auto activation = group(accepts(float32), needs_scale(bytes));
inline constexpr auto rectifier = group(activation, plain_bounds, delegated_float(flushing_operands));

/// XNNPACK compares with zero under AVX-512, and tests the sign bit under AVX2.
inline constexpr auto delegated_slope = group(SlopeBelowZeroFlushing{}, sometimes(SlopeOnSignBitFlushing{}));

inline constexpr auto leaky = group(activation, needs_scale(int16), parameter("alpha", "0"), SlopeUpToZero{},
                                    delegated_float(given(Situation::normal_parameter, delegated_slope)));

inline constexpr auto slopes = group(activation, BroadcastRule::unidirectional, SlopeBelowZero{});
inline constexpr auto exponential_unit =
    group(accepts(float32), needs_scale(int8), parameter("1"), ExponentialUnit{}, approximate(2),
          delegated_float(approximate(3)));

inline constexpr auto plain_logistic =
    without_scales(activation, needs_scale(int16), Logistic{}, approximate(2),
                   on(float32, backend("reference", approximate(2048), quirk("below -9 it gives exp(x)")),
                      backend("optimized", approximate(8))),
                   delegated_float(approximate(4), unspecified_if(FiniteFrom2To88{})));

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto RELU = unary("RELU", rectifier, needs_scale(int16), lower_bound("0"));
inline constexpr auto RELU6 = unary("RELU6", rectifier, needs_scale(int16), bounds("0", "6"),
                                    bounded_by(MaxOrSecond{}, MinOrSecond{}), delegated_float(plain_bounds));
inline constexpr auto RELU_N1_TO_1 = unary("RELU_N1_TO_1", rectifier, bounds("-1", "1"));
inline constexpr auto RELU_0_TO_1 = unary("RELU_0_TO_1", activation, plain_bounds, bounds("0", "1"));
inline constexpr auto LEAKY_RELU = unary("LEAKY_RELU", leaky);
inline constexpr auto PRELU =
    binary("PRELU", slopes, delegated_float(given(Situation::y_is_row, delegated_slope)));
inline constexpr auto ELU = unary("ELU", exponential_unit);

inline constexpr auto LOGISTIC = declare_tflite<AnyActivation>(
    "LOGISTIC", quantized_logistic, xnnpack(requantizes(schemes::xnnpack, Rounding::half_away)),
    plain_logistic);

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto RELU =
    litert_unary("RELU", rectifier, needs_scale(int16), lower_bound("0"), delegated_half);
inline constexpr auto RELU6 =
    litert_unary("RELU6", rectifier, needs_scale(int16), bounds("0", "6"), delegated_half);
inline constexpr auto RELU_N1_TO_1 =
    litert_unary("RELU_N1_TO_1", rectifier, bounds("-1", "1"), delegated_half);
inline constexpr auto RELU_0_TO_1 = litert_unary("RELU_0_TO_1", activation, plain_bounds, bounds("0", "1"));
inline constexpr auto LEAKY_RELU = litert_unary("LEAKY_RELU", leaky, delegated_half);
inline constexpr auto PRELU =
    litert_binary("PRELU", slopes, needs_scale(int16), delegated_half, delegated_float(delegated_slope));
inline constexpr auto ELU = litert_unary("ELU", exponential_unit, delegated_half);

inline constexpr auto LOGISTIC = declare_litert<AnyActivation>(
    "LOGISTIC", quantized_logistic, xnnpack(requantizes(schemes::xnnpack)), plain_logistic,
    without_scales(accepts(half_floats | float32), delegated_half));

}  // namespace litert
OPSEM_END_NAMESPACE
