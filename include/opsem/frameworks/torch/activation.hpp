// PyTorch's clamp and activations.
#pragma once

#include "opsem/frameworks/torch/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto tensor_bounds =
    group(float_bounds(MaxNanOrFirst{}, MinNanOrFirst{}),
          given(Situation::two_inputs, with_bools, unspecified_if(OppositeZeros{})),
          on(floats, given(Situation::many_inputs, sometimes(bounded_by(MaxNanOrSecond{}, MinNanOrSecond{})),
                           given(Situation::y_is_single, bounded_by(MaxNanOrFirst{}, MinNanOrFirst{})))));

inline constexpr auto scalar_bounds =
    given(Situation::y_is_python_scalar, accepts(kernel_types),
          given(Situation::side_operand, PythonScalars::any_single),
          given(Situation::y_has_dims, bad_type("beside a Python scalar, the other bound must be 0-d")),
          refuses(Hazard::overflowing_scalar), defines(Hazard::opposite_zeros),
          float_bounds(MaxNanOrFirst{}, MinNanOrFirst{}), given(Situation::two_inputs, plain_bounds));

inline constexpr auto by_libm = group(on(half_floats, approximate(1)), on(wide_floats, approximate(2)));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto clamp = declare<families::Bounded>(
    framework, "clamp", on_tensors_or_scalars, x_is_a_tensor,
    given(Situation::one_input, rejected(Refusal::value, "it needs a bound")), tensor_bounds, scalar_bounds);

inline constexpr auto relu = unary("relu", plain_bounds, lower_bound("0"));
inline constexpr auto sigmoid =
    unary("sigmoid", on(boolean | integers, promotes_to(DType::float32)), Logistic{}, by_libm);

}  // namespace torch

namespace torch::nn::functional {

using namespace detail::torch;

inline constexpr auto relu6 = unary("nn.functional.relu6", plain_bounds, bounds("0", "6"));
inline constexpr auto hardtanh =
    unary("nn.functional.hardtanh", attribute("min_val", AttributeType::real, "-1"),
          attribute("max_val", AttributeType::real, "1"), plain_bounds, bounds("min_val", "max_val"),
          Parameters::rounded, CrossedBounds::refused, checks_attributes, refuses(Hazard::wide_scalar),
          refuses(Hazard::beyond_target));
inline constexpr auto leaky_relu =
    unary("nn.functional.leaky_relu", accepts(floats), parameter("negative_slope", "0.01"), checks_attributes,
          SlopeUpToZero{});
inline constexpr auto elu = unary("nn.functional.elu", accepts(floats), parameter("alpha", "1"),
                                  checks_attributes, ExponentialUnit{}, by_libm);
inline constexpr auto prelu = binary_of_tensors("nn.functional.prelu", accepts(floats), Promotion::none,
                                                BroadcastRule::channels, SlopeUpToZero{});

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
