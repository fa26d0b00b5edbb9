// Mistakes that converters and runtimes have shipped, each on the smallest input that shows it.
#include "opsem/rules/round.hpp"

#include "support/answers.hpp"

namespace opsem::test::frameworks_pitfalls {
namespace {

TEST_CASE("TensorFlow's FloorDiv is not ONNX's Div") {
  CHECK(answer("tensorflow.FloorDiv", {"-9", "2"}) == "int32[] -5");
  CHECK(answer("onnxruntime.Div", {"-9", "2"}) == "int32[] -4");
}

TEST_CASE("the ONNX standard's Div truncates, though its evaluator once floored") {
  CHECK(answer("onnx.Div", {"-9", "2"}) == "int32[] -4");
}

TEST_CASE("Paddle's floor_divide truncated, and NumPy's never did") {
  CHECK(answer("paddle.floor_divide@2.3", {"[-9]", "[2]"}) == "int32[1] [-4]");
  CHECK(answer("numpy.floor_divide", {"[-9]", "[2]"}) == "int32[1] [-5]");
}

TEST_CASE("a bare Div stopped being right for elementwise_floordiv") {
  CHECK(answer("paddle.elementwise_floordiv@2.4", {"[-9]", "[2]"}) == "int32[1] [-4]");
  CHECK(answer("paddle.elementwise_floordiv@2.6", {"[-9]", "[2]"}) == "int32[1] [-5]");
  CHECK(answer("onnx.Div", {"[-9]", "[2]"}) == "int32[1] [-4]");
}

TEST_CASE("torch.floor_divide floors from 1.13") {
  CHECK(answer("torch.floor_divide@1.12", {"-9", "2"}) == "int32[] -4");
  CHECK(answer("torch.floor_divide@1.13", {"-9", "2"}) == "int32[] -5");
  CHECK(answer("torch.floor_divide", {"-9", "2"}) == "int32[] -5");
}

TEST_CASE("torch.remainder has the divisor's sign") {
  CHECK(answer("torch.remainder", {"7.0", "-4.0"}) == "float32[] -1.0");
  CHECK(answer("torch.fmod", {"7.0", "-4.0"}) == "float32[] 3.0");
}

TEST_CASE("ONNX's Mod has the divisor's sign unless fmod is set") {
  for (const std::string op : {"onnx.Mod", "onnxruntime.Mod"}) {
    CHECK(answer(op + "(fmod=0)", {"-7", "4"}) == "int32[] 1");
    CHECK(answer(op + "(fmod=1)", {"-7", "4"}) == "int32[] -3");
  }
}

TEST_CASE("OpenVINO's Add takes an axis, on the CPU plugin too") {
  for (const std::string op : {"openvino.Add", "openvino.Add/cpu"}) {
    const std::string at_axis = op + "(auto_broadcast=pdpd, axis=1)";
    CHECK(inferred(at_axis, {"float32[1,2,4,4]", "float32[2]"}) == "float32[1,2,4,4]");
    CHECK(answer(at_axis, {"[[[1,2],[3,4]]]", "[10,20]"}) == "int32[1,2,2] [[[11, 12], [23, 24]]]");
  }
}

TEST_CASE("ONNX's Round takes ties to even") {
  CHECK(answer("onnx.Round", {"2.5"}) == "float32[] 2.0");
  CHECK(answer("onnxruntime.Round", {"2.5"}) == "float32[] 2.0");
  CHECK(answer("jax.lax.round", {"2.5"}) == "float32[] 3.0");
}

TEST_CASE("so does QuantizeLinear, except that ONNX Runtime truncates in float16") {
  CHECK(answer("onnxruntime.QuantizeLinear", {"5.0", "2.0"}) == "uint8[] 2");
  CHECK(answer("onnx.QuantizeLinear", {"float16:3.5", "float16:2"}) == "uint8[] 2");
  CHECK(answer("onnxruntime.QuantizeLinear", {"float16:3.5", "float16:2"}) == "uint8[] 1");
}

TEST_CASE("ONNX's Cast truncates, where TOSA's rounds to even") {
  CHECK(answer("onnx.Cast(to=int32)", {"3.5"}) == "int32[] 3");
  CHECK(answer("onnxruntime.Cast(to=int32)", {"3.5"}) == "int32[] 3");
  CHECK(round_to_integral(3.5, Rounding::half_even) == 4);
}

TEST_CASE("NaN and infinity have an integer only where a framework saturates") {
  CHECK(answer("onnxruntime.Cast(to=int32)", {"[nan, inf]"}) == Mentions{"no stable result at 2 of 2"});
  CHECK(answer("jax.lax.convert_element_type(new_dtype=int32)", {"[nan, inf]"}) ==
        "int32[2] [0, 2147483647]");
}

TEST_CASE("a cast to an integer cannot be dropped before one to bool") {
  CHECK(answer("torch.Tensor.to(dtype=int32)", {"0.75"}) == "int32[] 0");
  CHECK(answer("torch.Tensor.to(dtype=bool)", {"0"}) == "bool[] false");
  CHECK(answer("onnxruntime.Cast(to=bool)", {"0.75"}) == "bool[] true");
}

TEST_CASE("a comparison with a Python float promotes the tensor") {
  CHECK(answer("torch.ge", {"[0]", "weak:0.25"}) == "bool[1] [false]");
}

TEST_CASE("a scalar does not widen a float16 tensor") {
  CHECK(answer("torch.mul", {"float16:[3]", "weak:0.5"}) == "float16[1] [1.5]");
  CHECK(answer("torch.mul", {"float16:[3]", "0.5"}) == "float16[1] [1.5]");
  CHECK(answer("torch.mul", {"float16:[3]", "[0.5]"}) == "float32[1] [1.5]");
}

TEST_CASE("ONNX Runtime's Min keeps a NaN on either side") {
  CHECK(answer("onnxruntime.Min", {"[nan, 3]", "[3, nan]"}) == "float32[2] [nan, nan]");
}

// With x 0-d and eleven elements in y, ONNX Runtime 1.24.2 gives eight of one zero and three of the other.
TEST_CASE("the zero in the middle of three can win, unless ONNX Runtime gets one shape") {
  const std::string eleven = "float32:[0,0,0,0,0,0,0,0,0,0,0]";
  for (const std::string op : {"Max", "Min"}) {
    CHECK(answer("onnx." + op, {"-0.0", "0.0", "-0.0"}) == Mentions{"no stable result at 1 of 1"});
    CHECK(answer("onnx." + op, {"0.0", "-0.0", "0.0"}) == Mentions{"no stable result at 1 of 1"});
    CHECK(answer("onnx." + op, {"-0.0", "-0.0", "-0.0"}) == "float32[] -0.0");
    CHECK(answer("onnxruntime." + op, {"-0.0", eleven, "-0.0"}) == Mentions{"no stable result at 11 of 11"});
    CHECK(answer("onnxruntime." + op, {"[-0.0]", "[0.0]", "[-0.0]"}) == "float32[1] [-0.0]");
  }
}

}  // namespace
}  // namespace opsem::test::frameworks_pitfalls
