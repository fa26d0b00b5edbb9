// The declarations of TOSA, in opsem::tosa.
#pragma once

#include "opsem/frameworks/tosa/rescale.hpp"
#include "opsem/op/operator.hpp"
