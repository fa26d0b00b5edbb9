#include <cstring>
#include <set>
#include <sstream>

#include "opsem/io/graph_file.hpp"
#include "opsem/op/families/pointwise.hpp"

#include "graph/tiled_runs.hpp"
#include "support/allocations.hpp"

namespace opsem::test::graph_tiling {
namespace {

Graph graph_from(const std::string& text) {
  std::istringstream stream(text);
  return read_graph(stream).value();
}

/// relu(x + conv(relu(conv(x)))), on ONNX's int8 operators.
Graph residual_block(const Shape& shape, Dice& dice) {
  Graph graph = graph_from(R"({"inputs":["x"],
      "constants":{"s":"0.5","t":"0.001","z":"int8:0"},"nodes":[
      {"op":"onnx.Max","inputs":["x","z"],"outputs":["y"]}],"outputs":["y"]})");
  const std::int64_t channels = shape[1];
  graph.inputs[0].type = {DType::int8, shape};
  for (const char* name : {"w1", "w2"})
    graph.constants.push_back({name, noise(dice, {DType::int8, {channels, channels, 3, 3}})});
  const Operator convolution = find("onnx.QLinearConv(pads=[1,1,1,1])").value();
  const Operator maximum = graph.nodes[0].op;
  graph.nodes = {{convolution, {"x", "s", "z", "w1", "t", "z", "s", "z"}, {"a"}},
                 {maximum, {"a", "z"}, {"b"}},
                 {convolution, {"b", "s", "z", "w2", "t", "z", "s", "z"}, {"c"}},
                 {find("onnxruntime.QLinearAdd").value(), {"c", "s", "z", "x", "s", "z", "s", "z"}, {"d"}},
                 {maximum, {"d", "z"}, {"y"}}};
  return graph;
}

TEST_CASE("a residual block of 56x56x64 is one group, whole on BM1684X and in tiles with halos in less") {
  Dice dice(1);
  const Graph graph = residual_block({1, 64, 56, 56}, dice);
  const Tensors inputs = {noise(dice, graph.inputs[0].type)};
  const Tensors whole = as_operator(graph)->evaluate(inputs).value();
  for (const auto& [text, least_tiles] :
       {std::pair("bm1684x", 1U), {"bm1684x,lane_bytes=4KiB", 4U}, {"cv182x,lane_bytes=21KiB", 8U}}) {
    const TiledPlan plan = plan_tiles(graph, parse_local_memory(text).value()).value();
    INFO(to_string(plan));
    REQUIRE(plan.groups().size() == 1);
    const LayerGroup& group = plan.groups()[0];
    CHECK(group.tiles.size() >= least_tiles);
    CHECK((group.tiles.size() == 1) == (least_tiles == 1));
    CHECK(group.has_halo() == (least_tiles > 1));
    check_layout(group, plan.memory());
    CHECK(same_bytes(plan.evaluate(inputs).value(), whole));
  }
}

TEST_CASE("a plan tells each value's box, halo and padding") {
  Dice dice(2);
  const TiledPlan plan = plan_tiles(residual_block({1, 4, 24, 24}, dice), {4, 1600, 8}).value();
  const LayerGroup& group = plan.groups().at(0);
  REQUIRE(to_string(group.parts) == "[1,1,2,1]");
  const GroupTile& lower = group.tiles[1];
  CHECK(group.buffers[0].name == "x");
  CHECK(to_string(lower.boxes[0]) == "[0:1,0:4,10:24,0:24]");
  CHECK(group.buffers[0].lane_bytes == 14 * 24);
  CHECK(to_string(lower.steps[3].inputs[3].box) == "[0:1,0:4,12:24,0:24]");
  CHECK(to_string(plan, 2) ==
        Mentions{"    c [0:1,0:4,12:24,0:24]\n"
                 "      from b [0:1,0:4,11:24,0:24] halo [0|0,0|0,2|0,0|0] padding [0|0,0|0,0|1,1|1]\n"});
}

TEST_CASE("the batch is cut first, then the height, then the width, and the channels last") {
  Dice dice(3);
  Graph graph = {{{"x", {DType::float32, {2, 8, 8, 8}}}},
                 {{"w", noise(dice, {DType::float32, {8, 8, 1, 1}})}},
                 {{find("onnx.Conv").value(), {"x", "w"}, {"y"}}},
                 {"y"}};
  std::string order;
  for (LocalMemory memory = {2, 1 << 14, 4}; order.size() < 4;) {
    const LayerGroup group = plan_tiles(graph, memory)->groups()[0];
    for (int axis = 0; axis < 4; ++axis) {
      if (group.parts[axis] > 1 && order.find("NCHW"[axis]) == std::string::npos) order += "NCHW"[axis];
    }
    memory.lane_bytes = group.lane_bytes - 1;
  }
  CHECK(order == "NHWC");
}

TEST_CASE("a layer whose scratch would not fit with a channel in every lane leaves lanes idle") {
  Dice dice(9);
  const Tensor x = noise(dice, {DType::float32, {1, 512, 4, 4}});
  const Graph graph = {{{"x", x.type()}},
                       {{"w", noise(dice, {DType::float32, {40, 512, 3, 3}})}},
                       {{find("onnx.Conv").value(), {"x", "w"}, {"y"}}},
                       {"y"}};
  const TiledPlan plan = plan_tiles(graph, local_memories::cv183x).value();
  const LayerGroup& group = plan.groups()[0];
  CHECK(group.buffers[group.steps[0].output].largest[1] == 20);
  check_layout(group, plan.memory());
  check_against_whole(plan, {x});
}

TEST_CASE("a group recomputes at most half of a value again along an axis") {
  Dice dice(4);
  const Graph graph = residual_block({1, 4, 24, 24}, dice);
  std::set<std::size_t> group_counts;
  for (std::int64_t bytes = 1600; bytes > 150; bytes = bytes * 4 / 5) {
    const TiledPlan plan = plan_tiles(graph, {4, bytes, 8}).value();
    group_counts.insert(plan.groups().size());
    for (const LayerGroup& group : plan.groups()) {
      for (std::size_t step = 0; group.steps.size() > 1 && step < group.steps.size(); ++step) {
        std::int64_t rows = 0;
        for (const GroupTile& tile : group.tiles) rows += size_of(tile.steps[step].inputs[0].box[2]);
        CHECK(rows / group.parts[3] <= 36);
      }
    }
  }
  CHECK(group_counts.size() > 1);
}

TEST_CASE("a run allocates nothing, and its intermediates live in the arena") {
  Dice dice(5);
  const Graph graph = residual_block({1, 4, 24, 24}, dice);
  const TiledPlan plan = plan_tiles(graph, {4, 1600, 8}).value();
  CHECK(plan.scratch_bytes() == 0);
  const Tensor x = noise(dice, plan.inputs()[0]);
  Tensor y = Tensor::zeros(plan.outputs()[0]).value();
  std::vector<char> memory(plan.memory().bytes() + 1);
  const Arena arena = {memory.data() + 1, plan.memory().bytes()};
  const std::size_t before = allocation_count();
  const Status status = plan.run({x.view()}, {y.mutable_view()}, arena);
  CHECK(allocation_count() == before);
  CHECK(told(status) == "value");
  CHECK(same_bytes({y}, as_operator(graph)->evaluate({x}).value()));

  const auto fill_before_last_step = [&](std::size_t /*group*/, std::size_t /*tile*/, std::size_t step) {
    if (step == 4) std::memset(arena.data, 77, arena.bytes);
  };
  CHECK(told(plan.run({x.view()}, {y.mutable_view()}, arena, {}, fill_before_last_step)) == "value");
  const auto* const results = static_cast<const char*>(y.data());
  CHECK(std::count(results, results + y.size(), 77) == 4 * 24 * 24);

  CHECK(told(plan.run({x.view()}, {y.mutable_view()}, {arena.data, arena.bytes - 1})) ==
        "invalid: the plan needs an arena of 6400 bytes, and has 6399");
  CHECK(told(plan.run({x.view()}, {y.mutable_view()}, {nullptr, arena.bytes})) == Mentions{"and has 0"});
  CHECK(told(plan.run({y.view()}, {y.mutable_view()}, arena)) == Mentions{"overlaps input 0"});
  CHECK(told(plan.evaluate({tensor("[1]")}).status()) == Mentions{"input 0: the plan needs int8[1,4,24,24]"});
}

TEST_CASE("unspecified elements stay marked, and a refusal is met even where a stride skips it") {
  const auto through = [](const std::string& op) {
    return graph_from(R"({"inputs":["x","y"],"nodes":[{"op":")" + op +
                      R"(","inputs":["x","y"],"outputs":["q"]},
        {"op":"onnx.Cast","attrs":{"to":"float32"},"inputs":["q"],"outputs":["f"]},
        {"op":"onnx.MaxPool","attrs":{"kernel_shape":[1],"strides":[3]},"inputs":["f"],"outputs":["z"]}],
        "outputs":["f","z"]})");
  };
  for (std::size_t zero = 0; zero < 23; ++zero) {
    Tensors inputs = {Tensor::zeros({DType::int32, {1, 1, 23}}).value(),
                      Tensor::zeros({DType::int32, {1, 1, 23}}).value()};
    for (std::size_t at = 0; at < 23; ++at) detail::store_element(inputs[1].data(), at, at == zero ? 0 : 7);
    const TensorTypes types = {inputs[0].type(), inputs[1].type()};
    const TiledPlan plan = plan_tiles(through("openvino.Mod"), {1, 300, 1}, types).value();
    REQUIRE(plan.groups().size() == 1);
    REQUIRE(plan.groups()[0].tiles.size() > 1);
    CHECK(plan.evaluate(inputs).status().unspecified_count() == 1 + 8);
    check_against_whole(plan, inputs);
    CHECK(told(plan_tiles(through("torch.remainder"), {1, 300, 1}, types)->evaluate(inputs).status()) ==
          Mentions{"refused (division_by_zero): node 0 (q): in the tile [0:1,0:1,"});
  }
}

