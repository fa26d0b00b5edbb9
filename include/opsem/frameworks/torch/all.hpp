// Every declaration of PyTorch.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/torch/activation.hpp"
#include "opsem/frameworks/torch/arithmetic.hpp"
#include "opsem/frameworks/torch/divide.hpp"
#include "opsem/frameworks/torch/logic.hpp"
#include "opsem/frameworks/torch/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace torch {
using All = detail::DeclarationList<
    abs, add, bitwise_left_shift, bitwise_right_shift, ceil, clamp, dequantize, div, eq, floor, floor_divide,
    fmax, fmin, fmod, ge, gt, le, logical_and, logical_not, logical_or, logical_xor, lt, maximum, minimum,
    mul, ne, neg, pow, quantize_per_channel, quantize_per_tensor, quantized_linear, relu, remainder, round,
    sigmoid, sign, sub, tensor_to, true_divide, trunc, where>;
}
namespace torch::nn::functional {
using All = detail::DeclarationList<
    elu, hardtanh, leaky_relu, prelu, relu6>;
}
// clang-format on
OPSEM_END_NAMESPACE
