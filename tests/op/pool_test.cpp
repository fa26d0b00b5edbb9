// Pools: inference, FLOPs, bad input, threads, and the places where frameworks disagree.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_pool {
namespace {

const std::string functional = "torch.nn.functional.";
const std::string paddle_functional = "paddle.nn.functional.";

std::optional<std::int64_t> pool_flops(const std::string& op, const Shape& shape) {
  const TensorType types[] = {{DType::float32, shape}};
  return find(op).value().flops({types, 1}).value();
}

TEST_CASE("a pool keeps every dim that it can know") {
  CHECK(inferred("onnx.MaxPool(kernel_shape=[2,2], strides=[2,2], num_outputs=2)", {"int8[?,3,?,9]"}) ==
        "int8[?,3,?,4]; int64[?,3,?,4]");
  CHECK(inferred("onnx.AveragePool(kernel_shape=[3,3], auto_pad=SAME_UPPER)", {"float32[*]"}) ==
        "float32[?,?,?,?]");
  CHECK(inferred("onnx.GlobalAveragePool", {"float32[2,?,?,5]"}) == "float32[2,?,1,1]");
  CHECK(inferred("onnx.GlobalMaxPool", {"float32[*]"}) == "float32[*]");
  CHECK(inferred(functional + "max_pool2d(kernel_size=2, return_indices=true)", {"float32[*]"}) ==
        "float32[*]; int64[*]");
  CHECK(inferred(functional + "adaptive_avg_pool2d(output_size=[3,2])", {"float32[4,?,?]"}) ==
        "float32[4,3,2]");
  CHECK(inferred(paddle_functional + "adaptive_avg_pool2d(output_size=3, data_format=NHWC)",
                 {"float32[*]"}) == "float32[?,3,3,?]");
  CHECK(inferred("tensorflow.MaxPool(ksize=[1,3,3,1], strides=[1,2,2,1], padding=SAME)",
                 {"float32[1,?,7,8]"}) == "float32[1,?,4,8]");
  CHECK(inferred("tensorflow.MaxPool(ksize=[1,1,2,3], strides=[1,1,2,1], padding=VALID, data_format=NCHW)",
                 {"float32[1,8,?,7]"}) == "float32[1,8,?,5]");
  CHECK(inferred("caffe.Pooling(kernel_h=3, kernel_w=2, stride=2)", {"float32[1,1,6,?]"}) ==
        "float32[1,1,3,?]");
}

TEST_CASE("a pool counts an operation for each tap") {
  CHECK(pool_flops("onnx.MaxPool(kernel_shape=[3,3], pads=[1,1,1,1])", {1, 2, 4, 4}) == 2 * 16 * 9);
  CHECK(pool_flops("onnx.GlobalAveragePool", {2, 3, 5, 7}) == 210);
  CHECK(pool_flops(functional + "adaptive_avg_pool1d(output_size=3)", {2, 5}) == 2 * (2 + 3 + 2));
  CHECK(pool_flops("onnx.GlobalAveragePool", {2, 3, unknown_dim}) == std::nullopt);
  CHECK(pool_flops("onnx.GlobalAveragePool", {0, 3, unknown_dim}) == 0);
}

TEST_CASE("a pool names what is wrong with its input") {
  CHECK(inferred(functional + "max_pool2d(kernel_size=2, stride=0)", {"float32[*]"}) ==
        Mentions{"a stride cannot be 0"});
  CHECK(inferred(functional + "avg_pool2d(kernel_size=[2,2,2])", {"float32[1,4,4]"}) ==
        Mentions{"kernel_size needs 2 entries, and has 3"});
  CHECK(inferred(functional + "avg_pool3d(kernel_size=1)", {"float16[1,1,1,1]"}) ==
        Mentions{"cannot be float16; accepted: int64, float32, float64"});
  CHECK(inferred("onnx.MaxPool(kernel_shape=[9])", {"float32[?,1,4]"}) ==
        Mentions{"a window of 9 does not fit the padded input of 4"});
  CHECK(inferred("onnxruntime.MaxPool(kernel_shape=[1], strides=[0])", {"float32[1,1,4]"}) ==
        Mentions{"a zero stride crashes it"});
  CHECK(told(find("onnx.MaxPool(kernel_shape=[1], num_outputs=3)").status()) ==
        Mentions{"refused (attribute)"});
}

TEST_CASE("a pool survives huge sizes") {
  CHECK(inferred("onnx.MaxPool(kernel_shape=[9223372036854775807])", {"float32[1,1,4]"}) ==
        Mentions{"beyond opsem's limit"});
  CHECK(answer(functional + "adaptive_avg_pool3d(output_size=2000000000)", {"float32:[[[[1]]]]"}) ==
        Mentions{"too large to address"});
  CHECK(answer(paddle_functional + "max_pool3d(kernel_size=1, padding=2000000000)",
               {"float32:[[[[[1]]]]]"}) == Mentions{"too large to address"});
  CHECK(answer(functional + "max_pool2d(kernel_size=2000000001, padding=1000000000)", {"int8:[[[7]]]"}) ==
        "int8[1,1,1] [[[7]]]");
}

TEST_CASE("frameworks count the overhang and the padding of an average differently") {
  const std::string ceiling =
      "AveragePool(kernel_shape=[2], strides=[2], ceil_mode=1, count_include_pad=1, opset=";
  const std::string row = "float32:[[[1,1,1]]]";
  CHECK(answer(functional + "avg_pool1d(kernel_size=2, ceil_mode=true)", {row}) == Mentions{"[1.0, 1.0]"});
  CHECK(answer("onnx." + ceiling + "21)", {row}) == Mentions{"[1.0, 1.0]"});
  CHECK(answer("onnxruntime." + ceiling + "21)", {row}) == Mentions{"[1.0, 1.0]"});
  CHECK(answer("onnxruntime." + ceiling + "18)", {row}) == Mentions{"[1.0, 0.5]"});

  const std::string tall =
      "AveragePool(kernel_shape=[2,1], strides=[2,1], pads=[0,0,1,0], count_include_pad=1, opset=";
  const std::string column = "float32:[[[[1],[1],[1]]]]";
  CHECK(answer("onnxruntime." + tall + "19)", {column}) == Mentions{"[1.0], [1.0]"});
  CHECK(answer("onnxruntime." + tall + "18)", {column}) == Mentions{"[1.0], [0.5]"});
  CHECK(answer("onnx." + tall + "19)", {column}) == Mentions{"[1.0], [0.5]"});
  CHECK(answer("tensorflow.AvgPool(ksize=[1,1,2,1], strides=[1,1,2,1], padding=SAME)", {column}) ==
        Mentions{"[1.0], [1.0]"});
}

TEST_CASE("ONNX Runtime and the standard place windows differently") {
  const auto both = [](const std::string& attributes, const std::string& type) {
    return inferred("onnxruntime.MaxPool(" + attributes + ')', {type}) + ' ' +
           inferred("onnx.MaxPool(" + attributes + ')', {type});
  };
  const std::string halves = "kernel_shape=[2], strides=[2], ";
  CHECK(both(halves + "dilations=[2], auto_pad=SAME_UPPER", "int8[1,1,5]") == "int8[1,1,2] int8[1,1,3]");
  CHECK(both(halves + "ceil_mode=1, auto_pad=VALID", "int8[1,1,5]") == "int8[1,1,3] int8[1,1,2]");
  CHECK(both(halves + "auto_pad=SAME_LOWER", "int8[1,1,5]") == "int8[1,1,3] int8[1,1,3]");
  CHECK(both("kernel_shape=[3], strides=[2]", "int8[1,1,2]") == "int8[1,1,1] int8[1,1,0]");
  CHECK(inferred("tensorflow.AvgPool(ksize=[1,1,3,1], strides=[1,1,2,1], padding=VALID)",
                 {"float32[1,1,2,1]"}) == "float32[1,1,0,1]");
  CHECK(inferred(functional + "max_pool1d(kernel_size=3, stride=2)", {"float32[1,2]"}) ==
        Mentions{"refused (shape)"});

  CHECK(answer("onnxruntime.MaxPool(kernel_shape=[1], strides=[3], auto_pad=SAME_UPPER)",
               {"int8:[[[0,1,2,3,4,5]]]"}) == Mentions{"[1, 4]"});
  CHECK(answer("tensorflow.MaxPool(ksize=[1,1,1,1], strides=[1,1,3,1], padding=SAME)",
               {"int8:[[[[0],[1],[2],[3],[4],[5]]]]"}) == Mentions{"[0], [3]"});
}

TEST_CASE("the standard leaves a maximum with NaN open") {
  CHECK(answer("onnx.MaxPool(kernel_shape=[2])", {"float32:[[[nan,1,2]]]"}) ==
        Mentions{"1 of 2 windows have no stable result"});
}

TEST_CASE("a pool gives the same bits however its rows are shared out") {
  Tensor x = Tensor::zeros({DType::float32, {2, 24, 61, 67}}).value();
  for (std::size_t position = 0; position < x.size(); ++position)
    static_cast<float*>(x.data())[position] = static_cast<float>(position * 7919 % 1009) / 7;
  const TensorType types[] = {x.type()};
  const View inputs[] = {x.view()};
  for (const std::string& name :
       {functional + "avg_pool2d(kernel_size=3, stride=2, padding=1)",
        functional + "max_pool2d(kernel_size=3, stride=1)",
        paddle_functional + "adaptive_avg_pool2d(output_size=[5,9], data_format=NHWC)"}) {
    const Operator op = find(name).value();
    const Tensor alone = op.evaluate({&x, 1}).value()[0];
    const Plan plan = op.prepare({types, 1}).value();
    Tensor shared = Tensor::zeros(alone.type()).value();
    const MutableView outputs[] = {shared.mutable_view()};
    std::string scratch(plan.scratch_bytes(), ' ');
    std::size_t task_count = 0;
    const auto backwards = [](const Tasks& tasks, void* count) {
      *static_cast<std::size_t*>(count) += tasks.count();
      for (std::size_t left = tasks.count(); left > 0; --left) tasks.run(left - 1);
    };
    CHECK(told(plan.run({inputs, 1}, {outputs, 1},
                        {scratch.data(), scratch.size(), {backwards, &task_count}, {}})) == "value");
    CHECK(task_count > 1);
    CHECK(std::memcmp(shared.data(), alone.data(), alone.size_bytes()) == 0);
  }
}

}  // namespace
}  // namespace opsem::test::op_pool
