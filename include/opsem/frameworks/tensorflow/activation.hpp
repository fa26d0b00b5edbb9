// TensorFlow's ClipByValue and activations.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto rectifier = group(plain_bounds, lower_bound("0"), unstable_subnormals,
                                        on(wide_floats, unspecified_if(NegativeZero{})));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto ClipByValue = declare<families::Bounded>(
    framework, "ClipByValue", raw_op, accepts(signed_numbers | uint8 | uint16),
    BroadcastRule::equal_or_zero_dim, given(Situation::one_input, bad_type("it needs both bounds")),
    given(Situation::two_inputs, bad_type("it needs both bounds")), CrossedBounds::lower_wins, plain_bounds,
    on(wide_floats, flushing_operands),
    on(bfloat16, bounded_by(MaxOrFirstFlushing{}, MinOrFirstFlushing{}), unspecified_if_result(Subnormal{})));

inline constexpr auto Relu = unary("Relu", rectifier);
inline constexpr auto Relu6 = unary("Relu6", rectifier, upper_bound("6"));
inline constexpr auto LeakyRelu = unary("LeakyRelu", accepts(floats), parameter("alpha", "0.2"),
                                        float32_attributes, Parameters::rounded, SlopeUpToZeroFlushing{});
inline constexpr auto Elu =
    unary("Elu", accepts(floats), parameter("1"), ExponentialUnit{}, approximate(0, 1));
inline constexpr auto Sigmoid = unary("Sigmoid", accepts(floats), Logistic{}, approximate(2),
                                      on(float32, approximate(8)), on(float64, approximate(4)));

}  // namespace tensorflow
OPSEM_END_NAMESPACE
