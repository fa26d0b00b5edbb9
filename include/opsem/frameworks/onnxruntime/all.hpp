// Every declaration of ONNX Runtime.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/onnxruntime/activation.hpp"
#include "opsem/frameworks/onnxruntime/arithmetic.hpp"
#include "opsem/frameworks/onnxruntime/cast.hpp"
#include "opsem/frameworks/onnxruntime/conv.hpp"
#include "opsem/frameworks/onnxruntime/index.hpp"
#include "opsem/frameworks/onnxruntime/layout.hpp"
#include "opsem/frameworks/onnxruntime/logic.hpp"
#include "opsem/frameworks/onnxruntime/matmul.hpp"
#include "opsem/frameworks/onnxruntime/pool.hpp"
#include "opsem/frameworks/onnxruntime/product.hpp"
#include "opsem/frameworks/onnxruntime/quantize.hpp"
#include "opsem/frameworks/onnxruntime/quantized_arithmetic.hpp"
#include "opsem/frameworks/onnxruntime/reduce.hpp"
#include "opsem/frameworks/onnxruntime/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace onnxruntime {
using All = detail::DeclarationList<
    Abs, Add, And, ArgMax, ArgMin, AveragePool, BitShift, Cast, Ceil, Clip, Conv, ConvInteger, ConvTranspose,
    DequantizeLinear, Div, DynamicQuantizeLinear, Elu, Equal, Floor, Gather, GatherElements, Gemm,
    GlobalAveragePool, GlobalMaxPool, Greater, GreaterOrEqual, LeakyRelu, Less, LessOrEqual, MatMul,
    MatMulInteger, Max, MaxPool, Min, Mod, Mul, Neg, Not, Or, Pad, Pow, PRelu, QLinearAdd, QLinearConv,
    QLinearMatMul, QLinearMul, QuantizeLinear, ReduceMax, ReduceMean, ReduceMin, ReduceSum, ReduceSumSquare,
    Relu, Reshape, Resize, Round, Sigmoid, Sign, Slice, Softmax, Sub, ThresholdedRelu, Transpose, Unsqueeze,
    Where, Xor>;
}
// clang-format on
OPSEM_END_NAMESPACE
