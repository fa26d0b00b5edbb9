// Every declaration of NumPy.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/numpy/arithmetic.hpp"
#include "opsem/frameworks/numpy/divide.hpp"
#include "opsem/frameworks/numpy/logic.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace numpy {
using All = detail::DeclarationList<
    abs, absolute, add, astype, ceil, clip, divide, equal, floor, floor_divide, fmax, fmin, fmod, greater,
    greater_equal, left_shift, less, less_equal, logical_and, logical_not, logical_or, logical_xor, maximum,
    minimum, mod, multiply, negative, not_equal, power, remainder, right_shift, rint, round, sign, subtract,
    true_divide, trunc, where>;
}
// clang-format on
OPSEM_END_NAMESPACE
