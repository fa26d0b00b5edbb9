// ONNX Runtime's quantization.
#pragma once

#include "opsem/frameworks/onnx/quantize.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto no_blocks_with_one_scale =
    given(Situation::blocked | Situation::one_scale,
          rejected(Refusal::attribute, "with one scale, block_size must be 0"));

}  // namespace detail::onnxruntime

namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto QuantizeLinear = declare<families::QuantizeLinear>(
    framework, "QuantizeLinear", releases, detail::onnx::quantize_schema,
    detail::onnx::one_type_for_x_and_scale, accepts(float32), accepts_scale(float32),
    since_opset(19, accepts(float32 | float16), accepts_scale(float32 | float16)), no_blocks_with_one_scale,
    computes_in<float32>, since_opset(23, quirk("precision is ignored")),
    on(float16, QuantizeTruncating{}, given(Situation::blocked, QuantizeHalfEven{})), to(float8s, TrueDiv{}),
    unsaturated_float8,
    // These paths go through a C++ cast, where the others saturate.
    on(float16, leaves_unspecified(Hazard::beyond_int32)),
    to(nibbles, leaves_unspecified(Hazard::beyond_int32)),
    given(Situation::blocked_across_rows, leaves_unspecified(Hazard::beyond_int32)));

inline constexpr auto DequantizeLinear = declare<families::DequantizeLinear>(
    framework, "DequantizeLinear", releases, detail::onnx::dequantize_schema, no_blocks_with_one_scale,
    since_opset(19, accepts_scale(float32 | float16)),
    given(Situation::types_differ, rejected(Refusal::dtype, "the output must have the scale's type")),
    on(float8s, DequantizeWithoutZeroPoint{}, refuses(Hazard::outside_domain)),
    leaves_unspecified(Hazard::accumulator_overflow));

inline constexpr auto DynamicQuantizeLinear = declare<families::DynamicQuantize>(
    framework, "DynamicQuantizeLinear", releases, detail::onnx::first_opset(11), QuantizeHalfEven{},
    DegenerateRange::defined);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
