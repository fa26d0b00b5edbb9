// What ONNX Runtime's declarations share. They take their schemas from the standard's.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/rules/cast_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

using namespace vocabulary;

inline constexpr Framework framework = {"onnxruntime", "cpu", 25};

inline constexpr auto releases = group(
    recorded("1.24.2"),
    before("1.25", since_opset(26, rejected(Refusal::attribute, "this release knows opsets up to 25"))));

inline constexpr auto unsaturated_float8 =
    when("saturate", "false", on(float32, to(float8s, CastWithOverflowGap{})));

}  // namespace detail::onnxruntime
OPSEM_END_NAMESPACE
