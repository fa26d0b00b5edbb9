// Replays what the real TPU-MLIR made of one-operator models. OPSEM_LOWERINGS names a folder of fresh ones.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/check/compare.hpp"
#include "opsem/convert/lower.hpp"
#include "opsem/convert/targets/bm1684x.hpp"
#include "opsem/convert/targets/cv18xx.hpp"
#include "opsem/graph/local_memories.hpp"
#include "opsem/graph/values.hpp"
#include "opsem/io/calibration_table.hpp"
#include "opsem/io/case_file.hpp"
#include "opsem/op/local_operator.hpp"

#include "support/answers.hpp"

namespace opsem::test::convert_tpu_mlir {
namespace {

using detail::Json;

struct Counts {
  std::size_t models = 0;
  std::size_t weights = 0;
  std::size_t elements = 0;
  std::size_t buffers = 0;
};

std::string name_of_op(const Node& node) { return node.op.name().substr(0, node.op.name().find('@')); }

std::string type_text(const TensorType& type) { return detail::type_json(type).dump(); }

class Replay {
 public:
  Replay(const Json& recorded, Counts& counts)
      : recorded_(recorded), model_(detail::case_from_json(recorded, 0)), counts_(counts) {}

  void run() {
    INFO(model_.id);
    REQUIRE(told(model_.status) == "value");
    const Operator op = find(recorded_["op"].get<std::string>(), model_.name.attributes).value();
    TensorTypes types;
    for (const Tensor& input : model_.inputs) types.push_back(input.type());
    CHECK(op.flops(types).value() == recorded_["flops"].get<std::int64_t>());

    const auto lowered =
        lower(graph_for(op), is_cv18xx() ? targets::cv18xx() : targets::bm1684x(), options());
    CHECK(told(lowered.status()) == "value");
    if (!lowered) return;
    const auto values = evaluate_values(lowered->graph, activations_);
    CHECK(told(values.status()) == "value");
    if (!values) return;
    values_ = *values;
    for (const auto& constant : lowered->graph.constants) constants_.insert(constant.name);
    compare_nodes(lowered->graph);
    ++counts_.models;
  }

 private:
  bool is_cv18xx() const { return model_.name.backend == "cv18xx"; }

  Graph graph_for(const Operator& op) {
    Graph graph = {{}, {}, {{op, {}, {"y"}}}, {"y"}};
    const Json& weights = recorded_["weights"];
    for (std::size_t index = 0; index < model_.inputs.size(); ++index) {
      const Tensor& input = model_.inputs[index];
      const std::string name = input.type().omitted() ? "" : detail::concat('x', index);
      graph.nodes[0].inputs.push_back(name);
      if (std::count(weights.begin(), weights.end(), index) != 0) {
        graph.constants.push_back({name, input});
      } else if (!name.empty()) {
        graph.inputs.push_back({name, input.type()});
        activations_.push_back(input);
      }
    }
    return graph;
  }

  LowerOptions options() const {
    const std::string mode = recorded_["mode"];
    LowerOptions chosen;
    chosen.precision = mode == "INT8"   ? DType::int8
                       : mode == "BF16" ? DType::bfloat16
                       : mode == "F16"  ? DType::float16
                                        : DType::float32;
    chosen.asymmetric = recorded_["asymmetric"].get<bool>();
    std::istringstream table(recorded_["calibration"].get<std::string>());
    if (mode == "INT8") chosen.calibration = read_calibration_table(table).value();
    return chosen;
  }

  /// The two place their casts in another order, so each of the tool's nodes is paired with the first that
  /// has its operator and its result's type.
  void compare_nodes(const Graph& graph) {
    std::vector<std::string> ours;
    std::vector<std::string> theirs;
    for (const Node& node : graph.nodes)
      ours.push_back(name_of_op(node) + type_text(values_.at(node.outputs[0]).type()));
    for (const Json& node : recorded_["nodes"])
      theirs.push_back(node["op"].get<std::string>() +
                       type_text(detail::type_from_json(node["output"]).value()));
    const bool same = std::is_permutation(ours.begin(), ours.end(), theirs.begin(), theirs.end());
    CHECK_MESSAGE(same, Json(ours).dump(), "\nagainst ", Json(theirs).dump());
    for (std::size_t index = 0; same && index < theirs.size(); ++index) {
      const auto match = std::find(ours.begin(), ours.end(), theirs[index]);
      match->clear();
      INFO(theirs[index]);
      compare_node(graph.nodes[static_cast<std::size_t>(match - ours.begin())], recorded_["nodes"][index]);
    }
  }

  void compare_node(const Node& node, const Json& theirs) {
    compare_attributes(node.op, theirs["attrs"]);
    for (std::size_t index = 0; index < theirs["weights"].size(); ++index) {
      if (theirs["weights"][index].is_null()) continue;
      INFO("input ", index);
      const bool has_input = index < node.inputs.size() && !node.inputs[index].empty();
      CHECK(has_input);
      if (has_input) counts_.weights += compare_values(node.inputs[index], theirs["weights"][index]);
    }
    if (theirs["output"].contains("data"))
      counts_.elements += compare_values(node.outputs[0], theirs["output"]);
    if (theirs.contains("buffer")) compare_buffer(node, theirs["buffer"]);
  }

