// OpenVINO's division and remainder.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto exact_division =
    group(FloorDiv{}, when("m_pythondiv", "false", TruncDiv{}), refuses(Hazard::zero_divisor),
          leaves_unspecified(Hazard::quotient_overflow), since("2026.5", refuses(Hazard::quotient_overflow)));

inline constexpr auto exact_mod = group(TruncMod{}, leaves_unspecified(Hazard::zero_divisor));

inline constexpr auto floor_mod_kernel =
    group(on(integers, FloorMod{}), on(floats, FloorModViaDouble{}), refuses(Hazard::zero_divisor),
          before("2026.5", leaves_unspecified(Hazard::zero_divisor)));

}  // namespace detail::openvino

namespace openvino {

using namespace detail::openvino;

inline constexpr auto Divide = binary(
    "Divide", attribute("m_pythondiv", AttributeType::boolean, "true"),
    on(floats, quirk("m_pythondiv has no effect")), core(on(floats, TrueDiv{}), on(integers, exact_division)),
    cpu(on(floats, ProductWithReciprocal{}, drops_axis)),
    cpu(on(integers, TruncDiv{}, before("2026.5", quirk("m_pythondiv is ignored")),
           since("2026.5", when("m_pythondiv", "true", FloorOfQuotient{})))),
    on(integers, falls_back({}, exact_division, KernelError::lost)));

inline constexpr auto Mod = binary(
    "Mod",
    core(accepts(integers), exact_mod, on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow))),
    cpu(TruncModByFormula{}),
    falls_back(bytes, exact_mod, on(as_int32, leaves_unspecified(Hazard::quotient_overflow))));

inline constexpr auto FloorMod =
    binary("FloorMod",
           core(accepts(core_types | bytes), floor_mod_kernel,
                before("2026.5", on(int64, FloorModViaDouble{}, undefined_beyond_integers))),
           cpu(FloorModByFormula{}), falls_back(bytes | floats, floor_mod_kernel, KernelError::lost));

}  // namespace openvino
OPSEM_END_NAMESPACE
