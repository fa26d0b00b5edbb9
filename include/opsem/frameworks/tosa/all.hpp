// Every declaration of TOSA.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tosa/rescale.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace tosa {
using All = detail::DeclarationList<
    RESCALE>;
}
// clang-format on
OPSEM_END_NAMESPACE
