// The declarations of Paddle, in opsem::paddle.
#pragma once

#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/frameworks/paddle/quantize.hpp"
#include "opsem/op/operator.hpp"
