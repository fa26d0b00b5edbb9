// The declarations of NumPy, in opsem::numpy.
#pragma once

#include "opsem/frameworks/numpy/all.hpp"
