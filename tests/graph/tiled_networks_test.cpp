// Seeded networks in seeded memories: tiled equals whole in every bit.
#include <cmath>
#include <map>
#include <set>

#include "opsem/convert/lower.hpp"
#include "opsem/convert/targets.hpp"

#include "graph/tiled_runs.hpp"

namespace opsem::test::graph_tiled_networks {
namespace {

/// In a part of the memory that the graph takes uncut, raised to what each refusal asks for.
TiledPlan plan_in_little(const Graph& graph, Dice& dice) {
  LocalMemory memory = {dice.pick({1, 2, 4, 8}), 1 << 30, dice.pick({1, 4, 16}), dice.one_in(8)};
  const TiledPlan roomy = plan_tiles(graph, memory).value();
  std::int64_t most = 0;
  for (const LayerGroup& group : roomy.groups()) most = std::max(most, group.lane_bytes);
  memory.lane_bytes = 1 + most * dice.pick({4, 8, 15, 30, 50, 70, 95}) / 100;
  for (;;) {
    const auto plan = plan_tiles(graph, memory);
    if (plan) return *plan;
    const std::int64_t needed = bytes_needed(plan.status());
    REQUIRE(needed > memory.lane_bytes);
    memory.lane_bytes = needed;
  }
}

/// Counts what the plans contain, so that a test knows that it has met each kind.
struct Survey {
  void check(const Graph& graph, const Tensor& input, std::uint64_t seed) {
    Dice dice(seed);
    const TiledPlan plan = plan_in_little(graph, dice);
    INFO("seed ", seed, " in ", to_string(plan.memory()), '\n', to_string(plan));
    const Tensor result = check_against_whole(plan, {input}).at(0);
    const auto* const bytes = static_cast<const char*>(result.data());
    varied_results += std::set<char>(bytes, bytes + result.size_bytes()).size() >= 8 ? 1 : 0;
    for (const LayerGroup& group : plan.groups()) {
      check_layout(group, plan.memory());
      seen["global groups"] += group.is_local() ? 0 : 1;
      if (group.tiles.size() > 1) count(graph, group);
    }
  }

  void count(const Graph& graph, const LayerGroup& group) {
    const int lane_axis = group.buffers[group.steps.back().output].lane_axis;
    seen["groups of several steps with halos"] += group.steps.size() > 1 && group.has_halo() ? 1 : 0;
    seen["cuts of the batch"] += group.parts[0] > 1 ? 1 : 0;
    seen["cuts of the channels"] += lane_axis >= 0 && group.parts[lane_axis] > 1 ? 1 : 0;
    const GroupTile& tile = group.tiles[0];
    for (std::size_t index = 0; index < group.steps.size(); ++index) {
      const GroupStep& step = group.steps[index];
      cut_operators.insert(chip_and_name(graph.nodes[step.node].op));
      const bool reads_part =
          shape_of(tile.steps[index].inputs[0].box) != shape_of(tile.boxes[step.inputs[0]]);
      seen["readers of part of a buffer"] += reads_part ? 1 : 0;
    }
  }

  std::map<std::string, int> seen;
  std::set<std::string> cut_operators;
  int varied_results = 0;  ///< a saturated one would hide a fault
};

TEST_CASE("a tiled network has the bits of the whole one, in any memory") {
  Survey survey;
  for (std::uint64_t seed = 0; seed < 280; ++seed) {
    const Network network(static_cast<Dialect>(seed % 7), seed);
    survey.check(network.graph, network.input, seed);
  }
  for (const auto& kind : survey.seen) CHECK_MESSAGE(kind.second >= 10, kind.first);
  CHECK(survey.varied_results >= 210);
  CHECK(survey.cut_operators.size() >= 45);
  for (const char* chip : {"", "/cv18xx"}) {
    for (const char* name : {"Conv2D", "Pool2D", "MatMul", "Add", "Mul", "Lut"})
      CHECK_MESSAGE(survey.cut_operators.count(concat("tpu_mlir.tpu.", name, chip)) == 1, concat(name, chip));
  }
}

TEST_CASE("so has a lowered network, for each target and precision") {
  const std::pair<const char*, DType> settings[] = {{"bm1684x", DType::int8},     {"bm1684x", DType::float16},
                                                    {"bm1684x", DType::bfloat16}, {"bm1684x", DType::float32},
                                                    {"cv18xx", DType::int8},      {"cv18xx", DType::bfloat16},
                                                    {"tflite", DType::int8},      {"onnx", DType::int8}};
  std::uint64_t seed = 0;
  for (const auto& [name, precision] : settings) {
    const Target target = find_target(name).value();
    const std::string setting = concat(name, ' ', precision);
    INFO(setting);
    Survey survey;
    for (int trial = 0; trial < 16; ++trial) {
      const Network network(Dialect::torch, ++seed);
      LowerOptions options = {precision, {}, {{network.input}}};
      if (target.name == "bm1684x") options.asymmetric = trial % 2 == 0;
      const auto lowered = lower(network.graph, target, options);
      if (lowered) {
        survey.check(lowered->graph, network.input, seed);
      } else {
        CHECK(told(lowered.status()) == Mentions{"unsupported: onnx.Softmax"});
      }
    }
    CHECK(survey.varied_results >= 8);
    CHECK(survey.seen["groups of several steps with halos"] > 0);
    CHECK(survey.cut_operators.size() >= 4);
  }
}

TEST_CASE("a chip's bands of a pool stay as they are, and the planner makes none of its own") {
  // CV18xx averages 136 rows and 24 rows, and then those two. In channel 0 they hold 1 and -1.
  Dice dice(1);
  Tensor x = noise(dice, {DType::float32, {1, 6, 160, 120}});
  for (std::size_t row = 0; row < 160; ++row)
    std::fill_n(static_cast<float*>(x.data()) + row * 120, 120, row < 136 ? 1.0F : -1.0F);
  const Graph graph = {
      {{"x", x.type()}}, {}, {{find("onnx.GlobalAveragePool").value(), {"x"}, {"y"}}}, {"y"}};
  const auto lowered = [&](const Target& target, DType precision) {
    return lower(graph, target, {precision, {}, {{x}}}).value().graph;
  };
  const auto first_mean = [&](const Graph& pool, const char* memory) {
    const TiledPlan plan = plan_tiles(pool, parse_local_memory(memory).value()).value();
    return *static_cast<const float*>(check_against_whole(plan, {x}).at(0).data());
  };
  const Graph banded = lowered(targets::cv18xx(), DType::int8);
  for (const char* memory : {"cv183x", "cv182x", "bm1684x"})
    CHECK(std::fabs(first_mean(banded, memory)) < 0.01);
  CHECK(first_mean(lowered(targets::cv18xx(), DType::bfloat16), "cv183x,lane_bytes=40KiB") == 0);

  const Graph plain = lowered(targets::bm1684x(), DType::float32);
  CHECK(first_mean(plain, "bm1684x") == 0.7F);
  CHECK(told(plan_tiles(plain, local_memories::cv183x).status()) == Mentions{"tpu_mlir.tpu.Pool2D"});
}

}  // namespace
}  // namespace opsem::test::graph_tiled_networks
