// Every declaration of OpenVINO.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/openvino/activation.hpp"
#include "opsem/frameworks/openvino/arithmetic.hpp"
#include "opsem/frameworks/openvino/cast.hpp"
#include "opsem/frameworks/openvino/divide.hpp"
#include "opsem/frameworks/openvino/logic.hpp"
#include "opsem/frameworks/openvino/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace openvino {
using All = detail::DeclarationList<
    Abs, Add, BitwiseLeftShift, BitwiseRightShift, Ceiling, Clamp, Convert, Divide, Elu, Equal, FakeQuantize,
    Floor, FloorMod, Greater, GreaterEqual, Less, LessEqual, LogicalAnd, LogicalNot, LogicalOr, LogicalXor,
    Maximum, Minimum, Mod, Multiply, Negative, NotEqual, Power, PRelu, Relu, Round, Select, Sigmoid, Sign,
    Subtract>;
}
// clang-format on
OPSEM_END_NAMESPACE
