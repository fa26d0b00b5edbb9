// For ThreadSanitizer: several threads share an operator and its plan, and each hands out tasks to more.
#include "support/threads.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <thread>
#include <vector>

#include "opsem/frameworks/numpy/divide.hpp"
#include "opsem/frameworks/tflite/product.hpp"
#include "opsem/op/operator.hpp"

namespace opsem::test {
namespace {

Tensor filled(const TensorType& type) {
  Tensor tensor = Tensor::zeros(type).value();
  for (std::size_t at = 0; at < tensor.size_bytes(); ++at)
    static_cast<unsigned char*>(tensor.data())[at] = static_cast<unsigned char>(at * at % 251);
  return tensor;
}

bool is_the_same_on_threads(const Operator& op, const Tensor& x, const Tensor& constant) {
  const TensorTypes types = {x.type(), constant.constant_type()};
  const Plan plan = op.prepare(types).value();
  const Tensor alone = plan.evaluate({x.view(), constant.view()}).value()[0];
  std::atomic<int> agreeing = 0;
  const auto run = [&] {
    Tensor output = Tensor::zeros(op.infer(types)->front()).value();
    std::vector<char> scratch(plan.scratch_bytes());
    int calls = 0;
    const RunOptions options = {scratch.data(), scratch.size(), {&run_on_two_threads, &calls}, {}};
    const Status status = plan.run({x.view(), constant.view()}, {output.mutable_view()}, options);
    if (status && calls > 0 && std::memcmp(output.data(), alone.data(), alone.size_bytes()) == 0) ++agreeing;
  };
  std::thread threads[] = {std::thread(run), std::thread(run), std::thread(run)};
  for (std::thread& thread : threads) thread.join();
  return agreeing == 3;
}

}  // namespace
}  // namespace opsem::test

int main() {
  using namespace opsem;  // NOLINT(google-build-using-namespace)
  using test::filled;
  const bool divides =
      test::is_the_same_on_threads(bind<dtypes::int32>(numpy::floor_divide).value(),
                                   filled({DType::int32, {512, 512}}), filled({DType::int32, {512}}));
  const bool multiplies = test::is_the_same_on_threads(
      bind<dtypes::int8>(tflite::FULLY_CONNECTED, {{"output_scale", 512}}).value(),
      filled({DType::int8, {256, 128}, Quantization(0.5, 1)}),
      filled({DType::int8, {128, 128}, Quantization(0.25)}));
  return divides && multiplies ? 0 : 1;
}
