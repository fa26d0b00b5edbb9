// Requantization by any named scheme.
#pragma once

#include "opsem/frameworks/bare/framework.hpp"
#include "opsem/op/families/requantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace bare {

using namespace detail::bare;

inline constexpr auto requantize = declare<families::Requantization>(
    framework, "requantize", scheme_attribute("required"), named_schemes, recorded(""),
    unless("scheme", "double_rounding|gemmlowp|float32|xnnpack|None",
           read_in("", "the source of the library that it is named for")));

}  // namespace bare
OPSEM_END_NAMESPACE
