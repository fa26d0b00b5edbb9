// What JAX's declarations share. They describe it op by op on the CPU, with 64-bit types on.
#pragma once

#include "opsem/frameworks/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::jax {

using namespace vocabulary;

inline constexpr Framework framework = {"jax", "cpu"};

inline constexpr auto flushed_types = floats - float16;

inline constexpr auto xla =
    group(recorded("0.10.2"), accepts(boolean | numbers), halves_through_float32, flushing_conversions,
          on(boolean | integers | nibbles, to(float8s, Route::through_float32)),
          on(floats | float8s, to(nibbles, CastSaturatingNibble{})));

inline constexpr auto only_in_casts =
    on(float8s | nibbles, unknown("opsem has these types only in JAX's casts"));
inline constexpr auto fits_int64 = rejected(Refusal::value, "a Python integer must fit int64");

inline constexpr auto promoting =
    group(xla, BroadcastRule::numpy, Promotion::jax, PythonScalars::promoted, only_in_casts);
inline constexpr auto jnp = group(promoting, given(Situation::huge_python_integer, fits_int64));
inline constexpr auto primitive = group(xla, BroadcastRule::same_rank, PythonScalars::as_tensors,
                                        only_in_casts, given(Situation::huge_python_integer, fits_int64));

inline constexpr auto unary = declarer<families::Unary>(framework, jnp);
inline constexpr auto binary = declarer<families::Binary>(framework, jnp);
inline constexpr auto lax_binary = declarer<families::Binary>(framework, primitive);

inline constexpr auto flushes = on(flushed_types, flushing);
inline constexpr auto reads_flushed = on(flushed_types, flushing_operands);
inline constexpr auto no_bools = accepts(numbers);
inline constexpr auto bools_as_int32 = on(boolean, promotes_to(DType::int32));
inline constexpr auto ieee_bounds = group(float_bounds(MaxIeee{}, MinIeee{}), reads_flushed);

}  // namespace detail::jax
OPSEM_END_NAMESPACE
