// The declarations of PyTorch, in opsem::torch.
#pragma once

#include "opsem/frameworks/torch/all.hpp"
