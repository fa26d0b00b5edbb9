// Finds a chip's requantization scheme in two runs. A function stands in for the chip.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "opsem/check/identify.hpp"
#include "opsem/check/matches/buffer.hpp"

namespace {

/// The separating inputs have a row for each multiplier.
opsem::Tensor run_on_chip(const opsem::Dump& dump) {
  std::vector<std::int8_t> outputs;
  for (std::size_t at = 0; at < dump.accumulators.size(); ++at) {
    const auto multiplier =
        static_cast<float>(dump.multiplier[at * dump.multiplier.size() / dump.accumulators.size()]);
    const long long steps =
        std::llrint(static_cast<float>(dump.accumulators.at<std::int32_t>(at)) * multiplier);
    outputs.push_back(
        static_cast<std::int8_t>(std::clamp(steps + dump.zero_point.value_or(0), -128LL, 127LL)));
  }
  return opsem::Buffer(outputs);
}

}  // namespace

int main() {
  opsem::Dump dump;
  dump.accumulators = opsem::Buffer(std::vector{1, -2, 10, -6});
  dump.multiplier = {0.25};
  dump.outputs = run_on_chip(dump);
  opsem::Identification found = opsem::identify(dump).value();
  if (found.separating) {
    dump = *found.separating;
    dump.outputs = run_on_chip(dump);
    found = opsem::identify(dump).value();
  }
  return found.groups == 1 && found.fitting[0].name == "float32" ? 0 : 1;
}
