// What TensorFlow's declarations share. They are its raw operators, in eager mode on the CPU.
#pragma once

#include "opsem/frameworks/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

using namespace vocabulary;

inline constexpr Framework framework = {"tensorflow", "cpu"};

inline constexpr auto flushed_types = floats - float16;
inline constexpr auto signed_numbers = signed_integers | floats;

inline constexpr auto python_scalars = group(
    PythonScalars::take_the_type,
    given(Situation::python_scalar, on(integers, to(float32, Route::through_float64)),
          on(uint64, leaves_unspecified(Hazard::wide_scalar)),
          given(Situation::python_float,
                on(boolean | integers, bad_type("a Python float goes only with floats"))),
          given(Situation::python_integer, on(boolean, bad_type("a Python integer does not go with bool"))),
          given(Situation::python_bool, on(numbers, unknown("opsem takes a Python bool only beside bools"))),
          given(Situation::only_python_scalars, unknown("opsem needs a tensor among the values")),
          given(Situation::python_condition, unknown("opsem needs a tensor as the condition")),
          given(Situation::huge_python_integer, unknown("opsem takes only Python integers that fit int64"))));

inline constexpr auto raw_op =
    group(recorded("2.19.1"), BroadcastRule::numpy, accepts(numbers), halves_through_float32, python_scalars);
inline constexpr auto binary_op =
    group(raw_op, given(Situation::over_five_runs, bad_shape("no kernel takes so many runs of axes")));

inline constexpr auto unary = declarer<families::Unary>(framework, raw_op);
inline constexpr auto binary = declarer<families::Binary>(framework, binary_op);

inline constexpr auto flushes = on(flushed_types, flushing);
inline constexpr auto reads_flushed = on(flushed_types, flushing_operands);

/// Eigen's vector body gives a subnormal as it is, where its tail gives zero.
inline constexpr auto unstable_subnormals = on(flushed_types, unspecified_if(Subnormal{}));

}  // namespace detail::tensorflow
OPSEM_END_NAMESPACE
