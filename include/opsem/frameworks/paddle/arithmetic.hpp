// Paddle's arithmetic, rounding, shifts and cast.
#pragma once

#include "opsem/frameworks/paddle/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto add_kernel = group(since("2.3", accepts(usual_types | int16)),
                                         since("3.0", accepts(usual_types | boolean | whole_types)), Sum{});
inline constexpr auto subtract_kernel =
    group(since("2.3", accepts(usual_types | int16 | bfloat16)), Difference{});
inline constexpr auto multiply_kernel =
    group(since("2.2", accepts(usual_types | boolean)),
          since("2.3", accepts(usual_types | boolean | bfloat16)), Product{});

inline constexpr auto with_axis = unless("axis", "-1", no_stretch_when_empty);

/// MKL takes float32 operands of equal shape, on a thread that does not flush.
template <class... Parts>
constexpr auto arithmetic_function(const Parts&... when_flushing) {
  return group(since("2.6", Promotion::floats_only), promotes,
               while_flushing(on(bfloat16 | float64, when_flushing...),
                              given(Situation::shapes_differ, when_flushing...)));
}

inline constexpr auto pow_kernel =
    group(no_stretch_when_empty, since("2.5", accepts(usual_types | bfloat16)),
          before("2.5", swapped_when_y_is_higher),
          on(integers, PowerInDouble{}, since("3.1", PowerInDoubleOrZero{}), undefined_beyond_integers),
          on(floats, FloatPower{}, approximate(2)),
          since("3.3", on(float64, PowerOverflowingEarly{}, given(Situation::shapes_differ, FloatPower{}))));

/// A Python exponent goes to another kernel.
inline constexpr auto python_exponent =
    group(python_y(PythonScalars::take_the_type), ScalarShape::none,
          given(Situation::python_scalar, Route::through_float32, accepts(usual_types),
                on(integers, WrappingPower{}, unspecified_if_y(NegativeExponent{})), on(floats, FloatPower{}),
                since("2.1", on(float64, approximate(512)), unspecified_if(OddPowerOfSignedLimit{}))));

template <class Rule, class KeepingNan>
constexpr auto extremum_kernel(Rule rule, KeepingNan keeping_nan) {
  return group(no_stretch_when_empty, since("2.3", accepts(usual_types | bfloat16)), swapped_when_y_is_higher,
               on(floats, rule, since("3.1", keeping_nan)));
}

inline constexpr auto max_kernel = group(MaxOrFirst{}, extremum_kernel(MaxOrSecond{}, MaxNanOrSecond{}));
inline constexpr auto min_kernel = group(MinOrFirst{}, extremum_kernel(MinOrSecond{}, MinNanOrSecond{}));
inline constexpr auto unstable_subnormals =
    while_flushing(on(wide_floats, unspecified_if_result(Subnormal{})));

inline constexpr auto through_floats =
    group(on(int32, computes_in<float32>), on(int64, computes_in<float64>), undefined_beyond_integers);
inline constexpr auto number_extremum =
    group(came_with("2.3", releases_since_2_3), dynamic_graph, promotes_floats, no_stretch_when_empty,
          swapped_when_y_is_higher, through_floats);

inline constexpr auto to_whole = group(accepts(wide_floats), while_flushing(flushing_operands),
                                       since("3.0", accepts(whole_types | wide_floats)),
                                       between("3.0", "3.2", on(whole_types, promotes_to(DType::float32))),
                                       since("3.2", accepts(whole_types | floats)));

inline constexpr auto since_2_2 = group(came_with("2.2", releases_since_2_2), dynamic_graph);

inline constexpr auto shift =
    group(came_with("3.0", releases_since_3_0), dynamic_graph, no_stretch_when_empty, accepts(whole_types),
          attribute("is_arithmetic", AttributeType::boolean, "true"));

inline constexpr auto first_sources = boolean | uint8 | float16 | usual_types;
inline constexpr auto all_targets = boolean | whole_types | floats;

