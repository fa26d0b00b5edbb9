// JAX's clips and activations.
#pragma once

#include "opsem/frameworks/jax/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::jax {

inline constexpr auto bools_as_int64 = on(boolean, promotes_to(DType::int64));
inline constexpr auto as_floats =
    group(on(boolean | integers, promotes_to(DType::float64)), Parameters::rounded);

}  // namespace detail::jax

namespace jax::numpy {

using namespace detail::jax;

inline constexpr auto clip =
    declare<families::Bounded>(framework, "numpy.clip", jnp, Operands::promoted_in_turn, ieee_bounds,
                               given(Situation::one_input, Subnormals::kept));

}  // namespace jax::numpy

namespace jax::lax {

using namespace detail::jax;

inline constexpr auto clamp = declare<families::Between>(framework, "lax.clamp", primitive,
                                                         BroadcastRule::equal_or_zero_dim, ieee_bounds);

}  // namespace jax::lax

namespace jax::nn {

using namespace detail::jax;

inline constexpr auto relu = unary("nn.relu", bools_as_int64, ieee_bounds, lower_bound("0"));
inline constexpr auto relu6 = unary("nn.relu6", as_floats, ieee_bounds, bounds("0", "6"));
inline constexpr auto hard_tanh =
    unary("nn.hard_tanh", bools_as_int64, ieee_bounds, bounds("-1", "1"),
          on(unsigned_integers, ClampTestingUpperFirst{}, quirk("-1 wraps to the highest value")));
inline constexpr auto leaky_relu =
    unary("nn.leaky_relu", as_floats, parameter("negative_slope", "0.01"), SlopeBelowZeroFlushing{});
inline constexpr auto elu =
    unary("nn.elu", as_floats, parameter("alpha", "1"), reads_flushed, ExponentialUnit{}, approximate(4));
inline constexpr auto sigmoid = unary("nn.sigmoid", accepts(floats), Logistic{}, approximate(4));

}  // namespace jax::nn
OPSEM_END_NAMESPACE
