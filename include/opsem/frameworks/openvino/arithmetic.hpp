// OpenVINO's arithmetic, rounding and shifts.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto core_power =
    group(on(integers, PowerInDouble{}, undefined_beyond_integers), on(floats, FloatPower{}));

template <class OnCore, class OnPlugin>
constexpr auto extremum(DTypeSet core_bytes, OnCore on_core, OnPlugin on_plugin) {
  return group(
      on_core, cpu(in_int32, on(floats, on_plugin)),
      falls_back(floats | core_bytes, on_core, on(bfloat16, unknown("some instruction sets refuse it"))));
}

inline constexpr auto shift = group(core(accepts(int32)), cpu(accepts(integers), computes_in<int32>),
                                    drops_axis, unspecified_if_y(CountBeyond31{}));

template <class Rule>
constexpr auto to_whole(Rule rule) {
  return group(rounding(rule), cpu(rule));
}

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Add = binary("Add", core(accepts(core_types | short_integers)), Sum{}, cpu(in_int32),
                                   falls_back(bytes | floats, Sum{}));
inline constexpr auto Subtract =
    binary("Subtract", core(accepts(core_types | bytes)), Difference{},
           cpu(in_int32, on(int8, DifferenceByNegatedByte{})), on(signed_integers | floats, drops_axis),
           on(unsigned_integers, falls_back(bytes, Difference{})));
inline constexpr auto Multiply = binary("Multiply", core(accepts(core_types | float64)), Product{},
                                        cpu(in_int32), falls_back(floats, Product{}));
inline constexpr auto Power = binary("Power", core(core_power, approximate(1)), cpu(PowerInFloat{}),
                                     plugin_approximates(1, 0x1p-126), falls_back(floats, core_power));
inline constexpr auto Maximum = binary("Maximum", extremum({}, MaxOrFirst{}, MaxOrSecond{}));
inline constexpr auto Minimum = binary("Minimum", core(accepts(core_types | uint8 | uint16)),
                                       extremum(uint8, MinOrFirst{}, MinOrSecond{}));

inline constexpr auto Round = unary(
    "Round",
    choice("mode", "half_to_even|half_away_from_zero|HALF_TO_EVEN|HALF_AWAY_FROM_ZERO", "half_to_even"),
    core(accepts(boolean | (numbers - float64))), cpu(accepts(boolean | numbers)), to_whole(RoundHalfEven{}),
    when("mode", "half_away_from_zero|HALF_AWAY_FROM_ZERO", on(floats, RoundHalfAway{}),
         cpu(RoundByAddingHalf{})));
inline constexpr auto Floor = unary("Floor", core(accepts(numbers - float64)), to_whole(RoundDown{}));
inline constexpr auto Ceiling =
    unary("Ceiling", core(accepts(integers | float16 | float32)), to_whole(RoundUp{}));
inline constexpr auto Sign =
    unary("Sign", signum(SignKeepingNan{}),
          cpu(on(float8s, unknown("opsem has float8 only in the plugin's Convert"))));
inline constexpr auto Abs = unary("Abs", Magnitude{}, cpu(in_int32));
inline constexpr auto Negative = unary("Negative", core(accepts(core_types - unsigned_integers)),
                                       cpu(accepts(signed_integers | floats), in_int32), Negation{});

inline constexpr auto BitwiseLeftShift = binary("BitwiseLeftShift", shift, ShiftLeftOrZero{});
inline constexpr auto BitwiseRightShift = binary("BitwiseRightShift", shift, ShiftRightArithmetic{});

}  // namespace openvino
OPSEM_END_NAMESPACE
