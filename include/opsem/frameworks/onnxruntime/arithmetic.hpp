// ONNX Runtime's arithmetic, rounding and shifts.
#pragma once

#include "opsem/frameworks/onnxruntime/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto arithmetic =
    group(detail::onnx::arithmetic_schema, kernels(7, wide_integers | ieee_floats),
          kernels(14, integers | ieee_floats));

inline constexpr auto traps = group(leaves_unspecified(Hazard::zero_divisor),
                                    on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow)));

inline constexpr auto powers =
    group(detail::onnx::pow_schema, kernels(7, ieee_floats), kernels(12, int32 | int64 | ieee_floats),
          accepts_beside(int32 | int64 | ieee_floats),
          on(integers, PowerInDouble{}, given(Situation::y_stands_still, PowerOrProducts{}),
             undefined_beyond_integers));

inline constexpr auto variadic = declarer<families::Variadic>(framework, runtime);

/// The vector body takes the later zero. Where an operand stretches, each step has a body of its own.
template <class Rule, class LaterZero, class EitherZero>
constexpr auto extremum(Rule rule, LaterZero later_zero, const EitherZero& either_zero) {
  return group(detail::onnx::extremum_schema, kernels(6, float16 | float32), kernels(8, ieee_floats),
               kernels(12, bytes | wide_integers | ieee_floats), misorders_int64,
               on(floats, rule, given(Situation::two_inputs, unspecified_if(OppositeZeros{})),
                  given(Situation::many_inputs, sometimes(later_zero)),
                  given(Situation::operand_stretches, either_zero)),
               since_opset(12, on(float16, rule, defines(Hazard::opposite_zeros),
                                  given(Situation::x_stands_still, Operands::swapped))));
}

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Add = binary("Add", arithmetic, Sum{});
inline constexpr auto Sub = binary("Sub", arithmetic, Difference{});
inline constexpr auto Mul = binary("Mul", arithmetic, Product{});
inline constexpr auto Div = binary("Div", arithmetic, TruncDiv{}, on(floats, TrueDiv{}), traps);
inline constexpr auto Mod =
    binary("Mod", detail::onnx::mod_schema, accepts(integers | ieee_floats), traps,
           when("fmod", "true", defines(Hazard::quotient_overflow), on(int64 | uint64, TruncModViaDouble{})));
inline constexpr auto Pow = binary("Pow", powers);
inline constexpr auto Max =
    variadic("Max", MaxOrFirst{}, extremum(MaxNanOrFirst{}, MaxNanOrSecond{}, detail::onnx::largest_of_many));
inline constexpr auto Min = variadic(
    "Min", MinOrFirst{}, extremum(MinNanOrFirst{}, MinNanOrSecond{}, detail::onnx::smallest_of_many));

inline constexpr auto Round = unary("Round", first_opset(11), accepts(ieee_floats), RoundHalfEven{});
inline constexpr auto Floor = unary("Floor", consumed_inputs, kernels(6, ieee_floats), RoundDown{});
inline constexpr auto Ceil = unary("Ceil", consumed_inputs, kernels(6, ieee_floats), RoundUp{});
inline constexpr auto Sign =
    unary("Sign", first_opset(9), accepts(integers | ieee_floats), kernels(13, numbers), SignZeroOnNan{},
          on(wide_floats, SignKeepingNan{}), unspecified_if(OnlyBit31OrdersZero{}));
inline constexpr auto Abs = unary("Abs", consumed_inputs, kernels(6, integers | ieee_floats), Magnitude{});
inline constexpr auto Neg =
    unary("Neg", consumed_inputs, kernels(6, signed_integers | ieee_floats), Negation{});

inline constexpr auto BitShift = binary(
    "BitShift", detail::onnx::shift_schema, accepts(uint8 | uint32 | uint64),
    on(uint8, unspecified_if_y(CountBeyond31{})), on(uint32 | uint64, unspecified_if_y(CountBeyondWidth{})));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
