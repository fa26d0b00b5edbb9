// Every declaration of oneDNN.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/onednn/product.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace onednn {
using All = detail::DeclarationList<
    convolution, matmul>;
}
// clang-format on
OPSEM_END_NAMESPACE
