// Every declaration of Paddle.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/paddle/activation.hpp"
#include "opsem/frameworks/paddle/arithmetic.hpp"
#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/frameworks/paddle/logic.hpp"
#include "opsem/frameworks/paddle/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace paddle {
using All = detail::DeclarationList<
    abs, add, bitwise_left_shift, bitwise_right_shift, cast, ceil, clip, dequantize_linear, divide,
    elementwise_add, elementwise_div, elementwise_floordiv, elementwise_max, elementwise_min, elementwise_mod,
    elementwise_mul, elementwise_pow, elementwise_sub, equal, floor, floor_divide, fmax, fmin, greater_equal,
    greater_than, less_equal, less_than, logical_and, logical_not, logical_or, logical_xor, maximum, minimum,
    multiply, neg, not_equal, pow, quantize_linear, remainder, round, sign, subtract, trunc, where>;
}
namespace paddle::nn::functional {
using All = detail::DeclarationList<
    elu, hardtanh, leaky_relu, prelu, relu, relu6, sigmoid, thresholded_relu>;
}
// clang-format on
OPSEM_END_NAMESPACE
