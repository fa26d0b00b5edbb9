// The ONNX standard's Cast.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/pointwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

/// round_mode bears only on float8e8m0, which opsem lacks.
inline constexpr auto cast_schema =
    group(converts_to("to"), saturate_attribute,
          since_opset(24, choice("round_mode", "up|down|nearest", "up")), cast_types(accepts));

/// The node tests have a float wrap into four bits, although the text leaves that undefined.
inline constexpr auto cast_range = group(to(integers, leaves_unspecified(Hazard::beyond_target)),
                                         to(nibbles, leaves_unspecified(Hazard::beyond_int32)));

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto Cast =
    declare<families::Unary>(framework, "Cast", releases, cast_schema, cast_types(produces), cast_range,
                             when("saturate", "true", to(float8s, SaturatingCast{})));

}  // namespace onnx
OPSEM_END_NAMESPACE
