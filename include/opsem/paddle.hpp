// The declarations of Paddle, in opsem::paddle.
#pragma once

#include "opsem/frameworks/paddle/all.hpp"