  /// The tool leaves attributes of the Top operator on the Tpu one, which does not take them.
  static void compare_attributes(const Operator& op, const Json& theirs) {
    const auto text = [](const Operator& of, const std::string& name) {
      const AttributeValue* value = of.meaning().attribute(name);
      return value != nullptr ? to_string(*value) : "absent";
    };
    for (const auto& item : theirs.items()) {
      INFO(item.key());
      const auto changed = op.with({{item.key(), detail::attribute_from_json(item.value()).value()}});
      if (changed) CHECK(text(op, item.key()) == text(*changed, item.key()));
      if (detail::is_one_of(item.key(), "multiplier|multipliers|rshift|rshifts")) CHECK(changed);
    }
  }

  std::size_t compare_values(const std::string& name, const Json& theirs) const {
    const Tensor& got = values_.at(name);
    const Tensor want = detail::tensor_from_json(theirs).value();
    const bool alike = got.dtype() == want.dtype() && got.size() == want.size();
    CHECK_MESSAGE(alike, name, " is ", to_string(got.type()), ", not ", to_string(want.type()));
    const auto differing = alike ? detail::differing_positions(got, want) : detail::Vector<std::size_t>();
    if (!differing.empty()) {
      FAIL_CHECK(differing.size(), " elements of ", name, " differ; at ", differing[0], " it has ",
                 reals_of(got)[differing[0]], ", not ", reals_of(want)[differing[0]]);
    }
    return want.size();
  }

  void compare_buffer(const Node& node, const Json& theirs) {
    TensorTypes types;
    for (const std::string& name : node.inputs) {
      types.push_back(name.empty() ? TensorType() : values_.at(name).type());
      if (constants_.count(name) != 0) types.back().constant = values_.at(name).view();
      if (theirs.contains("shape") && types.back().shape == values_.at(node.outputs[0]).shape()) {
        types.back().shape = Shape::of(theirs["shape"].get<std::vector<std::int64_t>>());
        types.back().constant.reset();
      }
    }
    const auto local = LocalOperator::of(node.op, types);
    CHECK(told(local.status()) == "value");
    if (!local) return;
    Box box = whole_box(local->output().shape);
    for (std::size_t axis = 0; theirs.contains("tile") && box.size() == 4 && axis < 4; ++axis)
      box[axis].end = theirs["tile"][axis];
    const LocalMemory memory = is_cv18xx() ? local_memories::cv183x : local_memories::bm1684x;
    CHECK(local->buffer_bytes(local->tile(box).value(), memory) == theirs["bytes"].get<std::int64_t>());
    ++counts_.buffers;
  }

