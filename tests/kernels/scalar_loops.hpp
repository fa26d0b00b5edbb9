// The catalog's loops, built with no vector path, as the oracle of those that have one.
#pragma once

#include <string_view>
#include <vector>

#include "opsem/kernels/loop.hpp"

namespace opsem::test {

Loop find_scalar_loop(const LoopKey& key);

enum class RuleKind { elementwise, cast, quantize, other };

struct LoopUnderTest {
  LoopKey key;
  std::vector<DType> operands;
};

/// Every rule of a kind in the catalog, with every pair of types that it has.
std::vector<LoopUnderTest> loops_of(RuleKind kind);

}  // namespace opsem::test
