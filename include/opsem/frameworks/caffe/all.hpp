// Every declaration of Caffe.
#pragma once

#include "opsem/frameworks/caffe/conv.hpp"
#include "opsem/frameworks/caffe/layers.hpp"
#include "opsem/frameworks/caffe/pool.hpp"
#include "opsem/frameworks/list.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace caffe {
using All = detail::DeclarationList<
    Bias, Convolution, Deconvolution, Eltwise, Pooling, PReLU, ReLU, Scale, Sigmoid>;
}
// clang-format on
OPSEM_END_NAMESPACE
