// Every operator gives its recorded results on strided buffers too, with no input known beforehand
// unless the plan needs it.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#include "frameworks/recorded.hpp"
#include "support/allocations.hpp"

namespace opsem::test::frameworks_strides {
namespace {

/// A tensor's elements in reverse order, with a gap after each.
class Reversed {
 public:
  explicit Reversed(const Tensor& tensor) : tensor_(tensor), bytes_(2 * tensor.size_bytes() + 8) {
    for (std::size_t position = 0; position < tensor.size(); ++position) {
      std::memcpy(element(position), static_cast<const char*>(tensor.data()) + position * size(), size());
    }
  }

  MutableView view() {
    MutableView spread(element(0), tensor_.dtype(), tensor_.shape());
    for (int axis = 0; axis < spread.shape.rank(); ++axis) spread.strides[axis] *= -2;
    return spread;
  }

  Tensor gathered() {
    for (std::size_t position = 0; position < tensor_.size(); ++position) {
      std::memcpy(static_cast<char*>(tensor_.data()) + position * size(), element(position), size());
    }
    return tensor_;
  }

 private:
  std::size_t size() const { return size_of(tensor_.dtype()); }
  char* element(std::size_t position) { return bytes_.data() + 2 * (tensor_.size() - position) * size(); }

  Tensor tensor_;
  std::vector<char> bytes_;
};

TEST_CASE("recorded results hold on strided buffers, and no run allocates") {
  int compared = 0;
  for (const Case& given : recorded_cases()) {
    if (given.outputs.empty()) continue;
    INFO(given.id);
    const Operator op = find(given.name).value();
    TensorTypes types;
    for (const Tensor& input : given.inputs) types.push_back(input.type());
    TensorTypes constants;
    for (const Tensor& input : given.inputs) constants.push_back(input.constant_type());
    if (!op.prepare(types)) std::copy(constants.begin() + 1, constants.end(), types.begin() + 1);
    if (!op.prepare(types)) types = constants;
    const Plan plan = op.prepare(types).value();

    std::vector<Reversed> inputs(given.inputs.begin(), given.inputs.end());
    std::vector<Reversed> outputs;
    for (const TensorType& type : plan.outputs()) outputs.emplace_back(Tensor::zeros(type).value());
    std::vector<View> input_views(inputs.size());
    std::vector<MutableView> output_views(outputs.size());
    std::transform(inputs.begin(), inputs.end(), input_views.begin(), std::mem_fn(&Reversed::view));
    std::transform(outputs.begin(), outputs.end(), output_views.begin(), std::mem_fn(&Reversed::view));
    std::vector<char> scratch(plan.scratch_bytes(), 0x55);
    const RunOptions options = {scratch.data(), scratch.size(), {}, {}};

    const std::size_t before = allocation_count();
    const Status status = plan.run(input_views, output_views, options);
    CHECK(allocation_count() == before);
    Reply reply = {status, {}, Positions(outputs.size()), {}, op.tolerance(constants).value()};
    for (Reversed& output : outputs) reply.outputs.push_back(output.gathered());
    CHECK(judge(given, reply).reason == "");
    ++compared;
  }
  CHECK(compared > 5000);
}

}  // namespace
}  // namespace opsem::test::frameworks_strides
