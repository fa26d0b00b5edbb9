// Caffe's elementwise layers. What a layer has learned comes as further inputs.
#pragma once

#include "opsem/frameworks/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::caffe {

using namespace vocabulary;

inline constexpr Framework framework = {"caffe", "cpu"};

inline constexpr auto layer = group(recorded("1.0"), accepts(float32),
                                    given(Situation::empty_operand, bad_shape("a blob cannot be empty")));

inline constexpr auto unary = declarer<families::Unary>(framework, layer);
inline constexpr auto binary = declarer<families::Binary>(framework, layer);

/// Sums go through BLAS and start from +0, so they never give -0.
inline constexpr auto from_zero = then(Sum{}, "0");

inline constexpr auto operations = group(
    choice("operation", "PROD|SUM|MAX", "SUM"), optional_attribute("coeff", AttributeType::reals),
    given(Situation::one_input, bad_shape("it needs two inputs or more")),
    when("operation", "PROD", Product{}, unless("coeff", "None|[]", bad_attribute("PROD takes no coeff"))),
    when("operation", "MAX", MaxOrSecond{}, given(Situation::later_input, MaxOrFirst{})),
    weighted_by("coeff"),
    when("operation", "SUM", Sum{}, from_zero,
         unless("coeff", "None|[]", parameter("0"), ScaledSumSkippingZero{},
                sometimes(ScaledSumFusedSkippingZero{}))));

inline constexpr auto bad_axis =
    given(Situation::axis_out_of_range, bad_attribute("the axis is not one of x's"));

inline constexpr auto along_axis =
    group(attribute("axis", AttributeType::integer, "1"), attribute("num_axes", AttributeType::integer, "1"),
          quirk("num_axes only sizes a learned blob, whose rank stands for it here"), BroadcastRule::caffe,
          given(Situation::y_has_dims, bad_axis));

inline constexpr auto scaling =
    group(optional_attribute("bias_term", AttributeType::boolean), Product{},
          given(Situation::two_inputs, when("bias_term", "true", from_zero)),
          given(Situation::many_inputs, bad_axis,
                given(Situation::bias_shape_differs, bad_shape("the bias must have the scale's shape")),
                when("bias_term", "false", bad_attribute("a bias needs bias_term")),
                given(Situation::later_input, Sum{}), from_zero));

inline constexpr auto slopes =
    group(attribute("channel_shared", AttributeType::boolean, "false"),
          given(Situation::x_below_rank_two, bad_shape("x must be 2-d or more")), BroadcastRule::zero_dim,
          when("channel_shared", "false", BroadcastRule::caffe,
               given(Situation::y_is_zero_dim, bad_shape("it needs a slope for each channel")),
               given(Situation::y_above_rank_one, bad_shape("the slopes must be 1-d"))));

}  // namespace detail::caffe

namespace caffe {

using namespace detail::caffe;

inline constexpr auto Eltwise = declare<families::Variadic>(framework, "Eltwise", layer, operations);
inline constexpr auto Scale = declare<families::ScaleAndBias>(framework, "Scale", layer, along_axis, scaling);
inline constexpr auto Bias = binary("Bias", along_axis, Sum{}, from_zero);
inline constexpr auto ReLU = unary("ReLU", parameter("negative_slope", "0"), SlopeByParts{});
inline constexpr auto PReLU = binary("PReLU", slopes, SlopeByParts{});
inline constexpr auto Sigmoid = unary("Sigmoid", Logistic{}, approximate(1, 0x1p-30));

}  // namespace caffe
OPSEM_END_NAMESPACE
