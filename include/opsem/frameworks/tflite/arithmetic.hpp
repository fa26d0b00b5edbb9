// The arithmetic, rounding, shift and cast of TFLite and LiteRT.
#pragma once

#include "opsem/frameworks/tflite/elementwise.hpp"
#include "opsem/frameworks/tflite/quantized_arithmetic.hpp"
#include "opsem/op/families/by_scales.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

using AnyBinary = families::ByScales<families::QuantizedBinary, families::Binary>;

inline constexpr auto plain_add =
    without_scales(limited_ranks, accepts(int16 | int32 | int64 | float32), needs_scale(bytes), Sum{},
                   clamped, delegated_float(flushing));
inline constexpr auto plain_subtract =
    without_scales(limited_ranks, accepts(int32 | int64 | float32), needs_scale(bytes | int16), Difference{},
                   clamped, delegated_float(flushing));
inline constexpr auto plain_multiply =
    without_scales(limited_ranks, accepts(int16 | int32 | int64 | uint32 | float32), needs_scale(bytes),
                   Product{}, clamped, delegated_float(ProductFlushing{}));

/// A tiny negative product becomes -0, which a bound of 0 lets through.
inline constexpr auto rounded_before_the_clamp = on(float16, then(Identity{}));

inline constexpr auto division =
    group(fused_activation, accepts(int32 | float32), needs_scale(uint8), TruncDiv{}, on(floats, TrueDiv{}),
          clamped, delegated_float(TrueDivFlushing{}));

inline constexpr auto checks_divisors = group(refused_if_y(ZeroDivisor{}), EmptyResult::checks_y);

inline constexpr auto saturating_division =
    on(int32, checks_divisors, computes_in<int64>,
       unless("fused_activation_function", "RELU6|RELU_N1_TO_1", upper_bound("2147483647")));

inline constexpr auto floor_division =
    group(accepts(int8 | int16 | int32 | float32), FloorDiv{}, on(floats, FloorOfQuotientInDouble{}),
          checks_divisors, leaves_unspecified(Hazard::quotient_overflow));

inline constexpr auto floor_remainder = group(
    accepts(signed_integers | float32), on(integers, FloorMod{}, checks_divisors),
    on(floats, FloorModKeepingZero{}), on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow)));

inline constexpr auto raising =
    group(accepts(int32 | float32),
          on(int32, ExactPower{}, undefined_beyond_integers, refused_if_y(NegativeExponent{}),
             EmptyResult::checks_y),
          on(floats, FloatPower{},
             given(Situation::y_has_one_element | Situation::shapes_differ, PowerOrClampedProducts{}),
             approximate(1)));

inline constexpr auto extremum_types = uint8 | signed_integers | float32;
inline constexpr auto maximum = group(accepts(extremum_types), larger(MaxOrSecond{}),
                                      delegated_float(flushing_operands, sometimes(MaxOrFirst{})));
inline constexpr auto minimum = group(accepts(extremum_types), smaller(MinOrSecond{}),
                                      delegated_float(flushing_operands, sometimes(MinOrFirst{})));
inline constexpr auto extremum_halves = group(accepts(extremum_types | half_floats), delegated_half);

inline constexpr auto whole = group(accepts(float32), delegated_float(flushing_operands));
inline constexpr auto nearest =
    group(accepts(float32), RoundHalfEvenClearingZero{}, delegated_float(RoundHalfEven{}));
inline constexpr auto with_halves = group(accepts(half_floats | float32), delegated_half);

inline constexpr auto magnitude = group(accepts(int16 | int32 | float32), needs_scale(int8), Magnitude{});
inline constexpr auto negation =
    group(accepts(int32 | int64 | float32), Negation{}, delegated_float(flushing_operands, then(Sum{}, "0")));

inline constexpr auto cast_types = boolean | (numbers - uint64);
inline constexpr auto casting = group(converts_to("out_data_type"), accepts(cast_types | int4),
                                      produces(cast_types), halves_through_float32);

inline constexpr auto tflite_casts =
    group(on(int4, produces(float32)), undefined_beyond_integers,
          on(float32, to(uint8 | int16, defines(Hazard::beyond_target), leaves_unspecified(Hazard::nan)),
             to(int32, defines(Hazard::beyond_target), CastNanToHighest{})));

