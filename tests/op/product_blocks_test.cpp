// Products too large for one block or one band, on any strides and on threads, against plain loops.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/rules/requantize.hpp"
#include "opsem/rules/window.hpp"

#include "support/answers.hpp"
#include "support/scattered.hpp"
#include "support/threads.hpp"

namespace opsem::test::op_product_blocks {
namespace {

constexpr std::int32_t input_zero_point = -5;
constexpr float output_scale = 700;

/// `sum(coordinates)` gives an accumulator. Each index along `channel_axis` has a scale of its own.
template <class Sum>
void compare(Random& random, const std::string& op, Scattered<std::int8_t>& x, Scattered<std::int8_t>& w,
             int weight_axis, int channel_axis, int& parallel_calls, const Sum& sum) {
  std::vector<double> scales;
  for (std::int64_t channel = w.view().shape[weight_axis]; channel > 0; --channel)
    scales.push_back(static_cast<double>(between(random, 1, 64)) / 32);
  const TensorType x_type(x.view(), Quantization(1, input_zero_point));
  const TensorType w_type(w.view(), Quantization(scales, {0}, weight_axis));
  const Plan plan = find(op, {{"scheme", "double_rounding"}, {"output_scale", output_scale}})
                        .value()
                        .prepare({x_type, w_type})
                        .value();
  const Shape shape = plan.outputs()[0].shape;
  Scattered<std::int8_t> got(random, shape);
  Scattered<std::int8_t> want = got;
  for (std::int64_t position = 0, count = element_count(shape).value_or(0); position < count; ++position) {
    const Shape at = coordinates_of(position, shape);
    const auto scale = static_cast<float>(scales[static_cast<std::size_t>(at[channel_axis])]);
    const Multiplier multiplier = *make_multiplier(schemes::double_rounding, 1, scale, output_scale);
    want.at(at) =
        requantize<std::int8_t>(schemes::double_rounding, sum(at), multiplier, full_range(DType::int8));
  }
  std::vector<char> scratch(plan.scratch_bytes());
  const RunOptions options = {scratch.data(), scratch.size(), {&run_on_two_threads, &parallel_calls}, {}};
  REQUIRE(told(plan.run({x.view(), w.view()}, {got.view()}, options)) == "value");
  REQUIRE_MESSAGE(got.data == want.data, op, " of ", to_string(x.view().shape));
}

TEST_CASE("a convolution of many bands") {
  Random random(1);
  int parallel_calls = 0;
  for (int round = 0; round < 16; ++round) {
    const std::int64_t groups = round % 3 == 0 ? 18 : 1;
    const std::int64_t inputs = groups > 1 ? 1 : 2;
    const Window rows = padded_by({between(random, 30, 45), 3, between(random, 1, 2), between(random, 1, 2)},
                                  between(random, 0, 1) * 20 + 1, between(random, 0, 1) * 20);
    Scattered<std::int8_t> x(random, {2, groups * inputs, rows.input, 13});
    Scattered<std::int8_t> w(random, {18, inputs, 3, 1});
    const std::int64_t after = (rows.count - 1) * rows.stride + span_of(rows) - rows.input - rows.before;
    const std::string op =
        detail::concat("opsem.convolution(group=", groups, ", strides=[", rows.stride, ",1], dilations=[",
                       rows.dilation, ",1], pads=[", rows.before, ",0,", after > 0 ? after : 0, ",0])");
    compare(random, op, x, w, 0, 1, parallel_calls, [&](const Shape& at) {
      std::int32_t sum = 0;
      for (std::int64_t term = 0; term < 3 * inputs; ++term) {
        const std::int64_t row = position_in(rows, at[2], term % 3);
        if (!is_inside(rows, row)) continue;
        sum += (x.at({at[0], groups > 1 ? at[1] : term / 3, row, at[3]}) - input_zero_point) *
               w.at({at[1], term / 3, term % 3, 0});
      }
      return sum;
    });
  }
}

TEST_CASE("a matrix product of many blocks") {
  Random random(2);
  int parallel_calls = 0;
  for (int round = 0; round < 6; ++round) {
    Scattered<std::int8_t> x(random, {3, 37, 2});
    Scattered<std::int8_t> w(random, {2, 530});
    compare(random, "opsem.matmul", x, w, 1, 2, parallel_calls, [&](const Shape& at) {
      return (x.at({at[0], at[1], 0}) - input_zero_point) * w.at({0, at[2]}) +
             (x.at({at[0], at[1], 1}) - input_zero_point) * w.at({1, at[2]});
    });
  }
  CHECK(parallel_calls > 0);
}

TEST_CASE("a convolution's scratch grows with neither the batch nor the height") {
  const auto scratch = [](std::int64_t images, std::int64_t height) {
    const TensorTypes types = {{DType::uint8, {images, 32, height, 56}}, {DType::int8, {32, 32, 3, 3}}};
    return find("onnx.ConvInteger(pads=[1,1,1,1])")->prepare(types).value().scratch_bytes();
  };
  CHECK(scratch(64, 14) == scratch(1, 14));
  CHECK(scratch(1, 5600) == scratch(1, 14));
}

}  // namespace
}  // namespace opsem::test::op_product_blocks
