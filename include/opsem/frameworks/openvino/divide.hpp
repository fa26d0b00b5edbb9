// OpenVINO's division and remainder.
#pragma once

#include "opsem/frameworks/openvino/framework.hpp"
#include "opsem/kernels/divide_variants.hpp"
#include "opsem/op/families/binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace openvino {

using namespace detail::openvino;

inline constexpr auto Divide = declare<families::Binary>(
    framework, "Divide", broadcasting, half_precision,
    attribute("m_pythondiv", AttributeType::boolean, "true"),
    accepts(int32 | int64 | uint32 | uint64 | half_floats | float32), on(floats, TrueDiv{}),
    on(integers, FloorDiv{}), when("m_pythondiv", "false", on(integers, TruncDiv{})),
    refuses(Hazard::zero_divisor), leaves_unspecified(Hazard::quotient_overflow),
    since("2026.5", refuses(Hazard::quotient_overflow)), on(floats, quirk("m_pythondiv has no effect")));

inline constexpr auto Mod = declare<families::Binary>(
    framework, "Mod", broadcasting, accepts(integers), TruncMod{}, leaves_unspecified(Hazard::zero_divisor),
    on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow)));

inline constexpr auto FloorMod = declare<families::Binary>(
    framework, "FloorMod", broadcasting, half_precision,
    accepts((integers - int16 - uint16) | half_floats | float32), on(integers, rules::FloorMod{}),
    on(floats, FloorModViaDouble{}), refuses(Hazard::zero_divisor),
    before("2026.5", leaves_unspecified(Hazard::zero_divisor),
           on(int64, FloorModViaDouble{}, leaves_unspecified(Hazard::beyond_target))));

}  // namespace openvino
OPSEM_END_NAMESPACE
