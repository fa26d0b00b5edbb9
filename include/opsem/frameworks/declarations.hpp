// Every declaration in the catalog.
#pragma once

#include "opsem/frameworks/bare/all.hpp"
#include "opsem/frameworks/caffe/all.hpp"
#include "opsem/frameworks/jax/all.hpp"
#include "opsem/frameworks/numpy/all.hpp"
#include "opsem/frameworks/onednn/all.hpp"
#include "opsem/frameworks/onnx/all.hpp"
#include "opsem/frameworks/onnxruntime/all.hpp"
#include "opsem/frameworks/openvino/all.hpp"
#include "opsem/frameworks/paddle/all.hpp"
#include "opsem/frameworks/tensorflow/all.hpp"
#include "opsem/frameworks/tflite/all.hpp"
#include "opsem/frameworks/torch/all.hpp"
#include "opsem/frameworks/tosa/all.hpp"
#include "opsem/frameworks/tpu_mlir/all.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

using AllDeclarations =
    DeclarationLists<opsem::bare::All, opsem::caffe::All, opsem::jax::lax::All, opsem::jax::nn::All,
                     opsem::jax::numpy::All, opsem::litert::All, opsem::numpy::All, opsem::onednn::All,
                     opsem::onnx::All, opsem::onnxruntime::All, opsem::openvino::All, opsem::paddle::All,
                     opsem::paddle::nn::functional::All, opsem::tensorflow::All, opsem::tflite::All,
                     opsem::torch::All, opsem::torch::nn::functional::All, opsem::tosa::All,
                     opsem::tpu_mlir::All>;

}  // namespace detail
OPSEM_END_NAMESPACE
