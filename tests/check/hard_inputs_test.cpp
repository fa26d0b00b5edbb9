// What the hard inputs promise: that every operator has some, of each kind, and the same ones everywhere.
#include "opsem/check/hard_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "opsem/check/reply.hpp"
#include "opsem/frameworks/catalog.hpp"
#include "opsem/io/literal.hpp"
#include "opsem/op/families/pointwise.hpp"

#include "support/answers.hpp"
#include "support/fnv.hpp"

namespace opsem::test::check_hard_inputs {
namespace {

using Trials = std::vector<Trial>;

Trials trials_of(const Operator& op, const TrialOptions& options = {}) {
  Trials all;
  const auto keep = [&](const Trial& trial) {
    all.push_back(trial);
    return true;
  };
  CHECK(told(for_each_trial(op, options, keep)) == "value");
  return all;
}

Trials trials_of(const std::string& op, const TrialOptions& options = {}) {
  return trials_of(find_open(op).value(), options);
}

std::string failure_of(const std::string& op, const TrialOptions& options = {}) {
  return told(for_each_trial(find_open(op).value(), options, [](const Trial& /*trial*/) { return false; }));
}

Status status_of(const Operator& op, const Trial& trial) {
  return reply_to(op.with(trial.attributes), trial.inputs).status;
}

/// Without those that are there to be refused.
Trials answered_trials(const Operator& op, const TrialOptions& options) {
  Trials all = trials_of(op, options);
  const auto is_refused = [&](const Trial& trial) { return !status_of(op, trial).has_outputs(); };
  all.erase(std::remove_if(all.begin(), all.end(), is_refused), all.end());
  CHECK(all.size() * 10 >= options.count * 9);
  return all;
}

Trials answered_trials(const std::string& op, const TrialOptions& options) {
  return answered_trials(find_open(op).value(), options);
}

template <class T>
std::vector<T> values_of(const Tensor& tensor) {
  std::vector<T> values;
  for (std::size_t at = 0; tensor.dtype() == dtype_of<T> && at < tensor.size(); ++at)
    values.push_back(tensor.at<T>(at));
  return values;
}

/// Every `x y` that meets in a call on tensors of one shape.
std::set<std::string> pairs_in(const Trials& trials) {
  std::set<std::string> pairs;
  for (const auto& [attributes, inputs] : trials) {
    for (std::size_t at = 0; inputs[0].shape() == inputs[1].shape() && at < inputs[0].size(); ++at)
      pairs.insert(detail::element_text(inputs[0], at) + ' ' + detail::element_text(inputs[1], at));
  }
  return pairs;
}

std::map<std::string, std::set<std::string>> attributes_in(const Trials& trials) {
  std::map<std::string, std::set<std::string>> values;
  for (const Trial& trial : trials) {
    for (const auto& [name, value] : trial.attributes) values[name].insert(to_string(value));
  }
  return values;
}

void check_has(const std::set<std::string>& found, const std::vector<std::string>& wanted) {
  for (const std::string& each : wanted) CHECK_MESSAGE(found.count(each) == 1, "none has ", each);
}

bool has_valued_trial(const std::string& name) {
  const auto op = find_open(name);
  bool has_value = false;
  const auto goes_on = [&](const Trial& trial) {
    has_value = status_of(*op, trial).answer() == Answer::value;
    return !has_value;
  };
  return op && for_each_trial(*op, {}, goes_on) && has_value;
}

TEST_CASE("every operator of the catalog has trials that it answers with values") {
  std::string elsewhere;
  for (const detail::Binding& binding : detail::catalog<void>()) {
    const std::string name = detail::full_name(binding.declaration);
    if (has_valued_trial(name)) continue;
    const bool is_openvino = binding.declaration.framework.name == "openvino";
    CHECK_MESSAGE(has_valued_trial(name + (is_openvino ? "/cpu" : "/cv18xx")), name);
    detail::append_item(elsewhere, binding.declaration.op);
  }
  // The reference backend has no kernel for these.
  CHECK(elsewhere ==
        "AvgPool, Convolution, ConvolutionBackpropData, Elu, GatherElements, GroupConvolution, "
        "GroupConvolutionBackpropData, tpu.LutBF16");
}

TEST_CASE("the first trials pair up signs, limits, and integers that floats skip") {
  check_has(pairs_in(trials_of("numpy.floor_divide", {dtypes::int32, 0, 2})),
            {"-3 2", "3 -2", "-3 -2", "0 -1", "7 0", "-2147483648 -1", "2147483647 2147483647", "16777217 1",
             "-16777217 2", "1 32"});
  check_has(pairs_in(trials_of("numpy.fmod", {dtypes::int64, 0, 2})),
            {"9007199254740993 2", "-9223372036854775808 -1", "4294967297 3", "2147483648 1"});
  check_has(pairs_in(trials_of("numpy.add", {dtypes::uint64, 0, 2})), {"18446744073709551615 1"});
  check_has(pairs_in(trials_of("numpy.maximum", {dtypes::float32, 0, 2})),
            {"nan 1.0", "1.0 nan", "-0.0 0.0", "0.0 -0.0", "inf -inf", "1e-45 1e-45", "3.4028235e+38 0.5",
             "1.0 0.1", "-2.5 0.49999997", "8388609.0 1.0"});
  CHECK(shown(hard_values(DType::bool_)) == "bool[2] [false, true]");
}

TEST_CASE("a zero divisor costs no other pair its answer, and has refused trials of its own") {
  const Operator op = find("torch.floor_divide").value();
  const TrialOptions options = {dtypes::int32, 0, 160};
  const auto answered = pairs_in(answered_trials(op, options));
  check_has(answered, {"-2147483648 2", "16777217 -1"});
  CHECK(answered.count("7 0") == 0);
  std::set<std::string> refusals;
  for (const Trial& trial : trials_of(op, options)) refusals.emplace(name_of(status_of(op, trial).refusal()));
  check_has(refusals, {"division_by_zero", "shape"});
}

TEST_CASE("a quantizer gets ties of its own scale, their neighbours, and values beyond both ends") {
  TrialOptions options = {dtypes::float32, 0, 1};
  options.fixed = {Tensor(), tensor("0.375"), tensor("int8:3")};
  std::map<std::string, int> kinds;
  for (const float x : values_of<float>(trials_of("onnx.QuantizeLinear", options).at(0).inputs[0])) {
    const double steps = static_cast<double>(x) / 0.375;
    const double beside = steps - std::floor(steps) - 0.5;
    if (beside == 0) ++kinds[std::fmod(std::floor(steps), 2) == 0 ? "even tie" : "odd tie"];
    if (beside != 0 && std::abs(beside) < 1e-4) ++kinds[beside < 0 ? "below a tie" : "above a tie"];
    if (steps + 3 > 127.5 || steps + 3 < -128.5) ++kinds[steps < 0 ? "too low" : "too high"];
  }
  for (const char* kind : {"even tie", "odd tie", "below a tie", "above a tie", "too low", "too high"})
    CHECK_MESSAGE(kinds[kind] >= 5, std::string(kind));
}

TEST_CASE("lengths leave every tail, and shapes are awkward") {
  std::set<std::int64_t> tails;
  std::set<std::string> kinds;
  for (const auto& [attributes, inputs] : answered_trials("numpy.add", {})) {
    const Shape& x = inputs[0].shape();
    const Shape& y = inputs[1].shape();
    if (x.rank() > 0) tails.insert(x[x.rank() - 1] % 16);
    kinds.insert(detail::concat("rank ", x.rank()));
    if (inputs[0].size() == 0) kinds.insert("empty");
    if (y.rank() > x.rank()) kinds.insert("y leads");
    if (inputs[1].type().weak) kinds.insert("Python scalar");
    if (inputs[0].dtype() != inputs[1].dtype() && !inputs[1].type().weak) kinds.insert("two types");
    const Shape sum = find("numpy.add")->infer({inputs[0].type(), inputs[1].type()})->front().shape;
    if (sum != x && sum != y) kinds.insert("both stretch");
    if (x == Shape{1, 2, 1, 2, 1, 2} && y == Shape{2, 1, 2, 1, 2, 1}) kinds.insert("in turns");
  }
  CHECK(tails.size() == 16);
  check_has(kinds, {"rank 0", "rank 1", "rank 4", "rank 5", "empty", "y leads", "Python scalar", "two types",
                    "both stretch", "in turns"});
}

TEST_CASE("axes count from both ends, and come in any order") {
  std::set<std::string> kinds;
  for (const auto& [attributes, inputs] : answered_trials("onnx.ReduceSum", {})) {
    const auto axes = inputs.size() > 1 ? values_of<std::int64_t>(inputs[1]) : std::vector<std::int64_t>();
    kinds.insert(inputs.size() > 1 ? detail::concat(axes.size(), " axes") : "omitted");
    if (axes.size() == 1) kinds.insert(detail::concat("axis ", axes[0]));
    if (axes.size() == 2 && axes[0] > axes[1] && axes[1] >= 0) kinds.insert("unsorted");
  }
  check_has(kinds, {"omitted", "0 axes", "3 axes", "axis 0", "axis 2", "axis -1", "axis -2", "unsorted"});
}

TEST_CASE("windows fit exactly, leave a rest, and hang over the end") {
  std::set<std::string> kinds;
  for (const Trial& trial : trials_of("onnxruntime.MaxPool(kernel_shape=[3], strides=[2])")) {
    const std::int64_t length = trial.inputs[0].shape()[2];
    kinds.insert(length < 3 ? "too short" : length == 3 ? "one" : length % 2 == 1 ? "exact" : "rest");
  }
  check_has(kinds, {"too short", "one", "exact", "rest"});
}

TEST_CASE("no order of a float sum overflows, though its terms come close") {
  const auto largest_in = [](const Tensor& input) {
    double largest = 0;
    for (const float value : values_of<float>(input))
      largest = std::isfinite(value) ? std::max<double>(largest, std::abs(value)) : largest;
    return largest;
  };
  const TrialOptions options = {dtypes::float32, 0, 150};
  std::vector<double> means;
  for (const Trial& trial : answered_trials("paddle.nn.functional.avg_pool2d(kernel_size=3)", options))
    means.push_back(9 * largest_in(trial.inputs[0]));
  std::vector<double> products;
  for (const auto& [attributes, inputs] : answered_trials("onnx.Gemm(alpha=8)", options))
    products.push_back(8 * static_cast<double>(inputs[0].shape()[1]) * largest_in(inputs[0]) *
                       largest_in(inputs[1]));
  for (const auto& sums : {means, products}) {
    CHECK(*std::max_element(sums.begin(), sums.end()) < std::numeric_limits<float>::max());
    CHECK(*std::max_element(sums.begin(), sums.end()) > 1e37);
  }
}

TEST_CASE("required attributes that are open vary, optional ones on request, and given ones never") {
  TrialOptions options = {dtypes::float32, 0, 80};
  auto chosen = attributes_in(answered_trials("onnx.AveragePool", options));
  CHECK(chosen.size() == 1);
  CHECK(chosen["kernel_shape"].size() > 12);
  options.vary_optional_attributes = true;
  chosen = attributes_in(answered_trials("onnx.AveragePool(count_include_pad=1)", options));
  for (const char* name : {"strides", "pads", "dilations", "auto_pad", "ceil_mode"})
    CHECK_MESSAGE(chosen[name].size() >= 2, std::string(name));
  CHECK(chosen.count("count_include_pad") == 0);
  CHECK(attributes_in(answered_trials("tflite.MUL", {dtypes::int8, 0, 30}))["output_scale"].size() > 15);
  CHECK(attributes_in(trials_of("onnx.Cast", {dtypes::float32, 0, 20}))["to"].size() == detail::dtype_count);
}

TEST_CASE("trials keep the types, dims and tensors that they are given") {
  TrialOptions options;
  options.count = 40;
  options.types = {parse_tensor_type("float16[1,2,?]").value()};
  options.fixed = {Tensor(), tensor("float16:[[[1,2,3],[4,5,6]]]")};
  std::set<std::int64_t> lengths;
  for (const auto& [attributes, inputs] : answered_trials("onnx.Conv", options)) {
    REQUIRE(inputs.size() == 2);
    CHECK(to_string(inputs[0].type()) == Mentions{"float16[1,2,"});
    CHECK(shown(inputs[1]) == shown(options.fixed[1]));
    lengths.insert(inputs[0].shape()[2]);
  }
  CHECK(lengths.size() > 4);
}

TEST_CASE("the types are those that the operator answers at its release") {
  CHECK(input_dtypes(*find("paddle.elementwise_floordiv@2.4")) == (dtypes::int32 | dtypes::int64));
  CHECK(input_dtypes(*find("jax.lax.round")) ==
        (dtypes::float16 | dtypes::bfloat16 | dtypes::float32 | dtypes::float64));
  CHECK(main_input(*find("onnx.Where")) == 1);
  CHECK(answered_trials("onnx.Clip(opset=6)", {dtypes::all, 0, 20}).at(0).inputs.size() == 1);
}

TEST_CASE("having no trial is an error that names the cause") {
  CHECK(failure_of("onnx.Round", {dtypes::int32}) ==
        Mentions{"invalid: found no input of int32 that onnx.Round"});
  CHECK(failure_of("onnx.Round", {dtypes::all, 0, 0}) == Mentions{"must be at least 1"});
  CHECK(failure_of("openvino.AvgPool") == Mentions{"try openvino.AvgPool@2026.5.1/cpu"});
  TrialOptions options;
  options.types = {{DType::int32, {2}}, {DType::int32, {3}}};
  CHECK(failure_of("numpy.add", options) == Mentions{"[2] with [3]"});
  CHECK(failure_of("numpy.abs", options) == Mentions{"2 are given"});
  options.types = {{DType::int32, {std::numeric_limits<std::int64_t>::max()}}};
  CHECK(failure_of("numpy.abs", options) == Mentions{"cannot be tried in the shape"});
}

Operator rectified_convolution() {
  return as_operator({{{"x"}, {"weights"}, {"addend"}},
                      {},
                      {{*find("onnx.Relu"), {"x"}, {"positive"}},
                       {*find("onnx.Conv(strides=[2,2])"), {"positive", "weights"}, {"sums"}},
                       {*find("onnx.Add"), {"sums", "addend"}, {"y"}}},
                      {"y"}})
      .value();
}

TEST_CASE("a graph's inputs suit the nodes that read them") {
  std::set<std::string> shapes;
  for (const Trial& trial : answered_trials(rectified_convolution(), {dtypes::float32, 0, 40})) {
    CHECK(trial.inputs[0].shape().rank() == 4);
    shapes.insert(to_string(trial.inputs[1].type()));
  }
  CHECK(shapes.size() > 15);

  const auto floored =
      as_operator({{{"x"}, {"y"}},
                   {},
                   {{*find("onnx.Div"), {"x", "y"}, {"q"}}, {*find("onnx.Floor"), {"q"}, {"z"}}},
                   {"z"}});
  CHECK(!contains(input_dtypes(*floored), DType::int32));
  check_has(pairs_in(trials_of(*floored, {dtypes::float32, 0, 2})), {"1.0 0.1", "-1.0 inf"});
}

namespace toy {

using namespace vocabulary;  // NOLINT(google-build-using-namespace)

constexpr auto divide = declare<families::Binary>(
    {"toy"}, "divide", BroadcastRule::numpy, accepts(int16), refuses(Hazard::zero_divisor),
    choice("round", "zero|down", "required"), TruncDiv{}, when("round", "down", FloorDiv{}));

}  // namespace toy

TEST_CASE("an operator of one's own gets the same kinds") {
  const Operator closed = bind<dtypes::int16>(toy::divide, {{"round", "zero"}}).value();
  const Operator open = Operator::open_from(closed.binding(), {}, {}, {}).value();
  CHECK(input_dtypes(open) == dtypes::int16);
  const Trials trials = answered_trials(open, {dtypes::all, 0, 20});
  check_has(pairs_in(trials), {"-3 2", "-32768 -1"});
  check_has(attributes_in(trials)["round"], {"zero", "down"});
}

/// Of all that a trial holds.
std::uint64_t checksum(const Trials& trials) {
  Fnv hash;
  const auto add = [&](const std::string& text) { hash.add(text + ';'); };
  for (const auto& [attributes, inputs] : trials) {
    add(to_string(OperatorName{{}, {}, {}, attributes}));
    for (const Tensor& input : inputs) {
      add(shown(input));
      if (const auto& scaling = input.type().quantization) {
        add(to_string(AttributeValue::list_of(scaling->scales())));
        add(to_string(AttributeValue::list_of(scaling->zero_points())));
      }
    }
  }
  return hash.sum;
}

TEST_CASE("a seed chooses the trials, and a larger count only adds to them") {
  const Trials few = trials_of("onnx.Slice", {dtypes::all, 1, 20});
  Trials more = trials_of("onnx.Slice", {dtypes::all, 1, 40});
  more.resize(few.size());
  CHECK(checksum(few) == checksum(more));
  CHECK(checksum(few) != checksum(trials_of("onnx.Slice", {dtypes::all, 2, 20})));
}

// These sums come from opsem itself: they show only that every compiler and CPU draws the same inputs. They
// change with the generators, or with what one of these operators accepts.
TEST_CASE("the trials are the same on every platform") {
  const std::vector<std::pair<std::vector<std::string>, std::uint64_t>> groups = {
      {{"torch.div@2.10", "paddle.elementwise_mod@2.6", "onnx.Cast", "onnx.Clip", "onnx.Where"},
       0x47E763AC30AD4840},
      {{"onnx.QuantizeLinear", "torch.quantize_per_channel", "tflite.DEQUANTIZE", "tflite.ADD",
        "openvino.FakeQuantize", "paddle.quantize_linear", "tosa.RESCALE", "opsem.requantize"},
       0xC095EC361C2E87CC},
      {{"onnx.ConvTranspose", "onnx.Gemm", "tensorflow.Conv2D", "tflite.CONV_2D", "onnx.QLinearMatMul"},
       0x85E640EA38AC49FC},
      {{"onnx.MaxPool", "tflite.AVERAGE_POOL_2D", "onnx.ReduceMean", "onnx.Resize",
        "torch.nn.functional.interpolate"},
       0x1CEAE6D7DE3D45EA},
      {{"onnx.Gather", "onnx.Slice", "onnx.Pad", "onnx.Reshape", "onnx.Transpose", "onnx.Unsqueeze"},
       0xCBBF7733E5FFE992},
      {{"tpu_mlir.tpu.Add", "tpu_mlir.tpu.Cast", "tpu_mlir.tpu.RequantIntAxis"}, 0x598DFFFDF44C96A5}};
  const TrialOptions options = {dtypes::int8 | dtypes::int32 | dtypes::float32, 7, 48, true};
  for (const auto& [names, expected] : groups) {
    std::uint64_t sum = 0;
    for (const std::string& name : names) sum = sum * 31 + checksum(trials_of(name, options));
    const std::string first = names.front();
    CHECK_MESSAGE(sum == expected, first, " and the others of its group");
  }
  CHECK(checksum(trials_of(rectified_convolution(), options)) == 0xA45A6524E748DBC6);
}

}  // namespace
}  // namespace opsem::test::check_hard_inputs
