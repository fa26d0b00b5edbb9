// Every declaration of the ONNX standard.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/onnx/activation.hpp"
#include "opsem/frameworks/onnx/arithmetic.hpp"
#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnx/conv.hpp"
#include "opsem/frameworks/onnx/index.hpp"
#include "opsem/frameworks/onnx/layout.hpp"
#include "opsem/frameworks/onnx/logic.hpp"
#include "opsem/frameworks/onnx/matmul.hpp"
#include "opsem/frameworks/onnx/pool.hpp"
#include "opsem/frameworks/onnx/product.hpp"
#include "opsem/frameworks/onnx/quantize.hpp"
#include "opsem/frameworks/onnx/reduce.hpp"
#include "opsem/frameworks/onnx/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace onnx {
using All = detail::DeclarationList<
    Abs, Add, And, ArgMax, ArgMin, AveragePool, BitShift, Cast, Ceil, Clip, Conv, ConvInteger, ConvTranspose,
    DequantizeLinear, Div, DynamicQuantizeLinear, Elu, Equal, Floor, Gather, GatherElements, Gemm,
    GlobalAveragePool, GlobalMaxPool, Greater, GreaterOrEqual, LeakyRelu, Less, LessOrEqual, MatMul,
    MatMulInteger, Max, MaxPool, Min, Mod, Mul, Neg, Not, Or, Pad, Pow, PRelu, QLinearConv, QLinearMatMul,
    QuantizeLinear, ReduceMax, ReduceMean, ReduceMin, ReduceSum, ReduceSumSquare, Relu, Reshape, Resize,
    Round, Sigmoid, Sign, Slice, Softmax, Sub, ThresholdedRelu, Transpose, Unsqueeze, Where, Xor>;
}
// clang-format on
OPSEM_END_NAMESPACE
