// The vector path of convolution against the plain rule.
#include "opsem/kernels/convolve.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/frameworks/compiled.hpp"

#include "support/values.hpp"

namespace opsem::test::kernels_convolve {
namespace {

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

ConvolutionShape random_shape(Random& random) {
  ConvolutionShape shape;
  shape.images = between(random, 1, 3);
  for (auto axis = between(random, 0, spatial_axes); axis < spatial_axes; ++axis) {
    Window window = {between(random, 1, 2 + 3 * axis), between(random, 1, 3), between(random, 1, 2),
                     between(random, 1, 2)};
    do {
      window = padded_by(window, between(random, -1, 3), between(random, -1, 3));
    } while (window.count < 1);
    shape.windows[axis] = window;
  }
  if (shape.pixels() == shape.images) shape.images = between(random, 1, 20);
  if (random() % 4 == 0) {
    shape.groups = one_of(random, {2, 15, 16, 33});
  } else {
    shape.groups = one_of(random, {1, 1, 1, 3});
    shape.group_inputs = one_of(random, {0, 1, 2, 3, 4, 7, shape.pixels() < 40 ? 131 : 9});
    shape.group_outputs = one_of(random, {1, 3, 4, 8, 16, 17, 33, 50, 64, 70});
  }
  return shape;
}

/// With the limits of the type far more often than by chance, as they are what would saturate.
std::vector<std::uint8_t> random_bytes(Random& random, std::int64_t count) {
  const bool only_limits = random() % 3 == 0;
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(count));
  for (std::uint8_t& byte : bytes)
    byte = static_cast<std::uint8_t>(only_limits ? one_of(random, {0U, 127U, 128U, 255U}) : random());
  return bytes;
}

void compare(Random& random, const ConvolutionShape& shape) {
  Filter filter = {shape, one_of(random, {DType::int8, DType::uint8}),
                   one_of(random, {DType::int8, DType::uint8})};
  const auto any_of_type = [&](DType dtype) {
    return detail::wrap_to(dtype, static_cast<std::int32_t>(random()));
  };
  const auto& [depth, height, width] = shape.windows;
  const auto input =
      random_bytes(random, shape.images * depth.input * height.input * width.input * shape.channels());
  const auto weights = random_bytes(random, shape.outputs() * shape.terms());
  const std::int32_t input_zero_point = any_of_type(filter.input_type);
  const bool symmetric = random() % 2 == 0;
  std::vector<std::int32_t> zero_points;
  std::vector<std::int64_t> bias;
  for (std::int64_t output = 0; output < shape.outputs(); ++output) {
    zero_points.push_back(symmetric ? 0 : any_of_type(filter.weight_type));
    bias.push_back(between(random, -1'000'000, 1'000'000));
  }
  filter.weights = weights.data();
  filter.weight_zero_points = zero_points.data();
  filter.bias = bias.data();
  filter.input_zero_points = &input_zero_point;

  std::vector<std::int32_t> packed(static_cast<std::size_t>(detail::ConvolutionJob::packed_bytes(shape)) / 4,
                                   0x55555555);
  const Loop loop = compiled::find_loop({"accumulate", DType::int32, DType::int32});
  detail::ConvolutionJob job = {filter, reinterpret_cast<char*>(packed.data())};
  loop({{}, nullptr, 0, &job});
  // Without the weights, only the vector path can get it right.
  const std::vector<std::uint8_t> no_weights(weights.size());
  job.filter.weights = no_weights.data();
  job.input = input.empty() ? static_cast<const void*>(&job) : input.data();

  std::vector<std::int32_t> want;
  for (std::int64_t at = 0; at < shape.pixels() * shape.outputs(); ++at)
    want.push_back(
        cast<std::int32_t>(accumulate(filter, input.data(), at / shape.outputs(), at % shape.outputs())));
  std::vector<std::int32_t> got(want.size(), -7);
  const detail::SumBlocks blocks(shape, 4);
  for (std::int64_t index = 0; index < blocks.count(); ++index) {
    const detail::SumBlock& block = job.block = blocks[index];
    REQUIRE(4 * block.pixels * block.pitch() <= detail::SumBlock::most_bytes);
    std::vector<std::int32_t> sums(static_cast<std::size_t>(block.pixels * block.pitch() + 1), -7);
    job.sums = sums.data();
    REQUIRE(loop({{}, nullptr, 0, &job}) == Hazard::none);
    REQUIRE(sums.back() == -7);
    for (std::int64_t row = 0; row < block.pixels; ++row) {
      std::copy_n(sums.data() + row * block.pitch(), block.outputs,
                  got.data() + (block.first_pixel + row) * shape.outputs() + block.first_output);
    }
  }
  REQUIRE(got == want);
}

TEST_CASE("convolution" * doctest::test_suite("per instruction set")) {
  Random random(7);
  for (int round = 0; round < 400; ++round) compare(random, random_shape(random));

  const Window wide = padded_by({20, 9}, 4, 4);
  const ConvolutionShape beyond_one_buffer[] = {
      {157, {}, 1, 300, 130},             // many rows
      {13, {}, 1, 40, 801},               // many columns
      {8, {}, 1, 4099, 70},               // many terms
      {1, {{}, {9, 9}, wide}, 1, 31, 5},  // the same, cut within a tap
      {1, {{}, {9, 9}, wide}, 2, 31, 5},
      {1, {{}, {9, 9}, wide}, 21, 1, 1},  // many taps, depthwise
      {2, {{}, {}, wide}, 300, 1, 1},     // many channels, depthwise
  };
  for (int round = 0; round < 3; ++round) {
    for (const ConvolutionShape& shape : beyond_one_buffer) compare(random, shape);
  }
}

TEST_CASE("without VNNI, a pair of products saturates") {
  const std::uint8_t input[] = {255, 255, 255};
  const std::int8_t weights[] = {127, 127, 127};
  const std::int32_t zero = 0;
  const std::int64_t bias = 0;
  ConvolutionShape shape;
  shape.group_inputs = 3;
  Filter filter = {shape, DType::uint8, DType::int8, weights, &zero, &bias, &zero};
  CHECK(accumulate(filter, input, 0, 0) == 3 * 255 * 127);
  filter.accumulation = Accumulation::saturating_pairs;
  CHECK(accumulate(filter, input, 0, 0) == 32767 + 255 * 127);
}

}  // namespace
}  // namespace opsem::test::kernels_convolve
