// OpenVINO's Convert.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto core_conversions = group(
    undefined_beyond_integers,
    given(Situation::types_differ, on(as_int32 | wide_floats, to(bfloat16, CastRoundingOdd{})),
          on(float16, to(bfloat16, Route::through_float32)), on(int32, to(float16, CastClampedToFloat16{})),
          on(float64, to(float16, CastThroughSoftFloat16{})),
          to(float8s, Route::through_float32, on(float32, CastThroughSoftFloat16{}))));

inline constexpr auto wide_targets = int64 | uint32 | uint64;

inline constexpr auto plugin_conversions = cpu(
    to(boolean, on(float8s, bad_type("float8 does not go to bool")), on(floats, Route::through_float32),
       on(signed_integers, Route::through_int32), on(int32 | float32, CastMagnitudeIsPositive{}),
       on(uint32 | uint64, CastLowWordIsPositive{})),
    to(wide_targets, on(integers | nibbles, Route::through_int32), leaves_unspecified(Hazard::beyond_int32)),
    stops_at<int32>, to(float64, Route::through_float32), on(float64, to(float32, CastWithinFloat32{})),
    on(float32, to(float64, CastWithinFloat32{})), unstable_bfloat16,
    on(float64, to(bfloat16, unspecified_if(BeyondBfloat16{}))),
    on(int32 | float64, to(float16, Route::through_float32)));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Convert =
    declare<families::Unary>(both_backends, "Convert", releases, converts_to("destination_type"),
                             accepts(all), produces(all), core_conversions, plugin_conversions);

}  // namespace openvino
OPSEM_END_NAMESPACE