inline constexpr auto litert_casts = group(
    accepts(cast_types | nibbles), on(float32, produces(cast_types | nibbles)),
    to(integers | nibbles, on(half_floats, Route::through_float32), on(wide_floats, CastNanToHighest{})));

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto ADD = declare_tflite<AnyBinary>("ADD", quantized_add, plain_add);
inline constexpr auto SUB = declare_tflite<AnyBinary>("SUB", quantized_subtract, plain_subtract);
inline constexpr auto MUL = declare_tflite<AnyBinary>(
    "MUL", quantized_multiply, requantizes(schemes::double_rounding, ScaleComposition::float32),
    delegated_multiply, plain_multiply);
inline constexpr auto DIV = binary("DIV", rank_limit(5), division, leaves_unspecified(Hazard::zero_divisor),
                                   leaves_unspecified(Hazard::quotient_overflow));
inline constexpr auto FLOOR_DIV = binary("FLOOR_DIV", floor_division);
inline constexpr auto FLOOR_MOD = binary("FLOOR_MOD", floor_remainder);
inline constexpr auto POW = binary("POW", raising);
inline constexpr auto MAXIMUM = binary("MAXIMUM", rank_limit(5), maximum);
inline constexpr auto MINIMUM = binary("MINIMUM", rank_limit(5), minimum);

inline constexpr auto ROUND = unary("ROUND", nearest);
inline constexpr auto FLOOR = unary("FLOOR", whole, RoundDown{});
inline constexpr auto CEIL = unary("CEIL", whole, RoundUp{});
inline constexpr auto SIGN = unary("SIGN", accepts(int32 | wide_floats), SignZeroOnNan{});
inline constexpr auto ABS = unary("ABS", magnitude);
inline constexpr auto NEG = unary("NEG", negation);

inline constexpr auto RIGHT_SHIFT =
    binary("RIGHT_SHIFT", accepts(integers - int64 - uint64), ShiftRightClamped{});
inline constexpr auto CAST = unary("CAST", casting, tflite_casts);

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto ADD = declare_litert<AnyBinary>(
    "ADD", quantized_add, plain_add,
    without_scales(accepts(int16 | int32 | int64 | float16 | float32), delegated_half));
inline constexpr auto SUB =
    declare_litert<AnyBinary>("SUB", quantized_subtract, plain_subtract, without_scales(delegated_half));
inline constexpr auto MUL = declare_litert<AnyBinary>(
    "MUL", quantized_multiply, requantizes(schemes::double_rounding), delegated_multiply, plain_multiply,
    without_scales(accepts(int16 | int32 | int64 | uint32 | float16 | float32), delegated_half,
                   rounded_before_the_clamp));
inline constexpr auto DIV = litert_binary("DIV", division, needs_scale(int8 | int16), saturating_division);
inline constexpr auto FLOOR_DIV = litert_binary("FLOOR_DIV", floor_division);
inline constexpr auto FLOOR_MOD = litert_binary("FLOOR_MOD", floor_remainder);
inline constexpr auto POW = litert_binary("POW", raising);
inline constexpr auto MAXIMUM = litert_binary("MAXIMUM", maximum, extremum_halves);
inline constexpr auto MINIMUM = litert_binary("MINIMUM", minimum, extremum_halves);

inline constexpr auto ROUND = litert_unary("ROUND", nearest, with_halves);
inline constexpr auto FLOOR = litert_unary("FLOOR", whole, RoundDown{}, with_halves);
inline constexpr auto CEIL = litert_unary("CEIL", whole, RoundUp{}, delegated_half);
inline constexpr auto SIGN =
    litert_unary("SIGN", accepts(int32 | wide_floats), SignZeroOnNan{}, on(floats, SignKeepingNan{}));
inline constexpr auto ABS = litert_unary("ABS", magnitude, delegated_half);
inline constexpr auto NEG =
    litert_unary("NEG", negation, accepts(signed_integers | half_floats | float32), delegated_half);

inline constexpr auto RIGHT_SHIFT =
    litert_binary("RIGHT_SHIFT", accepts(integers - int64 - uint64), ShiftRightClamped{});
inline constexpr auto CAST = litert_unary("CAST", casting, litert_casts);

}  // namespace litert
OPSEM_END_NAMESPACE
