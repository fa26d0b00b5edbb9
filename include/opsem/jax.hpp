// The declarations of JAX, in opsem::jax::numpy, opsem::jax::lax and opsem::jax::nn.
#pragma once

#include "opsem/frameworks/jax/all.hpp"
