// The declarations of the ONNX standard, in opsem::onnx.
#pragma once

#include "opsem/frameworks/onnx/cast.hpp"
#include "opsem/frameworks/onnx/product.hpp"
#include "opsem/frameworks/onnx/quantize.hpp"
#include "opsem/op/operator.hpp"