inline constexpr auto casting = group(
    converts_to("dtype"), accepts(first_sources), since("2.1", accepts(first_sources | bfloat16)),
    since("2.2", accepts(all_targets - int8)), since("2.3", accepts(all_targets)), produces(all_targets),
    since("3.0", accepts(all_targets | float8s), produces(all_targets | float8s)), undefined_beyond_integers,
    on(bfloat16, to(boolean, computes_in<bfloat16>)),  // tests the bits, so no subnormal is flushed
    to(float8s, given(Situation::types_differ, Route::through_float32, on(float32, CastSaturatingLate{}))));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto elementwise_add = program(
    "elementwise_add", add_kernel, with_axis,
    since("3.0", to(bfloat16, given(Situation::types_differ, bad_type("bfloat16 does not mix with integers")),
                    unknown("oneDNN takes it on some CPUs, and the others refuse it"))));
inline constexpr auto elementwise_sub = program("elementwise_sub", subtract_kernel, with_axis);
inline constexpr auto elementwise_mul = program("elementwise_mul", multiply_kernel, with_axis);
inline constexpr auto elementwise_pow = program("elementwise_pow", pow_kernel);
inline constexpr auto elementwise_max = program("elementwise_max", max_kernel);
inline constexpr auto elementwise_min = program("elementwise_min", min_kernel);

inline constexpr auto add = binary("add", add_kernel, arithmetic_function(flushing));
inline constexpr auto subtract = binary("subtract", subtract_kernel, arithmetic_function(flushing));
inline constexpr auto multiply = binary("multiply", multiply_kernel, arithmetic_function(ProductFlushing{}));
inline constexpr auto pow =
    binary("pow", promotes, pow_kernel, python_exponent,
           while_flushing(unspecified_if(Subnormal{}), unspecified_if_y(Subnormal{})));
inline constexpr auto maximum = binary("maximum", promotes_floats, max_kernel,
                                       while_flushing(MaxOrSecondFlushing{}), unstable_subnormals);
inline constexpr auto minimum = binary("minimum", promotes_floats, min_kernel,
                                       while_flushing(MinOrSecondFlushing{}), unstable_subnormals);
inline constexpr auto fmax = declare<families::Binary>(
    framework, "fmax", number_extremum, MaxNumberOrSecond{}, while_flushing(MaxNumberOrFlushed{}));
inline constexpr auto fmin = declare<families::Binary>(
    framework, "fmin", number_extremum, MinNumberOrSecond{}, while_flushing(MinNumberOrFlushed{}));

inline constexpr auto round =
    unary("round", accepts(wide_floats), RoundHalfAway{}, since("3.0", whole_numbers_only),
          since("3.1", accepts(usual_types), rounding(RoundHalfEven{})));
inline constexpr auto floor = unary("floor", to_whole, rounding(RoundDown{}));
inline constexpr auto ceil = unary("ceil", to_whole, rounding(RoundUp{}));
inline constexpr auto sign =
    unary("sign", accepts(wide_floats), since("2.6", accepts(whole_types | wide_floats)), SignZeroOnNan{},
          since("2.1", on(floats, SignKeepingNan{})), while_flushing(flushing_operands));
inline constexpr auto abs = unary("abs", Magnitude{});
inline constexpr auto cast = unary("cast", casting);

inline constexpr auto trunc =
    declare<families::Unary>(framework, "trunc", since_2_2, rounding(RoundTowardZero{}),
                             on(int64, computes_in<float64>, undefined_beyond_integers));

inline constexpr auto neg =
    declare<families::Unary>(framework, "neg", since_2_2, accepts(whole_types | (floats - float16)),
                             since("2.4", accepts(whole_types | floats)), since("2.6", accepts(all_targets)),
                             Negation{}, on(floats, then(Sum{}, "0")), while_flushing(flushing_operands));

inline constexpr auto bitwise_left_shift =
    declare<families::Binary>(framework, "bitwise_left_shift", shift, ShiftLeftOrZero{});
inline constexpr auto bitwise_right_shift =
    declare<families::Binary>(framework, "bitwise_right_shift", shift, shift_right_by_type,
                              when("is_arithmetic", "false", ShiftRightLogical{}));

}  // namespace paddle
OPSEM_END_NAMESPACE
