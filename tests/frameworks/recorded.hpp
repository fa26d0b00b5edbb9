#pragma once

#include <vector>

#include "opsem/io/replay.hpp"

#include "support/answers.hpp"

namespace opsem::test {

/// Of every file in tests/cases/FRAMEWORK.
const std::vector<Case>& recorded_cases();

}  // namespace opsem::test
