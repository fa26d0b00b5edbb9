// Every declaration of TPU-MLIR.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tpu_mlir/layout.hpp"
#include "opsem/frameworks/tpu_mlir/products.hpp"
#include "opsem/frameworks/tpu_mlir/tpu_casts.hpp"

OPSEM_BEGIN_NAMESPACE
// clang-format off
namespace tpu_mlir {
using Elementwise = detail::DeclarationList<
    top::Add, top::Div, top::Mul, top::Relu, top::SiLU, top::Sigmoid, top::Sub, top::Tanh, tpu::Active, tpu::Add,
    tpu::AddConst, tpu::Cast, tpu::Clip, tpu::DequantInt, tpu::Div, tpu::GenericCpu, tpu::Lut, tpu::LutBF16, tpu::Mul,
    tpu::MulConst, tpu::MulShift, tpu::Relu, tpu::RequantFp, tpu::RequantInt, tpu::Sub>;
using All = detail::DeclarationLists<Elementwise, Layouts, Products>;
}
// clang-format on
OPSEM_END_NAMESPACE
