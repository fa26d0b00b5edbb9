// Every declaration of Paddle.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/paddle/activation.hpp"
#include "opsem/frameworks/paddle/arithmetic.hpp"
#include "opsem/frameworks/paddle/conv.hpp"
#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/frameworks/paddle/index.hpp"
#include "opsem/frameworks/paddle/layout.hpp"
#include "opsem/frameworks/paddle/logic.hpp"
#include "opsem/frameworks/paddle/matmul.hpp"
#include "opsem/frameworks/paddle/pool.hpp"
#include "opsem/frameworks/paddle/quantize.hpp"
#include "opsem/frameworks/paddle/reduce.hpp"
#include "opsem/frameworks/paddle/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace paddle {
using All = detail::DeclarationList<
    abs, add, addmm, argmax, argmin, bitwise_left_shift, bitwise_right_shift, cast, ceil, clip,
    dequantize_linear, divide, elementwise_add, elementwise_div, elementwise_floordiv, elementwise_max,
    elementwise_min, elementwise_mod, elementwise_mul, elementwise_pow, elementwise_sub, equal, floor,
    floor_divide, fmax, fmin, gather, greater_equal, greater_than, index_select, less_equal, less_than,
    logical_and, logical_not, logical_or, logical_xor, matmul, max, maximum, mean, min, minimum, multiply,
    neg, not_equal, pow, quantize_linear, remainder, reshape, round, sign, slice, strided_slice, subtract,
    sum, take_along_axis, transpose, trunc, unsqueeze, where>;
}
namespace paddle::nn::functional {
using All = detail::DeclarationList<
    adaptive_avg_pool2d, avg_pool1d, avg_pool2d, avg_pool3d, conv1d, conv1d_transpose, conv2d,
    conv2d_transpose, conv3d, conv3d_transpose, elu, hardtanh, interpolate, leaky_relu, linear, max_pool1d,
    max_pool2d, max_pool3d, pad, prelu, relu, relu6, sigmoid, softmax, thresholded_relu>;
}
// clang-format on
OPSEM_END_NAMESPACE
