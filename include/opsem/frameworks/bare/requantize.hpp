// The bare requantization kernel, which the catalog knows as opsem.requantize.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/requantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::bare {

using namespace vocabulary;

inline constexpr Framework framework = {"opsem"};

}  // namespace detail::bare

namespace bare {

using namespace detail::bare;

inline constexpr auto requantize = declare<families::Requantization>(
    framework, "requantize", choice("scheme", "double_rounding|single_rounding|float32", "required"),
    recorded(""), when("scheme", "double_rounding", requantizes(schemes::double_rounding)),
    when("scheme", "single_rounding", requantizes(schemes::single_rounding),
         read_in("", "TFLite's MultiplyByQuantizedMultiplier under TFLITE_SINGLE_ROUNDING")),
    when("scheme", "float32", requantizes(schemes::float32)));

}  // namespace bare
OPSEM_END_NAMESPACE
