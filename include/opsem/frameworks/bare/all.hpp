// Every declaration of the bare kernels.
#pragma once

#include "opsem/frameworks/bare/fake_quantize.hpp"
#include "opsem/frameworks/bare/product.hpp"
#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/frameworks/list.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace bare {
using All = detail::DeclarationList<
    convolution, fake_quantize, matmul, requantize>;
}
// clang-format on
OPSEM_END_NAMESPACE
