// Every declaration of JAX.
#pragma once

#include "opsem/frameworks/jax/activation.hpp"
#include "opsem/frameworks/jax/arithmetic.hpp"
#include "opsem/frameworks/jax/divide.hpp"
#include "opsem/frameworks/jax/logic.hpp"
#include "opsem/frameworks/list.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace jax::numpy {
using All = detail::DeclarationList<
    abs, add, astype, ceil, clip, equal, floor, floor_divide, fmax, fmin, fmod, greater, greater_equal,
    left_shift, less, less_equal, logical_and, logical_not, logical_or, logical_xor, maximum, minimum,
    multiply, negative, not_equal, power, remainder, right_shift, rint, round, sign, subtract, true_divide,
    trunc, where>;
}
namespace jax::lax {
using All = detail::DeclarationList<
    add, clamp, convert_element_type, div, max, min, mul, pow, rem, round, select, shift_left,
    shift_right_arithmetic, shift_right_logical, sub>;
}
namespace jax::nn {
using All = detail::DeclarationList<
    elu, hard_tanh, leaky_relu, relu, relu6, sigmoid>;
}
// clang-format on
OPSEM_END_NAMESPACE
