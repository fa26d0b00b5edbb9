// The declarations of oneDNN, in opsem::onednn.
#pragma once

#include "opsem/frameworks/onednn/product.hpp"
#include "opsem/op/operator.hpp"
