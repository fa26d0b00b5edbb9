// Every declaration in the catalog.
#pragma once

#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/frameworks/numpy/divide.hpp"
#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnx/quantize.hpp"
#include "opsem/frameworks/onnxruntime/cast.hpp"
#include "opsem/frameworks/onnxruntime/quantize.hpp"
#include "opsem/frameworks/openvino/divide.hpp"
#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/frameworks/torch/divide.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <const auto&... Declared>
struct DeclarationList {
  using Rules = RuleUnion<typename std::decay_t<decltype(Declared)>::Rules...>;

  template <LoopSource Loops>
  static Span<Binding> bindings() {
    static constexpr Binding all[] = {{Declared.located().declaration,
                                       &hooks_of<typename std::decay_t<decltype(Declared)>::Family>,
                                       Loops}...};
    return {all, sizeof...(Declared)};
  }
};

// clang-format off
using AllDeclarations = DeclarationList<
    opsem::numpy::floor_divide,
    opsem::numpy::fmod,
    opsem::numpy::remainder,
    opsem::numpy::true_divide,
    opsem::onnx::Cast,
    opsem::onnx::DynamicQuantizeLinear,
    opsem::onnx::QuantizeLinear,
    opsem::onnxruntime::Cast,
    opsem::onnxruntime::DynamicQuantizeLinear,
    opsem::onnxruntime::QuantizeLinear,
    opsem::openvino::Divide,
    opsem::openvino::FloorMod,
    opsem::openvino::Mod,
    opsem::bare::requantize,
    opsem::paddle::divide,
    opsem::paddle::elementwise_div,
    opsem::paddle::elementwise_floordiv,
    opsem::paddle::elementwise_mod,
    opsem::paddle::floor_divide,
    opsem::paddle::remainder,
    opsem::torch::div>;
// clang-format on

}  // namespace detail
OPSEM_END_NAMESPACE
