// Matrix products of floats and plain integers as operators: inference, FLOPs, bad input, threads and back
// ends.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/core/unfused.hpp"
#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"
#include "support/values.hpp"

namespace opsem::test::op_matmul {
namespace {

TEST_CASE("matrix products infer what they can") {
  CHECK(inferred("onnx.MatMul", {"float32[?,1,2,?]", "float32[5,3,4]"}) == "float32[?,5,2,4]");
  CHECK(inferred("onnx.MatMul", {"float32[*]", "float32[3,4]"}) == "float32[*]");
  CHECK(inferred("onnx.Gemm(transB=1)", {"float32[*]", "float32[4,3]"}) == "float32[?,4]");
  CHECK(inferred("onnx.Gemm", {"float32[*]", "float32[?,?]", "float32[2,4]"}) == "float32[2,4]");
  CHECK(inferred("onnx.Gemm", {"float32[2,3]", "float32[3,?]", "float32[*]"}) == "float32[2,?]");
  CHECK(inferred("torch.bmm", {"int32[*]", "int32[7,3,4]"}) == "int32[7,?,4]");
  CHECK(inferred("tensorflow.BatchMatMul", {"int32[*]", "int32[1,7,3,4]"}) == "int32[1,7,?,4]");
  CHECK(inferred("tensorflow.BatchMatMulV3(Tout=int32)", {"int8[?,2,3]", "uint8[3,4]"}) == "int32[?,2,4]");
  CHECK(inferred("torch.nn.functional.linear", {"float32[?,2,3]", "float32[?,3]", "float32[5]"}) ==
        "float32[?,2,5]");
  CHECK(inferred("torch.nn.functional.linear", {"float32[*]", "float32[5,3]", "float32[5]"}) == "float32[*]");
  CHECK(inferred("paddle.nn.functional.linear", {"float32[1,3]", "float32[3,?]", "float32[2,4,5]"}) ==
        "float32[2,4,5]");
}

TEST_CASE("a matrix product counts two FLOPs a term, and one for its addend") {
  const auto flops = [](const char* op, const std::vector<Shape>& shapes) {
    TensorTypes types;
    for (const Shape& shape : shapes) types.emplace_back(DType::float32, shape);
    return find(op).value().flops(types).value().value_or(-1);
  };
  CHECK(flops("onnx.MatMul", {{5, 2, 3}, {3, 4}}) == 2 * 5 * 2 * 3 * 4);
  CHECK(flops("onnx.Gemm(transA=1, alpha=2)", {{3, 2}, {3, 4}, {4}}) == (2 * 3 + 1) * 2 * 4);
  CHECK(flops("torch.addmm", {{1}, {2, 0}, {0, 4}}) == 2 * 4);
  CHECK(flops("paddle.nn.functional.linear", {{1, 3}, {3, 4}, {5, 4}}) == 2 * 3 * 4 + 5 * 4);
  CHECK(flops("onnx.MatMul", {{2, unknown_dim}, {unknown_dim, 4}}) == -1);
  CHECK(flops("onnx.MatMul", {{1 << 25, 1 << 25}, {1 << 25, 1 << 25}}) == -1);
}

TEST_CASE("a bad matrix product is refused with its cause") {
  CHECK(inferred("onnx.MatMul", {"float32[?,3]", "float32[4,?]"}) ==
        Mentions{"the inner dims must be equal"});
  CHECK(inferred("onnx.MatMul", {"float32[2,1,1]", "float32[3,1,1]"}) == Mentions{"of the batch dims"});
  CHECK(inferred("torch.mm", {"float32[3]", "float32[*]"}) == Mentions{"both must be 2-d"});
  CHECK(inferred("onnx.Gemm", {"float32[2,3]", "float32[3,4]", "float32[2]"}) == Mentions{"the addend [2]"});
  CHECK(inferred("onnx.MatMul(opset=8)", {"int32[1]", "int32[1]"}) ==
        Mentions{"accepted: float16, float32, float64"});
  CHECK(inferred("torch.addmm(beta=300)", {"int8[1]", "int8[1,1]", "int8[1,1]"}) ==
        Mentions{"beta overflows int8"});
  CHECK(inferred("onnx.MatMul", {"float32[4294967296,0]", "float32[0,4294967296]"}) ==
        Mentions{"too large to address"});
  CHECK(inferred("torch.mm", {"float8_e5m2[1,1]", "float8_e5m2[1,1]"}) == Mentions{"unsupported"});
}

TEST_CASE("huge dims beside an empty one need no memory") {
  const std::int64_t huge = std::int64_t{1} << 62;
  const Tensors inputs = {Tensor::zeros({DType::float32, {huge, huge, 0, huge}}).value(),
                          Tensor::zeros({DType::float32, {huge, 0}}).value()};
  CHECK(find("onnx.MatMul").value().evaluate(inputs).value()[0].shape() == Shape{huge, huge, 0, 0});
}

// The oracle cannot ask this, as it corrupts Paddle's heap.
TEST_CASE("Paddle's integer matmul writes past an output that did not stretch") {
  CHECK(answer("paddle.matmul", {"[[[[1]]]]", "[[[2]],[[3]]]"}) == Mentions{"every element is unspecified"});
  CHECK(answer("paddle.matmul", {"float32:[[[[1]]]]", "float32:[[[2]],[[3]]]"}) ==
        Mentions{"float32[1,2,1,1]"});
}

TEST_CASE("float32 products are summed in double") {
  CHECK(answer("onnx.MatMul", {"float32:[16777216,1,1,-16777216]", "float32:[1,1,1,1]"}) ==
        shown(tensor("float32:2")));
}

template <class T>
struct LargeGemm {
  static constexpr std::int64_t rows = 131;
  static constexpr std::int64_t terms = 150;
  static constexpr std::int64_t columns = 37;

