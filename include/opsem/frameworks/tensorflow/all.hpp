// Every declaration of TensorFlow.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tensorflow/activation.hpp"
#include "opsem/frameworks/tensorflow/arithmetic.hpp"
#include "opsem/frameworks/tensorflow/conv.hpp"
#include "opsem/frameworks/tensorflow/divide.hpp"
#include "opsem/frameworks/tensorflow/index.hpp"
#include "opsem/frameworks/tensorflow/layout.hpp"
#include "opsem/frameworks/tensorflow/logic.hpp"
#include "opsem/frameworks/tensorflow/matmul.hpp"
#include "opsem/frameworks/tensorflow/pool.hpp"
#include "opsem/frameworks/tensorflow/reduce.hpp"
#include "opsem/frameworks/tensorflow/resize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace tensorflow {
using All = detail::DeclarationList<
    Abs, AddV2, ArgMax, ArgMin, AvgPool, AvgPool3D, BatchMatMul, BatchMatMulV2, BatchMatMulV3, Cast, Ceil,
    ClipByValue, Conv2D, Conv2DBackpropInput, Conv3D, DepthwiseConv2dNative, Div, DivNoNan, Elu, Equal,
    ExpandDims, Floor, FloorDiv, FloorMod, GatherV2, Greater, GreaterEqual, LeakyRelu, LeftShift, Less,
    LessEqual, LogicalAnd, LogicalNot, LogicalOr, MatMul, Max, Maximum, MaxPool, MaxPool3D, Mean, Min,
    Minimum, MirrorPad, Mod, Mul, Neg, NotEqual, Pad, PadV2, Pow, RealDiv, Relu, Relu6, Reshape,
    ResizeBicubic, ResizeBilinear, ResizeNearestNeighbor, RightShift, Rint, Round, SelectV2, Sigmoid, Sign,
    Slice, Softmax, StridedSlice, Sub, Sum, Transpose, TruncateDiv, TruncateMod>;
}
// clang-format on
OPSEM_END_NAMESPACE
