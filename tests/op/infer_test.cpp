// Output types, FLOPs, and the refusals that need no data.
#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_infer {
namespace {

TEST_CASE("inference keeps what is known of the shapes") {
  CHECK(inferred("paddle.elementwise_div(axis=1)", {"float32[?,?,4,5]", "float32[3,?]"}) ==
        "float32[?,3,4,5]");
  CHECK(inferred("numpy.true_divide", {"int8[*]", "int8[2]"}) == "float64[*]");
  CHECK(inferred("openvino.Mod(auto_broadcast=none)", {"int8[*]", "int8[2]"}) == "int8[2]");
  CHECK(inferred("onnx.Cast(to=bfloat16)", {"int8[?,0]"}) == "bfloat16[?,0]");
  CHECK(inferred("onnx.QuantizeLinear(axis=0)", {"float32[?,2]", "float32[3]", "int8[?]"}) == "int8[?,2]");
  CHECK(inferred("onnx.DynamicQuantizeLinear", {"float32[*]"}) == "uint8[*]; float32[]; uint8[]");
  CHECK(inferred("opsem.requantize(scheme=float32, weight_scale=[1,2], axis=1)", {"int32[*]"}) == "int8[*]");
}

TEST_CASE("an attribute, a rank or a release can decide the type") {
  CHECK(inferred("torch.div", {"int32[2]", "int32[2]"}) == "float32[2]");
  CHECK(inferred("torch.div(rounding_mode=floor)", {"int32[2]", "int64[]"}) == "int32[2]");
  CHECK(inferred("torch.div(rounding_mode=floor)", {"int32[2]", "int64[1]"}) == "int64[2]");
  CHECK(inferred("paddle.elementwise_div@2.6", {"int8[2]", "int8[2]"}) == "int8[2]");
  CHECK(inferred("paddle.elementwise_div@2.6(axis=0)", {"int8[2]", "int8[2]"}) ==
        Mentions{"refused (dtype)"});
  CHECK(inferred("paddle.divide@2.6", {"int32[2]", "int32[2]"}) == "int32[2]");
  CHECK(inferred("paddle.divide@3.0", {"int32[2]", "int32[2]"}) == "float32[2]");
}

TEST_CASE("a refusal names the operator, the shapes and the rule") {
  CHECK(inferred("paddle.elementwise_div@2.4(axis=1)", {"float32[2,3]", "float32[4]"}) ==
        "refused (shape): paddle.elementwise_div@2.4: cannot broadcast [2,3] with [4] at axis 1 (rule: "
        "Paddle's "
        "axis rule): aligned dims must be equal, or one of them 1");
  CHECK(inferred("paddle.elementwise_div(axis=9)", {"float32[2,3]", "float32[3]"}) ==
        Mentions{"at axis 9 (rule: Paddle's axis rule): the axis must lie within the higher rank"});
  CHECK(inferred("onnx.QuantizeLinear(axis=2)", {"float32[2,3]", "float32[3]"}) ==
        Mentions{"axis 2 is out of range for the shape [2,3]"});
  CHECK(inferred("paddle.floor_divide@2.4", {"float32[1]", "float32[1]"}) ==
        Mentions{"cannot be float32; accepted: int32, int64"});
}

TEST_CASE("of two faults, the one that Paddle reports comes first") {
  CHECK(inferred("paddle.divide@2.1", {"int32[2]", "weak:2"}) == Mentions{"refused (dtype)"});
  CHECK(inferred("paddle.elementwise_div@1.8(axis=-2)", {"int32[2,1]", "int32[1]"}) ==
        Mentions{"refused (attribute)"});
}

TEST_CASE("a result too large to address is refused") {
  CHECK(inferred("numpy.fmod", {"int8[4294967296,1]", "int8[4294967296]"}) ==
        Mentions{"the output: int8[4294967296,4294967296] is too large to address"});
}

TEST_CASE("the number of inputs is checked") {
  CHECK(inferred("numpy.fmod", {"int8[1]"}) == Mentions{"its inputs are x, y; the call has 1"});
  CHECK(inferred("numpy.fmod", {"int8[1]", "none"}) == Mentions{"input 1: it cannot be omitted"});
  CHECK(inferred("onnx.QuantizeLinear", {"float32[1]", "float32[]", "none"}) == "uint8[1]");
}

TEST_CASE("FLOPs need the output's size, and a plan needs every dim") {
  const Operator op = find("numpy.fmod").value();
  const TensorType column(DType::int8, {3, 1});
  const TensorType open(DType::int8, {unknown_dim});
  CHECK(op.flops({column, {DType::int8, {4}}}).value() == 12);
  CHECK_FALSE(op.flops({column, open}).value());
  CHECK(told(op.prepare({column, open}).status()) == Mentions{"a plan needs static shapes, not [?]"});
}

TEST_CASE("requantization checks its scales and its range") {
  const auto with = [](const std::string& attributes) {
    return inferred("opsem.requantize(scheme=double_rounding, " + attributes + ')', {"int32[2,3]"});
  };
  CHECK(with("output_scale=0") == Mentions{"each scale must be positive and finite"});
  CHECK(with("weight_scale=[1,nan,1], axis=1") == Mentions{"channel 1: "});
  CHECK(with("weight_scale=[1,2], axis=1") == Mentions{"has 2 entries, but axis 1 of [2,3] needs 3"});
  CHECK(with("weight_scale=[1,2]") == Mentions{"so axis is required"});
  CHECK(with("output_zero_point=128") == Mentions{"output_zero_point 128 does not fit int8"});
  CHECK(with("output_min=5, output_max=4") == Mentions{"output_min 5 is above output_max 4"});
}

}  // namespace
}  // namespace opsem::test::op_infer
