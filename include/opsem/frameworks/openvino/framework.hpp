// What OpenVINO's declarations share. The backend core is Model::evaluate, which also folds constants.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/broadcasting.hpp"
#include "opsem/rules/cast_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

using namespace vocabulary;

inline constexpr Framework framework = {"openvino", "core"};

inline constexpr auto releases = group(recorded("2026.4.0"), recorded("2026.5.1"));

inline constexpr auto broadcasting =
    group(choice("auto_broadcast", "none|explicit|numpy|pdpd|NONE|EXPLICIT|NUMPY|PDPD", "numpy"),
          attribute("axis", AttributeType::integer, "-1"),
          when("auto_broadcast", "numpy|NUMPY", BroadcastRule::numpy),
          when("auto_broadcast", "pdpd|PDPD", BroadcastRule::pdpd));

inline constexpr auto half_precision =
    group(on(half_floats, computes_in<float32>), on(float32, to(bfloat16, CastRoundingOdd{})));

}  // namespace detail::openvino
OPSEM_END_NAMESPACE
