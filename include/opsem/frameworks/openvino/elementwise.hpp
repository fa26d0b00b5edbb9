// What OpenVINO's elementwise declarations share. The backend cpu is the CPU plugin on run-time inputs, at
// f32 precision.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/openvino/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr Framework both_backends = {framework.name, "core|cpu"};

template <class... Parts>
constexpr auto core(const Parts&... parts) {
  return backend("core", parts...);
}
template <class... Parts>
constexpr auto cpu(const Parts&... parts) {
  return backend("cpu", parts...);
}

inline constexpr auto core_types = half_floats | float32 | int32 | int64 | uint32 | uint64;
inline constexpr auto short_integers = bytes | int16 | uint16;

/// The plugin holds these as int32.
inline constexpr auto as_int32 = integers - bytes;

inline constexpr auto within_float32 =
    group(on(float64, Route::through_float32, to(float32, CastWithinFloat32{})),
          on(float32, to(float64, CastWithinFloat32{})));

/// Each instruction set rounds to bfloat16 in its own way.
inline constexpr auto unstable_bfloat16 =
    on(float32, to(bfloat16, CastFlushingToBfloat16{}, sometimes(CastRoundingOdd{})));

/// The plugin loads into float32 lanes, computes, and stores.
inline constexpr auto plugin =
    cpu(accepts(numbers), on(nibbles, unknown("opsem has four bits only in the plugin's Convert")),
        computes_in<float32>, on(as_int32, to(boolean | floats, Route::through_int32)), stops_at<int32>,
        within_float32, unstable_bfloat16, on(float32, to(integers, CastNearestOrLowest{})),
        on(uint8, unspecified_if_result(Above32767{})));

inline constexpr auto node = group(releases, core(accepts(core_types), half_precision), plugin);
inline constexpr auto broadcasting_node = group(node, broadcasting);

inline constexpr auto unary = declarer<families::Unary>(both_backends, node);
inline constexpr auto binary = declarer<families::Binary>(both_backends, broadcasting_node);

inline constexpr auto in_int32 = on(as_int32, computes_in<int32>);

template <class... Parts>
constexpr auto under_pdpd(const Parts&... parts) {
  return when("auto_broadcast", "pdpd|PDPD", parts...);
}

/// The plugin rewrites these nodes, and loses the axis.
inline constexpr auto drops_axis =
    cpu(under_pdpd(BroadcastRule::pdpd_aligned_as_numpy,
                   given(Situation::y_does_not_fit_x, unknown("without its axis, y does not fit x"))));

/// Under PDPD the plugin hands int32 and unequal ranks to the core. Of bytes and floats, that has only
/// `kernels`.
template <class... Parts>
constexpr auto falls_back(DTypeSet kernels, const Parts&... parts) {
  const auto on_core = group(parts..., in_int32, on(int8, computes_in<int8>), on(uint8, computes_in<uint8>),
                             on(float32, to(bfloat16, CastRoundingOdd{})),
                             on((bytes | floats) - kernels, bad_type("the core has no kernel for it")));
  return cpu(under_pdpd(on(as_int32, on_core), given(Situation::ranks_differ, on_core)));
}

/// The plugin's bounds follow float32, whatever the type.
constexpr auto plugin_approximates(double relative, double absolute) {
  return cpu(approximate_within(relative * 0x1p-23, absolute), on(float16, approximate(1)),
             on(bfloat16, approximate_within(0x1p-7, absolute)),
             on(float32, to(bfloat16, CastFlushingToBfloat16{})));
}

}  // namespace detail::openvino
OPSEM_END_NAMESPACE
