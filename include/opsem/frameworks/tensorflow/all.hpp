// Every declaration of TensorFlow.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tensorflow/activation.hpp"
#include "opsem/frameworks/tensorflow/arithmetic.hpp"
#include "opsem/frameworks/tensorflow/divide.hpp"
#include "opsem/frameworks/tensorflow/logic.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace tensorflow {
using All = detail::DeclarationList<
    Abs, AddV2, Cast, Ceil, ClipByValue, Div, DivNoNan, Elu, Equal, Floor, FloorDiv, FloorMod, Greater,
    GreaterEqual, LeakyRelu, LeftShift, Less, LessEqual, LogicalAnd, LogicalNot, LogicalOr, Maximum, Minimum,
    Mod, Mul, Neg, NotEqual, Pow, RealDiv, Relu, Relu6, RightShift, Rint, Round, SelectV2, Sigmoid, Sign, Sub,
    TruncateDiv, TruncateMod>;
}
// clang-format on
OPSEM_END_NAMESPACE
