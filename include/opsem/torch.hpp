// The declarations of PyTorch, in opsem::torch.
#pragma once

#include "opsem/frameworks/torch/divide.hpp"
#include "opsem/frameworks/torch/quantize.hpp"
#include "opsem/op/operator.hpp"
