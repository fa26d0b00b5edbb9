// Pad, Reshape, Transpose and Unsqueeze, through the catalog.
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_layout {
namespace {

constexpr std::int64_t open = unknown_dim;

/// The output's shape for float32 data and constant lists.
std::string shape_with(std::string_view op, const Shape& shape, const std::vector<std::string>& lists) {
  std::vector<Tensor> kept;
  TensorTypes types = {{DType::float32, shape}};
  kept.reserve(lists.size());
  for (const std::string& list : lists)
    types.push_back(list.empty() ? TensorType() : kept.emplace_back(tensor(list)).constant_type());
  const auto outputs = find(op).value().infer(types);
  return outputs ? detail::concat((*outputs)[0].shape) : told(outputs.status());
}

TEST_CASE("layout operators keep every dim that they can know") {
  CHECK(shape_with("onnx.Reshape", {open, 3, 4}, {"int64:[0,-1]"}) == "[?,12]");
  CHECK(shape_with("onnx.Reshape", {open, 3, 4}, {"int64:[-1,0,4]"}) == "[?,3,4]");
  CHECK(shape_with("onnx.Reshape", Shape::unranked(), {"int64:[0,5]"}) == "[?,5]");
  CHECK(shape_with("onnx.Pad", {open, 3}, {"int64:[1,1,1,-2]"}) == "[?,2]");
  CHECK(shape_with("onnx.Pad", Shape::unranked(), {"int64:[1,1,1,1]"}) == "[?,?]");
  CHECK(shape_with("onnx.Pad", {2, 3}, {"int64:[1,1]", "", "[-1]"}) == "[2,5]");
  CHECK(shape_with("onnx.Unsqueeze", {open, 3}, {"int64:[-1,0]"}) == "[1,?,3,1]");
  CHECK(inferred("onnx.Transpose", {"int8[?,3,4]"}) == "int8[4,3,?]");
  CHECK(inferred("torch.permute(dims=[2,0,1])", {"int8[*]"}) == "int8[?,?,?]");
  CHECK(inferred("torch.transpose(dim0=0,dim1=1)", {"int8[*]"}) == "int8[*]");
  CHECK(inferred("torch.nn.functional.pad(pad=[1,2],mode=reflect)", {"float32[?,?,5]"}) == "float32[?,?,8]");
  CHECK(inferred("paddle.nn.functional.pad(pad=[1,2],data_format=NLC)", {"float32[?,5,3]"}) ==
        "float32[?,8,3]");
  CHECK(inferred("paddle.nn.functional.pad(pad=[1,2])", {"float32[*]"}) == "float32[*]");
}

TEST_CASE("a list that is not a constant gives the rank by its length") {
  CHECK(inferred("onnx.Reshape", {"int8[2,3]", "int64[3]"}) == "int8[?,?,?]");
  CHECK(inferred("onnx.Reshape", {"int8[2,3]", "int64[1]"}) == "int8[6]");
  CHECK(inferred("onnx.Reshape", {"int8[2,3]", "int64[?]"}) == "int8[*]");
  CHECK(inferred("onnx.Unsqueeze", {"int8[2,3]", "int64[2]"}) == "int8[?,?,?,?]");
  CHECK(inferred("openvino.Unsqueeze", {"int8[2,3]", "int64[2]"}) == "int8[*]");
  CHECK(inferred("tensorflow.ExpandDims", {"int8[2,3]", "int32[*]"}) == "int8[?,?,?]");
  CHECK(inferred("tensorflow.Transpose", {"int8[*]", "int32[2]"}) == "int8[?,?]");
  CHECK(inferred("tensorflow.Transpose", {"int8[3,3]", "int32[?]"}) == "int8[3,3]");
  CHECK(inferred("tensorflow.Pad", {"int8[*]", "int32[3,2]"}) == "int8[?,?,?]");
  CHECK(inferred("openvino.Pad", {"int8[*]", "int32[?]", "int32[2]"}) == "int8[?,?]");
  CHECK(inferred("onnx.Pad", {"int8[2,3]", "int64[?]"}) == "int8[?,?]");
  CHECK(inferred("onnx.Pad", {"int8[2,3]", "int64[3]"}) == Mentions{"it needs 4 pads, not 3"});
  CHECK(inferred("onnx.Reshape", {"int8[2,3]", "int64[4000000000]"}) == Mentions{"rank exceeds"});

  const Tensor axes = tensor("[1]");
  const TensorTypes inputs = {{DType::int8, {2, 3}}, {DType::int64, {2}}, {}, axes.constant_type()};
  CHECK(find("onnx.Pad")->infer(inputs).value()[0].shape == Shape{2, open});
  const auto plan = find("tensorflow.Transpose")->prepare({{DType::int8, {3, 3}}, {DType::int32, {2}}});
  CHECK(told(plan.status()) == Mentions{"as a constant"});
}

TEST_CASE("layout operators do no arithmetic") {
  CHECK(find("torch.nn.functional.pad(pad=[1,1])")->flops({{DType::float32, {open, 3}}}).value() == 0);
  CHECK(find("onnx.Transpose")->flops({{DType::float32, {2, 3}}}).value() == 0);
}

TEST_CASE("frameworks differ on a pad that both removes and adds") {
  const std::string x = "[[[1,2,3]]]";
  const std::string pads = "int64:[0,0,-1,0,0,2]";
  CHECK(answer("torch.nn.functional.pad(pad=[-1,2],mode=circular)", {x}) == Mentions{"2, 3, 2, 3"});
  CHECK(answer("paddle.nn.functional.pad(pad=[-1,2],mode=circular)", {x}) == Mentions{"2, 3, 1, 2"});
  CHECK(answer("onnxruntime.Pad(mode=wrap)", {x, pads}) == Mentions{"2, 3, 2, 3"});
  CHECK(answer("onnx.Pad(mode=wrap)", {x, pads}) == Mentions{"2 of 4 elements are unspecified"});
}

TEST_CASE("a bad list is refused with its cause") {
  CHECK(shape_with("onnx.Reshape", {2, 3}, {"int64:[4,-1]"}) ==
        Mentions{"[4, -1] for the shape [2,3]: the number of elements would change"});
  CHECK(shape_with("onnx.Pad", {2}, {"int64:[-2,-1]"}) == Mentions{"axis 0 would have the negative size -1"});
  CHECK(shape_with("onnx.Pad", {2}, {"[1,1]"}) == Mentions{"cannot be int32; accepted: int64"});
  CHECK(shape_with("onnx.Pad(opset=11)", {2}, {}) == Mentions{"the pads must be an input"});
  CHECK(shape_with("onnx.Unsqueeze", {2}, {"int64:[-9223372036854775808]"}) == Mentions{"out of range"});
  CHECK(shape_with("tensorflow.MirrorPad(mode=REFLECT)", {2}, {"[[2,0]]"}) ==
        Mentions{"shorter than its dim"});
  CHECK(answer("tensorflow.Transpose", {"[[1,2]]", "[-1,0]"}) == Mentions{"every element is unspecified"});

  CHECK(answer("paddle.transpose(perm=[2])", {"[[[1,2]]]"}) == Mentions{"unsupported"});
}

TEST_CASE("a padded or reshaped output that is too large is refused") {
  for (const char* pads : {"int64:[9223372036854775807,0,9223372036854775807,0]",
                           "int64:[-9223372036854775808,0,0,0]", "int64:[4000000000,4000000000,0,0]"})
    CHECK(shape_with("onnx.Pad", {2, 2}, {pads}) == Mentions{"too large to address"});
  CHECK(shape_with("onnx.Reshape", {2}, {"int64:[4294967296,4294967296]"}) == Mentions{"overflows"});
}

TEST_CASE("large copies are shared out, whatever the strides") {
  constexpr std::int64_t rows = 301;
  constexpr std::int64_t columns = 500;
  std::vector<std::int32_t> x(rows * columns);
  std::iota(x.begin(), x.end(), 0);
  const View input(x.data(), {rows, columns}, {1, rows});
  const auto at = [](std::int64_t row, std::int64_t column) { return row + column * rows; };

  const auto check = [&](std::string_view op, const auto& expected) {
    std::size_t tasks_run = 0;
    RunOptions options;
    options.parallel_for = {[](const Tasks& tasks, void* total) {
                              for (std::size_t index = tasks.count(); index-- > 0;) tasks.run(index);
                              *static_cast<std::size_t*>(total) += tasks.count();
                            },
                            &tasks_run};
    const Plan plan = find(op)->prepare({input}).value();
    const Shape& shape = plan.outputs()[0].shape;
    std::vector<std::int32_t> y(static_cast<std::size_t>(shape[0] * shape[1]));
    REQUIRE(plan.run({input}, {MutableView(y.data(), shape, {1, shape[0]})}, options));
    std::int64_t position = 0;
    std::int64_t wrong = 0;
    for (const std::int32_t value : y) {
      wrong += value != expected(position % shape[0], position / shape[0]) ? 1 : 0;
      ++position;
    }
    CHECK_MESSAGE(wrong == 0, op);
    CHECK(tasks_run > 1);
    CHECK(plan.scratch_bytes() == 0);
  };
  check("torch.permute(dims=[1,0])", [&](std::int64_t i, std::int64_t j) { return at(j, i); });
  check("torch.nn.functional.pad(pad=[0,0,-1,2],value=7)",
        [&](std::int64_t i, std::int64_t j) { return i + 1 < rows ? at(i + 1, j) : 7; });
  check("torch.reshape(shape=[-1,7])",
        [&](std::int64_t i, std::int64_t j) { return at((i * 7 + j) / columns, (i * 7 + j) % columns); });
  check("torch.nn.functional.pad(pad=[400,0],mode=reflect)",
        [&](std::int64_t i, std::int64_t j) { return at(i, j < 400 ? 400 - j : j - 400); });
}

}  // namespace
}  // namespace opsem::test::op_layout
