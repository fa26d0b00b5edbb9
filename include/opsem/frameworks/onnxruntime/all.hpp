// Every declaration of ONNX Runtime.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/onnxruntime/activation.hpp"
#include "opsem/frameworks/onnxruntime/arithmetic.hpp"
#include "opsem/frameworks/onnxruntime/cast.hpp"
#include "opsem/frameworks/onnxruntime/logic.hpp"
#include "opsem/frameworks/onnxruntime/product.hpp"
#include "opsem/frameworks/onnxruntime/quantize.hpp"
#include "opsem/frameworks/onnxruntime/quantized_arithmetic.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace onnxruntime {
using All = detail::DeclarationList<
    Abs, Add, And, BitShift, Cast, Ceil, Clip, ConvInteger, DequantizeLinear, Div, DynamicQuantizeLinear, Elu,
    Equal, Floor, Greater, GreaterOrEqual, LeakyRelu, Less, LessOrEqual, MatMulInteger, Max, Min, Mod, Mul,
    Neg, Not, Or, Pow, PRelu, QLinearAdd, QLinearConv, QLinearMatMul, QLinearMul, QuantizeLinear, Relu, Round,
    Sigmoid, Sign, Sub, ThresholdedRelu, Where, Xor>;
}
// clang-format on
OPSEM_END_NAMESPACE
