// What the recorded cases are too small or too well-formed to show of the elementwise family.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_pointwise {
namespace {

TEST_CASE("a refused type or mix lists what is accepted") {
  CHECK(answer("tensorflow.Floor", {"1"}) ==
        Mentions{"refused (dtype): tensorflow.Floor@2.19.1: the input cannot be int32; accepted: float16, "
                 "bfloat16, float32, float64"});
  CHECK(answer("onnx.And", {"true", "1"}) ==
        Mentions{"bool does not go with int32 (promotion: none: the types must be equal); accepted: bool"});
  CHECK(answer("torch.where", {"1", "1", "2"}) == Mentions{"input 0 cannot be int32; accepted: bool, uint8"});
  CHECK(answer("onnxruntime.Add(opset=6)", {"1.0", "1.0"}) == Mentions{"accepted: no type"});
  CHECK(answer("torch.maximum", {"1", "weak:2"}) == Mentions{"input 1 cannot be a Python scalar"});
}

TEST_CASE("an attribute or a scalar that does not fit is named") {
  CHECK(answer("torch.add(alpha=300)", {"int8:1", "int8:1"}) ==
        Mentions{"alpha is 300, which does not fit int8"});
  CHECK(answer("openvino.Clamp(min=2, max=1)", {"1.0"}) ==
        Mentions{"the lower bound 2 exceeds the upper, 1"});
  CHECK(answer("numpy.add", {"int8:1", "weak:300"}) == Mentions{"a Python integer outside the type, int8"});
  CHECK(answer("caffe.Eltwise(coeff=[1])", {"1.0", "1.0"}) ==
        Mentions{"one number for each of the 2 inputs"});
  CHECK(answer("numpy.round(decimals=1)", {"1.0"}) == Mentions{"unsupported"});
}

TEST_CASE("shapes are inferred with unknown dims") {
  CHECK(inferred("numpy.where", {"bool[?,1,1]", "int8[3,1]", "float32[?]"}) == "float32[?,3,?]");
  CHECK(inferred("onnx.Less", {"float32[*]", "float32[3]"}) == "bool[*]");
  CHECK(inferred("torch.nn.functional.prelu", {"float32[?,?,5]", "float32[3]"}) == "float32[?,3,5]");
  CHECK(inferred("caffe.Scale(axis=-2)", {"float32[2,?,4]", "float32[3,4]"}) == "float32[2,3,4]");
  CHECK(inferred("onnx.Clip", {"float32[*]", "float32[]"}) == "float32[*]");
  CHECK(inferred("onnx.Add(opset=6, broadcast=1, axis=0)", {"float32[2,?]", "float32[3]"}) ==
        Mentions{"refused (shape)"});
}

TEST_CASE("only a float result that rests on libm is approximate") {
  const Operator power = find("numpy.power").value();
  CHECK_FALSE(*power.tolerance({{DType::int32, {1}}, {DType::int32, {1}}}));
  CHECK((*power.tolerance({{DType::float32, {1}}, {DType::float32, {1}}}))->relative == 0x1p-22);
  CHECK_FALSE(*find("numpy.add")->tolerance({{DType::float32, {1}}, {DType::float32, {1}}}));
}

TEST_CASE("eight weighted inputs, over several blocks") {
  constexpr std::int64_t count = 10'001;
  std::vector<std::vector<float>> data(8, std::vector<float>(count));
  TensorTypes types;
  std::vector<View> views;
  for (std::size_t input = 0; input < data.size(); ++input) {
    for (std::size_t at = 0; at < count; ++at) data[input][at] = static_cast<float>(at + input);
    types.emplace_back(views.emplace_back(data[input].data(), Shape{count}));
  }
  // In place, into the input that is read last.
  const Plan plan = find("caffe.Eltwise(coeff=[1,2,3,4,5,6,7,8])")->prepare(types).value();
  REQUIRE(told(plan.run(views, {{data[7].data(), {count}}})) == "value");
  for (std::size_t at = 0; at < count; ++at) REQUIRE(data[7][at] == static_cast<float>(36 * at + 168));
}

TEST_CASE("a hazard is found at its place, in any block and in place") {
  constexpr std::int64_t count = 20'003;
  for (const char* name : {"torch.maximum", "onnxruntime.Max"}) {
    std::vector<float> x(count, 0.0F);
    std::vector<float> y(count, 1.0F);
    y[0] = y[1500] = y[9000] = y[count - 1] = -0.0F;
    const std::vector<View> views = {{x.data(), {count}}, {y.data(), {count}}};
    Tensor mask = Tensor::zeros({DType::bool_, {count}}).value();
    RunOptions options;
    options.unspecified_masks = {mask.mutable_view()};
    const Status status =
        find(name)->prepare({views[0], views[1]})->run(views, {{x.data(), {count}}}, options);
    CHECK(told(status) == Mentions{"4 of 20003 elements; the first is +0 against -0 at index [0]"});
    for (std::size_t at = 0; at < count; ++at) {
      REQUIRE(x[at] == y[at]);
      REQUIRE(mask.at<bool>(at) == (y[at] == 0));
    }
  }
}

// OpenVINO 2026.5.1 returns stray memory from the second element on, such as [3, 21887, 0, 0].
TEST_CASE("an error that the framework loses leaves every element unspecified") {
  const char* const stops = "every element is unspecified: the framework stops at a zero divisor";
  CHECK(answer("openvino.Divide/cpu(auto_broadcast=pdpd)", {"[7,8,9,10]", "[2,0,2,2]"}) == Mentions{stops});
  CHECK(answer("openvino.FloorMod/cpu(auto_broadcast=pdpd)", {"[7,8,9,10]", "[2,0,2,2]"}) == Mentions{stops});
  CHECK(answer("openvino.Divide/cpu(auto_broadcast=pdpd)", {"[7,-2147483648]", "[2,-1]"}) ==
        Mentions{"every element is unspecified"});
  CHECK(answer("openvino.Divide/cpu(auto_broadcast=pdpd)", {"[7,8]", "[2,1]"}) == "int32[2] [3, 8]");
  CHECK(answer("openvino.Divide(auto_broadcast=pdpd)", {"[7,8]", "[2,0]"}) ==
        Mentions{"refused (division_by_zero)"});
}

TEST_CASE("any byte but zero is a true bool") {
  const std::vector<std::uint8_t> x(100, 2);
  const std::vector<std::uint8_t> y(100, 128);
  const std::vector<View> views = {{x.data(), DType::bool_, {100}}, {y.data(), DType::bool_, {100}}};
  for (const char* name : {"numpy.logical_and", "numpy.equal", "numpy.multiply", "numpy.minimum"}) {
    std::vector<std::uint8_t> out(100);
    REQUIRE(
        told(find(name)->prepare({views[0], views[1]})->run(views, {{out.data(), DType::bool_, {100}}})) ==
        "value");
    CHECK(out == std::vector<std::uint8_t>(100, 1));
  }
}

}  // namespace
}  // namespace opsem::test::op_pointwise