TEST_CASE("what cannot run locally runs globally, and says why") {
  const Graph graph = graph_from(R"({"inputs":["x"],"nodes":[
      {"op":"onnx.Relu","inputs":["x"],"outputs":["a"]},
      {"op":"onnx.Softmax","inputs":["a"],"outputs":["b"]},
      {"op":"onnx.MaxPool","attrs":{"kernel_shape":[2],"num_outputs":2},"inputs":["b"],"outputs":["c","at"]},
      {"op":"onnx.DynamicQuantizeLinear","inputs":["c"],"outputs":["d"]},
      {"op":"onnx.Max","inputs":["d","d"],"outputs":["e"]}],"outputs":["e","at"]})");
  Dice dice(6);
  const Tensor x = noise(dice, {DType::float32, {2, 3, 40}});
  const TiledPlan plan = plan_tiles(graph, {2, 100, 4}, {x.type()}).value();
  REQUIRE(plan.groups().size() == 5);
  CHECK(plan.groups()[1].why_global == Mentions{"it only runs globally"});
  CHECK(plan.groups()[2].why_global == Mentions{"only the first output"});
  CHECK(plan.groups()[4].tiles.size() > 1);
  check_against_whole(plan, {x});
}

TEST_CASE("a memory too small for one tile names the operator and the bytes that it needs") {
  Dice dice(7);
  const Graph graph = residual_block({1, 64, 8, 8}, dice);
  LocalMemory memory = {8, 512, 16};
  const Status status = plan_tiles(graph, memory).status();
  CHECK(told(status) == Mentions{"invalid: node 2 (c): onnx.QLinearConv"});
  CHECK(told(status) == Mentions{"its smallest tile, [1,1,1,1] of the output [1,64,8,8], needs"});
  memory.lane_bytes = bytes_needed(status) - 1;
  CHECK(!plan_tiles(graph, memory));
  ++memory.lane_bytes;
  CHECK(told(plan_tiles(graph, memory).status()) == "value");

  // One channel at a time, this would take too many tiles.
  CHECK(told(plan_tiles(residual_block({1, 64, 56, 56}, dice), {8, 512, 16}).status()) ==
        Mentions{"its smallest tile, [1,8,1,1] of the output [1,64,56,56], needs"});
}

