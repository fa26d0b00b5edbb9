// Running a plan on the caller's buffers, right and wrong.
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/allocations.hpp"
#include "support/answers.hpp"

namespace opsem::test::op_plan {
namespace {

using Ints = std::vector<std::int32_t>;

MutableView view(Ints& values) { return {values.data(), {static_cast<std::int64_t>(values.size())}}; }

Status run(std::string_view op, Ints& x, Ints& y, const MutableView& out, const RunOptions& options = {}) {
  return find(op)->prepare({view(x), view(y)})->run({view(x), view(y)}, {out}, options);
}

TEST_CASE("a wrong output buffer is named, and nothing is written") {
  Ints x = {1, 2, 3, 4};
  Ints y = {1};
  Ints out(8, 9);
  const auto into = [&](const MutableView& output) { return told(run("numpy.fmod@2.5", x, y, output)); };
  CHECK(into({out.data(), {3}}) ==
        "invalid: numpy.fmod@2.5: output 0: the plan needs int32[4], and the buffer is int32[3]");
  CHECK(into({out.data(), DType::float32, {4}}) == Mentions{"the buffer is float32[4]"});
  CHECK(into({nullptr, DType::int32, {4}}) == Mentions{"the buffer for int32[4] is null"});
  CHECK(into({out.data(), {4}, {0}}) == Mentions{"its strides put two elements at one address"});
  CHECK(into({out.data(), {4}, {1, 1}}) == Mentions{"2 strides for the shape [4]"});
  CHECK(into({out.data(), {4}, {INT64_MIN}}) == Mentions{"the strides reach beyond any memory"});
  CHECK(into({&x[3], {4}, {-1}}) == Mentions{"it overlaps input 0"});
  CHECK(out == Ints(8, 9));
  CHECK(x == Ints{1, 2, 3, 4});
}

TEST_CASE("inputs must be those that the plan was made for") {
  Ints x = {1, 2};
  Ints longer = {1, 2, 3};
  Ints out(2);
  const Plan plan = find("numpy.fmod")->prepare({view(x), view(x)}).value();
  CHECK(told(plan.run({view(x), view(longer)}, {view(out)})) == Mentions{"input 1: the plan needs int32[2]"});
  CHECK(told(plan.run({view(x)}, {view(out)})) == Mentions{"the plan has 2 inputs and 1 outputs"});
}

TEST_CASE("in place, either input may be the output") {
  Ints x = {-3, 7, 9};
  Ints y = {2, -2, 4};
  CHECK(run("paddle.floor_divide", x, y, view(x)));
  CHECK(x == Ints{-2, -4, 2});
  CHECK(run("paddle.remainder", x, y, view(y)));
  CHECK(y == Ints{0, 0, 2});
}

TEST_CASE("in place, a refusal at the very end leaves the inputs intact") {
  Ints x(20'000, 7);
  Ints y(20'000, 2);
  y.back() = 0;
  CHECK(told(run("paddle.floor_divide@2.5", x, y, view(x))) ==
        "refused (division_by_zero): paddle.floor_divide@2.5: a zero divisor at index [19999] of the output "
        "[20000]");
  CHECK(x == Ints(20'000, 7));
}

TEST_CASE("unspecified elements are counted and marked, in place too") {
  Ints x = {7, INT32_MIN, 7, 7};
  Ints y = {2, -1, 0, 4};
  std::array<bool, 4> mask = {true, false, false, true};
  RunOptions options;
  options.unspecified_masks = {{mask.data(), {4}}};
  const Status status = run("openvino.Mod", x, y, view(y), options);
  CHECK(status.answer() == Answer::unspecified);
  CHECK(status.unspecified_count() == 2);
  CHECK(mask == std::array{false, true, true, false});
  CHECK(y == Ints{1, 0, 0, 3});

  options.unspecified_masks = {{mask.data(), {3}}};
  CHECK(told(run("openvino.Mod", x, y, view(y), options)) == Mentions{"mask 0: the plan needs bool[4]"});
}

TEST_CASE("one hazard gets each of the answers, as the frameworks differ") {
  const std::vector<std::string> overflow = {"[-2147483648]", "[-1]"};
  CHECK(answer("numpy.floor_divide", overflow) == "int32[1] [-2147483648]");
  CHECK(answer("openvino.Divide@2026.4", overflow) == Mentions{"; unspecified: openvino.Divide@2026.4: "});
  CHECK(answer("openvino.Divide@2026.5", overflow) ==
        Mentions{"the lowest value divided by -1 at index [0]"});
}

TEST_CASE("an empty tensor needs no buffer") {
  const MutableView empty(nullptr, DType::int32, {0, 3});
  CHECK(find("numpy.fmod")->prepare({empty, empty})->run({empty, empty}, {empty}));
}

TEST_CASE("a run allocates nothing, whatever its answer") {
  Ints x(5000, 7);
  Ints y(5000, 2);
  Ints out(5000);
  const Plan plan = find("paddle.floor_divide")->prepare({view(x), view(y)}).value();
  const std::size_t before = allocation_count();
  const Answer value = plan.run({view(x), view(y)}, {view(out)}).answer();
  y[4000] = 0;
  const Answer refusal = plan.run({view(x), view(y)}, {view(out)}).answer();
  const Answer misuse = plan.run({view(x)}, {view(out)}).answer();
  const std::size_t after = allocation_count();
  CHECK(before > 0);
  CHECK(after == before);
  CHECK(std::array{value, refusal, misuse} == std::array{Answer::value, Answer::refused, Answer::invalid});
}

}  // namespace
}  // namespace opsem::test::op_plan
