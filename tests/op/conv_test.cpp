// Unquantized convolutions as operators: inference, FLOPs, bad input, threads and back ends.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_conv {
namespace {

constexpr const char* conv_backprop = "tensorflow.Conv2DBackpropInput(strides=[1,2,2,1], padding=SAME)";

TEST_CASE("convolutions infer what they can") {
  CHECK(inferred("onnx.Conv(strides=[2,2])", {"float32[?,3,?,9]", "float32[8,?,3,3]"}) == "float32[?,8,?,4]");
  CHECK(inferred("onnx.Conv", {"float32[*]", "float32[8,3,3,3]"}) == "float32[?,8,?,?]");
  CHECK(inferred("onnx.Conv", {"float32[*]", "float32[*]"}) == "float32[*]");
  CHECK(inferred("onnx.Conv(kernel_shape=[3])", {"float32[1,3,9]", "float32[*]", "float32[8]"}) ==
        "float32[1,8,7]");
  CHECK(inferred("onnx.Conv(auto_pad=SAME_LOWER, strides=[2])", {"float32[1,3,9]", "float32[*]"}) ==
        "float32[1,?,5]");
  CHECK(inferred("onnx.ConvTranspose(auto_pad=SAME_UPPER, strides=[2])", {"float32[1,3,9]", "float32[*]"}) ==
        "float32[1,?,18]");
  CHECK(inferred("onnx.ConvTranspose(output_shape=[7], group=2)", {"float32[*]", "float32[4,3,?]"}) ==
        "float32[?,6,7]");
  CHECK(inferred("torch.nn.functional.conv1d", {"float32[*]", "float32[8,3,3]"}) == "float32[*]");
  CHECK(inferred("torch.nn.functional.conv1d", {"float32[?,5]", "float32[8,3,3]"}) == "float32[8,3]");
  CHECK(inferred("tensorflow.DepthwiseConv2dNative(strides=[1,1,1,1], padding=SAME)",
                 {"float32[?,5,?,3]", "float32[?,?,?,2]"}) == "float32[?,5,?,6]");
  CHECK(inferred("openvino.GroupConvolution", {"float32[1,?,5]", "float32[2,3,4,2]"}) == "float32[1,6,4]");
  CHECK(inferred("openvino.GroupConvolution", {"float32[1,8,5]", "float32[?,3,4,2]"}) == "float32[1,?,4]");
}

TEST_CASE("a transposed convolution's requested shape is used if it is a constant") {
  CHECK(inferred(conv_backprop, {"int32[4]", "float32[3,3,5,7]", "float32[2,4,4,7]"}) == "float32[2,?,?,5]");
  const Tensor sizes = tensor("int32:[2,7,8,5]");
  const TensorType open(DType::float32, Shape::unranked());
  const Operator op = find(conv_backprop).value();
  CHECK(op.infer({sizes.constant_type(), open, open}).value()[0].shape == Shape{2, 7, 8, 5});
  const auto plan =
      op.prepare({sizes.type(), {DType::float32, {3, 3, 5, 7}}, {DType::float32, {2, 4, 4, 7}}});
  CHECK(told(plan.status()) == Mentions{"as a constant"});
}

TEST_CASE("a convolution counts two FLOPs a term, and one for its bias") {
  const auto flops = [](const char* op, const std::vector<Shape>& shapes) {
    TensorTypes types;
    for (const Shape& shape : shapes) types.emplace_back(DType::float32, shape);
    return find(op).value().flops(types).value().value_or(-1);
  };
  CHECK(flops("onnx.Conv(group=2)", {{5, 4, 9}, {6, 2, 3}, {6}}) == 5 * 6 * 7 * (2 * 2 * 3 + 1));
  CHECK(flops("onnx.ConvTranspose(strides=[2])", {{1, 4, 9}, {4, 2, 3}, {2}}) == 4 * 9 * 2 * 2 * 3 + 2 * 19);
  CHECK(flops("onnx.Conv(auto_pad=SAME_UPPER)", {{1, 1, 9}, {1, 1, unknown_dim}}) == -1);
}

TEST_CASE("a bad convolution is refused with its cause") {
  const std::vector<std::string> line = {"float32[1,2,4]", "float32[2,2,2]"};
  CHECK(inferred("onnxruntime.Conv(strides=[0])", line) == Mentions{"strides must be positive"});
  CHECK(inferred("onnx.Conv(dilations=[4])", line) == Mentions{"a window of 5 does not fit"});
  CHECK(inferred("onnx.Conv(group=2)", line) == Mentions{"do not go with 2 channels"});
  CHECK(inferred("onnx.ConvTranspose(pads=[3,3])", line) == Mentions{"length would be -1"});
  CHECK(inferred("onnx.ConvTranspose(group=9223372036854775807)", line) == Mentions{"too many to address"});
  CHECK(inferred("onnx.ConvTranspose(output_shape=[9223372036854775807])", line) == Mentions{"too large"});
  CHECK(inferred("onnx.ConvTranspose(strides=[2000000000,2000000000])",
                 {"float32[1,1,9,9]", "float32[1,1,1,1]"}) == Mentions{"too large to address"});
  CHECK(inferred("onnx.Conv", {"int8[*]", "int8[*]"}) == Mentions{"accepted: float16"});
}

TEST_CASE("a convolution's huge padding and huge empty operands need no memory") {
  CHECK(answer("onnx.Conv(pads=[2000000000,0], strides=[2000000000])",
               {"float32:[[[3]]]", "float32:[[[2]]]"}) == shown(tensor("float32:[[[0,6]]]")));
  const std::int64_t huge = 2000000000;
  const Tensor empty = Tensor::zeros({DType::float32, {1, 0, huge, huge, huge}}).value();
  CHECK(shown(find("onnx.Conv").value().evaluate({empty, empty}).value()[0]) ==
        shown(tensor("float32:[[[[[0]]]]]")));
}

TEST_CASE("a convolution does not guess") {
  CHECK(answer("onnxruntime.Conv", {"float32:[[[1]]]", "float32:[[[1]],[[2]]]", "float32:[5]"}) ==
        Mentions{"beyond the bias"});
  const std::vector<std::string> infinite = {"float32:[[[1]]]", "float32:[[[inf]]]"};
  CHECK(answer("openvino.Convolution/cpu(pads_begin=[1])", infinite) == Mentions{"unsupported"});
  CHECK(answer("onnx.Conv(pads=[1,0])", infinite) == shown(tensor("float32:[[[nan,inf]]]")));
}

TEST_CASE("float32 convolutions are summed in double") {
  const std::string x = "float32:[[[16777216],[1],[1],[-16777216]]]";
  CHECK(answer("onnx.Conv", {x, "float32:[[[1],[1],[1],[1]]]"}) == shown(tensor("float32:[[[2]]]")));
  CHECK(answer("onnx.ConvTranspose", {x, "float32:[[[1]],[[1]],[[1]],[[1]]]"}) ==
        shown(tensor("float32:[[[2]]]")));
}

/// Two groups of 70 channels in and out, under three taps: more than one block of each.
struct WideConv {
  static constexpr std::size_t channels = 70;
  static constexpr std::size_t length = 21;

