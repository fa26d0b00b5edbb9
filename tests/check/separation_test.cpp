// With default settings, the hard inputs of one operator must show each known way in which another differs.
#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "opsem/check/diff/compare_replies.hpp"
#include "opsem/check/hard_inputs.hpp"
#include "opsem/core/tensor_text.hpp"
#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::check_separation {
namespace {

using namespace dtypes;  // NOLINT(google-build-using-namespace)
using Words = std::vector<std::string>;

/// `refusal`, `shape` or `type`; or else `value`, `unspecified`, and both sides of each unequal element.
Words differences(const Reply& a, const Reply& b) {
  if (!a.status.has_outputs()) return {};
  if (!b.status.has_outputs()) return b.status.answer() == Answer::refused ? Words{"refusal"} : Words{};
  if (a.outputs[0].shape() != b.outputs[0].shape()) return {"shape"};
  if (a.outputs[0].dtype() != b.outputs[0].dtype()) return {"type"};
  Words found;
  for (const std::size_t at : detail::diffing::unequal_positions(a, b, 0))
    found.push_back(detail::element_text(a.outputs[0], at) + ' ' + detail::element_text(b.outputs[0], at));
  if (!found.empty()) found.emplace_back("value");
  if (a.status && !b.status) found.emplace_back("unspecified");
  return found;
}

/// `more` are inputs that only `b` takes.
void separates(const std::string& a, const std::string& b, DTypeSet types, Words wanted = {"value"},
               const Words& more = {}) {
  const auto first = find_open(a);
  const auto second = find_open(b);
  REQUIRE(told(first.status().and_also(second.status())) == "value");
  const Status status = for_each_trial(*first, {}, [&](const Trial& trial) {
    if (!contains(types, trial.inputs[main_input(*first)].dtype())) return true;
    Tensors inputs = trial.inputs;
    for (const std::string& literal : more) inputs.push_back(tensor(literal));
    const Reply reply = reply_to(first->with(trial.attributes), trial.inputs);
    for (const std::string& found : differences(reply, reply_to(second->with(trial.attributes), inputs)))
      wanted.erase(std::remove(wanted.begin(), wanted.end(), found), wanted.end());
    return !wanted.empty();
  });
  CHECK_MESSAGE(wanted.empty(), a, " and ", b, " never show ", wanted.front(), "; ", told(status));
}

/// The standard and its runtime.
void separates_onnx(const std::string& op, DTypeSet types, const Words& wanted = {"value"}) {
  separates("onnx." + op, "onnxruntime." + op, types, wanted);
}

TEST_CASE("hard inputs separate divisions and remainders") {
  separates("paddle.elementwise_floordiv@2.4", "openvino.Divide(m_pythondiv=true)", int32, {"-1 -2"});
  separates("tensorflow.FloorDiv", "onnxruntime.Div", int32, {"-5 -4"});
  separates("torch.floor_divide", "torch.floor_divide@1.12", int32, {"-5 -4"});
  separates("numpy.divide", "torch.div", int32, {"type"});
  separates("numpy.floor_divide", "jax.numpy.floor_divide", int32, {"0 -2"});
  separates("numpy.floor_divide", "torch.floor_divide", int32, {"refusal"});
  separates("numpy.floor_divide", "tensorflow.FloorDiv", float32, {"9.0 10.0", "-1.0 -0.0", "nan inf"});
  separates("numpy.floor_divide", "jax.numpy.floor_divide", float32, {"-0.0 0.0"});
  separates("numpy.floor_divide", "tflite.FLOOR_DIV", float32, {"refusal"});
  separates("onnx.Mod(fmod=0)", "onnx.Mod(fmod=1)", int32, {"1 -3"});
  separates("torch.remainder", "torch.fmod", float32, {"-1.0 3.0"});
  separates("numpy.fmod", "jax.lax.rem", int32, {"0 7"});
  separates("numpy.fmod", "onnxruntime.Mod(fmod=1)", int64, {"1 0"});
  separates("numpy.remainder", "torch.remainder", float32, {"-0.0 0.0", "0.0 -0.0"});
}

TEST_CASE("hard inputs separate what happens at the limits and on special floats") {
  separates("numpy.add", "tflite.ADD", float32, {"inf 3.4028235e+38"});
  separates("numpy.add", "tensorflow.AddV2", float32, {"3e-45 0.0"});
  separates("torch.pow", "numpy.power", int32, {"refusal"});
  separates("torch.pow", "onnxruntime.Pow", int64);
  separates("numpy.maximum", "tflite.MAXIMUM", float32, {"nan 1.0"});
  separates("numpy.maximum", "jax.numpy.maximum", float32, {"-0.0 0.0"});
  separates("numpy.minimum", "numpy.fmin", float32, {"nan 3.0"});
  separates("onnx.Round", "jax.lax.round", float32, {"2.0 3.0"});
  separates("onnx.Round", "tflite.ROUND/optimized", float32, {"-0.0 0.0"});
  separates("numpy.round", "tensorflow.Round", int32, {"7 0"});
  separates("numpy.sign", "torch.sign", float32, {"nan 0.0"});
  separates("numpy.sign", "jax.numpy.sign", float32, {"0.0 -0.0"});
  separates("numpy.left_shift", "tensorflow.LeftShift", int32, {"0 -2147483648"});
  separates("numpy.right_shift", "tensorflow.RightShift", int32, {"0 5"});
  separates("numpy.clip", "tensorflow.ClipByValue", float32, {"2.0 3.0"});
  separates("numpy.clip", "onnxruntime.Clip", float32, {"nan 3.5"});
  separates("tflite.NEG", "tflite.NEG/xnnpack", float32, {"-0.0 0.0"});
  separates("tflite.RELU6", "tflite.RELU6/xnnpack", float32, {"0.0 nan"});
}

TEST_CASE("hard inputs separate casts, promotions and broadcasts") {
  separates("numpy.astype(dtype=float16)", "torch.Tensor.to(dtype=float16)", float64, {"1.0009766 1.0"});
  separates("onnx.Cast(to=bfloat16)", "torch.Tensor.to(dtype=bfloat16)", int32);
  separates_onnx("Cast(to=float8_e4m3fn, saturate=0)", float32);
  separates("numpy.add", "torch.add", int32, {"type"});
  separates("numpy.add", "torch.add", float32, {"type"});
  separates("paddle.elementwise_add(axis=1)", "openvino.Add(auto_broadcast=pdpd, axis=1)", float32,
            {"refusal"});
  separates("paddle.elementwise_add(axis=1)", "numpy.add", float32, {"value", "refusal"});
}

TEST_CASE("hard inputs separate quantizers and requantizers") {
  const std::string by_torch =
      "torch.quantize_per_tensor(output_dtype=int8, output_zero_point=0, output_scale=";
  separates(by_torch + "0.1)", "onnxruntime.QuantizeLinear", float32, {"value"}, {"0.1", "int8:0"});
  separates_onnx("QuantizeLinear", dtypes::float16);
  separates_onnx("QuantizeLinear(saturate=0, output_dtype=float8_e5m2)", float32, {"inf nan"});
  separates_onnx("QLinearMatMul", uint8, {"refusal"});
  for (const std::string op : {"tflite.CONV_2D", "tflite.FULLY_CONNECTED"}) {
    separates(op, op + "/optimized", int8);
    separates(op, op + "/xnnpack", int8);
    separates(op + "/optimized", op + "/xnnpack", int8);
  }
  for (const std::string op : {"tflite.DEPTHWISE_CONV_2D", "tflite.MUL", "tflite.ADD", "tflite.QUANTIZE"})
    separates(op, op + "/xnnpack", int8);
  separates("tflite.QUANTIZE", "tflite.QUANTIZE/optimized", int8, {"unspecified"});
  separates("tflite.QUANTIZE", "tflite.QUANTIZE/xnnpack", float32);
  separates("tflite.FULLY_CONNECTED", "litert.FULLY_CONNECTED", int8);
  separates("tflite.ADD", "tflite.ADD(pot_scale_int16=false)", int16);
  separates_onnx("MatMulInteger", uint8, {"refusal", "unspecified"});
  separates_onnx("ConvInteger", uint8, {"refusal"});
}

TEST_CASE("hard inputs separate pools, resizes, slices and reductions") {
  separates("onnx.Softmax(opset=11, axis=1)", "onnx.Softmax(opset=13, axis=1)", float32);
  const std::string average = "onnxruntime.AveragePool(strides=[2], ceil_mode=1, count_include_pad=1, opset=";
  separates(average + "21)", average + "18)", float32);
  separates_onnx("AveragePool(strides=[2,2], pads=[0,0,1,0], count_include_pad=1)", float32);
  separates_onnx("MaxPool(strides=[2], dilations=[2], auto_pad=SAME_UPPER)", float32, {"shape"});
  separates_onnx("MaxPool(strides=[2], auto_pad=VALID, ceil_mode=1)", float32, {"shape"});
  separates_onnx("MaxPool(strides=[3], auto_pad=SAME_UPPER)", float32);
  separates("onnxruntime.MaxPool(kernel_shape=[3], strides=[2])",
            "torch.nn.functional.max_pool1d(kernel_size=3, stride=2)", float32, {"refusal"});
  separates("tensorflow.ResizeBilinear", "tensorflow.ResizeBilinear(half_pixel_centers=true)", float32);
  separates("torch.nn.functional.interpolate", "torch.nn.functional.interpolate(mode='nearest-exact')",
            float32);
  const std::string aligned = "Resize(coordinate_transformation_mode=align_corners, nearest_mode=";
  separates("onnx." + aligned + "round_prefer_ceil)", "onnx." + aligned + "floor)", float32);
  separates("onnx." + aligned + "round_prefer_ceil)", "onnx." + aligned + "round_prefer_floor)", float32);
  separates_onnx("Resize(nearest_mode=floor)", all, {"value", "shape"});
  separates_onnx("Slice", all, {"shape"});
  separates("onnxruntime.Gather", "tensorflow.GatherV2", float32, {"refusal"}, {"0"});
  separates("onnx.ArgMax", "onnx.ArgMax(select_last_index=1)", float32);
  separates("torch.argmax(dim=0)", "tensorflow.ArgMax", float32, {"value"}, {"0"});
  separates_onnx("ReduceMax", int32, {"-2147483648 0"});
  separates_onnx("Gemm(beta=0)", float32);
}

}  // namespace
}  // namespace opsem::test::check_separation
