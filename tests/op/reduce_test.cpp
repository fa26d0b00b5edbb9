// Reductions and softmax: inference, FLOPs, bad input, threads, and the known converter mistakes.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_reduce {
namespace {

TEST_CASE("a reduction keeps what is known of the shape") {
  CHECK(inferred("torch.sum(dim=[0,-1])", {"int8[?,3,?,5]"}) == "int64[3,?]");
  CHECK(inferred("torch.amax(dim=1, keepdim=true)", {"float32[?,?,4]"}) == "float32[?,1,4]");
  CHECK(inferred("torch.argmax", {"float32[*]"}) == "int64[]");
  CHECK(inferred("torch.argmax(dim=0)", {"float32[*]"}) == "int64[*]");
  CHECK(inferred("onnx.ReduceSum(noop_with_empty_axes=1)", {"float32[?,2]", "int64[0]"}) == "float32[?,2]");
  CHECK(inferred("onnx.Softmax(opset=11)", {"float16[?,3,?]"}) == "float16[?,3,?]");
  CHECK(inferred("paddle.nn.functional.softmax(dtype=float64)", {"int32[*]"}) == "float64[*]");
}

TEST_CASE("axes that are not a constant leave the rank, where their number decides it") {
  CHECK(inferred("onnx.ReduceMax", {"float32[2,1,4]", "int64[?]"}) == "float32[?,1,?]");
  CHECK(inferred("tensorflow.Sum", {"float32[2,3,4]", "int32[2]"}) == "float32[?]");
  CHECK(inferred("tensorflow.ArgMax", {"float32[2,3,4]", "int32[]"}) == "int64[?,?]");
  CHECK(inferred("tensorflow.Sum", {"float32[2,3,4]", "int32[?]"}) == "float32[*]");
  CHECK(inferred("openvino.ReduceSum", {"float32[2,3,4]", "int32[2]"}) == "float32[*]");  // they may repeat

  const Operator sum = find("tensorflow.Sum(keep_dims=true)").value();
  const Tensor axes = tensor("[-1]");
  CHECK(to_string(sum.infer({{DType::float32, {unknown_dim, 3, 4}}, axes.constant_type()}).value()[0]) ==
        "float32[?,3,1]");
  CHECK(told(sum.prepare({{DType::float32, {1, 1}}, axes.type()}).status()) == Mentions{"as a constant"});
}

TEST_CASE("a reduction's FLOPs and bound go by its terms") {
  const auto flops = [](std::string_view op, const Shape& shape) {
    return find(op).value().flops({{DType::float32, shape}}).value();
  };
  CHECK(flops("torch.sum(dim=1)", {3, 10}) == 30);
  CHECK(flops("torch.mean(dim=1)", {3, 10}) == 33);
  CHECK(flops("onnx.ReduceSumSquare", {3, 10}) == 60);
  CHECK(flops("onnx.ArgMax", {3, 10}) == 30);
  CHECK(flops("onnx.Softmax", {3, 10}) == 150);
  CHECK(flops("torch.sum(dim=1)", {3, unknown_dim}) == std::nullopt);

  const auto bound = [](std::string_view op, DType dtype, std::int64_t terms) {
    return find(op).value().tolerance({{dtype, {terms}}}).value().value_or(Tolerance{});
  };
  CHECK(bound("torch.sum", DType::float32, 1000).absolute > bound("torch.sum", DType::float32, 10).absolute);
  CHECK(bound("onnx.Softmax", DType::float32, 1000).relative == 1013 * 0x1p-23);
  CHECK(bound("torch.sum", DType::int32, 1000).absolute == 0);
  CHECK(bound("torch.amax", DType::float32, 1000).absolute == 0);
}

TEST_CASE("bad axes and types are refused by name") {
  CHECK(inferred("torch.sum(dim=2)", {"float32[?,?]"}) == Mentions{"axis 2 is out of range"});
  CHECK(inferred("torch.softmax(dim=-9223372036854775808)", {"float32[2]"}) == Mentions{"out of range"});
  CHECK(inferred("paddle.sum(axis=[1,-1])", {"float32[2,2]"}) == Mentions{"listed twice"});
  CHECK(answer("tensorflow.Max", {"[1]", "int64:[9223372036854775807]"}) == Mentions{"refused (value)"});
  CHECK(answer("onnx.ReduceSum(opset=11)", {"[1]", "int64:[0]"}) == Mentions{"are an attribute"});
  CHECK(inferred("onnx.ReduceSum", {"int32[2]", "int32[1]"}) == Mentions{"accepted: int64"});
  CHECK(inferred("torch.mean", {"int32[*]"}) == Mentions{"refused (dtype)"});
  CHECK(inferred("torch.amax(dim=1)", {"float32[?,0]"}) == Mentions{"no elements to choose from"});
}

TEST_CASE("an empty input cannot ask for an output too large to address") {
  CHECK(inferred("torch.sum(dim=0)", {"float32[0,4294967296,4294967296]"}) ==
        Mentions{"too large to address"});
  const auto plan =
      find("torch.sum(dim=[1,2])").value().prepare({{DType::float32, {0, 1LL << 40, 1LL << 40}}});
  CHECK(plan.value().outputs()[0].shape == Shape{0});
}

TEST_CASE("what opsem lacks of integers by way of floats is unsupported") {
  CHECK(answer("paddle.mean", {"[16777216,1,1]"}) == Mentions{"unsupported"});
  CHECK(answer("openvino.ReduceMax/cpu", {"[16777217]", "[0]"}) == Mentions{"unsupported"});
  CHECK(answer("torch.sum(dtype=int32)", {"float32:[1e10]"}) == Mentions{"unsupported"});
}

TEST_CASE("NaN in a maximum goes by framework and by place") {
  CHECK(answer("onnxruntime.ReduceMax", {"float32:[4,nan]"}) == shown(tensor("float32:[4]")));
  CHECK(answer("onnxruntime.ReduceMax", {"float32:[nan,4]"}) == "float32[1] [nan]");
  CHECK(answer("onnx.ReduceMax", {"float32:[4,nan]"}) == "float32[1] [nan]");
  CHECK(answer("onnxruntime.ReduceMax", {"float32:[[1,nan,3,2],[1,2,3,4]]", "int64:[1]"}) ==
        Mentions{"no stable result at 1 of 2"});

  CHECK(answer("torch.argmax", {"float32:[1,nan,2]"}) == "int64[] 1");
  CHECK(answer("tensorflow.ArgMax", {"float32:[1,nan,2]", "0"}) == "int64[] 2");
  CHECK(answer("onnxruntime.ArgMax", {"float32:[1,nan,2]"}) == "int64[1] [1]");
  CHECK(answer("onnxruntime.ArgMax(axis=1)", {"float32:[[1,nan,2]]"}) == "int64[1,1] [[2]]");
}

TEST_CASE("the first of a tie wins, unless the last is asked for") {
  CHECK(answer("torch.argmax", {"[5,5]"}) == "int64[] 0");
  CHECK(answer("tensorflow.ArgMax", {"[5,5]", "0"}) == "int64[] 0");
  CHECK(answer("onnxruntime.ArgMax", {"[5,5]"}) == "int64[1] [0]");
  CHECK(answer("onnxruntime.ArgMax(select_last_index=1)", {"[5,5]"}) == "int64[1] [1]");
}

TEST_CASE("the maximum of no integers is the lowest, 0 or an error") {
  CHECK(answer("tensorflow.Max", {"int32:[]", "0"}) == "int32[] -2147483648");
  CHECK(answer("onnx.ReduceMax", {"int32:[]"}) == "int32[1] [-2147483648]");
  CHECK(answer("onnxruntime.ReduceMax", {"int32:[]"}) == "int32[1] [0]");
  CHECK(answer("torch.amax", {"int32:[]"}) == Mentions{"refused (shape)"});
}

TEST_CASE("Softmax flattens before opset 13") {
  const char* const zeros = "float32:[[[0,0],[0,0]]]";
  for (const char* op : {"onnx.Softmax(opset=11, axis=1)", "onnxruntime.Softmax(opset=11, axis=1)"})
    CHECK(answer(op, {zeros}) == shown(tensor("float32:[[[0.25,0.25],[0.25,0.25]]]")));
  for (const char* op : {"onnx.Softmax(opset=13, axis=1)", "openvino.Softmax(axis=1)"})
    CHECK(answer(op, {zeros}) == shown(tensor("float32:[[[0.5,0.5],[0.5,0.5]]]")));
}

TEST_CASE("a reduction has the same bits however its tasks are ordered") {
  const Shape shape = {70, 50, 37};
  std::vector<float> x(std::size_t{70} * 50 * 37);
  for (std::size_t index = 0; index < x.size(); ++index) x[index] = std::sin(static_cast<float>(index));
  const auto backwards = [](const Tasks& tasks, void* most) {
    if (tasks.count() > *static_cast<std::size_t*>(most)) *static_cast<std::size_t*>(most) = tasks.count();
    for (std::size_t left = tasks.count(); left > 0; --left) tasks.run(left - 1);
  };
  for (const char* op : {"torch.sum(dim=2)", "torch.mean(dim=1)", "torch.sum(dim=[0,2])",
                         "torch.argmin(dim=0)", "torch.softmax(dim=1)"}) {
    const View input(x.data(), shape);
    const Plan plan = find(op).value().prepare({input}).value();
    std::vector<char> scratch(plan.scratch_bytes());
    Tensor alone = Tensor::zeros(plan.outputs()[0]).value();
    Tensor shared = Tensor::zeros(plan.outputs()[0]).value();
    std::size_t tasks = 0;
    CHECK(told(plan.run({input}, {alone.mutable_view()}, {scratch.data(), scratch.size(), {}, {}})) ==
          "value");
    CHECK(told(plan.run({input}, {shared.mutable_view()},
                        {scratch.data(), scratch.size(), {backwards, &tasks}, {}})) == "value");
    CHECK(tasks > 1);
    CHECK(std::memcmp(alone.data(), shared.data(), alone.size_bytes()) == 0);
  }
}

}  // namespace
}  // namespace opsem::test::op_reduce