/// A family from outside the library. Its target wants 100 bytes a lane for each element, and its own kernel
/// needs scratch only on the tiles after the first.
struct Uneven : families::Unary {
  struct Run : detail::Executable {
    std::size_t scratch_bytes() const override { return bytes; }
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      std::memset(options.scratch, 1, bytes);
      return inner->run(inputs, outputs, options);
    }

    detail::SharedExecutable inner;
    std::size_t bytes = 0;
  };

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    LocalForm form = LocalForm::elementwise(inputs, output);
    if (meaning.integer("stray", 0) != 0) form.follow(0, 0, 5);
    form.buffer_bytes = [](const detail::Meaning&, Span<TensorType>, const OperatorTile& tile,
                           const LocalMemory&) { return 100 * size_of(tile.along(0)); };
    form.prepare = [](const detail::Meaning& same, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) {
      auto run = std::make_shared<Run>();
      run->inner = prepare(same, whole, loops).value();
      run->bytes = static_cast<std::size_t>(tile.along(0).first > 0 ? 300 * size_of(tile.along(0)) : 0);
      return Result<detail::SharedExecutable>(run);
    };
    return form;
  }
};

constexpr auto uneven = vocabulary::declare<Uneven>(
    {"toy"}, "abs", vocabulary::read_in("1.0", "abs.c"), vocabulary::accepts(dtypes::float32),
    rules::Magnitude{}, vocabulary::attribute("stray", AttributeType::boolean, "false"));

