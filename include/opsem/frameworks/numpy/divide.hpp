// NumPy's division and remainder. An integer zero divisor gives 0, with a warning that is not modelled.
#pragma once

#include "opsem/kernels/divide.hpp"
#include "opsem/op/declaration.hpp"
#include "opsem/op/families/binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::numpy {

using namespace vocabulary;

inline constexpr Framework framework = {"numpy"};

inline constexpr auto ufunc =
    group(recorded("2.5.5"), BroadcastRule::numpy, Promotion::numpy, PythonScalars::promoted,
          refuses(Hazard::wide_scalar), accepts(numbers - bfloat16),
          on(bfloat16 | float8s | nibbles, unknown("NumPy itself has no such type")),
          where(Situation::python_scalar, on(integers, to(floats, Route::through_float64))),
          before("2.0", where(Situation::zero_dim_operand | Situation::types_differ,
                              unknown("NumPy 1 promotes a scalar by its value"))));

inline constexpr auto bools_as_int8 = on(boolean, promotes_to(DType::int8));

}  // namespace detail::numpy

namespace numpy {

using namespace detail::numpy;

inline constexpr auto true_divide = declare<families::Binary>(
    framework, "true_divide", ufunc, on(boolean | integers, promotes_to(DType::float64)), TrueDiv{});
inline constexpr auto floor_divide =
    declare<families::Binary>(framework, "floor_divide", ufunc, bools_as_int8, FloorDiv{});
inline constexpr auto remainder =
    declare<families::Binary>(framework, "remainder", ufunc, bools_as_int8, FloorMod{});
inline constexpr auto fmod = declare<families::Binary>(framework, "fmod", ufunc, bools_as_int8, TruncMod{});

}  // namespace numpy
OPSEM_END_NAMESPACE
