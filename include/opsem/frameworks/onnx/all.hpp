// Every declaration of the ONNX standard.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/onnx/activation.hpp"
#include "opsem/frameworks/onnx/arithmetic.hpp"
#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnx/logic.hpp"
#include "opsem/frameworks/onnx/product.hpp"
#include "opsem/frameworks/onnx/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace onnx {
using All = detail::DeclarationList<
    Abs, Add, And, BitShift, Cast, Ceil, Clip, ConvInteger, DequantizeLinear, Div, DynamicQuantizeLinear, Elu,
    Equal, Floor, Greater, GreaterOrEqual, LeakyRelu, Less, LessOrEqual, MatMulInteger, Max, Min, Mod, Mul,
    Neg, Not, Or, Pow, PRelu, QLinearConv, QLinearMatMul, QuantizeLinear, Relu, Round, Sigmoid, Sign, Sub,
    ThresholdedRelu, Where, Xor>;
}
// clang-format on
OPSEM_END_NAMESPACE
