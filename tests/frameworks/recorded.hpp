#pragma once

#include <filesystem>
#include <vector>

#include "opsem/io/replay.hpp"

#include "support/answers.hpp"

namespace opsem::test {

/// All of tests/cases.
inline const std::vector<Case>& recorded_cases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(OPSEM_CASES)) {
      if (!entry.is_regular_file()) continue;
      CHECK(told(for_each_case(entry.path().string(), [&](const Case& given) { all.push_back(given); })) ==
            "value");
    }
    return all;
  }();
  return cases;
}

}  // namespace opsem::test
