// Under AddressSanitizer: a tiled run stays within its arena, and each kernel within its operands' tiles and
// the scratch that it declares.
#include <cstring>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

#include "graph/tiled_runs.hpp"

// Weak, so that they are null in a build without the sanitizer.
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* first, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* first, std::size_t bytes);
[[gnu::weak]] void __asan_set_error_report_callback(void (*callback)(const char* report));
}

namespace opsem::test::graph_sanitized {
namespace {

const doctest::skip unless_sanitized(&__asan_poison_memory_region == nullptr);

/// What a run is given less of than its plan says.
enum class Shortfall : std::uint8_t { none, scratch, buffer, arena };

/// Of the arena, only what the coming step may touch can be reached.
void expose_step(const TiledPlan& plan, char* arena, Shortfall shortfall, std::size_t group_index,
                 std::size_t tile_index, std::size_t step_index) {
  const LayerGroup& group = plan.groups()[group_index];
  const std::int64_t lanes = plan.memory().lanes;
  __asan_poison_memory_region(arena, plan.memory().bytes());
  if (!group.is_local()) return;
  const GroupTile& tile = group.tiles[tile_index];
  const GroupStep& step = group.steps[step_index];
  const auto expose = [&](std::size_t buffer, std::size_t missing) {
    const auto count = static_cast<std::size_t>(*element_count(shape_of(tile.boxes[buffer])));
    __asan_unpoison_memory_region(arena + group.buffers[buffer].offset * lanes,
                                  count * size_of(group.buffers[buffer].dtype) - missing);
  };
  for (const std::size_t buffer : step.inputs) {
    if (buffer != GroupStep::omitted) expose(buffer, 0);
  }
  expose(step.output, shortfall == Shortfall::buffer ? 1 : 0);
  __asan_unpoison_memory_region(
      arena + step.scratch_offset * lanes,
      tile.plans[step_index]->scratch_bytes() / (shortfall == Shortfall::scratch ? 2 : 1));
}

/// Every block of memory is allocated on its own, and exactly. True if the bits are those of the whole run.
bool run_exactly(const TiledPlan& plan, const Tensor& input, Shortfall shortfall) {
  const std::size_t bytes = plan.memory().bytes();
  std::vector<char> arena(shortfall == Shortfall::arena ? bytes / 4 : bytes);
  std::vector<char> scratch(plan.scratch_bytes());
  const auto* const given = static_cast<const char*>(input.data());
  const std::vector<char> x(given, given + input.size_bytes());
  const auto whole = as_operator(plan.graph())->evaluate({input});
  const Tensors& wanted = whole.value_even_if_unspecified();
  std::vector<std::vector<char>> outputs;
  std::vector<MutableView> views;
  for (const Tensor& each : wanted)
    views.emplace_back(outputs.emplace_back(each.size_bytes()).data(), each.dtype(), each.shape());

  const auto observer = [&](std::size_t group, std::size_t tile, std::size_t step) {
    if (shortfall != Shortfall::arena) expose_step(plan, arena.data(), shortfall, group, tile, step);
  };
  const Status status = plan.run({View(x.data(), input.dtype(), input.shape())}, views, {arena.data(), bytes},
                                 {scratch.data(), scratch.size(), {}, {}}, observer);
  bool is_same = status.answer() == whole.status().answer();
  for (std::size_t index = 0; index < wanted.size(); ++index)
    is_same = is_same && std::memcmp(outputs[index].data(), wanted[index].data(), outputs[index].size()) == 0;
  return is_same;
}

/// In the least memory of a series that will do. The sanitizer tells apart only multiples of 8 bytes, hence
/// the alignment.
TiledPlan plan_in_little(const Graph& graph, Dice& dice) {
  for (LocalMemory memory = {dice.pick({1, 2, 4}), dice.between(300, 6000), 8};;
       memory.lane_bytes += memory.lane_bytes / 2) {
    if (const auto plan = plan_tiles(graph, memory); plan || memory.lane_bytes > 1 << 20) return plan.value();
  }
}

/// Runs in a child process, which the sanitizer's report is to end.
bool is_caught(const TiledPlan& plan, const Tensor& input, Shortfall shortfall) {
  constexpr int reported = 42;
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    __asan_set_error_report_callback([](const char* /*report*/) { _exit(reported); });
    run_exactly(plan, input, shortfall);
    _exit(0);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
         WEXITSTATUS(status) == reported;
}

TEST_CASE("each step of a tiled run stays within its tiles and scratch" * unless_sanitized) {
  std::size_t tiles = 0;
  std::set<std::string> cut_operators;
  constexpr Dialect dialects[] = {Dialect::onnx, Dialect::tflite, Dialect::tpu_mlir};
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    const Network network(dialects[seed % 3], seed);
    if (network.graph.nodes.empty()) continue;
    Dice dice(seed);
    const TiledPlan plan = plan_in_little(network.graph, dice);
    for (const LayerGroup& group : plan.groups()) {
      tiles += group.tiles.size();
      for (const GroupStep& step : group.steps) {
        if (group.tiles.size() > 1) cut_operators.insert(chip_and_name(network.graph.nodes[step.node].op));
      }
    }
    CHECK_MESSAGE(run_exactly(plan, network.input, Shortfall::none), "seed ", seed);
  }
  CHECK(tiles >= 3000);
  CHECK(cut_operators.size() >= 23);
}

TEST_CASE("short scratch, a short buffer and a short arena are caught" * unless_sanitized) {
  Dice dice(1);
  // It is the weights too, which a run must then pack in its scratch.
  const Tensor x = noise(dice, {DType::int8, {8, 3, 3, 8}, Quantization(1)});
  const Graph graph = {
      {{"x", x.type()}},
      {{"b", noise(dice, {DType::int32, {8}})}},
      {{find("tflite.CONV_2D(stride_h=1,stride_w=1,output_scale=512)").value(), {"x", "x", "b"}, {"y"}}},
      {"y"}};
  const TiledPlan plan = plan_tiles(graph, {4, 2048, 8}).value();
  CHECK_FALSE(is_caught(plan, x, Shortfall::none));
  for (const Shortfall shortfall : {Shortfall::scratch, Shortfall::buffer, Shortfall::arena})
    CHECK(is_caught(plan, x, shortfall));
}

}  // namespace
}  // namespace opsem::test::graph_sanitized
