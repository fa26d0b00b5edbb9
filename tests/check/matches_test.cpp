// The forms of kernel and reference that `matches` takes, what it never passes to a kernel, and its errors.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "opsem/adapters/doctest.hpp"
#include "opsem/frameworks/numpy/divide.hpp"

#include "check/kernels.hpp"
#include "support/answers.hpp"

namespace opsem::test::check_matches {
namespace {

using namespace kernels;  // NOLINT(google-build-using-namespace)

int32_t truncated_quotient(int32_t x, int32_t y) noexcept {
  return y == 0 ? 0 : static_cast<int32_t>(int64_t{x} / y);
}

TEST_CASE("matches: a failure has the count, the smallest input, both values and the rule") {
  const Match match = matches(truncated_quotient, "numpy.floor_divide");
  CHECK((!match && match.differing > 0 && match.differing < match.tried));
  CHECK(match.message == Mentions{detail::concat(match.differing, " of ", match.tried,
                                                 " results differ from numpy.floor_divide")});
  const Mismatch& smallest = match.smallest.value();
  CHECK(std::abs(smallest.trial.inputs[0].at<int32_t>(0)) == 1);
  CHECK(smallest.trial.inputs[0].at<int32_t>(0) * smallest.trial.inputs[1].at<int32_t>(0) == -2);
  CHECK(match.message == Mentions{"got 0, want -1."});
  CHECK(std::count(match.follows.begin(), match.follows.end(), "onnx.Div") == 1);
  CHECK(match.message == Mentions{"toward zero against floor"});
  CHECK(doctest::toString(match) == match.message.c_str());
}

TEST_CASE("matches: the reference is a name, an operator, a declaration or a graph") {
  const MatchOptions few = {{}, {}, {}, {}, {}, {}, 0, 5};
  CHECK(matches(floor_quotient, std::string("numpy.floor_divide"), few));
  CHECK(matches(&floor_quotient, find("numpy.floor_divide"), few));
  CHECK(matches(floor_quotient, *find("numpy.floor_divide"), few));
  CHECK(matches(floor_quotient, numpy::floor_divide, few));
  const Graph graph = {{{"a"}, {"b"}}, {}, {{*find("numpy.floor_divide"), {"a", "b"}, {"c"}}}, {"c"}};
  CHECK(matches(floor_quotient, graph, few));
  CHECK(matches(truncated_quotient, graph, few).message == Mentions{"Smallest: a = "});
}

TEST_CASE("matches: a kernel never meets what the reference refuses or leaves unspecified") {
  std::size_t forbidden = 0;
  bool meets_the_limit = false;
  const auto divide = [&](int32_t x, int32_t y) {
    const bool traps = y == 0 || (x == INT32_MIN && y == -1);
    forbidden += traps ? 1 : 0;
    meets_the_limit |= x == INT32_MIN;
    return traps ? 0 : x / y;
  };
  for (const char* reference : {"onnx.Div", "paddle.elementwise_floordiv@2.4"}) {
    CHECK(matches(divide, reference));
    // It also reads past its inputs' end, as vector code may.
    CHECK(matches(
        [&](const int32_t* x, const int32_t* y, int32_t* z, int count) {
          for (int at = 0; at < count + 8; ++at) {
            const int32_t quotient = divide(x[at], y[at]);
            if (at < count) z[at] = quotient;
          }
        },
        reference, {{}, {}, {}, {}, {}, {}, 0, 20}));
  }
  CHECK((forbidden == 0 && meets_the_limit));

  MatchOptions narrowed;
  narrowed.where = [](Span<double> operands) { return operands[0] >= 0 && operands[1] > 0; };
  CHECK(matches(divide, "numpy.floor_divide", narrowed));
  CHECK(forbidden == 0);
}

TEST_CASE("matches: 16 bits of operands are tried in full") {
  std::vector<bool> seen(1 << 16);
  CHECK(matches([&](std::uint8_t x, std::uint8_t y) { return seen[x * 256U + y] = true, std::max(x, y); },
                "numpy.maximum"));
  CHECK(std::count(seen.begin(), seen.end(), false) == 0);
}

TEST_CASE("matches: a loop runs at every length, with its parameters in any order") {
  std::set<size_t> lengths;
  CHECK(matches(
      [&](size_t count, int8_t* y, const float* x, float scale, int8_t zero) {
        lengths.insert(count);
        for (size_t at = 0; at < count; ++at) y[at] = saturated(std::nearbyint(x[at] / scale) + 1.0 * zero);
      },
      "onnx.QuantizeLinear"));
  CHECK(std::distance(lengths.begin(), lengths.upper_bound(131)) == 132);
}

TEST_CASE(
    "matches: a kernel that returns its output is held to the shape, and may take the open attributes") {
  const auto sum_of = [](bool keeps_axis) {
    return [keeps_axis](const Tensor& x) -> Tensor {
      const auto length = static_cast<size_t>(x.shape()[1]);
      std::vector<int64_t> sums(static_cast<size_t>(x.shape()[0]));
      for (size_t at = 0; at < x.size(); ++at) sums[at / length] += x.at<int8_t>(at);
      return Buffer(sums, keeps_axis ? Shape{x.shape()[0], 1} : Shape{x.shape()[0]});
    };
  };
  const MatchOptions matrices = {{}, {{DType::int8, {unknown_dim, unknown_dim}}}};
  CHECK(matches(sum_of(false), "torch.sum(dim=1)", matrices));
  const Match kept = matches(sum_of(true), "torch.sum(dim=1)", matrices);
  CHECK(kept.message == Mentions{",1], want int64["});
  CHECK(kept.message == Mentions{"keepdim=true"});

  const auto by_another = [](const Trial& trial) {
    return find("torch.nn.functional.max_pool2d", trial.attributes)->evaluate(trial.inputs);
  };
  CHECK(matches(by_another, "torch.nn.functional.max_pool2d"));
  CHECK(matches(by_another, "torch.nn.functional.avg_pool2d").differing > 0);
  CHECK(matches([](const Tensor&) -> Result<Tensor> { return invalid("not today"); }, "onnx.Abs").message ==
        Mentions{"has a value: not today"});
}

TEST_CASE("matches: there is a tolerance only if the operator or the caller gives one") {
  const auto nearly = [](float x) {
    return std::isnormal(x) ? std::nextafter(std::abs(x), 0.0F) : std::abs(x);
  };
  MatchOptions options;
  options.tolerance = Tolerance{1e-6, 0};
  CHECK(matches(nearly, "onnx.Abs").differing > 0);
  CHECK(matches(nearly, "onnx.Abs", options));
  CHECK(matches([](float x) { return static_cast<float>(1 / (1 + std::exp(-double{x}))); }, "torch.sigmoid"));
  CHECK(matches([](float x) { return std::clamp(0.5F + x / 4, 0.0F, 1.0F); }, "torch.sigmoid").message ==
        Mentions{" within "});
}

TEST_CASE("matches: a float sum may take any order and any wider precision") {
  const auto backwards = [](auto total) {
    return along_rows<float, float>([total](const float* first, const float* last) {
      return std::accumulate(std::reverse_iterator(last), std::reverse_iterator(first), total);
    });
  };
  CHECK(matches(backwards(0.0F), "torch.sum(dim=-1)"));
  CHECK(matches(backwards(0.0), "torch.sum(dim=-1)"));
  CHECK(matches(backwards(1e-3F), "torch.sum(dim=-1)").differing > 0);
}

TEST_CASE("matches: a buffer is held against the operator on its inputs") {
  const std::vector<int32_t> x = {70, -70, 9, -9, 4, 8};
  const std::array<int32_t, 2> y = {4, 2};
  const Buffer matrix(x, {3, 2});
  CHECK(matches(std::vector{17, -35, 2, -5, 1, 4}, "numpy.floor_divide", {matrix, y}));
  const std::vector<int32_t> transposed = {17, 2, 1, -35, -5, 4};
  CHECK(matches(View(transposed.data(), {3, 2}, {1, 3}), "numpy.floor_divide", {matrix, y}));
  const Match match = matches(std::vector{17, -17, 2, -2, 1, 2}, "numpy.floor_divide", {matrix, 4});
  CHECK(
      match.message ==
      Mentions{"2 of 6 results differ from numpy.floor_divide.\nSmallest: x = -9, y = 4: got -2, want -3."});
  CHECK(match.message == Mentions{"onnx.Div"});
  CHECK(matches(std::vector{1, 2}, "numpy.floor_divide", {matrix, y}).message ==
        Mentions{"got int32[2], want int32[3,2]"});
  CHECK(matches(std::vector{1, 99}, "openvino.Mod", {std::vector{7, 7}, std::vector{2, 0}}).tried == 1);

  const Buffer sums(std::vector<int8_t>{1, -2, 10, -6}, {4, 1}, Quantization(1));
  const Buffer one(std::vector<int8_t>{1}, {1, 1}, Quantization(1));
  CHECK(matches(std::vector<int8_t>{1, 0, 3, -1}, "tflite.FULLY_CONNECTED(output_scale=4)", {sums, one})
            .message ==
        Mentions{"Yours fits double_rounding_up (ruy_x86, litert/optimized, tflite/optimized)"});
}

TEST_CASE("matches: trying nothing is never a pass") {
  const auto fault = [](const Match& match) {
    CHECK((!match && !match.status && match.tried == 0));
    return match.message;
  };
  const auto same = [](float x) { return x; };
  MatchOptions none;
  none.count = 0;
  CHECK(fault(matches(same, "onnx.Abs", none)) == Mentions{"Nothing was compared"});
  MatchOptions filtered;
  filtered.filter = [](const Trial&) { return false; };
  CHECK(fault(matches(same, "onnx.Abs", filtered)) == Mentions{"`filter` rejects"});
  MatchOptions nowhere;
  nowhere.where = [](Span<double>) { return false; };
  CHECK(fault(matches(same, "onnx.Abs", nowhere)) == Mentions{"Nothing was compared"});
  CHECK(fault(matches(same, "onnx.Abss")) == Mentions{"did you mean onnx.Abs?"});
  CHECK(fault(matches(same, "onnx.Add")) == Mentions{"onnx.Add@1.21.0 takes (x, y)"});
  CHECK(fault(matches(floor_quotient, "onnx.Abs")) == Mentions{"takes (x)"});
  CHECK(fault(matches(same, "onnx.Not")) == Mentions{"float32"});
  CHECK(fault(matches(same, "onnx.Softmax")) == Mentions{"is not elementwise"});
  CHECK(fault(matches(same, "onnx.Cast")) == Mentions{"to is required"});
  CHECK(fault(matches([](const View&, const MutableView&) {}, "onnx.MaxPool")) == Mentions{" open; give it"});
  CHECK(fault(matches([](int32_t, float) { return int8_t{0}; },
                      "opsem.requantize(scheme=ruy, input_scale=2)")) == Mentions{"leave input_scale out"});

  const std::vector<int32_t> empty;
  CHECK(fault(matches(empty, "onnx.Abs", {empty})) == Mentions{"is empty"});
  CHECK(fault(matches(0, "openvino.Mod", {1, 0})) == Mentions{"openvino.Mod"});
  CHECK(fault(matches(0, "openvino.Divide", {1, 0})) == Mentions{"zero"});
  CHECK(fault(matches(0, "onnx.Abs", {Buffer(empty, {2})})) ==
        Mentions{"0 elements cannot have the shape [2]"});
  CHECK(fault(matches(View(nullptr, DType::int32, {1}), "onnx.Abs", {1})) == Mentions{"is null"});
}

}  // namespace
}  // namespace opsem::test::check_matches
