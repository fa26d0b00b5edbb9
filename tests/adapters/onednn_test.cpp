// The oneDNN back end, through real operators, against their sums in double.
#include "opsem/adapters/onednn.hpp"

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"
#include "support/values.hpp"

namespace opsem::test::adapters_onednn {
namespace {

/// Passes the work on, and counts what becomes of it.
struct Counter {
  static Counter& of(void* context) { return *static_cast<Counter*>(context); }

  ProductBackend backend() {
    return {[](const MatrixProduct& work, void* self) {
              return of(self).note(of(self).inner.multiply(work, nullptr));
            },
            [](const FloatConvolution& work, void* self) {
              return of(self).note(of(self).inner.convolve(work, nullptr));
            },
            this};
  }
  bool note(bool is_taken) {
    ++(is_taken ? taken : declined);
    return is_taken;
  }

  ProductBackend inner = onednn_product_backend();
  int taken = 0;
  int declined = 0;
};

struct Problem {
  std::string op;
  std::vector<Shape> shapes;
};

struct Outcome {
  int taken = 0;
  int declined = 0;
  int different = 0;  ///< elements
  int beyond_bound = 0;
};

Outcome compare(const Problem& problem, bool whole_numbers) {
  Random random(problem.op.size());
  std::vector<std::vector<float>> data;
  std::vector<View> views;
  TensorTypes types;
  for (const Shape& shape : problem.shapes) {
    std::vector<float>& values = data.emplace_back(static_cast<std::size_t>(element_count(shape).value()));
    for (float& value : values) {
      value = whole_numbers ? static_cast<float>(between(random, -9, 9))
                            : std::normal_distribution<float>()(random);
    }
    views.emplace_back(values.data(), shape);
    types.push_back(TensorType(views.back()).with_constant(views.back()));
  }
  const Operator op = find(problem.op).value();
  const Plan plan = op.prepare(types).value();
  const Shape& shape = plan.outputs()[0].shape;
  std::vector<char> scratch(plan.scratch_bytes());
  const auto run = [&](const ProductBackend& backend) {
    std::vector<float> result(static_cast<std::size_t>(element_count(shape).value()), -77);
    const RunOptions options = {scratch.data(), scratch.size(), {}, {}, backend};
    CHECK(told(plan.run(views, {MutableView(result.data(), shape)}, options)) == "value");
    return result;
  };

  Counter counter;
  const std::vector<float> got = run(counter.backend());
  const std::vector<float> want = run({});
  const Tolerance bound = op.tolerance(types).value().value();
  Outcome outcome = {counter.taken, counter.declined};
  for (std::size_t at = 0; at < want.size(); ++at) {
    outcome.different += got[at] != want[at] ? 1 : 0;
    outcome.beyond_bound += bound.allows(got[at], want[at]) ? 0 : 1;
  }
  return outcome;
}

TEST_CASE("oneDNN takes large problems, stays within the bound, and is exact on whole numbers") {
  const Problem problems[] = {
      {"onnx.MatMul", {{37, 130}, {130, 45}}},
      {"onnx.MatMul", {{6, 5, 70}, {70, 33}}},
      {"torch.matmul", {{2, 1, 33, 40}, {3, 40, 35}}},
      {"torch.matmul", {{300}, {300, 200}}},
      {"onnx.Gemm(transA=1, alpha=0.5, beta=-2)", {{70, 31}, {70, 43}, {31, 1}}},
      {"onnx.Gemm(transA=1, transB=1)", {{70, 31}, {43, 70}}},
      {"torch.nn.functional.linear", {{2, 9, 100}, {50, 100}, {50}}},
      {"paddle.nn.functional.linear", {{20, 100}, {100, 50}, {2, 1, 50}}},
      {"onnx.Conv(pads=[1,1,1,1])", {{2, 8, 17, 15}, {12, 8, 3, 3}, {12}}},
      {"onnx.Conv(strides=[2,3], dilations=[2,1], pads=[0,2,3,1])", {{1, 16, 30, 31}, {24, 16, 3, 2}}},
      {"onnx.Conv(group=4, auto_pad=SAME_LOWER)", {{2, 16, 20, 20}, {24, 4, 2, 4}, {24}}},
      {"onnx.Conv(group=32)", {{1, 32, 40, 40}, {32, 1, 3, 3}}},
      {"onnx.Conv(strides=[3])", {{3, 16, 201}, {20, 16, 5}, {20}}},
      {"onnx.Conv(pads=[1,0,1,0,1,1])", {{1, 6, 8, 9, 10}, {8, 6, 2, 3, 2}}},
  };
  for (const Problem& problem : problems) {
    INFO(problem.op);
    const Outcome reals = compare(problem, false);
    CHECK(reals.taken > 0);
    CHECK(reals.declined == 0);
    CHECK(reals.different > 0);  // so the sums are oneDNN's
    CHECK(reals.beyond_bound == 0);
    CHECK(compare(problem, true).different == 0);
  }
}

TEST_CASE("a declined problem is summed in double") {
  const Problem problems[] = {
      {"onnx.MatMul", {{8, 30}, {30, 8}}},
      {"onnx.Conv", {{1, 3, 8, 8}, {4, 3, 3, 3}}},
      {"onnx.Conv(strides=[1000000000,1])", {{1, 32, 4, 200}, {32, 32, 3, 3}}},
  };
  for (const Problem& problem : problems) {
    INFO(problem.op);
    const Outcome outcome = compare(problem, false);
    CHECK(outcome.taken == 0);
    CHECK(outcome.declined == 1);
    CHECK(outcome.different == 0);
  }
}

TEST_CASE("what oneDNN refuses is declined") {
  const std::vector<float> x(std::size_t{64} * 100);
  const std::vector<float> weights(std::size_t{64} * 64 * 3);
  std::vector<float> y(std::size_t{64} * 98);
  FloatConvolution work = {
      1, 1, 64, 64, {{}, {}, {100, 3, 1, 1, 0, 98}}, x.data(), weights.data(), nullptr, y.data()};
  CHECK(onednn_product_backend().convolve(work, nullptr));
  work.axes[2].output = 50;  // oneDNN derives 98 from the other sizes
  CHECK_FALSE(onednn_product_backend().convolve(work, nullptr));
}

}  // namespace
}  // namespace opsem::test::adapters_onednn
