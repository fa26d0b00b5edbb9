// Every declaration of PyTorch.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/torch/activation.hpp"
#include "opsem/frameworks/torch/arithmetic.hpp"
#include "opsem/frameworks/torch/conv.hpp"
#include "opsem/frameworks/torch/divide.hpp"
#include "opsem/frameworks/torch/index.hpp"
#include "opsem/frameworks/torch/layout.hpp"
#include "opsem/frameworks/torch/logic.hpp"
#include "opsem/frameworks/torch/matmul.hpp"
#include "opsem/frameworks/torch/pool.hpp"
#include "opsem/frameworks/torch/quantize.hpp"
#include "opsem/frameworks/torch/reduce.hpp"
#include "opsem/frameworks/torch/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace torch {
using All = detail::DeclarationList<
    abs, add, addmm, amax, amin, argmax, argmin, aten_slice, aten_slice_Tensor, bitwise_left_shift,
    bitwise_right_shift, bmm, ceil, clamp, dequantize, div, eq, floor, floor_divide, fmax, fmin, fmod, gather,
    ge, gt, index_select, le, logical_and, logical_not, logical_or, logical_xor, lt, matmul, maximum, mean,
    minimum, mm, mul, narrow, ne, neg, permute, pow, quantize_per_channel, quantize_per_tensor,
    quantized_linear, relu, remainder, reshape, round, sigmoid, sign, softmax, sub, sum, tensor_to, transpose,
    true_divide, trunc, unsqueeze, where>;
}
namespace torch::nn::functional {
using All = detail::DeclarationList<
    adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d, avg_pool1d, avg_pool2d, avg_pool3d, conv1d,
    conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d, elu, hardtanh, interpolate,
    leaky_relu, linear, max_pool1d, max_pool2d, max_pool3d, pad, prelu, relu6, softmax>;
}
// clang-format on
OPSEM_END_NAMESPACE
