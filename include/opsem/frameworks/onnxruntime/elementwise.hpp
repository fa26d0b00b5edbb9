// What ONNX Runtime's elementwise declarations share.
#pragma once

#include "opsem/frameworks/onnx/elementwise.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

using detail::onnx::consumed_inputs;
using detail::onnx::first_opset;
using detail::onnx::ieee_floats;
using detail::onnx::legacy_broadcast;
using detail::onnx::newer_schema;
using detail::onnx::wide_integers;

/// Before its first kernel, an operator is refused for every type.
inline constexpr auto runtime = group(releases, accepts({}));

inline constexpr auto unary = declarer<families::Unary>(framework, runtime);
inline constexpr auto binary = declarer<families::Binary>(framework, runtime);

constexpr auto kernels(int opset, DTypeSet types) { return since_opset(opset, accepts(types)); }

/// Its vector loops compare the low halves of two int64 as signed.
inline constexpr auto misorders_int64 = unspecified_if(OnlyBit31Orders{});

}  // namespace detail::onnxruntime
OPSEM_END_NAMESPACE
