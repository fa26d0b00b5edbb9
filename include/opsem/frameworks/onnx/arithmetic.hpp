// The ONNX standard's arithmetic, rounding and shifts. What its tests, text and function bodies leave open is
// unspecified.
#pragma once

#include "opsem/frameworks/onnx/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto arithmetic = group(arithmetic_schema, accepts(ieee_floats),
                                         since_opset(6, with_bfloat16_from(13, ieee_floats | wide_integers)),
                                         since_opset(14, accepts(numbers)));

inline constexpr auto powers =
    group(pow_schema, accepts(ieee_floats),
          since_opset(12, with_bfloat16_from(13, int32 | int64 | ieee_floats),
                      accepts_beside(integers | ieee_floats)),
          since_opset(15, accepts_beside(numbers)),
          on(integers, ExactPower{}, given(Situation::y_is_uint64, ExactUnsignedPower{}),
             given(Situation::y_is_float, ExactFloatPower{}), undefined_beyond_integers));

inline constexpr auto variadic = declarer<families::Variadic>(framework, standard);

inline constexpr auto extremum =
    group(extremum_schema, ordered_types,
          given(Situation::two_inputs, unspecified_if(OppositeZeros{}), unspecified_if_result(NanOperand{})),
          given(Situation::many_inputs, unspecified_if_result(NanOperand{})));

inline constexpr auto float_function = group(consumed_inputs, with_bfloat16_from(13, ieee_floats));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Add = binary("Add", arithmetic, Sum{});
inline constexpr auto Sub = binary("Sub", arithmetic, Difference{});
inline constexpr auto Mul = binary("Mul", arithmetic, Product{});
inline constexpr auto Div =
    binary("Div", arithmetic, TruncDiv{}, on(floats, TrueDiv{}), leaves_unspecified(Hazard::zero_divisor),
           leaves_unspecified(Hazard::quotient_overflow));
inline constexpr auto Mod =
    binary("Mod", mod_schema, with_bfloat16_from(13, integers | ieee_floats),
           leaves_unspecified(Hazard::zero_divisor), on(half_floats, computes_in<float32>),
           unspecified_if(NegativeZeroOverPositive{}));
inline constexpr auto Pow = binary("Pow", powers);
inline constexpr auto Max = variadic("Max", extremum, larger(MaxNanOrFirst{}), on(floats, largest_of_many));
inline constexpr auto Min = variadic("Min", extremum, smaller(MinNanOrFirst{}), on(floats, smallest_of_many));

inline constexpr auto Round =
    unary("Round", first_opset(11), with_bfloat16_from(22, ieee_floats), RoundHalfEven{});
inline constexpr auto Floor = unary("Floor", float_function, RoundDown{});
inline constexpr auto Ceil = unary("Ceil", float_function, RoundUp{});
inline constexpr auto Sign = unary("Sign", first_opset(9), with_bfloat16_from(13, integers | ieee_floats),
                                   SignZeroOnNan{}, unspecified_if(NanOperand{}));
inline constexpr auto Abs =
    unary("Abs", float_function, since_opset(6, with_bfloat16_from(13, integers | ieee_floats)), Magnitude{});
inline constexpr auto Neg = unary(
    "Neg", float_function, since_opset(6, with_bfloat16_from(13, signed_integers | ieee_floats)), Negation{});

inline constexpr auto BitShift =
    binary("BitShift", shift_schema, accepts(unsigned_integers), unspecified_if_y(CountBeyondWidth{}));

}  // namespace onnx
OPSEM_END_NAMESPACE
