// OpenVINO's FakeQuantize.
#pragma once

#include "opsem/frameworks/openvino/framework.hpp"
#include "opsem/op/families/fake_quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace openvino {

using namespace detail::openvino;

inline constexpr auto FakeQuantize = declare<families::FakeQuantization>(
    framework, "FakeQuantize", releases, broadcasting, half_precision, accepts(float32 | half_floats),
    accepts_scale(float32), on(half_floats, accepts_scale(float32 | half_floats)),
    on(int32 | int64 | uint32 | uint64, unknown("opsem has FakeQuantize only on floats")));

}  // namespace openvino
OPSEM_END_NAMESPACE
