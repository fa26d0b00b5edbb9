// Every declaration in the catalog.
#pragma once

#include "opsem/frameworks/bare/fake_quantize.hpp"
#include "opsem/frameworks/bare/product.hpp"
#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/frameworks/numpy/divide.hpp"
#include "opsem/frameworks/onednn/product.hpp"
#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnx/product.hpp"
#include "opsem/frameworks/onnx/quantize.hpp"
#include "opsem/frameworks/onnxruntime/arithmetic.hpp"
#include "opsem/frameworks/onnxruntime/cast.hpp"
#include "opsem/frameworks/onnxruntime/product.hpp"
#include "opsem/frameworks/onnxruntime/quantize.hpp"
#include "opsem/frameworks/openvino/divide.hpp"
#include "opsem/frameworks/openvino/quantize.hpp"
#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/frameworks/paddle/quantize.hpp"
#include "opsem/frameworks/tflite/arithmetic.hpp"
#include "opsem/frameworks/tflite/pool.hpp"
#include "opsem/frameworks/tflite/product.hpp"
#include "opsem/frameworks/tflite/quantize.hpp"
#include "opsem/frameworks/torch/divide.hpp"
#include "opsem/frameworks/torch/quantize.hpp"
#include "opsem/frameworks/tosa/rescale.hpp"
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
    opsem::litert::ADD,
    opsem::litert::AVERAGE_POOL_2D,
    opsem::litert::CONV_2D,
    opsem::litert::DEPTHWISE_CONV_2D,
    opsem::litert::DEQUANTIZE,
    opsem::litert::FULLY_CONNECTED,
    opsem::litert::LOGISTIC,
    opsem::litert::MAX_POOL_2D,
    opsem::litert::MEAN,
    opsem::litert::MUL,
    opsem::litert::QUANTIZE,
    opsem::litert::SUB,
    opsem::numpy::floor_divide,
    opsem::numpy::fmod,
    opsem::numpy::remainder,
    opsem::numpy::true_divide,
    opsem::onednn::convolution,
    opsem::onednn::matmul,
    opsem::onnx::Cast,
    opsem::onnx::ConvInteger,
    opsem::onnx::DequantizeLinear,
    opsem::onnx::DynamicQuantizeLinear,
    opsem::onnx::MatMulInteger,
    opsem::onnx::QLinearConv,
    opsem::onnx::QLinearMatMul,
    opsem::onnx::QuantizeLinear,
    opsem::onnxruntime::Cast,
    opsem::onnxruntime::ConvInteger,
    opsem::onnxruntime::DequantizeLinear,
    opsem::onnxruntime::DynamicQuantizeLinear,
    opsem::onnxruntime::MatMulInteger,
    opsem::onnxruntime::QLinearAdd,
    opsem::onnxruntime::QLinearConv,
    opsem::onnxruntime::QLinearMatMul,
    opsem::onnxruntime::QLinearMul,
    opsem::onnxruntime::QuantizeLinear,
    opsem::openvino::Divide,
    opsem::openvino::FakeQuantize,
    opsem::openvino::FloorMod,
    opsem::openvino::Mod,
    opsem::bare::convolution,
    opsem::bare::fake_quantize,
    opsem::bare::matmul,
    opsem::bare::requantize,
    opsem::paddle::dequantize_linear,
    opsem::paddle::divide,
    opsem::paddle::elementwise_div,
    opsem::paddle::elementwise_floordiv,
    opsem::paddle::elementwise_mod,
    opsem::paddle::floor_divide,
    opsem::paddle::quantize_linear,
    opsem::paddle::remainder,
    opsem::tflite::ADD,
    opsem::tflite::AVERAGE_POOL_2D,
    opsem::tflite::CONV_2D,
    opsem::tflite::DEPTHWISE_CONV_2D,
    opsem::tflite::DEQUANTIZE,
    opsem::tflite::FULLY_CONNECTED,
    opsem::tflite::LOGISTIC,
    opsem::tflite::MAX_POOL_2D,
    opsem::tflite::MEAN,
    opsem::tflite::MUL,
    opsem::tflite::QUANTIZE,
    opsem::tflite::SUB,
    opsem::torch::dequantize,
    opsem::torch::div,
    opsem::torch::quantized_linear,
    opsem::torch::quantize_per_channel,
    opsem::torch::quantize_per_tensor,
    opsem::tosa::RESCALE>;
// clang-format on

}  // namespace detail
OPSEM_END_NAMESPACE
