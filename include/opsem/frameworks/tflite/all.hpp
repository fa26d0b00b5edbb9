// Every declaration of TFLite and LiteRT.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tflite/activation.hpp"
#include "opsem/frameworks/tflite/arithmetic.hpp"
#include "opsem/frameworks/tflite/layout.hpp"
#include "opsem/frameworks/tflite/logic.hpp"
#include "opsem/frameworks/tflite/pool.hpp"
#include "opsem/frameworks/tflite/product.hpp"
#include "opsem/frameworks/tflite/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace tflite {
using All = detail::DeclarationList<
    ABS, ADD, AVERAGE_POOL_2D, CAST, CEIL, CONV_2D, DEPTHWISE_CONV_2D, DEQUANTIZE, DIV, ELU, EQUAL, FLOOR,
    FLOOR_DIV, FLOOR_MOD, FULLY_CONNECTED, GREATER, GREATER_EQUAL, LEAKY_RELU, LESS, LESS_EQUAL, LOGICAL_AND,
    LOGICAL_NOT, LOGICAL_OR, LOGISTIC, MAX_POOL_2D, MAXIMUM, MEAN, MINIMUM, MUL, NEG, NOT_EQUAL, PADV2, POW,
    PRELU, QUANTIZE, RELU, RELU6, RELU_0_TO_1, RELU_N1_TO_1, RESHAPE, RIGHT_SHIFT, ROUND, SELECT_V2, SIGN, SUB,
    TRANSPOSE>;
}
namespace litert {
using All = detail::DeclarationList<
    ABS, ADD, AVERAGE_POOL_2D, CAST, CEIL, CONV_2D, DEPTHWISE_CONV_2D, DEQUANTIZE, DIV, ELU, EQUAL, FLOOR,
    FLOOR_DIV, FLOOR_MOD, FULLY_CONNECTED, GREATER, GREATER_EQUAL, LEAKY_RELU, LESS, LESS_EQUAL, LOGICAL_AND,
    LOGICAL_NOT, LOGICAL_OR, LOGISTIC, MAX_POOL_2D, MAXIMUM, MEAN, MINIMUM, MUL, NEG, NOT_EQUAL, PADV2, POW,
    PRELU, QUANTIZE, RELU, RELU6, RELU_0_TO_1, RELU_N1_TO_1, RESHAPE, RIGHT_SHIFT, ROUND, SELECT_V2, SIGN, SUB,
    TRANSPOSE>;
}
// clang-format on
OPSEM_END_NAMESPACE
