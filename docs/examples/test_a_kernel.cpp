// A doctest file that holds kernels against operators.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "opsem/adapters/doctest.hpp"

namespace {

std::int32_t divide(std::int32_t x, std::int32_t y) { return static_cast<std::int32_t>(std::int64_t{x} / y); }

void quantize(const float* x, std::int8_t* y, std::size_t count, float scale, std::int8_t zero_point) {
  for (std::size_t at = 0; at < count; ++at)
    y[at] =
        static_cast<std::int8_t>(std::clamp(std::nearbyint(x[at] / scale) + 1.0 * zero_point, -128.0, 127.0));
}

std::int8_t requantize(std::int32_t sum, std::int32_t mantissa, int shift) {
  const std::int64_t rounded = (std::int64_t{sum} * mantissa + (std::int64_t{1} << (shift - 1))) >> shift;
  return static_cast<std::int8_t>(std::clamp<std::int64_t>(rounded, -128, 127));
}

void row_argmax(const opsem::View& x, const opsem::MutableView& y) {
  for (std::int64_t row = 0; row < x.shape[0]; ++row) {
    const std::int8_t* first = static_cast<const std::int8_t*>(x.data) + row * x.shape[1];
    static_cast<std::int64_t*>(y.data)[row] = std::max_element(first, first + x.shape[1]) - first;
  }
}

}  // namespace

TEST_CASE("kernels match their operators") {
  CHECK(opsem::matches(divide, "onnx.Div"));
  CHECK(opsem::matches(quantize, "onnx.QuantizeLinear"));
  CHECK(opsem::matches(requantize, "opsem.requantize(scheme=single_rounding)"));

  opsem::MatchOptions matrices;
  matrices.types = {{opsem::DType::int8, {opsem::unknown_dim, opsem::unknown_dim}}};
  CHECK(opsem::matches(row_argmax, "torch.argmax(dim=1)", matrices));

  const std::vector<int> x = {-3, 3, 7, -8};
  const std::vector<int> out = {-2, 1, 3, -4};
  CHECK(opsem::matches(out, "numpy.floor_divide", {opsem::Buffer(x, {2, 2}), 2}));
}

TEST_CASE("a failure names the rule that the kernel follows") {
  const opsem::Match truncated = opsem::matches(divide, "tensorflow.FloorDiv");
  const opsem::Match rounded_once = opsem::matches(requantize, "opsem.requantize(scheme=gemmlowp)");
  CHECK(truncated.follows.at(0) == "onnx.Div");
  CHECK(rounded_once.follows.at(0) == "single_rounding");
  MESSAGE(truncated.message, "\n\n", rounded_once.message);
}
