// TensorFlow's arithmetic, rounding, shifts and Cast.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto raising =
    group(accepts(signed_numbers), WrappingPower{}, refused_if_y(NegativeExponent{}),
          on(floats, FloatPower{}), unstable_subnormals, on(flushed_types, unspecified_if_y(Subnormal{})),
          on(wide_floats, unspecified_if(HugePowerNearOne{})), approximate(1), on(float32, approximate(2)),
          on(float64, approximate(512)));

template <class Rule, class ComparingFlushed>
constexpr auto extremum(Rule rule, ComparingFlushed on_bfloat16) {
  return group(on(floats, rule), on(wide_floats, flushing_operands, unspecified_if(OppositeZeros{})),
               on(bfloat16, on_bfloat16, unspecified_if_result(Subnormal{})));
}

inline constexpr auto missing_casts =
    group(on(boolean | integers | nibbles, to(float8s, bad_type("only a float goes to float8"))),
          on(nibbles, to(boolean | floats, bad_type("four bits go only to integers"))),
          on(boolean | floats | float8s, to(nibbles, bad_type("only an integer goes to four bits"))));

inline constexpr auto truncating_casts = when(
    "Truncate", "true",
    given(Situation::types_differ | Situation::x_is_float,
          on(floats | float8_e4m3fn, to((floats - float64) | float8s, Route::direct, CastDroppingBits{})),
          on(float16, to(bfloat16, Cast{}))));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto AddV2 = binary("AddV2", flushes, rules::Sum{});
inline constexpr auto Sub = binary("Sub", flushes, Difference{});
inline constexpr auto Mul = binary("Mul", Product{}, on(flushed_types, ProductFlushing{}));
inline constexpr auto Pow = binary("Pow", raising);
inline constexpr auto Maximum = binary("Maximum", MaxOrFirst{}, extremum(MaxNanOrFirst{}, MaxNanFlushing{}));
inline constexpr auto Minimum = binary("Minimum", MinOrFirst{}, extremum(MinNanOrFirst{}, MinNanFlushing{}));

inline constexpr auto Round =
    unary("Round", accepts(int32 | int64 | floats), AlwaysZero{}, on(floats, RoundHalfEven{}),
          on(integers, quirk("the raw operator gives 0; tf.round does not call it")));
inline constexpr auto Rint = unary("Rint", accepts(wide_floats), RoundHalfEven{});
inline constexpr auto Floor = unary("Floor", accepts(floats), reads_flushed, RoundDown{});
inline constexpr auto Ceil = unary("Ceil", accepts(floats), reads_flushed, RoundUp{});
inline constexpr auto Sign =
    unary("Sign", accepts(signed_numbers), signum(SignKeepingNan{}), unstable_subnormals);
inline constexpr auto Abs = unary("Abs", accepts(signed_numbers), Magnitude{});
inline constexpr auto Neg = unary("Neg", accepts(signed_numbers), Negation{});

inline constexpr auto LeftShift = binary("LeftShift", accepts(integers), ShiftLeftClamped{});
inline constexpr auto RightShift = binary("RightShift", accepts(integers), ShiftRightClamped{});

inline constexpr auto Cast =
    unary("Cast", converts_to("DstT"), attribute("Truncate", AttributeType::boolean, "false"), accepts(all),
          produces(all), missing_casts, undefined_beyond_integers, flushing_conversions, truncating_casts);

}  // namespace tensorflow
OPSEM_END_NAMESPACE
