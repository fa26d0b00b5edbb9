// The declarations of ONNX Runtime, in opsem::onnxruntime.
#pragma once

#include "opsem/frameworks/onnxruntime/arithmetic.hpp"
#include "opsem/frameworks/onnxruntime/cast.hpp"
#include "opsem/frameworks/onnxruntime/product.hpp"
#include "opsem/frameworks/onnxruntime/quantize.hpp"
#include "opsem/op/operator.hpp"
