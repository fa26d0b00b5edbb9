// A quantized layer with constant weights, prepared once and run on the caller's scratch.
#include <array>
#include <cstdint>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

int main() {
  const std::array<std::int8_t, 4> x_data = {3, 5, -1, 1};
  const std::array<std::int8_t, 2> w_data = {2, 3};
  std::array<std::int8_t, 2> out = {};
  const opsem::View x(x_data.data(), {2, 2});
  const opsem::View w(w_data.data(), {1, 2});

  const opsem::TensorType x_type(x, opsem::Quantization(0.5, /*zero_point=*/1));
  const opsem::TensorType w_type = opsem::TensorType(w, opsem::Quantization(0.25)).with_constant(w);
  const opsem::Plan plan =
      opsem::find("tflite.FULLY_CONNECTED", {{"output_scale", 0.5}})->prepare({x_type, w_type}).value();

  std::vector<char> scratch(plan.scratch_bytes());
  opsem::RunOptions options;
  options.scratch = scratch.data();
  options.scratch_bytes = scratch.size();
  const opsem::Status status = plan.run({x, w}, {{out.data(), {2, 1}}}, options);
  return status && out[0] == 4 && out[1] == -1 ? 0 : 1;
}