TEST_CASE(
    "a user's family is tiled, with room for the larger of its target's buffer and any tile's scratch") {
  Dice dice(8);
  const Tensor x = noise(dice, {DType::float32, {40}});
  Graph graph = {{{"x", x.type()}}, {}, {{bind<dtypes::float32>(uneven).value(), {"x"}, {"y"}}}, {"y"}};
  const TiledPlan plan = plan_tiles(graph, {1, 1300, 4}).value();
  const LayerGroup& group = plan.groups()[0];
  CHECK(to_string(group.buffers[0].largest) == "[4]");
  CHECK(group.steps[0].buffer_lane_bytes == 400);
  CHECK(group.steps[0].scratch_lane_bytes == 1200);
  check_against_whole(plan, {x});
  CHECK(plan_tiles(graph, {8, 1300, 4})->groups()[0].steps[0].scratch_lane_bytes == 1000);
  CHECK(told(plan_tiles(graph, {1, 300, 4}).status()) ==
        Mentions{"needs 308 bytes a lane (300 of them scratch)"});

  graph.nodes[0].op = bind<dtypes::float32>(uneven, {{"stray", true}}).value();
  CHECK(told(plan_tiles(graph, {1, 1300, 4}).status()) ==
        "invalid: node 0 (y): toy.abs@1.0: its local form cannot lead from axis 5 of [40] to axis 0 of [40]");
}

TEST_CASE("the planner refuses what it cannot plan") {
  const Graph relu = graph_from(
      R"({"inputs":["x"],"nodes":[{"op":"onnx.Relu","inputs":["x"],"outputs":["y"]}],"outputs":["y"]})");
  const auto planned = [&](const LocalMemory& memory, const Shape& shape) {
    return told(plan_tiles(relu, memory, {{DType::float32, shape}}).status());
  };
  CHECK(told(plan_tiles(relu, local_memories::bm1688).status()) == "invalid: the input 'x' needs a dtype");
  CHECK(planned({0, 64, 1}, {4}) == "invalid: the local memory: lanes must be from 1 to 65536, not 0");
  CHECK(planned({1, 64, 1}, {unknown_dim}) == "invalid: tiles need static shapes, and 'x' is [?]");
  CHECK(planned({1, 8, 1}, {1000, 1000}) == Mentions{"it would take more than 131072 tiles"});
  CHECK(planned({1, 8, 1}, {1LL << 30, 1LL << 30}) == Mentions{"'x' is too large to tile"});
  CHECK(planned({1, 8, 1}, {0, 3}) == "value");
  CHECK(planned({1, 8, 1}, {}) == "value");
}

TEST_CASE("a local memory is a chip, fields, or both") {
  const auto parsed = [](std::string_view text) {
    const auto memory = parse_local_memory(text);
    return memory ? to_string(*memory) : told(memory.status());
  };
  CHECK(parsed("BM1684X") == "lanes=64,lane_bytes=262144,alignment=64");
  CHECK(parsed("bm1684, lane_bytes=1MiB") == "lanes=64,lane_bytes=1048576,alignment=128,packs_batch=true");
  CHECK(parsed(parsed("bm1684")) == parsed("bm1684"));
  CHECK(parsed("lanes=8,lane_bytes=4KiB") == "lanes=8,lane_bytes=4096,alignment=1");
  CHECK(parsed("bm1685") == Mentions{"there is no chip 'bm1685'; the chips are bm1684, bm1684x"});
  CHECK(parsed("") == Mentions{"expected a chip or a field"});
  CHECK(parsed("lanes=8") == Mentions{"lane_bytes must be from 1 to"});
  CHECK(parsed("lanes=8,cv183x") == Mentions{"expected '='"});
  CHECK(parsed("cv183x lanes=2") == Mentions{"expected ','"});
  CHECK(parsed("cv183x,banks=2") == Mentions{"there is no field 'banks'"});
  CHECK(parsed("cv183x,lanes=-2") == Mentions{"lanes must be a count"});
  CHECK(parsed("cv183x,lane_bytes=9999999999999999MiB") == Mentions{"lane_bytes must be a count"});
  CHECK(parsed("cv183x,packs_batch=2") == Mentions{"true or false"});
}

}  // namespace
}  // namespace opsem::test::graph_tiling
