// JAX's comparisons, logical operators and choices.
#pragma once

#include "opsem/frameworks/jax/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::jax {

/// XLA drops the conversion to float32 before a test for zero, so a bfloat16 subnormal stays true. For a
/// single element, it drops that to float64 too.
inline constexpr auto logical =
    group(on(float32, Operands::unpromoted), on(float64, given(Situation::one_element, Operands::unpromoted)),
          given(Situation::python_scalar, Operands::as_given));

}  // namespace detail::jax

namespace jax::numpy {

using namespace detail::jax;

inline constexpr auto equal = binary("numpy.equal", reads_flushed, IsEqual{});
inline constexpr auto not_equal = binary("numpy.not_equal", reads_flushed, IsUnequal{});
inline constexpr auto less = binary("numpy.less", reads_flushed, IsLess{});
inline constexpr auto less_equal = binary("numpy.less_equal", reads_flushed, IsAtMost{});
inline constexpr auto greater = binary("numpy.greater", reads_flushed, IsGreater{});
inline constexpr auto greater_equal = binary("numpy.greater_equal", reads_flushed, IsAtLeast{});

inline constexpr auto logical_and = binary("numpy.logical_and", logical, BothTrue{});
inline constexpr auto logical_or = binary("numpy.logical_or", logical, EitherTrue{});
inline constexpr auto logical_xor = binary("numpy.logical_xor", logical, OneTrue{});
inline constexpr auto logical_not = unary("numpy.logical_not", IsFalse{});

inline constexpr auto where = declare<families::Conditional>(framework, "numpy.where", jnp,
                                                             accepts_beside(boolean | numbers), Choice{});

}  // namespace jax::numpy

namespace jax::lax {

using namespace detail::jax;

inline constexpr auto select = declare<families::Conditional>(
    framework, "lax.select", primitive, BroadcastRule::none,
    given(Situation::side_operand, BroadcastRule::equal_or_zero_dim), accepts_beside(boolean | integers),
    on(integers, to(boolean, CastIsPositive{})), Choice{});

}  // namespace jax::lax
OPSEM_END_NAMESPACE
