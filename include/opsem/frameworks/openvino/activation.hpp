// OpenVINO's Clamp and activations.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto clamping =
    group(attribute("min", AttributeType::real, "0"), attribute("max", AttributeType::real, "0"),
          bounds("min", "max"), CrossedBounds::refused, on(integers, Parameters::inward),
          core(accepts(numbers - float64), ClampTestingLowerFirst{}),
          cpu(in_int32, since("2026.5", given(Situation::attribute, to(as_int32, Route::direct))),
              float_bounds(MaxOrSecond{}, MinOrSecond{})));

inline constexpr auto slopes =
    group(BroadcastRule::channels_if_they_fit,
          given(Situation::types_differ, unknown("opsem needs a slope of x's type")), SlopeBelowZero{},
          core(accepts(half_floats | float32 | int8), on(int8, computes_in<int32>)),
          cpu(accepts(boolean | numbers), on(floats, unspecified_if(ZeroWithOddSlope{}))));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Clamp = unary("Clamp", clamping);
inline constexpr auto Relu =
    unary("Relu", plain_bounds, cpu(bounded_by(MaxOrSecond{}, MinOrSecond{})), lower_bound("0"));
inline constexpr auto PRelu = declare<families::Binary>(both_backends, "PRelu", node, slopes);

inline constexpr auto Elu =
    declare<families::Unary>(both_backends, "Elu", cpu(releases),
                             core(read_in("2026.5.1", "tests/cases/openvino, where it refuses"), accepts({})),
                             plugin, cpu(accepts(boolean | numbers)), parameter("alpha", "0"),
                             float32_attributes, ExponentialUnit{}, plugin_approximates(1, 0x1p-22));

inline constexpr auto Sigmoid =
    unary("Sigmoid", Logistic{},
          core(approximate(1), on(float32, approximate(2)),
               on(integers, IsPositiveAsSigned{}, unspecified_if(ExponentialOverflows{}))),
          plugin_approximates(4, 0x1p-125));

}  // namespace openvino
OPSEM_END_NAMESPACE
