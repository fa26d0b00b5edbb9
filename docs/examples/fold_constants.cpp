// An operator found by name and run on the caller's buffers, as a converter folds a node.
#include <array>
#include <cstdio>

#include "opsem/frameworks/catalog.hpp"

int main() {
  const std::array<int, 4> x_data = {-3, 3, -7, 7};
  const std::array<int, 2> y_data = {2, 4};
  std::array<int, 4> out = {};
  const opsem::View x(x_data.data(), {2, 2});
  const opsem::View y(y_data.data(), {2});

  const auto op = opsem::find("paddle.elementwise_floordiv@2.5", {{"axis", 0}});
  const auto plan = op ? op->prepare({x, y}) : op.status();
  const opsem::Status status = plan ? plan->run({x, y}, {{out.data(), {2, 2}}}) : plan.status();
  if (!status) std::printf("left unfolded: %s\n", status.message().c_str());
  return status && out == std::array{-2, 1, -2, 1} ? 0 : 1;
}
