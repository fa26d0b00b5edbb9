// The declarations of Paddle, in opsem::paddle.
#pragma once

#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/op/operator.hpp"
