// The rules, their kernels, every framework's declarations, and `find`.
// The typed call on xtensor arrays is in xtensor.hpp, and files and literals are under io/.
#pragma once

#include "opsem/check/compare.hpp"
#include "opsem/core/float_environment.hpp"
#include "opsem/frameworks/catalog.hpp"
#include "opsem/frameworks/declarations.hpp"