  static std::vector<float> drawn(std::size_t count) {
    std::vector<float> values;
    for (std::size_t index = 0; index < count; ++index)
      values.push_back(static_cast<float>(index * index % 23) - 9);
    return values;
  }

  std::vector<float> run(RunOptions options) const {
    const View x_view(x.data(), {1, 2 * channels, length});
    const View weights_view(weights.data(), {2 * channels, channels, 3});
    const char* const op =
        transposed ? "onnx.ConvTranspose(group=2, pads=[1,1])" : "onnx.Conv(group=2, pads=[1,1])";
    const Plan plan = find(op).value().prepare({x_view, weights_view}).value();
    std::vector<char> scratch(plan.scratch_bytes());
    std::vector<float> y(x.size());
    options.scratch = scratch.data();
    options.scratch_bytes = scratch.size();
    CHECK(told(plan.run({x_view, weights_view}, {MutableView(y.data(), x_view.shape)}, options)) == "value");
    return y;
  }

  std::vector<float> term_by_term() const {
    std::vector<float> y(x.size());
    for (std::size_t at = 0; at < weights.size(); ++at) {
      const std::size_t filter = at / 3 / channels;
      const std::size_t channel = filter / channels * channels + at / 3 % channels;
      for (std::size_t window = 0; window < length; ++window) {
        const std::size_t position = window + at % 3 - 1;
        if (position >= length) continue;
        const std::size_t narrow = filter * length + window;
        const std::size_t wide = channel * length + position;
        y[transposed ? wide : narrow] += weights[at] * x[transposed ? narrow : wide];
      }
    }
    return y;
  }

  bool transposed = false;
  std::vector<float> x = drawn(2 * channels * length);
  std::vector<float> weights = drawn(2 * channels * channels * 3);
};

TEST_CASE("blocks and threads leave a convolution as it is") {
  for (const bool transposed : {false, true}) {
    const WideConv conv = {transposed};
    std::size_t tasks_run = 0;
    RunOptions backwards;
    backwards.parallel_for = {[](const Tasks& tasks, void* count) {
                                for (std::size_t index = tasks.count(); index > 0; --index)
                                  tasks.run(index - 1);
                                *static_cast<std::size_t*>(count) += tasks.count();
                              },
                              &tasks_run};
    const std::vector<float> expected = conv.term_by_term();
    CHECK(conv.run({}) == expected);
    CHECK(conv.run(backwards) == expected);
    CHECK(tasks_run > 1);
  }
}

TEST_CASE("a back end is offered forward convolutions only, and may decline") {
  bool takes = true;
  RunOptions options;
  options.products.context = &takes;
  options.products.convolve = [](const FloatConvolution& work, void* context) {
    CHECK((work.batch == 1 && work.groups == 2 && work.inputs == 70 && work.outputs == 70 &&
           work.bias == nullptr));
    CHECK((work.axes[1].input == 1 && work.axes[2].taps == 3 && work.axes[2].before == 1));
    for (std::int64_t at = 0; at < work.groups * work.outputs * work.axes[2].output; ++at) work.y[at] = 42;
    return *static_cast<bool*>(context);
  };
  const WideConv forward;
  const WideConv transposed = {true};
  CHECK(forward.run(options) == std::vector<float>(forward.x.size(), 42));
  CHECK(transposed.run(options) == transposed.term_by_term());
  takes = false;
  CHECK(forward.run(options) == forward.term_by_term());
}

}  // namespace
}  // namespace opsem::test::op_conv
