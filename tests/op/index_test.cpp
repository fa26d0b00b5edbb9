// Slices and gathers as operators: where the frameworks differ, inference, plans, threads and bad input.
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_index {
namespace {

std::string bound(const std::string& value) { return "int64:[" + value + ']'; }

std::string onnx_slice(const std::string& framework, const std::string& x, const std::string& start,
                       const std::string& end, const std::string& step) {
  return answer(framework + ".Slice", {x, bound(start), bound(end), bound("0"), bound(step)});
}

/// What `infer` makes of the data's type. A later input is a constant, unless it starts with `?`.
std::string inferred_with(const std::string& op, const Shape& data,
                          const std::vector<std::string>& literals) {
  std::vector<Tensor> tensors;
  tensors.reserve(literals.size());
  TensorTypes types = {{DType::float32, data}};
  for (const std::string& literal : literals) {
    const bool is_unknown = literal[0] == '?';
    const Tensor& made = tensors.emplace_back(tensor(literal.substr(is_unknown ? 1 : 0)));
    types.push_back(is_unknown ? made.type() : made.constant_type());
  }
  const auto outputs = find(op).value().infer(types);
  return outputs ? to_string((*outputs)[0].shape) : told(outputs.status());
}

TEST_CASE("walking backwards, the frameworks clamp a slice differently") {
  const std::string x = "[0,1,2,3,4]";
  const std::string none = "int32[0] []";
  for (const std::string end : {"2147483647", "9223372036854775807"}) {
    CHECK(onnx_slice("onnxruntime", x, "4", end, "-1") == "int32[5] [4, 3, 2, 1, 0]");
    CHECK(onnx_slice("onnx", x, "4", end, "-1") == none);
    CHECK(answer("tensorflow.StridedSlice", {x, bound("4"), bound(end), bound("-1")}) == none);
  }
  CHECK(onnx_slice("onnxruntime", x, "4", "2147483646", "-1") == none);
  CHECK(answer("torch.ops.aten.slice(start=4, step=-1)", {x}) == Mentions{"the step must be positive"});

  for (const std::string framework : {"onnx", "onnxruntime"}) {
    CHECK(onnx_slice(framework, x, "-100", "-200", "-1") == "int32[1] [0]");
    CHECK(onnx_slice(framework, "[10,20,30]", "-9", "-10", "-1") == "int32[1] [10]");
  }
  CHECK(answer("openvino.Slice", {x, "[-100]", "[-200]", "[-1]"}) == "int32[1] [0]");
  CHECK(answer("tensorflow.StridedSlice", {x, "[-100]", "[-200]", "[-1]"}) == none);
  CHECK(answer("paddle.strided_slice(axes=[0], starts=[-100], ends=[-200], strides=[-1])", {x}) == none);
}

TEST_CASE("the frameworks differ on an index of -1, and on one past the end") {
  const std::string x = "[10,20,30]";
  for (const std::string op : {"onnx.Gather", "onnxruntime.Gather", "paddle.gather"}) {
    CHECK(answer(op, {x, "[-1]"}) == "int32[1] [30]");
    CHECK(answer(op, {x, "[0,3]"}) == Mentions{"index 3 at [1] is out of range for axis 0 of [3]"});
  }
  for (const std::string index : {"[-1]", "[3]"}) {
    CHECK(answer("tensorflow.GatherV2", {x, index, "0"}) == Mentions{"refused (value)"});
    CHECK(answer("torch.gather(dim=0)", {x, index}) == Mentions{"refused (value)"});
    CHECK(answer("torch.index_select(dim=0)", {x, index}) == Mentions{"refused (value)"});
  }
  CHECK(answer("openvino.Gather", {x, "[-1,3]", "0"}) == "int32[2] [30, 0]");
}

TEST_CASE("slices infer what they can") {
  constexpr std::int64_t open = unknown_dim;
  CHECK(inferred("onnx.Slice(opset=1, starts=[1], ends=[3], axes=[1])", {"int8[?,5,7]"}) == "int8[?,2,7]");
  CHECK(inferred("onnx.Slice", {"int8[4,0]", "int64[?]", "int64[?]"}) == "int8[?,0]");
  CHECK(inferred("onnx.Slice", {"int8[4,5]", "int64[1]", "int64[1]"}) == "int8[?,5]");
  CHECK(inferred("onnx.Slice", {"int8[*]", "int64[1]", "int64[1]"}) == "int8[*]");
  CHECK(inferred_with("onnx.Slice", {4, 5, 6}, {"?[0]", "?[1]", "[-2]"}) == "[4,?,6]");
  CHECK(inferred_with("onnx.Slice", {4, 5}, {"[0]", "[1]", "?[1]"}) == "[?,?]");
  CHECK(inferred_with("openvino.Slice", {open, 9}, {"[1,8]", "[3,0]", "[1,-3]"}) == "[?,3]");
  CHECK(inferred("torch.narrow(dim=-1, start=2, length=3)", {"int8[?,?]"}) == "int8[?,3]");
  CHECK(inferred("torch.ops.aten.slice(dim=1, step=2)", {"int8[?,5]"}) == "int8[?,3]");
  CHECK(inferred_with("tensorflow.Slice", Shape::unranked(), {"?[0,0]", "[2,-1]"}) == "[2,?]");
  CHECK(inferred_with("tensorflow.Slice", {open, 5}, {"[1,1]", "[2,-1]"}) == "[2,4]");

  const std::string masked =
      "tensorflow.StridedSlice(shrink_axis_mask=1, new_axis_mask=2, ellipsis_mask=4, begin_mask=8, "
      "end_mask=8)";
  CHECK(inferred_with(masked, {open, 3, open, 7}, {"?[0,0,0,0]", "?[0,0,0,0]", "[1,1,1,-2]"}) == "[1,3,?,4]");
  CHECK(inferred(masked, {"int8[2,3]", "int32[?]", "int32[?]", "int32[?]"}) == "int8[*]");
  CHECK(inferred("tensorflow.StridedSlice", {"int8[2,3]", "int32[?]", "int32[?]", "int32[?]"}) ==
        "int8[?,?]");
}

TEST_CASE("gathers infer what they can") {
  CHECK(inferred("onnx.Gather(axis=1)", {"int8[?,9,4]", "int64[2,?]"}) == "int8[?,2,?,4]");
  CHECK(inferred("onnx.Gather", {"int8[3]", "int64[*]"}) == "int8[*]");
  CHECK(inferred("torch.index_select(dim=1)", {"int8[2,3]", "int64[*]"}) == "int8[2,?]");
  CHECK(inferred("paddle.gather", {"int8[2,3]", "int64[*]"}) == "int8[*]");
  CHECK(inferred("onnx.GatherElements", {"int8[*]", "int64[2,?]"}) == "int8[2,?]");
  CHECK(inferred("onnx.GatherElements", {"int8[2,3]", "int64[*]"}) == "int8[?,?]");
  CHECK(inferred("openvino.GatherElements/cpu", {"int8[2,3]", "int64[5,?]"}) == "int8[5,3]");
  CHECK(inferred("paddle.take_along_axis(axis=0)", {"int32[2,3,1]", "int64[5,?,?]"}) == "int32[5,3,?]");
  CHECK(inferred_with("tensorflow.GatherV2(batch_dims=1)", {unknown_dim, 5, 6}, {"?[[0],[1]]", "-1"}) ==
        "[2,5,1]");
  CHECK(inferred("tensorflow.GatherV2(batch_dims=1)", {"int8[2,5,6]", "int32[?,3]", "int32[]"}) ==
        "int8[2,?,?]");
  CHECK(inferred("tensorflow.GatherV2", {"int8[5]", "int32[4,3]", "int32[]"}) == "int8[4,3]");
}

TEST_CASE("bad bounds and indices get an error that names the cause") {
  const std::string x = "[[1,2],[3,4]]";
  CHECK(onnx_slice("onnx", x, "0", "1", "0") == Mentions{"a step is zero"});
  CHECK(inferred_with("onnx.Slice", Shape::unranked(), {"?[0]", "?[1]", "?[0]", "[0]"}) ==
        Mentions{"is zero"});
  CHECK(answer("onnx.Slice", {x, "[0,0]", "[1,1]", "[1,-1]"}) == Mentions{"axis 1 is listed twice"});
  CHECK(answer("onnx.Slice", {x, "[0]", "[1,1]"}) == Mentions{"differ in length: 1 and 2"});
  CHECK(answer("onnx.Slice", {x, "[0.5]", "[1.5]"}) == Mentions{"accepted: int32, int64"});
  CHECK(answer("tensorflow.Slice", {x, "[0,1]", "[1,-2]"}) ==
        Mentions{"-2 elements from 1 do not fit axis 1"});
  CHECK(answer("torch.narrow(dim=0, start=1, length=9223372036854775807)", {x}) ==
        Mentions{"do not fit axis 0"});
  CHECK(answer("tensorflow.GatherV2", {x, "[0]", "int64:-9223372036854775808"}) ==
        Mentions{"is out of range for the shape"});
  CHECK(answer("onnx.GatherElements", {x, "[[0,0,0]]"}) ==
        Mentions{"do not fit the data [2,2] along axis 1"});
  CHECK(answer("paddle.slice(axes=[0,0], starts=[1,1], ends=[2,2])", {x}) == Mentions{"unsupported"});
  CHECK(inferred("onnx.Gather", {"float32[2,4294967296]", "int32[4294967296]"}) ==
        Mentions{"too large to address"});
}

TEST_CASE("a slice's plan needs its bounds as constants, and no scratch") {
  const Operator op = find("tensorflow.Slice").value();
  const Tensor one = tensor("[1]");
  const TensorType data = {DType::float32, {3}};
  CHECK(told(op.prepare({data, one.type(), one.constant_type()}).status()) == Mentions{"as constants"});
  CHECK(op.prepare({data, one.constant_type(), one.constant_type()})->scratch_bytes() == 0);
  CHECK(op.flops({data, one.type(), one.type()}).value() == 0);
}

TEST_CASE("one plan of a gather serves any indices, on any threads, with no scratch") {
  const auto last_task_first = [](const Tasks& tasks, void* counted) {
    *static_cast<std::size_t*>(counted) = tasks.count();
    for (std::size_t task = tasks.count(); task-- > 0;) tasks.run(task);
  };
  // Single elements, rows that share a tile, and rows longer than one.
  for (const std::int64_t width : {1, 3, 5000}) {
    const std::int64_t picks = 60000 / width;
    std::vector<std::int32_t> data(static_cast<std::size_t>(width * 7 * 2));
    std::iota(data.begin(), data.end(), 0);
    std::vector<std::int64_t> indices;
    for (std::int64_t pick = 0; pick < picks; ++pick) indices.push_back(pick * pick % 14 - 7);
    std::vector<std::int32_t> expected;
    for (const std::int64_t outer : {0, 7}) {
      for (const std::int64_t index : indices) {
        const auto row = data.begin() + (outer + (index + 7) % 7) * width;
        expected.insert(expected.end(), row, row + width);
      }
    }
    const View x(data.data(), {2, 7, width});
    const View at(indices.data(), {picks});
    const Operator op = find("onnx.Gather(axis=1)").value();
    CHECK(op.flops({x, at}).value() == 0);
    const Plan plan = op.prepare({x, at}).value();
    CHECK(plan.scratch_bytes() == 0);
    std::vector<std::int32_t> got(expected.size());
    const MutableView out(got.data(), {2, picks, width});
    std::size_t tasks = 0;
    RunOptions options;
    options.parallel_for = {last_task_first, &tasks};
    CHECK(plan.run({x, at}, {out}, options));
    CHECK(tasks > 1);
    CHECK(got == expected);
    indices[2] = INT64_MIN;
    indices.back() = 7;
    CHECK(told(plan.run({x, at}, {out}, options)) == Mentions{"index -9223372036854775808 at [2]"});
  }
}

}  // namespace
}  // namespace opsem::test::op_index
