// The declarations of ONNX Runtime, in opsem::onnxruntime.
#pragma once

#include "opsem/frameworks/onnxruntime/all.hpp"
