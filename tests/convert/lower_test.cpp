// Calibration, the engine, and whole graphs on each target.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "opsem/convert/targets.hpp"
#include "opsem/graph/tiled_plan.hpp"
#include "opsem/io/calibration_table.hpp"
#include "opsem/io/graph_file.hpp"

#include "convert/networks.hpp"
#include "support/answers.hpp"

namespace opsem::test::convert_lower {
namespace {

FloatModel residual_block(std::int64_t channels, std::int64_t side) {
  const double magnitude = std::sqrt(6.0 / (9 * static_cast<double>(channels)));
  FloatModel net;
  const auto conv = [&](const std::string& name, const std::string& x) {
    return net.node(name, "onnx.Conv(pads=[1,1,1,1])",
                    {x, net.weights({channels, channels, 3, 3}, magnitude), net.weights({channels}, 0.1)});
  };
  net.node("a", "onnx.Relu", {conv("c1", net.input("x", {1, channels, side, side}))});
  net.node("y", "onnx.Relu", {net.node("sum", "onnx.Add", {conv("c2", "a"), "x"})});
  return net;
}

std::string note_of(const NodeOrigin& origin, std::string_view name) {
  for (const Attribute& note : origin.notes) {
    if (note.name == name) return to_string(note.value);
  }
  return "";
}

Result<Calibration> table(const std::string& text) {
  std::istringstream stream(text);
  return read_calibration_table(stream);
}

TEST_CASE("a residual block lowers to int8 on each target, and runs in tiles") {
  const FloatModel net = residual_block(64, 56);
  const NamedTensors floats = evaluate_values(net.graph, net.sample).value();
  Calibration calibration;
  REQUIRE(calibrate(net.graph, net.sample, calibration));
  const auto lowered_for = [&](const Target& target, const std::string& operators) {
    CAPTURE(target.name);
    Graph graph = lower(net.graph, target, {DType::int8, calibration})->graph;
    CHECK(operators_of(graph) == operators);
    Tensor output = output_of(graph, net.sample);
    CHECK(cosine(output, floats.at("y")) > 0.99);
    CHECK(distance_between(output, floats.at("y")) < 0.05);
    return std::pair(graph, output);
  };
  lowered_for(targets::cv18xx(), "GenericCpu Conv2D Conv2D Add Cast");
  lowered_for(targets::tflite(), "QUANTIZE TRANSPOSE CONV_2D CONV_2D ADD DEQUANTIZE TRANSPOSE");
  lowered_for(targets::onnx(),
              "QuantizeLinear QLinearConv QLinearConv DequantizeLinear DequantizeLinear Add QuantizeLinear "
              "DequantizeLinear");
  const auto [graph, global] = lowered_for(targets::bm1684x(), "Cast Conv2D Conv2D Add Cast");

  const TiledPlan on_chip = *plan_tiles(graph, *targets::bm1684x().memory);
  for (const LayerGroup& group : on_chip.groups()) CHECK(group.is_local());
  CHECK(std::memcmp(on_chip.evaluate(net.sample)->at(0).data(), global.data(), global.size_bytes()) == 0);

  const TiledPlan small = *plan_tiles(graph, {64, 8 << 10, 64});
  CHECK(std::any_of(small.groups().begin(), small.groups().end(), [](const LayerGroup& group) {
    return group.tiles.size() >= 4 && group.has_halo() && group.steps.size() >= 2;
  }));
  CHECK(std::memcmp(small.evaluate(net.sample)->at(0).data(), global.data(), global.size_bytes()) == 0);
}

TEST_CASE("whole graphs give the operators and the bits that TPU-MLIR's lowering gives") {
  const char* fresh = std::getenv("OPSEM_NETWORKS");  // NOLINT(concurrency-mt-unsafe): one thread
  std::ifstream file(fresh != nullptr ? std::string(fresh) + "/models.jsonl"
                                      : OPSEM_CASES "/tpu_mlir/networks/1.30.2.jsonl");
  std::size_t count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const auto json = detail::Json::parse(line);
    INFO(json["id"], json["backend"], json["asymmetric"]);
    std::istringstream graph(json["graph"].dump());
    const Tensors sample = {*detail::tensor_from_json(json["input"])};
    const LowerOptions options = {
        DType::int8, *table(json["calibration"]), {sample}, json["asymmetric"].get<bool>()};
    const auto lowered = lower(*read_graph(graph), *find_target(json["backend"].get<std::string>()), options);
    CHECK(told(lowered.status()) == "value");
    if (!lowered) continue;
    CHECK(shown(output_of(lowered->graph, sample)) == shown(*detail::tensor_from_json(json["output"])));
    // Where a cast stands makes no difference.
    std::istringstream words(operators_of(lowered->graph));
    const std::multiset<std::string> operators(std::istream_iterator<std::string>(words), {});
    CHECK(detail::Json(operators) == detail::Json(json["operators"].get<std::multiset<std::string>>()));
  }
  CHECK(count > 0);
}

TEST_CASE("a lowered graph that is written and read back gives the same bits") {
  FloatModel net = residual_block(4, 6);
  net.node("s", "caffe.Sigmoid", {net.node("p", "torch.nn.functional.avg_pool2d(kernel_size=2)", {"y"})});
  net.node("z", "onnx.MatMul", {net.node("q", "onnx.Div", {"p", "s"}), net.weights({3, 5})});
  for (const Target& target : {targets::bm1684x(), targets::cv18xx(), targets::tflite(), targets::onnx()}) {
    for (const DType precision : {DType::float32, DType::float16, DType::bfloat16, DType::int8}) {
      if (!contains(target.precisions, precision)) continue;
      INFO(target.name, " ", std::string(name_of(precision)));
      const Graph graph = lower(net.graph, target, net.options(precision))->graph;
      std::stringstream file;
      write_graph(file, graph);
      CHECK(shown(output_of(*read_graph(file), net.sample)) == shown(output_of(graph, net.sample)));
    }
  }
}

TEST_CASE("a table need not know the steps that the mapping to Top adds") {
  FloatModel net;
  net.node("m", "torch.mean(dim=[2,3])", {net.input("x", {1, 8, 2, 2})});
  const Calibration given = *table("x 1 -1 1\nm 0.75 -0.5 0.75\ny 4 -4 4");
  CHECK(lower(net.graph, targets::onnx(), {DType::int8, given})->calibration.at("m_AvgPool").min == -0.5);

  net.node("y", "torch.add(alpha=2)", {"m", "m"});
  CHECK(told(lower(net.graph, targets::onnx(), {DType::int8, given}).status()) ==
        Mentions{"tpu_mlir.top.Mul 'y_Mul': int8 needs a calibration entry for this step"});
  const Tensors sample = {*tensor_of_reals(DType::float32, {1, 8, 2, 2}, Reals(32, 0.25))};
  const Calibration filled = lower(net.graph, targets::onnx(), {DType::int8, given, {sample}})->calibration;
  CHECK(filled.at("y_Mul").max == 0.5);
  CHECK(filled.at("y").max == 4);
}

// The real tool, given these tables, makes the Sub int8 and float16.
TEST_CASE("TPU-MLIR picks a Sub's precision before it ties the ranges of a ReLU") {
  FloatModel net;
  net.node("a", "onnx.Relu", {net.input("x", {1, 2, 3, 3})});
  net.node("y", "onnx.Sub",
           {"a", net.node("b", "onnx.AveragePool(kernel_shape=[3,3],pads=[1,1,1,1])", {"x"})});
  const auto operators = [&](const std::string& entries) {
    const LowerOptions options = {DType::int8, *table(entries + "b .2 -.2 .2\ny .5 -.5 .5")};
    return operators_of(lower(net.graph, targets::bm1684x(), options)->graph);
  };
  CHECK(operators("x 1 -1 1\na .3 0 .3\n") == "Cast Relu Pool2D Sub Cast");
  CHECK(operators("x .4 -1 1\na 1 0 1\n") == "Cast Relu Pool2D Cast Cast Sub Cast");
}

TEST_CASE("a step that is all zeros is no empty range") {
  FloatModel net;
  net.node("y", "onnx.LeakyRelu", {net.node("s", "onnx.Sigmoid", {net.input("x", {64})})});
  for (const Target& target : {targets::bm1684x(), targets::cv18xx(), targets::tflite(), targets::onnx()}) {
    CAPTURE(target.name);
    const Graph graph = lower(net.graph, target, net.options(DType::int8))->graph;
    CHECK(distance_between(output_of(graph, net.sample), output_of(net.graph, net.sample)) < 0.02);
  }
}

TEST_CASE("a target may keep an operator that has no pattern") {
  FloatModel net;
  net.node("y", "onnx.Relu",
           {net.node("s", "onnx.Softmax", {net.node("a", "onnx.Relu", {net.input("x", {1, 8})})})});
  const auto lowered_for = [&](const Target& target) {
    const Graph graph = lower(net.graph, target, net.options(DType::int8))->graph;
    CHECK(distance_between(output_of(graph, net.sample), output_of(net.graph, net.sample)) < 0.02);
    return operators_of(graph);
  };
  CHECK(lowered_for(targets::onnx()) == Mentions{"DequantizeLinear Softmax QuantizeLinear"});
  for (Target target : {targets::bm1684x(), targets::cv18xx()}) {
    target.keeps = [](const Node&) { return true; };
    CHECK(lowered_for(target) == Mentions{"Relu Cast Softmax Cast Relu"});
  }
}

TEST_CASE("a range gives a scale and a zero point") {
  CHECK(symmetric_type({-1, 2.54}) == ElementType{DType::int8, 2.54 / 127, 0});
  CHECK(symmetric_type({0.5, 5.1}) == ElementType{DType::uint8, 5.1 / 255, 0});
  CHECK(asymmetric_type({-1, 3}) == ElementType{DType::int8, 4.0 / 255, -64});  // -128 + 63.75
  CHECK(asymmetric_type({-127.5, 127.5}) == ElementType{DType::int8, 1, -1});   // -0.5, away from zero
  CHECK(asymmetric_type({2, 5}) == ElementType{DType::uint8, 5.0 / 255, 0});
  CHECK(asymmetric_type({-5, -2}) == ElementType{DType::int8, 5.0 / 255, 127});
}

TEST_CASE("ranges are gathered over all samples") {
  FloatModel net;
  net.node("y", "onnx.Mul", {net.input("x", {2}), net.constant(tensor("-2.0"))});
  LowerOptions options = {DType::int8, {}, {{tensor("[1.0,-0.5]")}, {tensor("[3.0,0.0]")}}};
  std::string progress;
  options.progress = [&](std::size_t done, std::size_t total) {
    progress += detail::concat(done, '/', total, ' ');
  };
  const Calibration found = lower(net.graph, targets::onnx(), options)->calibration;
  CHECK(progress == "0/2 1/2 2/2 ");
  CHECK(found.size() == 2);
  CHECK(detail::concat(found.at("y").threshold, ' ', found.at("y").min, ' ', found.at("y").max) == "6 -6 1");
}

TEST_CASE("a calibration table may have a BOM, CRLF, comments and other sections") {
  const Calibration read = *table(
      "\xEF\xBB\xBF# histogram number: 2048\r\n###\r\n\r\nx\t2.5  -1e-3 2.75\r\n/a/b:0 1 0 1\r\n/a/b:0 4 0 "
      "5\r\n"
      "#int4_th\r\nx 9 9 9\r\n#weight_scale\r\nw 2 0.5 0.25 7\r\n");
  CHECK(read.size() == 2);
  CHECK(detail::concat(read.at("x").threshold, ' ', read.at("x").min, ' ', read.at("x").max) ==
        "2.5 -0.001 2.75");
  CHECK(read.at("/a/b:0").max == 5);
  CHECK(told(table("# only\n\n").status()) == "invalid: it has no int8 entry");
  CHECK(told(table("x 1 0 1\ny 1 0\n").status()) == Mentions{"line 2: it needs a name, a threshold"});
  CHECK(told(table("x 1 0 1,5").status()) ==
        Mentions{"line 1: the maximum of 'x' must be a number, not '1,5'"});
  CHECK(told(table(std::string("\xFF\xFEx\0 \0", 6)).status()) == Mentions{"not UTF-8"});
  CHECK(told(save_calibration_table("unwritten", {{"a b", {}}})) == Mentions{"cannot hold the name 'a b'"});
}

TEST_CASE("bad input names the operator and what it would need") {
  FloatModel net;
  net.node("y", "onnx.Add", {net.input("x", {4}), net.input("z", {4})});
  for (const Target& target : {targets::bm1684x(), targets::cv18xx(), targets::tflite(), targets::onnx()}) {
    CAPTURE(target.name);
    const auto why = [&](const std::string& more) {
      return told(lower(net.graph, target, {DType::int8, *table("x 1 -1 1\ny 2 -2 2\n" + more)}).status());
    };
    CHECK(why("z 1 -1 1") == "value");
    CHECK(why("") == "invalid: tpu_mlir.top.Add 'y': int8 needs a calibration entry for 'z'");
    CHECK(why("z 0 0 0") ==
          Mentions{"Add 'y': the range of 'z' is [0, 0]; int8 needs one that is not empty"});
    CHECK(why("z 1 2 -2") == Mentions{"not empty"});
    CHECK(why("z 1 -1 inf") == Mentions{"is [-1, inf]; int8 needs one that is finite"});
    CHECK(why("z 1 -1 nan") == Mentions{"finite"});
    CHECK(why("z 1 -1 1\ny -1 -1 1") == Mentions{"the threshold of 'y' is -1"});

    CHECK(told(lower(net.graph, target, {DType::int8, *table("x 1 -1 1"), {}, {}, true}).status()) ==
          "invalid: tpu_mlir.top.Add 'y': int8 needs a calibration entry for 'z'");

    FloatModel unknown;
    unknown.node("y", "torch.floor", {unknown.input("x", {4})});
    CHECK(told(lower(unknown.graph, target, unknown.options(DType::int8)).status()) ==
          Mentions{"torch.floor 'y': " + target.name + " has no pattern for it"});

    FloatModel spoilt;
    spoilt.node("y", "onnx.MatMul", {spoilt.input("x", {1, 2}), spoilt.constant(tensor("[[1.0],[inf]]"))});
    CHECK(told(lower(spoilt.graph, target, {DType::int8, *table("x 1 -1 1\ny 1 -1 1")}).status()) ==
          Mentions{"finite"});
  }
  CHECK(told(lower(net.graph, targets::cv18xx(), {DType::float16}).status()) ==
        Mentions{"onnx.Add 'y': cv18xx has no precision float16; it needs one of int8, bfloat16"});
  CHECK(told(lower(net.graph, targets::cv18xx(), {DType::int8, {}, {}, true}).status()) ==
        Mentions{"symmetric"});
  CHECK(told(lower(net.graph, targets::onnx(), {DType::int8, {}, {{tensor("1.0")}}}).status()) ==
        Mentions{"2 inputs"});
  net.graph.inputs[1].type.shape = {unknown_dim};
  CHECK(told(lower(net.graph, targets::onnx(), {}).status()) ==
        Mentions{"the input 'z' needs a dtype and a whole shape"});
}

TEST_CASE("an operator without an int8 form falls back, and casts are shared") {
  FloatModel net;
  net.node("s", "onnx.Sigmoid", {net.input("x", {64})});
  net.node("q", "onnx.Div", {"x", "s"});
  net.node("r", "onnx.Div", {"q", "s"});
  net.node("y", "onnx.Add", {"r", "x"});
  const Lowered lowered = *lower(net.graph, targets::tflite(), net.options(DType::int8));
  CHECK(operators_of(lowered.graph) == "QUANTIZE LOGISTIC DEQUANTIZE DIV DIV QUANTIZE ADD DEQUANTIZE");
  CHECK(lowered.graph.nodes[3].inputs == Names{"x", lowered.graph.nodes[4].inputs[1]});
  CHECK(note_of(lowered.origins[3], "fallback") == "no pattern for int8");
  CHECK(lowered.graph.outputs == Names{"y"});
}

TEST_CASE("TFLite's multipliers are noted, and inputs and outputs can stay quantized") {
  FloatModel net;
  net.node("y", "onnx.MatMul", {net.input("x", {1, 2}), net.constant(tensor("[[127.0,0.0],[1.0,-31.75]]"))});
  const Lowered lowered = *lower(net.graph, targets::tflite(),
                                 {DType::int8, *table("x 127 -128 127\ny 1 -384 381"), {}, {}, true, true});
  REQUIRE(operators_of(lowered.graph) == "FULLY_CONNECTED");
  // 1/3 and 1/12: 2^32 / 3 is 1431655765.3.
  CHECK(note_of(lowered.origins[0], "multiplier") == "[1431655765, 1431655765]");
  CHECK(note_of(lowered.origins[0], "shift") == "[32, 34]");
  CHECK(shown(output_of(lowered.graph, {tensor("int8:[[2,-8]]")})) == Mentions{"[[82, 85]]"});

  // The float results are 246 and 254, and the lowered ones stand for 246 and 255.
  Accuracies accuracies;
  REQUIRE(measure_accuracy(net.graph, lowered, {tensor("[[2.0,-8.0]]")}, accuracies));
  CHECK(accuracies[0].largest_difference() == 1);
  CHECK(accuracies[0].sqnr() == doctest::Approx(10 * std::log10(246 * 246 + 254 * 254)));
  CHECK(
      accuracies[0].cosine() ==
      doctest::Approx((246 * 246 + 254 * 255) / std::hypot(246, 254) / std::hypot(246, 255)).epsilon(1e-12));
}

TEST_CASE("a pattern or a target is one declaration, and a faulty one is caught") {
  FloatModel net;
  net.node("y", "onnx.Neg", {net.node("a", "onnx.Relu", {net.input("x", {2})})});
  const auto cast = [](Rewriter& r, const std::string& value, const ElementType&, const ElementType& to) {
    return r.add("onnx.Cast", {value}, {{"to", to.dtype}});
  };
  const Target own = {"own",
                      dtypes::float16,
                      DType::float32,
                      cast,
                      {{"tpu_mlir.top.Relu", dtypes::float16,
                        [](Rewriter& r) { r.finish(r.add("torch.relu", {r.input(0)})); }},
                       {"onnx.Neg", dtypes::float32, [](Rewriter& r) { r.keep(); }}}};
  const auto with = [&](const std::function<void(Rewriter&)>& rewrite) {
    const auto lowered =
        lower(net.graph, own.with({{"onnx.Neg", dtypes::floats, rewrite}}), {DType::float16});
    return lowered ? operators_of(lowered->graph) : told(lowered.status());
  };
  CHECK(operators_of(lower(net.graph, own, {DType::float16})->graph) == "Cast relu Cast Neg");
  CHECK(with([](Rewriter& r) { r.finish(r.add("torch.neg", {r.input(0)})); }) == "Cast relu neg Cast");
  CHECK(with([](Rewriter& r) {
          r.add("torch.abs", {r.input(0)});
          r.precision() == DType::float16 ? r.fall_back("too coarse") : r.keep();
        }) == "Cast relu Cast Neg");
  CHECK(with([](Rewriter& r) { r.fall_back("never"); }) ==
        Mentions{"own cannot lower it to float16, float32: never"});
  CHECK(with([](Rewriter&) {}) == Mentions{"its pattern must call finish"});
  CHECK(with([](Rewriter& r) { r.finish(r.add("torch.negg", {r.input(0)})); }) ==
        Mentions{"did you mean torch.neg?"});
  CHECK(with([](Rewriter& r) { r.finish(r.add("torch.neg", {"nothing"})); }) ==
        Mentions{"'nothing' is undefined"});
  CHECK(with([](Rewriter& r) { r.finish(r.add("torch.sum", {r.input(0)})); }) ==
        Mentions{"which needs float16[2]"});
}

}  // namespace
}  // namespace opsem::test::convert_lower
