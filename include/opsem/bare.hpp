// The declarations of the bare kernels, in opsem::bare.
#pragma once

#include "opsem/frameworks/bare/fake_quantize.hpp"
#include "opsem/frameworks/bare/product.hpp"
#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/op/operator.hpp"
