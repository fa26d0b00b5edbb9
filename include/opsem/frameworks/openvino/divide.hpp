// OpenVINO's division and remainder. The backend core is Model::evaluate, which also folds constants.
#pragma once

#include "opsem/kernels/divide_variants.hpp"
#include "opsem/op/declaration.hpp"
#include "opsem/op/families/binary.hpp"
#include "opsem/rules/cast_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

using namespace vocabulary;

inline constexpr Framework framework = {"openvino", "core"};

inline constexpr auto binary =
    group(recorded("2026.4.0"), recorded("2026.5.1"),
          choice("auto_broadcast", "none|explicit|numpy|pdpd|NONE|EXPLICIT|NUMPY|PDPD", "numpy"),
          attribute("axis", AttributeType::integer, "-1"),
          when("auto_broadcast", "numpy|NUMPY", BroadcastRule::numpy),
          when("auto_broadcast", "pdpd|PDPD", BroadcastRule::pdpd));

inline constexpr auto half_precision =
    group(on(half_floats, computes_in(DType::float32)), on(float32, to(bfloat16, CastRoundingOdd{})));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Divide = declare<families::Binary>(
    framework, "Divide", binary, half_precision, attribute("m_pythondiv", AttributeType::boolean, "true"),
    accepts(int32 | int64 | uint32 | uint64 | half_floats | float32), on(floats, TrueDiv{}),
    on(integers, FloorDiv{}), when("m_pythondiv", "false", on(integers, TruncDiv{})),
    refuses(Hazard::zero_divisor), leaves_unspecified(Hazard::quotient_overflow),
    since("2026.5", refuses(Hazard::quotient_overflow)), on(floats, quirk("m_pythondiv has no effect")));

inline constexpr auto Mod = declare<families::Binary>(
    framework, "Mod", binary, accepts(integers), TruncMod{}, leaves_unspecified(Hazard::zero_divisor),
    on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow)));

inline constexpr auto FloorMod = declare<families::Binary>(
    framework, "FloorMod", binary, half_precision,
    accepts((integers - int16 - uint16) | half_floats | float32), on(integers, rules::FloorMod{}),
    on(floats, FloorModViaDouble{}), refuses(Hazard::zero_divisor),
    before("2026.5", leaves_unspecified(Hazard::zero_divisor),
           on(int64, FloorModViaDouble{}, leaves_unspecified(Hazard::beyond_target))));

}  // namespace openvino
OPSEM_END_NAMESPACE
