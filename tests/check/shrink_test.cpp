#include "opsem/check/shrink.hpp"

#include "opsem/rules/divide.hpp"

#include "support/answers.hpp"

namespace opsem::test::check_shrink {
namespace {

std::string all_of(const Trial& trial) {
  std::string text = to_string(OperatorName{"", "", "", trial.attributes});
  for (const Tensor& input : trial.inputs) text += (text.empty() ? "" : " ") + shown(input);
  return text;
}

bool rounding_matters(const Trial& trial) {
  const Tensor& x = trial.inputs[0];
  const Tensor& y = trial.inputs[1];
  for (std::size_t at = 0; x.shape() == y.shape() && at < x.size(); ++at) {
    if (trunc_div(x.at<int>(at), y.at<int>(at)) != floor_div(x.at<int>(at), y.at<int>(at))) return true;
  }
  return false;
}

TEST_CASE("shrinking finds the one element, and its plainest values") {
  for (const char* x : {"[[6,9,0],[4,-2147483647,8]]", "[[6,9,0],[4,8,2147483647]]"}) {
    const Trial large = {{}, {tensor(x), tensor("[[3,3,3],[2,4,-8]]")}};
    CHECK(all_of(shrink(large, rounding_matters)) == "int32[] -1 int32[] 2");
    CHECK(shown(large.inputs[0]) == shown(tensor(x)));
  }
}

TEST_CASE("shrinking keeps what it is told to") {
  const Trial large = {{}, {tensor("[70,-1000]"), tensor("[7,7]")}};
  ShrinkOptions options;
  options.held = {1};
  CHECK(all_of(shrink(large, rounding_matters, options)) == "int32[2] [0, -1] int32[2] [7, 7]");
  CHECK(all_of(shrink(large, rounding_matters, {true})) == "int32[2] [0, -1] int32[2] [0, 2]");

  std::size_t calls = 0;
  shrink(large, [&](const Trial& /*trial*/) { return ++calls == 0; }, {false, 5});
  CHECK(calls == 5);
}

TEST_CASE("shrinking finds where a type runs out, and the least length that fails") {
  const auto is_no_float = [](const Trial& trial) {
    const auto x = trial.inputs[0].at<std::int64_t>(0);
    return static_cast<double>(static_cast<float>(x)) != static_cast<double>(x);
  };
  CHECK(all_of(shrink({{}, {tensor("int64:[-123456789012345]")}}, is_no_float)) == "int64[] 16777217");

  const auto is_long = [](const Trial& trial) { return trial.inputs[0].size() >= 17; };
  const Tensor zeros = Tensor::zeros({DType::float16, {1, 1000}}).value();
  CHECK(shrink({{}, {zeros}}, is_long).inputs[0].shape() == Shape{17});
}

TEST_CASE("shrinking reaches attributes, scales and optional inputs") {
  const Trial large = {{{"kernel", {5, 9}}, {"alpha", 0.123456}, {"mode", "edge"}},
                       {tensor("int8{scale=[0.37,812.5],zero_point=[3,-90],axis=0}:[5,6]"), tensor("2.5")}};
  const auto fails = [](const Trial& trial) {
    const Span<double> scales = trial.inputs[0].type().quantization->scales();
    return trial.attributes.size() > 1 && trial.attributes[0].value.reals()[1] > 2 &&
           trial.attributes[1].value.reals()[0] > 0.12 && trial.attributes[1].value.reals()[0] < 0.2 &&
           scales[scales.size() - 1] > 5;
  };
  ShrinkOptions options;
  options.required_inputs = 1;
  const Trial small = shrink(large, fails, options);
  CHECK(all_of(small) == "(kernel=[0, 3], alpha=0.13) int8[] 0");
  CHECK(small.inputs[0].type().quantization->scales()[0] == 6);
  CHECK(small.inputs[0].type().quantization->zero_points()[0] == 0);
}

}  // namespace
}  // namespace opsem::test::check_shrink
