// QLinearAdd and QLinearMul, of ONNX Runtime's own domain, as its AVX2 kernels compute them.
#pragma once

#include "opsem/frameworks/onnxruntime/framework.hpp"
#include "opsem/op/families/quantized_binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto qlinear_binary =
    group(releases, accepts(bytes),
          requantizes(schemes::float32, ZeroPoint::before_rounding, Overflow::lowest_beyond_int32));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto QLinearAdd = declare<families::QLinearBinary>(
    framework, "QLinearAdd", qlinear_binary, FusedSum{}, given(Situation::x_stands_still, Operands::swapped));
inline constexpr auto QLinearMul =
    declare<families::QLinearBinary>(framework, "QLinearMul", qlinear_binary, RescaledProduct{});

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
