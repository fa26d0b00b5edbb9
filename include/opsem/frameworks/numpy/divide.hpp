// NumPy's division and remainder. An integer zero divisor gives 0, with a warning that is not modelled.
#pragma once

#include "opsem/frameworks/numpy/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::numpy {

inline constexpr auto quotient = group(on(boolean | integers, promotes_to(DType::float64)), TrueDiv{});

}  // namespace detail::numpy

namespace numpy {

using namespace detail::numpy;

inline constexpr auto true_divide = binary("true_divide", quotient);
inline constexpr auto divide = binary("divide", quotient);
inline constexpr auto floor_divide = binary("floor_divide", bools_as_int8, FloorDiv{});
inline constexpr auto remainder = binary("remainder", bools_as_int8, FloorMod{});
inline constexpr auto mod = binary("mod", bools_as_int8, FloorMod{});
inline constexpr auto fmod = binary("fmod", bools_as_int8, TruncMod{});

}  // namespace numpy
OPSEM_END_NAMESPACE
