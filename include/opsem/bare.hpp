// The declarations of the bare kernels, in opsem::bare.
#pragma once

#include "opsem/frameworks/bare/all.hpp"
