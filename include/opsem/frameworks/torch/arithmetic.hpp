// PyTorch's arithmetic, rounding, shifts and casts.
#pragma once

#include "opsem/frameworks/torch/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto with_alpha =
    group(attribute("alpha", AttributeType::scalar, "1"), checks_attributes, Parameters::rounded,
          given(Situation::real_parameter,
                to(boolean | integers, bad_attribute("a float alpha needs a float result"))),
          given(Situation::bool_parameter, to(numbers, bad_attribute("a bool alpha needs a bool result"))),
          unless("alpha", "1", ScaledSum{}, on(half_floats, ScaledSumStepwise{}),
                 on(floats, sometimes(ScaledSumFused{}))));

inline constexpr auto no_bool_operand = group(given(Situation::x_is_bool, bad_type("x cannot be bool")),
                                              given(Situation::y_is_bool, bad_type("y cannot be bool")));

/// A Python exponent has kernels of its own. In float32, only their vector body rounds it first.
inline constexpr auto raising = group(
    one_is_a_tensor, WrappingPower{}, on(floats, FloatPower{}, approximate(2)),
    given(Situation::y_is_python_scalar, on(floats - float16, PowerOrRoots{}), on(floats, approximate(4)),
          on(float32, approximate(64)),
          on(integers, refuses(Hazard::wide_scalar), refused_if_y(NegativeExponent{}), EmptyResult::checks_y),
          on(half_floats, refuses(Hazard::overflowing_scalar))));

inline constexpr auto rounds = accepts(numbers);
inline constexpr auto shift = group(one_is_a_tensor, accepts(uint8 | signed_integers));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto add = binary("add", with_bools, Sum{}, with_alpha, parameter("alpha"));
inline constexpr auto sub = binary("sub", no_bool_operand, Difference{}, with_alpha, parameter("-alpha"));
inline constexpr auto mul =
    binary("mul", takes_float8, accepts(boolean | numbers), Product{}, unrounded_single);
inline constexpr auto pow = binary("pow", raising);
inline constexpr auto maximum =
    binary_of_tensors("maximum", with_bools, larger(MaxNanOrSecond{}), unspecified_if(OppositeZeros{}));
inline constexpr auto minimum =
    binary_of_tensors("minimum", with_bools, smaller(MinNanOrSecond{}), unspecified_if(OppositeZeros{}));
inline constexpr auto fmax = binary_of_tensors("fmax", with_bools, larger(MaxNumberOrFirst{}),
                                               on(float16, unspecified_if(OppositeZeros{})));
inline constexpr auto fmin = binary_of_tensors("fmin", with_bools, smaller(MinNumberOrFirst{}),
                                               on(float16, unspecified_if(OppositeZeros{})));

inline constexpr auto round = unary("round", rounds, whole_numbers_only, rounding(RoundHalfEven{}));
inline constexpr auto floor = unary("floor", rounds, rounding(RoundDown{}));
inline constexpr auto ceil = unary("ceil", rounds, rounding(RoundUp{}));
inline constexpr auto trunc = unary("trunc", rounds, rounding(RoundTowardZero{}));
inline constexpr auto sign = unary("sign", with_bools, SignZeroOnNan{});
inline constexpr auto abs = unary("abs", takes_float8, Magnitude{});
inline constexpr auto neg = unary("neg", Negation{});

inline constexpr auto bitwise_left_shift = binary("bitwise_left_shift", shift, ShiftLeftOrZero{});
inline constexpr auto bitwise_right_shift = binary("bitwise_right_shift", shift, shift_right_by_type);

inline constexpr auto tensor_to =
    unary("Tensor.to", converts_to("dtype"), accepts(all - nibbles), produces(all - nibbles),
          undefined_beyond_integers, to(float8s, given(Situation::types_differ, Route::through_float32)));

}  // namespace torch
OPSEM_END_NAMESPACE
