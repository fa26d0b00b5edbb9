#include "opsem/check/diff.hpp"

#include <sstream>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/io/graph_file.hpp"
#include "opsem/io/literal.hpp"

#include "proofs.hpp"
#include "support/answers.hpp"

namespace opsem::test::check_diff {
namespace {

namespace diffing = detail::diffing;
using detail::concat;

/// A name, or the text of a graph file.
Operator side(const std::string& text) {
  if (text[0] != '{') return find_open(text).value();
  std::istringstream stream(text);
  return as_operator(read_graph(stream).value()).value();
}

DiffOptions on(DTypeSet dtypes, std::size_t count = 200) { return {{dtypes, 0, count}}; }

DiffReport report_of(const std::string& a, const std::string& b, const DiffOptions& options) {
  INFO(a, " against ", b);
  const auto report = diff(side(a), side(b), options);
  REQUIRE(told(report.status()) == "value");
  return *report;
}

std::string verdict(const std::string& a, const std::string& b, const DiffOptions& options) {
  return std::string(name_of(report_of(a, b, options).verdict));
}

std::string error(const std::string& a, const std::string& b, const DiffOptions& options = on(dtypes::all)) {
  return told(diff(side(a), side(b), options).status());
}

/// `inputs: A's answer / B's answer; causes`, once a fresh evaluation has confirmed the answers.
std::string found(const std::string& a, const std::string& b, const DiffOptions& options = on(dtypes::all)) {
  const DiffReport report = report_of(a, b, options);
  if (!report.difference) return std::string(name_of(report.verdict));
  std::string text;
  for (const Tensor& input : report.difference->a.inputs) text += diffing::literal_of(input) + ' ';
  for (const DiffCall* call : {&report.difference->a, &report.difference->b}) {
    const std::string reply = diffing::reply_text(call->reply);
    CHECK(diffing::reply_text(reply_to(call->op, call->inputs)) == reply);
    text += concat(call == &report.difference->a ? "-> " : " / ", reply);
  }
  for (const Cause& cause : report.difference->causes) text += "; " + to_string(cause);
  return text;
}

/// A graph of one node, on `x` and `y`.
std::string graph(const std::string& node, const std::string& inputs = R"("x", "y")",
                  const std::string& constants = "") {
  return concat(R"({"inputs": [)", inputs, R"(], "constants": {)", constants, R"(}, "nodes": [{)", node,
                R"(, "inputs": ["x", "y"], "outputs": ["z"]}], "outputs": ["z"]})");
}

TEST_CASE("diff finds the smallest input, and names the rule") {
  CHECK(found("paddle.elementwise_floordiv@2.4", "openvino.Divide(m_pythondiv=true)") ==
        "int32:-1 int32:2 -> int32:0 / int32:-1; quotient rounding: toward zero against floor");
  CHECK(found("onnx.Mod(fmod=0)", "onnx.Mod(fmod=1)") ==
        Mentions{"int32:-1 int32:2 -> int32:1 / int32:-1; the remainder's sign: the divisor's against the "
                 "dividend's"});
  CHECK(found("numpy.floor_divide", "tensorflow.FloorDiv", on(dtypes::float32)) ==
        Mentions{"float32:1.0 float32:0.1 -> float32:9.0 / float32:10.0; arithmetic: "});
  CHECK(found("onnx.Softmax(opset=11, axis=1)", "onnx.Softmax(opset=13, axis=1)") ==
        Mentions{"-> float32:[[[0.5, 0.5]]] / float32:[[[1.0, 1.0]]]; normalizes over: "});
  CHECK(found("numpy.clip", "tensorflow.ClipByValue") ==
        "int32:0 int32:1 int32:0 -> int32:0 / int32:1; crossed bounds: the upper one wins against the lower "
        "one wins");
  CHECK(found("tpu_mlir.top.Add(do_relu=true)", "numpy.add", on(dtypes::float32)) ==
        Mentions{"-> float32:0.0 / float32:-1.0; the attribute do_relu: true against none"});
  CHECK(found("numpy.add", "tflite.ADD", on(dtypes::float32)) == Mentions{"bound: none against "});
  CHECK(found("onnx.ReduceMax", "onnxruntime.ReduceMax") ==
        Mentions{"float32:[0.0, nan] -> float32:[nan] / float32:[0.0]; NaN in a set"});
}

TEST_CASE("diff finds a difference in shape, in type, in refusal and in what is specified") {
  const auto kind = [](const char* a, const char* b, DTypeSet dtypes) {
    return name_of(report_of(a, b, on(dtypes)).difference.value().kind);
  };
  CHECK(kind("torch.argmax", "onnx.ArgMax", dtypes::int32) == "shape");
  CHECK(kind("numpy.true_divide", "torch.div", dtypes::int32) == "type");
  CHECK(kind("numpy.floor_divide", "torch.floor_divide", dtypes::uint8) == "refusal");
  CHECK(kind("numpy.remainder", "onnx.Mod", dtypes::uint8) == "unspecified");
  CHECK(found("paddle.elementwise_add(axis=1)", "openvino.Add(auto_broadcast=pdpd, axis=1)") ==
        Mentions{"broadcast: Paddle's axis rule against OpenVINO's PDPD rule"});
}

TEST_CASE("diff varies open attributes, and carries them to a side that takes them as inputs") {
  const DiffReport report = report_of("torch.quantize_per_tensor", "onnx.QuantizeLinear", on(dtypes::all));
  const Discrepancy& difference = report.difference.value();
  CHECK(to_string(difference.causes.at(0)) ==
        "scaling: multiplication by the reciprocal against division by the scale");
  CHECK(diffing::has_name(report.coverage.attributes, "output_scale"));
  const auto x = difference.b.inputs.at(0).at<float>(0);
  const auto scale = difference.b.inputs.at(1).at<float>(0);
  CHECK(scale == static_cast<float>(difference.a.op.meaning().attribute("output_scale")->reals()[0]));
  CHECK(std::nearbyint(x / scale) != std::nearbyint(x * (1 / scale)));

  DiffOptions images = on(dtypes::all, 50);
  images.inputs.types = {parse_tensor_type("float32[?,?,?,?]").value()};
  CHECK(found("torch.nn.functional.max_pool2d", "onnx.MaxPool", images) ==
        Mentions{"default stride: the kernel's size against 1"});
  CHECK(found("torch.nn.functional.interpolate", "onnx.Resize", on(dtypes::float32, 50)) ==
        Mentions{"source coordinate: i / scale against (i + 0.5) / scale - 0.5"});
  CHECK(found("tensorflow.ResizeNearestNeighbor(align_corners=true)",
              "onnx.Resize(coordinate_transformation_mode=align_corners, nearest_mode=floor)",
              on(dtypes::int32, 50)) == Mentions{"nearest rounding: to nearest, ties up; against down"});
}

TEST_CASE("diff varies optional attributes only when asked") {
  const char* const old = "onnxruntime.AveragePool(opset=18, ceil_mode=1, count_include_pad=1)";
  const char* const recent = "onnxruntime.AveragePool(opset=21, ceil_mode=1, count_include_pad=1)";
  DiffOptions options = on(dtypes::float32);
  CHECK(verdict(old, recent, options) == "no_difference_found");  // at stride 1, ceil_mode adds no window
  options.inputs.vary_optional_attributes = true;
  CHECK(verdict(old, recent, options) == "differ");
}

TEST_CASE("diff lists apart what the source does not define") {
  const DiffReport report = report_of("paddle.floor_divide@2.6", "numpy.floor_divide", on(dtypes::int32));
  CHECK(report.verdict == DiffVerdict::no_difference_found);
  CHECK(report.coverage.dtypes == dtypes::int32);
  CHECK(report.coverage.elements > 10'000);
  CHECK(to_string(report) ==
        Mentions{"(the lowest value divided by -1), such as x = int32:-2147483648  y = int32:-1"});
  CHECK(to_string(report) == Mentions{"(a zero divisor), such as x = int32:0  y = int32:0"});
}

TEST_CASE("diff proves equality from the rules") {
  const DiffOptions few = on(dtypes::all, 30);
  CHECK(verdict("torch.div(rounding_mode=floor)", "torch.floor_divide", few) == "proved_equal");
  CHECK(verdict("onnx.Softmax(opset=13)", "onnx.Softmax(opset=21)", few) == "proved_equal");
  CHECK(verdict("opsem.requantize(scheme=gemmlowp)", "opsem.requantize(scheme=double_rounding)", few) ==
        "proved_equal");
  const std::string add = graph(R"("op": "numpy.add")");
  CHECK(verdict(add, "numpy.add", few) == "proved_equal");
  CHECK(verdict(add, add, few) == "proved_equal");
}

TEST_CASE("the rules give no proof for pairs that differ, however little is searched") {
  const std::string pairs[][2] = {
      {"paddle.elementwise_floordiv@2.4", "paddle.elementwise_floordiv@2.5"},
      {"paddle.elementwise_add(axis=1)", "paddle.elementwise_add(axis=0)"},
      {"openvino.Divide(m_pythondiv=true)", "openvino.Divide/cpu(m_pythondiv=true)"},
      {"onnx.Add(opset=14)", "onnx.Add(opset=13)"},
      {"onnx.Softmax(opset=11, axis=1)", "onnx.Softmax(opset=13, axis=1)"},
      {"onnx.LeakyRelu(alpha=0.1)", "onnx.LeakyRelu(alpha=0.100001)"},
      {"onnx.LeakyRelu(alpha=0.0)", "onnx.LeakyRelu(alpha=-0.0)"},
      {"onnx.Cast(to=float16)", "onnxruntime.Cast(to=float16)"},
      {"onnx.Cast(to=int8)", "onnx.Cast(to=uint8)"},
      {"onnx.Slice", "onnxruntime.Slice"},
      {"numpy.add", "tensorflow.AddV2"},
      {"tflite.ADD", "tflite.ADD/optimized"},
      {"tflite.FULLY_CONNECTED", "litert.FULLY_CONNECTED"},
      {"tflite.DEPTHWISE_CONV_2D", "tflite.DEPTHWISE_CONV_2D/optimized"},
      {"opsem.requantize(scheme=tvm_upward)", "opsem.requantize(scheme=tvm_to_nearest)"},
      {"opsem.matmul", "opsem.matmul(accumulation=saturating_pairs)"},
      {graph(R"("op": "onnx.Mod")"), graph(R"("op": "onnx.Mod", "attrs": {"fmod": 1})")},
      {graph(R"("op": "onnx.Sub")"), graph(R"("op": "onnx.Sub")", R"("y", "x")")},
      {"onnx.Sub", graph(R"("op": "onnx.Sub")", R"("y", "x")")},
      {graph(R"("op": "onnx.Add")"), graph(R"("op": "onnx.Add")", R"("x", {"name": "y", "shape": [3]})")},
      {graph(R"("op": "onnx.Add")", R"("x")", R"("y": "0.0")"),
       graph(R"("op": "onnx.Add")", R"("x")", R"("y": "-0.0")")}};
  for (const auto& pair : pairs) {
    INFO(pair[0], " against ", pair[1]);
    CHECK_FALSE(diffing::same_rules(side(pair[0]), side(pair[1]), dtypes::all, {}));
  }
  CHECK_FALSE(
      diffing::same_rules(side("onnx.Mod"), side(graph(R"("op": "onnx.Mod")")), dtypes::all, {"fmod"}));
}

TEST_CASE("operators that the rules prove equal do answer alike") {
  CHECK(check_proofs(
            {"paddle.floor_divide", "torch.floor_divide", "openvino.Divide", "onnx.Div", "onnxruntime.Div",
             "tflite.QUANTIZE", "litert.QUANTIZE", "onnx.MaxPool", "onnxruntime.MaxPool"},
            {dtypes::all, dtypes::int32}) > 20);
}

TEST_CASE("so do all in the catalog, which takes minutes" * doctest::skip()) {
  const auto names = operator_names();
  const std::size_t proofs =
      check_proofs({names.begin(), names.end()}, {dtypes::all, dtypes::int32, dtypes::float16});
  MESSAGE(proofs, " proofs");
  CHECK(proofs > 1000);
}

TEST_CASE("approximate results of two implementations are never proved equal") {
  const DiffReport report = report_of("torch.softmax@2.9", "torch.softmax@2.10", on(dtypes::float32, 30));
  CHECK(report.verdict == DiffVerdict::no_difference_found);
  CHECK(to_string(report) == Mentions{"the rules are the same, but leave each side its own last bits"});
  CHECK(to_string(report) == Mentions{"torch.softmax@2.9 is assumed to be like 2.10"});
}

TEST_CASE("a sweep is a proof only if nothing else is left to try") {
  const DiffReport report = report_of("torch.floor_divide", "numpy.floor_divide", on(dtypes::int8));
  CHECK(report.proof == "every input was tried, for tensors of int8");
  CHECK(report.coverage.sweeps.at(0).tried == 65'536);
  CHECK(report.coverage.sweeps.at(0).left_out == 256);  // a zero divisor

  // They agree on every value. A search might miss the shapes on which they do not.
  const auto shapes_matter = [](const char* a, const char* b) {
    const Tensors inputs = {tensor("int8:[[1,2]]"), tensor("int8:[[3,4]]")};
    const auto call = [&](const char* name) {
      return DiffCall{side(name), inputs, reply_to(side(name), inputs)};
    };
    return !diffing::shapes_cannot_matter(call(a), call(b));
  };
  CHECK(shapes_matter("paddle.elementwise_add(axis=0)", "numpy.add"));
  CHECK(shapes_matter("numpy.add", "tensorflow.AddV2"));
  CHECK(shapes_matter("numpy.add", "openvino.Add(auto_broadcast=none)"));
  CHECK_FALSE(shapes_matter("tensorflow.AddV2", "numpy.add"));
  CHECK(verdict("numpy.add", "tensorflow.AddV2", on(dtypes::int8)) != "proved_equal");
  CHECK(verdict("paddle.elementwise_add(axis=1)", "numpy.add", on(dtypes::int8, 1)) != "proved_equal");

  // Scales are left open, and int16 has too many pairs.
  CHECK(verdict("tflite.DEQUANTIZE", "onnx.DequantizeLinear", on(dtypes::int8)) != "proved_equal");
  CHECK(verdict("torch.floor_divide", "numpy.floor_divide", on(dtypes::int16)) == "no_difference_found");
}

TEST_CASE("a sweep finds the one value that no search would") {
  const std::string needle =
      R"({"inputs": ["x"], "constants": {"k": "int16:12345", "zero": "int16:0"}, "nodes": [
      {"op": "numpy.equal", "inputs": ["x", "k"], "outputs": ["hit"]},
      {"op": "numpy.where", "inputs": ["hit", "zero", "x"], "outputs": ["kept"]},
      {"op": "numpy.negative", "inputs": ["kept"], "outputs": ["z"]}], "outputs": ["z"]})";
  CHECK(found("numpy.negative", needle, on(dtypes::int16)) ==
        Mentions{"int16:12345 -> int16:-12345 / int16:0"});
}

TEST_CASE("shards cover every input once, and count those that differ") {
  // A quarter rounded twice is too high where a positive x is 1 modulo 4, and too low where a negative one
  // is 2.
  const char* const twice = "opsem.requantize(scheme=double_rounding, input_scale=0.25, output_dtype=int32)";
  const char* const once = "opsem.requantize(scheme=single_rounding, input_scale=0.25, output_dtype=int32)";
  DiffOptions options = on(dtypes::int32, 10);
  options.exhaustive = true;
  std::uint64_t done = 0;
  options.progress = [&](std::uint64_t so_far, std::uint64_t /*total*/) { done = so_far; };
  for (const std::int64_t index : {1, 4096}) {
    options.shard = {index, 4096};
    const Sweep sweep = report_of(twice, once, options).coverage.sweeps.at(0);
    CHECK(sweep.total == std::uint64_t{1} << 32);
    CHECK(sweep.tried == 1U << 20);
    CHECK(sweep.differing == 1U << 18);
    CHECK(done == sweep.tried);
  }

  // Truncation and floor part where the signs differ and there is a remainder.
  std::uint64_t inexact = 0;
  for (int x = -128; x < 128; ++x) {
    for (int y = -128; y < 128; ++y) inexact += y != 0 && x % y != 0 && (x < 0) != (y < 0) ? 1U : 0U;
  }
  options.inputs.dtypes = dtypes::int8;
  Sweep sum;
  for (const std::int64_t index : {1, 2, 3}) {
    options.shard = {index, 3};
    const Sweep part =
        report_of("torch.floor_divide", "torch.div(rounding_mode=trunc)", options).coverage.sweeps.at(0);
    sum.tried += part.tried;
    sum.left_out += part.left_out;
    sum.differing += part.differing;
  }
  CHECK(sum.tried == 65'536);
  CHECK(sum.left_out == 256);
  CHECK(sum.differing == inexact);

  options.inputs.count = 200;
  CHECK(verdict("torch.floor_divide", "numpy.floor_divide", options) == "no_difference_found");  // one shard
}

TEST_CASE("a sweep of floats takes NaNs as equal, zeros by their sign, and leaves out what is unspecified") {
  DiffOptions options = on(dtypes::float16, 10);
  options.exhaustive = true;
  constexpr std::uint64_t nans = std::uint64_t{2} * 1023;
  CHECK(report_of("numpy.negative", "numpy.abs", options).coverage.sweeps.at(0).differing ==
        (65'536 - nans) / 2);

  // Only the NaNs and the two infinities have no int32.
  const Sweep cast =
      report_of("onnx.Cast(to=int32)", "jax.lax.convert_element_type(new_dtype=int32)", options)
          .coverage.sweeps.at(0);
  CHECK(cast.left_out == nans + 2);
  CHECK(cast.differing == 0);
  CHECK(report_of("jax.lax.convert_element_type(new_dtype=int32)", "onnx.Cast(to=int32)", options)
            .coverage.sweeps.at(0)
            .differing == nans + 2);
}

TEST_CASE("a graph stands on either side, and its declared types are the domain") {
  const std::string truncating =
      graph(R"("op": "onnx.Div")", R"({"name": "x", "dtype": "int64", "shape": [2]}, "y")");
  const DiffReport report = report_of("numpy.floor_divide", truncating, on(dtypes::all));
  CHECK(to_string(report) == Mentions{"x is always int64[2]"});
  CHECK(report.coverage.dtypes == dtypes::int64);
  CHECK(found(truncating, "numpy.floor_divide") ==
        Mentions{"quotient rounding, at node 0 (z): toward zero against floor"});
}

TEST_CASE("the cause lies in the step that changes something") {
  const std::string floored = R"({"inputs": ["x", "y"], "nodes": [
      {"op": "openvino.Divide", "attrs": {"m_pythondiv": false}, "inputs": ["x", "y"], "outputs": ["q"]},
      {"op": "openvino.Floor", "inputs": ["q"], "outputs": ["z"]}], "outputs": ["z"]})";
  CHECK(found("numpy.floor_divide", floored, on(dtypes::int32, 50)) ==
        Mentions{"quotient rounding, at node 0 (q): floor against toward zero"});
}

TEST_CASE("an input that is held need not be one of B's") {
  DiffOptions options = on(dtypes::int32);
  options.inputs.fixed = {Tensor(), tensor("2")};
  CHECK(found("numpy.floor_divide", graph(R"("op": "onnx.Div")", R"("x")", R"("y": "2")"), options) ==
        Mentions{"int32:-1 int32:2 -> int32:-1 / int32:0"});
}

TEST_CASE("diff fails where there is nothing to compare") {
  CHECK(error("numpy.add", "numpy.negative") == Mentions{"different numbers of inputs"});
  CHECK(error("onnx.And", "onnx.Div") == Mentions{"no type in common"});
  CHECK(error("onnx.Div", "onnx.Div", on(dtypes::boolean)) == Mentions{"no type in common among bool"});
  CHECK(error("tensorflow.MaxPool", "onnx.MaxPool", on(dtypes::float32, 20)) ==
        Mentions{"kernel_shape is required"});
  CHECK(error("numpy.add", "numpy.add", on(dtypes::all, 0)) == Mentions{"no pass"});

  DiffOptions options = on(dtypes::int32, 20);
  options.filter = [](const Trial& /*trial*/) { return false; };
  CHECK(error("numpy.add", "numpy.add", options) == Mentions{"no input could be compared"});
  options.filter = {};
  options.inputs.fixed = {Tensor(), tensor("0")};
  CHECK(error("torch.floor_divide", "torch.floor_divide", options) == Mentions{"a zero divisor"});

  options.inputs.fixed = {tensor("int32:[]")};
  CHECK(error("numpy.negative", "torch.neg", options) == Mentions{"every result is empty"});

  options = on(dtypes::int64, 20);
  options.exhaustive = true;
  CHECK(error("numpy.add", "torch.add", options) == Mentions{"at most 32 bits"});
  CHECK(error("onnx.Softmax", "onnx.Softmax", options) == Mentions{"one element of each input"});
  options.inputs.dtypes = dtypes::int8;
  options.shard = {1, 1000};
  CHECK(error("numpy.add", "torch.add", options) == Mentions{"shard 1 of 1000 is empty"});
}

}  // namespace
}  // namespace opsem::test::check_diff