  static std::vector<T> drawn(std::int64_t count) {
    Random random(static_cast<std::uint64_t>(count));
    std::vector<T> values(static_cast<std::size_t>(count));
    for (T& value : values) value = static_cast<T>(between(random, -999999, 999999)) / 7;
    return values;
  }

  std::vector<T> run(RunOptions options) const {
    const View a_view(a.data(), {terms, rows});
    const View b_view(b.data(), {columns, terms});
    const Plan plan =
        find("onnx.Gemm(transA=1, transB=1, alpha=2)").value().prepare({a_view, b_view}).value();
    std::vector<char> scratch(plan.scratch_bytes());
    std::vector<T> result(rows * columns);
    options.scratch = scratch.data();
    options.scratch_bytes = scratch.size();
    CHECK(told(plan.run({a_view, b_view}, {MutableView(result.data(), {rows, columns})}, options)) ==
          "value");
    return result;
  }

  std::vector<T> term_by_term() const {
    std::vector<T> result;
    for (std::size_t at = 0; at < rows * columns; ++at) {
      double sum = 0;
      for (std::size_t term = 0; term < terms; ++term)
        sum += unfused(static_cast<double>(a[term * rows + at / columns]) *
                       static_cast<double>(b[at % columns * terms + term]));
      result.push_back(static_cast<T>(2 * sum));
    }
    return result;
  }

  std::vector<T> a = drawn(terms * rows);
  std::vector<T> b = drawn(columns * terms);
};

TEST_CASE_TEMPLATE("blocks and threads leave a product's terms in order", T, float, double, std::int64_t) {
  const LargeGemm<T> gemm;
  std::size_t tasks_run = 0;
  RunOptions backwards;
  backwards.parallel_for = {[](const Tasks& tasks, void* count) {
                              for (std::size_t index = tasks.count(); index > 0; --index)
                                tasks.run(index - 1);
                              *static_cast<std::size_t*>(count) += tasks.count();
                            },
                            &tasks_run};
  CHECK(gemm.run({}) == gemm.term_by_term());
  CHECK(gemm.run(backwards) == gemm.term_by_term());
  CHECK(tasks_run > 1);
}

TEST_CASE("a back end is offered float32 products only, and may decline") {
  bool takes = true;
  RunOptions options;
  options.products.context = &takes;
  options.products.multiply = [](const MatrixProduct& work, void* context) {
    CHECK((work.rows == 131 && work.terms == 150 && work.columns == 37));
    CHECK((work.a_is_transposed && work.b_is_transposed));
    for (std::int64_t at = 0; at < work.rows * work.columns; ++at) work.c[at] = 21;
    return *static_cast<bool*>(context);
  };
  CHECK(LargeGemm<float>().run(options) == std::vector<float>(std::size_t{131} * 37, 42));
  CHECK(LargeGemm<double>().run(options) == LargeGemm<double>().term_by_term());
  takes = false;
  CHECK(LargeGemm<float>().run(options) == LargeGemm<float>().term_by_term());
}

}  // namespace
}  // namespace opsem::test::op_matmul
