// NumPy's arithmetic, rounding and shifts.
#pragma once

#include "opsem/frameworks/numpy/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::numpy {

/// A constant exponent has a loop of its own. Under other broadcasts, the buffer size picks the loop.
inline constexpr auto power_of_floats =
    group(on(floats, FloatPower{}, approximate(2)),
          on(wide_floats, sometimes(PowerOrRoot{}), given(Situation::y_is_full, FloatPower{}),
             given(Situation::y_is_constant, PowerOrRoot{})));

inline constexpr auto unstable_zeros = on(wide_floats, unspecified_if(OppositeZeros{}));

inline constexpr auto integers_as_floats =
    group(on(boolean | bytes, promotes_to(DType::float16)), on(int16 | uint16, promotes_to(DType::float32)),
          on(int32 | uint32 | int64 | uint64, promotes_to(DType::float64)));

inline constexpr auto shift = group(bools_as_int8, accepts(integers));

}  // namespace detail::numpy

namespace numpy {

using namespace detail::numpy;

inline constexpr auto add = binary("add", Sum{});
inline constexpr auto subtract = binary("subtract", no_bools, Difference{});
inline constexpr auto multiply = binary("multiply", Product{});
inline constexpr auto power =
    binary("power", bools_as_int8, WrappingPower{}, refused_if_y(NegativeExponent{}), power_of_floats);
inline constexpr auto maximum = binary("maximum", larger(MaxNanOrSecond{}), on(float16, MaxNanOrFirst{}));
inline constexpr auto minimum = binary("minimum", smaller(MinNanOrSecond{}), on(float16, MinNanOrFirst{}));
inline constexpr auto fmax = binary("fmax", larger(MaxNumberOrFirst{}), unstable_zeros);
inline constexpr auto fmin = binary("fmin", smaller(MinNumberOrFirst{}), unstable_zeros);

inline constexpr auto round =
    unary("round", whole_numbers_only, on(boolean, promotes_to(DType::float16)), rounding(RoundHalfEven{}));
inline constexpr auto rint = unary("rint", integers_as_floats, RoundHalfEven{});
inline constexpr auto floor = unary("floor", rounding(RoundDown{}));
inline constexpr auto ceil = unary("ceil", rounding(RoundUp{}));
inline constexpr auto trunc = unary("trunc", rounding(RoundTowardZero{}));
inline constexpr auto sign = unary("sign", no_bools, signum(SignKeepingNan{}));
inline constexpr auto absolute = unary("absolute", Magnitude{});
inline constexpr auto abs = unary("abs", Magnitude{});
inline constexpr auto negative = unary("negative", no_bools, Negation{});

inline constexpr auto left_shift = binary("left_shift", shift, ShiftLeftOrZero{});
inline constexpr auto right_shift = binary("right_shift", shift, shift_right_by_type);

inline constexpr auto astype = unary("astype", converts_to("dtype"), produces(array_types),
                                     undefined_beyond_integers, PythonScalars::refused);

}  // namespace numpy
OPSEM_END_NAMESPACE
