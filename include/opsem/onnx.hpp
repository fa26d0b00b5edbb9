// The declarations of the ONNX standard, in opsem::onnx.
#pragma once

#include "opsem/frameworks/onnx/all.hpp"
