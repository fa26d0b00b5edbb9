// Convolutions and matrix products as operators: inference, scratch, constants, layouts and bad input.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/allocations.hpp"
#include "support/answers.hpp"
#include "support/values.hpp"

namespace opsem::test::op_product {
namespace {

TEST_CASE("products infer what they can") {
  CHECK(inferred("onnx.ConvInteger(strides=[2,2], pads=[1,1,1,1])", {"uint8[?,3,224,?]", "int8[8,3,3,3]"}) ==
        "int32[?,8,112,?]");
  CHECK(inferred("onnx.ConvInteger", {"uint8[1,?,5]", "int8[?,?,?]"}) == "int32[1,?,?]");
  CHECK(inferred("onnx.MatMulInteger", {"uint8[?,1,2,?]", "int8[5,3,4]"}) == "int32[?,5,2,4]");
  CHECK(inferred("onnx.MatMulInteger", {"uint8[*]", "int8[3,4]"}) == "int32[*]");
  CHECK(inferred("tflite.FULLY_CONNECTED(output_scale=1)", {"int8{scale=1}[?,2,4]", "int8{scale=1}[5,4]"}) ==
        "int8[?,5]");
  CHECK(
      inferred("tflite.MAX_POOL_2D(output_scale=1, stride_h=2, stride_w=2, filter_height=3, filter_width=3)",
               {"int8{scale=1}[1,7,?,3]"}) == "int8[1,4,?,3]");
  CHECK(inferred("tflite.MEAN(output_scale=1, keep_dims=true)", {"int8{scale=1}[2,3]", "int32[1]"}) ==
        "int8[?,?]");
}

TEST_CASE("a multiply and an add are two FLOPs") {
  const Operator op = find("onnx.MatMulInteger").value();
  CHECK(op.flops({{DType::int8, {2, 3}}, {DType::int8, {3, 4}}}).value() == 2 * 2 * 3 * 4);
  CHECK_FALSE(op.flops({{DType::int8, {2, unknown_dim}}, {DType::int8, {unknown_dim, 4}}}).value());
}

TEST_CASE("bad scales, zero points and groups get a clear error") {
  const auto convolved = [](const std::string& attributes, const std::string& x, const std::string& w) {
    return inferred("opsem.convolution(scheme=gemmlowp, " + attributes + ')', {x + "[1,4,5]", w + "[2,2,3]"});
  };
  const std::string fine = "int8{scale=1}";
  CHECK(convolved("output_scale=1", fine, fine) == "int8[1,2,3]");
  for (const std::string bad : {"0", "-1", "nan", "inf", "1e39"}) {
    CHECK(convolved("output_scale=" + bad, fine, fine) ==
          Mentions{"the output: a scale must be positive and finite"});
    CHECK(convolved("output_scale=1", "int8{scale=" + bad + '}', fine) ==
          Mentions{"the input: a scale must be positive"});
    CHECK(convolved("output_scale=1", fine, "int8{scale=[1," + bad + "],axis=0}") ==
          Mentions{"the weights: a scale must be positive"});
  }
  CHECK(convolved("output_scale=1, output_zero_point=128", fine, fine) ==
        Mentions{"the zero point 128 does not fit int8"});
  CHECK(convolved("output_scale=1", "uint8{scale=1,zero_point=-1}", fine) ==
        Mentions{"the zero point -1 does not fit uint8"});
  CHECK(convolved("output_scale=1", fine, "int8{scale=[1,1,1],axis=0}") ==
        Mentions{"3 scales and 1 zero points for 2 channels"});
  CHECK(convolved("output_scale=1", fine, "int8{scale=[1,1],axis=1}") ==
        Mentions{"scales must lie along axis 0"});
  CHECK(convolved("output_scale=1, group=3", fine, fine) ==
        Mentions{"the groups must divide the 4 channels"});
  CHECK(convolved("output_scale=1, strides=[0]", fine, fine) ==
        Mentions{"the stride and the dilation must be positive"});
  CHECK(convolved("group=2", fine, fine) == Mentions{"output_scale is required"});
}

TEST_CASE("what opsem has no kernel for is unsupported") {
  CHECK(inferred("onnx.ConvInteger", {"int8[1,1,2,2,2,2]", "int8[1,1,1,1,1,1]"}) ==
        Mentions{"at most 3 axes"});
  CHECK(inferred("tflite.MAX_POOL_2D", {"float32[1,2,2,1]"}) == Mentions{"unsupported: "});
}

TEST_CASE("without a scheme, the output is the raw accumulators") {
  CHECK(answer("opsem.matmul", {"uint8{scale=1,zero_point=1}:[[255,255]]", "int8:[[127],[127]]", "[4]"}) ==
        "int32[1,1] [[64520]]");
  CHECK(answer("opsem.matmul(accumulation=saturating_pairs)", {"uint8:[255,255]", "int8:[127,127]"}) ==
        "int32[] 32767");
  CHECK(answer("opsem.matmul", {"int16:[32767]", "int8:[127]", "int64:[10000000000]"}) ==
        "int64[] 10004161409");
}

TEST_CASE("an accumulator that overflows is unspecified, and only that one") {
  Tensors masks;
  const auto result = find("opsem.convolution")
                          ->evaluate({tensor("int8:[[[1,0,-1]]]"), tensor("int8:[[[0]],[[1]]]"),
                                      tensor("[2147483647,2147483647]")},
                                     &masks);
  CHECK(told(result.status()) ==
        Mentions{"at 1 of 6 elements; the first is an accumulator that overflows at index [0,1,0]"});
  CHECK(shown(masks[0]) == "bool[1,2,3] [[[false, false, false], [true, false, false]]]");
  CHECK(result.value_even_if_unspecified()[0].at<std::int32_t>(5) == INT32_MAX - 1);
}

TEST_CASE("huge padding and strides need no huge memory") {
  CHECK(answer("opsem.convolution(pads=[1000000000,1000000000], strides=[1000000000])",
               {"int8:[[[3]]]", "int8:[[[2]]]"}) == "int32[1,1,3] [[[0, 6, 0]]]");
}

TEST_CASE("a plan for a mean needs its axes") {
  const Operator op = find("tflite.MEAN(output_scale=1)").value();
  const TensorType x(DType::int8, {2, 3}, Quantization(1));
  const Tensor axes = tensor("[-1]");
  CHECK(told(op.prepare({x, axes.type()}).status()) == Mentions{"give that as a constant"});
  CHECK(op.prepare({x, axes.constant_type()})->outputs()[0].shape == Shape{2});
}

class Convolution {
 public:
  Convolution() {
    Random random(9);
    for (auto* values : {&x_data_, &w_data_}) {
      for (std::int8_t& value : *values) value = random_value<std::int8_t>(random, Spread::any_bits);
    }
  }

