// Paddle's clip and activations.
#pragma once

#include "opsem/frameworks/paddle/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

/// An omitted bound is a limit that survives float32, so it does clip.
inline constexpr auto default_bounds =
    group(float32_range, since("3.1", on(float64, float64_range)),
          on(int32, bounds("-2147483648", "2147483519"), before("2.4", upper_bound("2147483520"))),
          on(int64, bounds("-9223372036854775808", "9223371487098961919"),
             before("2.4", upper_bound("9223371487098961920"))));

inline constexpr auto clipping =
    group(came_with("2.0", releases_since_2_0), conversions, accepts(wide_floats),
          since("2.1", accepts(usual_types)), Promotion::first, accepts_beside(usual_types | boolean),
          BroadcastRule::zero_or_one_dim, given(Situation::side_operand, PythonScalars::any_single),
          default_bounds, undefined_beyond_integers,
          since("3.2", on(int32 | int64, given(Situation::y_is_float, promotes_to(DType::float32)))),
          before("2.4", given(Situation::python_scalar, Route::through_float32)), stops_at<float32>,
          CrossedBounds::refused, before("2.2", on(integers, CrossedBounds::refused_as_given)), plain_bounds,
          while_flushing(bounded_by(MaxOrFirstFlushing{}, MinOrFirstFlushing{}),
                         unspecified_if_result(Subnormal{})));

inline constexpr auto activation_terms = group(function, accepts(wide_floats), float32_attributes);
inline constexpr auto activation = declarer<families::Unary>(framework, activation_terms);

inline constexpr auto reads_flushed = while_flushing(flushing_operands);

inline constexpr auto slopes =
    group(BroadcastRule::channels,
          before("2.5", given(Situation::y_is_zero_dim, bad_shape("before 2.5, the weight must be 1-d"))),
          since("2.2", choice("data_format", "NC|NCL|NCHW|NCDHW|NLC|NHWC|NDHWC", "NCHW"),
                when("data_format", "NLC|NHWC|NDHWC", BroadcastRule::last_channels)));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto clip = declare<families::Bounded>(framework, "clip", clipping);

}  // namespace paddle

namespace paddle::nn::functional {

using namespace detail::paddle;

inline constexpr auto relu = activation("nn.functional.relu", bounded_by(MaxOrSecond{}, MinOrSecond{}),
                                        lower_bound("0"), reads_flushed);
inline constexpr auto relu6 =
    activation("nn.functional.relu6", plain_bounds, bounds("0", "6"), reads_flushed);
inline constexpr auto hardtanh =
    activation("nn.functional.hardtanh", attribute("min", AttributeType::real, "-1"),
               attribute("max", AttributeType::real, "1"), plain_bounds, bounds("min", "max"), reads_flushed);
inline constexpr auto leaky_relu =
    activation("nn.functional.leaky_relu", parameter("negative_slope", "0.01"), SlopeByExtremum{},
               since("3.3", Route::direct), while_flushing(flushing_results, unspecified_if(Subnormal{})));
inline constexpr auto thresholded_relu = activation(
    "nn.functional.thresholded_relu", parameter("threshold", "1"), ThresholdByProduct{}, reads_flushed,
    since("3.0", attribute("value", AttributeType::real, "0"), second_parameter("value"),
          ThresholdByProducts{}));
inline constexpr auto elu =
    activation("nn.functional.elu", parameter("alpha", "1"), ExponentialUnit{}, approximate(2, 2));
inline constexpr auto sigmoid =
    activation("nn.functional.sigmoid", since("3.0", on(whole_types, promotes_to(DType::float32))),
               Logistic{}, approximate(4));

inline constexpr auto prelu = declare<families::Binary>(
    framework, "nn.functional.prelu", came_with("2.0", releases_since_2_0), accepts(wide_floats), slopes,
    SlopeUpToZero{}, while_flushing(SlopeUpToZeroFlushing{}));

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
