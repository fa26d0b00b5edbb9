// ONNX Runtime's Cast.
#pragma once

#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Cast = declare<families::Unary>(
    framework, "Cast", releases, detail::onnx::first_opset(6), detail::onnx::cast_schema,
    detail::onnx::cast_range, produces(all),
    given(Situation::types_differ, to(half_floats | float8s, Route::through_float32),
          to(float8s, SaturatingCast{})),
    unsaturated_float8,
    when("saturate", "false",
         to(all - float8s, rejected(Refusal::attribute, "saturate can be off only for a float8 target"))),
    on(floats | float8s, to(nibbles, CastHalfAway{})), on(float8s, to(boolean, CastAnyBitSet{})),
    quirk("the target type is not checked against the opset"));

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
