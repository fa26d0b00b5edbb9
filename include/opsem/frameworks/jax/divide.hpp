// JAX's division and remainder. An integer zero divisor has a value.
#pragma once

#include "opsem/frameworks/jax/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::jax {

/// XLA multiplies by the reciprocal of a divisor that it broadcasts.
inline constexpr auto float_division = on(
    floats, TrueDivFlushing{},
    given(Situation::y_stretches, ProductWithReciprocalFlushing{}, on(float16, ProductWithHalfReciprocal{})));

/// That product becomes a choice if x is a bool that is not broadcast.
inline constexpr auto bool_dividend = on(
    floats - bfloat16,
    given(Situation::x_is_bool | Situation::x_has_result_shape | Situation::y_stretches, ReciprocalIfTrue{}));

inline constexpr auto floor_division =
    group(bools_as_int32, TruncDivOrOnes{}, on(signed_integers, FloorDivOrOnes{}),
          on(floats, FloorDivFlushing{},
             given(Situation::y_stretches | Situation::y_has_dims, FloorDivByReciprocal{})),
          on(wide_floats, given(Situation::y_is_zero_dim | Situation::shapes_differ | Situation::one_element,
                                unspecified_if_y(Subnormal{}))));

/// fmod replaces a zero divisor before it promotes, and only an integer one.
inline constexpr auto truncated_remainder = group(
    bools_as_int32, TruncMod{}, given(Situation::x_is_bool | Situation::y_is_bool, TruncModOrDividend{}),
    on(integers, given(Situation::y_is_python_scalar | Situation::y_is_integer, TruncModByWrappedScalar{},
                       Operands::y_unrounded)),
    on(floats, TruncModFlushing{}));

}  // namespace detail::jax

namespace jax::numpy {

using namespace detail::jax;

inline constexpr auto true_divide =
    binary("numpy.true_divide", on(boolean | integers, promotes_to(DType::float32)),
           on(int64 | uint64, promotes_to(DType::float64)), float_division, bool_dividend);
inline constexpr auto floor_divide = binary("numpy.floor_divide", floor_division);
inline constexpr auto remainder =
    binary("numpy.remainder", bools_as_int32, FloorMod{}, on(floats, FloorModFlushing{}));
inline constexpr auto fmod = binary("numpy.fmod", truncated_remainder);

}  // namespace jax::numpy

namespace jax::lax {

using namespace detail::jax;

inline constexpr auto div = lax_binary("lax.div", no_bools, TruncDivOrOnes{}, float_division);
inline constexpr auto rem =
    lax_binary("lax.rem", no_bools, TruncModOrDividend{}, on(floats, TruncModFlushing{}));

}  // namespace jax::lax
OPSEM_END_NAMESPACE
