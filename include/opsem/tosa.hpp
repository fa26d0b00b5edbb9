// The declarations of TOSA, in opsem::tosa.
#pragma once

#include "opsem/frameworks/tosa/all.hpp"
