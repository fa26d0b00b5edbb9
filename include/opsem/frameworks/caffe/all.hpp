// Every declaration of Caffe.
#pragma once

#include "opsem/frameworks/caffe/layers.hpp"
#include "opsem/frameworks/list.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace caffe {
using All = detail::DeclarationList<
    Bias, Eltwise, PReLU, ReLU, Scale, Sigmoid>;
}
// clang-format on
OPSEM_END_NAMESPACE