  /// Either way the memory holds channels last, so the results can be compared byte for byte.
  std::vector<std::int8_t> run(bool channels_first, bool constant_weights, std::size_t missing_scratch = 0) {
    std::vector<std::int8_t> out(std::size_t{2} * 7 * 20, 99);
    const auto view = [&](std::vector<std::int8_t>& data, std::int64_t outer, std::int64_t length,
                          std::int64_t channels) {
      return channels_first
                 ? MutableView(data.data(), {outer, channels, length}, {length * channels, 1, channels})
                 : MutableView(data.data(), {outer, length, channels});
    };
    const View x = view(x_data_, 2, 9, 5);
    const View w = view(w_data_, 20, 3, 5);
    const TensorType weights(w, Quantization(0.01));
    const Plan plan =
        find("opsem.convolution(scheme=xnnpack, output_scale=2, activation=relu)",
             {{"layout", channels_first ? "NCHW" : "NHWC"}})
            ->prepare({{x, Quantization(0.5, 3)}, constant_weights ? weights.with_constant(w) : weights})
            .value();
    std::vector<char> scratch(plan.scratch_bytes() + 1 - missing_scratch);
    RunOptions options;
    options.scratch = scratch.data() + 1;
    options.scratch_bytes = scratch.size() - 1;
    const std::size_t before = allocation_count();
    const Status result = plan.run({x, w}, {view(out, 2, 7, 20)}, options);
    CHECK(allocation_count() == before);
    status = told(result);
    return out;
  }

  std::string status;

 private:
  std::vector<std::int8_t> x_data_ = std::vector<std::int8_t>(std::size_t{2} * 9 * 5);
  std::vector<std::int8_t> w_data_ = std::vector<std::int8_t>(std::size_t{20} * 3 * 5);
};

TEST_CASE("layouts and constant weights change no result, and a run allocates nothing") {
  Convolution convolution;
  const auto plain = convolution.run(false, false);
  CHECK(convolution.status == "value");
  CHECK(convolution.run(false, true) == plain);
  CHECK(convolution.run(true, false) == plain);
  CHECK(convolution.run(true, true) == plain);
}

TEST_CASE("with too little scratch, nothing is written") {
  Convolution convolution;
  CHECK(convolution.run(false, true, 1) == std::vector<std::int8_t>(280, 99));
  CHECK(convolution.status == Mentions{"bytes of scratch, and has"});
}

}  // namespace
}  // namespace opsem::test::op_product
