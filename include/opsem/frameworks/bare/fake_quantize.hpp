// Quantization and back, per tensor, axis or block.
#pragma once

#include "opsem/frameworks/bare/framework.hpp"
#include "opsem/op/families/fake_quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace bare {

using namespace detail::bare;

inline constexpr auto fake_quantize = declare<families::RoundTrip>(
    framework, "fake_quantize", read_in("", "ONNX's QuantizeLinear and DequantizeLinear"));

}  // namespace bare
OPSEM_END_NAMESPACE
