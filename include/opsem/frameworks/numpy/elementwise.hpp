// What NumPy's declarations share.
#pragma once

#include "opsem/frameworks/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::numpy {

using namespace vocabulary;

inline constexpr Framework framework = {"numpy"};

inline constexpr auto array_types = boolean | (numbers - bfloat16);

inline constexpr auto ufunc =
    group(recorded("2.5.5"), BroadcastRule::numpy, Promotion::numpy, PythonScalars::promoted,
          refuses(Hazard::wide_scalar), accepts(array_types),
          on(bfloat16 | float8s | nibbles, unknown("NumPy itself has no such type")),
          given(Situation::python_scalar, on(integers, to(floats, Route::through_float64))),
          before("2.0", given(Situation::zero_dim_operand | Situation::types_differ,
                              unknown("NumPy 1 promotes a scalar by its value"))));

inline constexpr auto ufunc_of_one = group(ufunc, PythonScalars::as_tensors, defines(Hazard::wide_scalar));

inline constexpr auto binary = declarer<families::Binary>(framework, ufunc);
inline constexpr auto unary = declarer<families::Unary>(framework, ufunc_of_one);

inline constexpr auto bools_as_int8 = on(boolean, promotes_to(DType::int8));
inline constexpr auto no_bools = accepts(array_types - boolean);

}  // namespace detail::numpy
OPSEM_END_NAMESPACE
