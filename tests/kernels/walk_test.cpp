// The walker against a plain loop over coordinates, with any strides, broadcast and split into tasks.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/rules/divide.hpp"

#include "support/answers.hpp"
#include "support/scattered.hpp"
#include "support/threads.hpp"
#include "support/values.hpp"

namespace opsem::test::kernels_walk {
namespace {

Shape random_shape(Random& random, std::int64_t most_elements) {
  constexpr std::int64_t lengths[] = {0, 1, 1, 2, 2, 3, 3, 5, 16, 17, 128, 129, 300, 513, 4097};
  Shape shape;
  for (std::int64_t axis = between(random, 0, 5); axis > 0; --axis) {
    const std::int64_t length = lengths[random() % std::size(lengths)];
    if (length > most_elements) continue;
    shape.push_back(length);
    most_elements /= std::max<std::int64_t>(length, 1);
  }
  return shape;
}

Shape shrunk(Random& random, const Shape& shape) {
  Shape smaller;
  for (auto axis = static_cast<int>(between(random, 0, shape.rank())) / 2; axis < shape.rank(); ++axis) {
    smaller.push_back(random() % 3 == 0 ? 1 : shape[axis]);
  }
  return smaller;
}

template <class X, class Y, class Out>
void compare(Random& random, const Shape& whole, const RunOptions& options = {}) {
  Scattered<X> x(random, random() % 2 == 0 ? whole : shrunk(random, whole));
  Scattered<Y> y(random, shrunk(random, whole));
  const Plan plan = find("numpy.floor_divide")->prepare({x.view(), y.view()}).value();
  const Shape shape = plan.outputs()[0].shape;
  Scattered<Out> got(random, shape);
  Scattered<Out> want = got;
  for (std::int64_t position = 0; position < element_count(shape); ++position) {
    const Shape at = coordinates_of(position, shape);
    want.at(at) = floor_div(static_cast<Out>(x.at(at)), static_cast<Out>(y.at(at)));
  }
  REQUIRE(told(plan.run({x.view(), y.view()}, {got.view()}, options)) == "value");
  REQUIRE_MESSAGE(got.data == want.data, to_string(x.view().shape), " with ", to_string(y.view().shape));
}

TEST_SUITE("per instruction set") {
  TEST_CASE("any strides and any broadcast give the same elements, and touch no others") {
    Random random(5);
    for (int round = 0; round < 400; ++round) {
      compare<std::int32_t, std::int32_t, std::int32_t>(random, random_shape(random, 10'000));
      compare<std::int8_t, std::int64_t, std::int64_t>(random, random_shape(random, 10'000));
      compare<std::uint8_t, std::int8_t, std::int16_t>(random, random_shape(random, 10'000));
    }
  }
}

TEST_CASE("threads give the same elements") {
  Random random(6);
  int calls = 0;
  RunOptions options;
  options.parallel_for = {&run_on_two_threads, &calls};
  for (const Shape& shape : {Shape{200'001}, Shape{70'001, 3}, Shape{5, 300, 131}}) {
    for (int round = 0; round < 3; ++round)
      compare<std::int32_t, std::int8_t, std::int32_t>(random, shape, options);
  }
  CHECK(calls >= 3);
}

TEST_CASE("threads report the first hazard, and count them all") {
  constexpr std::int64_t count = 300'000;
  std::vector<std::int32_t> x(count, 7);
  std::vector<std::int32_t> y(count, 2);
  y[40'000] = y[140'000] = y[299'999] = 0;
  std::vector<std::int32_t> out(count);
  int calls = 0;
  RunOptions options;
  options.parallel_for = {&run_on_two_threads, &calls};
  const auto run = [&](const char* op) {
    const std::vector<View> inputs = {{x.data(), {count}}, {y.data(), {count}}};
    return told(find(op)->prepare({inputs[0], inputs[1]})->run(inputs, {{out.data(), {count}}}, options));
  };
  CHECK(run("paddle.floor_divide") == Mentions{"a zero divisor at index [40000]"});
  CHECK(run("openvino.Mod") ==
        Mentions{"at 3 of 300000 elements; the first is a zero divisor at index [40000]"});
  CHECK(calls == 2);
}

}  // namespace
}  // namespace opsem::test::kernels_walk
