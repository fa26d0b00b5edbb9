// The declarations of TPU-MLIR, in opsem::tpu_mlir::top and opsem::tpu_mlir::tpu.
#pragma once

#include "opsem/frameworks/tpu_mlir/all.hpp"
