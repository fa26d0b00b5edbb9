#include "frameworks/recorded.hpp"

#include <filesystem>

namespace opsem::test {

const std::vector<Case>& recorded_cases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    const auto keep = [&](const Case& given) { all.push_back(given); };
    for (const auto& framework : std::filesystem::directory_iterator(OPSEM_CASES)) {
      for (const auto& entry : std::filesystem::directory_iterator(framework)) {
        if (entry.is_regular_file()) CHECK(told(for_each_case(entry.path().string(), keep)) == "value");
      }
    }
    return all;
  }();
  return cases;
}

}  // namespace opsem::test