  const Json& recorded_;
  Case model_;
  Counts& counts_;
  Tensors activations_;
  NamedTensors values_;
  std::set<std::string> constants_;
};

TEST_CASE("opsem lowers as TPU-MLIR lowers") {
  const char* fresh = std::getenv("OPSEM_LOWERINGS");  // NOLINT(concurrency-mt-unsafe): no other thread runs
  Counts counts;
  for (const auto& entry :
       std::filesystem::directory_iterator(fresh != nullptr ? fresh : OPSEM_CASES "/tpu_mlir/lowerings")) {
    std::ifstream stream(entry.path());
    for (detail::JsonStream models(stream); models.more();) Replay(models.next().value(), counts).run();
  }
  CHECK(counts.models > 0);
  if (fresh == nullptr) CHECK(counts.buffers > 100);
  if (fresh != nullptr) {
    MESSAGE(counts.models, " models: ", counts.weights, " weights and table entries, ", counts.elements,
            " results and ", counts.buffers, " buffer sizes compared");
  }
}

Result<Lowered> lowered_alone(const char* op, const Shape& x, const Target& target, DType precision,
                              const Reals& weights = {}) {
  Graph graph = {{{"x", {DType::float32, x}}}, {}, {{find(op).value(), {"x"}, {"y"}}}, {"y"}};
  if (!weights.empty()) {
    graph.constants.push_back({"w", tensor_of_reals(DType::float32, {2, 1}, weights).value()});
    graph.nodes[0].inputs.emplace_back("w");
  }
  LowerOptions options;
  options.precision = precision;
  std::istringstream table("x 1 -1 1\ny 1 -1 1\n");
  options.calibration = read_calibration_table(table).value();
  return lower(graph, target, options);
}

constexpr const char* global_average = "tpu_mlir.top.AvgPool(kernel_shape=[],strides=[],pads=[])";

// Too large to record. Of 129 rows, 127 fit a lane, and only the other two are not 0.
TEST_CASE("CV18xx's short last band of an average counts as much as the first") {
  Reals x(std::size_t{129} * 128);
  std::fill(x.end() - 256, x.end(), 1.0);
  const Tensors input = {tensor_of_reals(DType::float32, {1, 1, 129, 128}, x).value()};
  const auto average = [&](const Target& target) {
    const Graph graph =
        lowered_alone(global_average, input[0].shape(), target, DType::bfloat16).value().graph;
    return reals_of(evaluate_values(graph, input).value().at(graph.outputs[0]))[0];
  };
  CHECK(average(targets::cv18xx()) == 0.5);
  CHECK(average(targets::bm1684x()) == 254.0 / 16384);  // the bfloat16 nearest to 2 / 129
}

TEST_CASE("a product or pool that a chip cannot take is an error that says why") {
  const auto says = [](const Result<Lowered>& lowered, const char* reason) {
    CHECK_MESSAGE(lowered.status().message().find(reason) != std::string::npos, told(lowered.status()));
  };
  for (const Target& target : {targets::bm1684x(), targets::cv18xx()}) {
    says(lowered_alone("tpu_mlir.top.MatMul", {1, 2}, target, DType::int8, {1, NAN}), "must be finite");
    says(lowered_alone("tpu_mlir.top.MatMul", {1, 2}, target, DType::int8, {1, INFINITY}), "must be finite");
  }
  says(lowered_alone(global_average, {1, 1, 1, 20000}, targets::cv18xx(), DType::int8), "32 KiB a lane");
}

// The expected values are from an exact model of each search, in Python.
TEST_CASE("each multiplier search has its own answer") {
  const auto is = [](Fraction got, int multiplier, int shift) {
    return got.multiplier == multiplier && got.shift == shift;
  };
  CHECK(is(nearest_fraction(0.1F), 13421773, 27));
  CHECK(is(nearest_fraction(1e-6F), 537, 29));
  CHECK(is(nearest_fraction(0.1F, 8), 51, 9));
  CHECK(is(nearest_fraction(127 / 128.0F, 8), 1, 0));
  CHECK(is(truncated_fraction(0.1), 102, 10));
  CHECK(is(truncated_fraction(200), 127, 0));
  CHECK(is(q31_fraction(0.1), 1717986918, 3));
}

// The real tool gave these types on both chips.
TEST_CASE("an Add leaves int8 by the ranges in the table, before a factor has scaled them") {
  const TensorType type = {DType::float32, {1, 2, 2, 2}};
  const auto stays_int8 = [&](const Target& target, double factor, double reach) {
    const Graph graph = {{{"a", type}, {"b", type}},
                         {{"c", tensor_of_reals(DType::float32, {1}, {factor}).value()}},
                         {{find("tpu_mlir.top.Mul").value(), {"a", "c"}, {"m"}},
                          {find("tpu_mlir.top.Add").value(), {"m", "b"}, {"y"}}},
                         {"y"}};
    LowerOptions options = {DType::int8, {{"a", {1, -1, 1}}, {"b", {1, -1, 1}}, {"y", {2, -2, 2}}}};
    options.calibration["m"] = {reach, -reach, reach};
    options.lowers_outputs = true;
    return infer_values(lower(graph, target, options).value().graph).value().at("y").dtype == DType::int8;
  };
  for (const Target& target : {targets::bm1684x(), targets::cv18xx()}) {
    CHECK(stays_int8(target, 1000, 1));
    CHECK(stays_int8(target, 1.5, 64));
    CHECK_FALSE(stays_int8(target, 1.5, 64.01));
  }
}

TEST_CASE("a lowering keeps the ReLU and the reversal that TPU-MLIR can lose") {
  const Tensor x = tensor_of_reals(DType::float32, {4}, {-4, -1, 2, 4}).value();
  const auto check = [&](const char* op, const Reals& want) {
    const Tensor number = tensor_of_reals(DType::float32, {1}, {-2}).value();
    const Graph graph = {{{"x", x.type()}}, {{"c", number}}, {{find(op).value(), {"x", "c"}, {"y"}}}, {"y"}};
    for (const Target& target : {targets::bm1684x(), targets::cv18xx()}) {
      for (const DType precision : {DType::bfloat16, DType::int8}) {
        INFO(op, " for ", target.name, " in ", name_of(precision));
        const Graph lowered = lower(graph, target, {precision, {}, {{x}}}).value().graph;
        const Reals got = reals_of(evaluate_values(lowered, {x}).value().at("y"));
        for (std::size_t at = 0; at < want.size(); ++at) CHECK(std::abs(got[at] - want[at]) < 0.1);
      }
    }
  };
  check("tpu_mlir.top.Mul(do_relu=true, relu_limit=6)", {6, 2, 0, 0});
  check("tpu_mlir.top.Sub(is_reverse=true)", {2, -1, -4, -6});
  check("tpu_mlir.top.Div(is_reverse=true)", {0.5, 2, -1, -0.5});
}

}  // namespace
}  // namespace opsem::test::convert_tpu_mlir
