// Every declaration of OpenVINO.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/openvino/activation.hpp"
#include "opsem/frameworks/openvino/arithmetic.hpp"
#include "opsem/frameworks/openvino/cast.hpp"
#include "opsem/frameworks/openvino/conv.hpp"
#include "opsem/frameworks/openvino/divide.hpp"
#include "opsem/frameworks/openvino/index.hpp"
#include "opsem/frameworks/openvino/layout.hpp"
#include "opsem/frameworks/openvino/logic.hpp"
#include "opsem/frameworks/openvino/matmul.hpp"
#include "opsem/frameworks/openvino/pool.hpp"
#include "opsem/frameworks/openvino/quantize.hpp"
#include "opsem/frameworks/openvino/reduce.hpp"
#include "opsem/frameworks/openvino/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace openvino {
using All = detail::DeclarationList<
    Abs, Add, AvgPool, BitwiseLeftShift, BitwiseRightShift, Ceiling, Clamp, Convert, Convolution,
    ConvolutionBackpropData, Divide, Elu, Equal, FakeQuantize, Floor, FloorMod, Gather, GatherElements,
    Greater, GreaterEqual, GroupConvolution, GroupConvolutionBackpropData, Interpolate, Less, LessEqual,
    LogicalAnd, LogicalNot, LogicalOr, LogicalXor, MatMul, Maximum, MaxPool, Minimum, Mod, Multiply, Negative,
    NotEqual, Pad, Power, PRelu, ReduceMax, ReduceMean, ReduceMin, ReduceSum, Relu, Reshape, Round, Select,
    Sigmoid, Sign, Slice, Softmax, StridedSlice, Subtract, Transpose, Unsqueeze>;
}
// clang-format on
OPSEM_END_NAMESPACE
