// The declarations of NumPy, in opsem::numpy.
#pragma once

#include "opsem/frameworks/numpy/divide.hpp"
#include "opsem/op/operator.hpp"
