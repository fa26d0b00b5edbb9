// Under AddressSanitizer: a tiled run stays within its arena, and each kernel within its operands' tiles and
// the scratch that it declares. It is header-only, so that the kernels are instrumented too.
#include <cstdio>
#include <cstring>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

#include "opsem/frameworks/onnx/arithmetic.hpp"
#include "opsem/frameworks/onnx/conv.hpp"
#include "opsem/frameworks/onnx/matmul.hpp"
#include "opsem/frameworks/onnx/pool.hpp"
#include "opsem/frameworks/tflite/arithmetic.hpp"
#include "opsem/frameworks/tflite/pool.hpp"
#include "opsem/frameworks/tflite/product.hpp"
#include "opsem/frameworks/tpu_mlir/products.hpp"
#include "opsem/frameworks/tpu_mlir/tpu_elementwise.hpp"
#include "opsem/graph/tiled_plan.hpp"

#include "graph/networks.hpp"

#ifdef OPSEM_COMPILED
#error "the loops of opsem::compiled are not instrumented"
#endif

// Declared here, as clang-tidy comes without the sanitizer's header.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void __asan_poison_memory_region(const volatile void* first, std::size_t bytes);
void __asan_unpoison_memory_region(const volatile void* first, std::size_t bytes);
void __asan_set_error_report_callback(void (*callback)(const char* report));
}
// NOLINTEND(bugprone-reserved-identifier)

namespace opsem::test {
namespace {

template <DTypeSet Types, class... Declared>
Result<Operator> bind_named(const OperatorName& name, const Declared&... declared) {
  Result<Operator> found = unsupported("it is not compiled in");
  const auto consider = [&](const auto& located) {
    if (detail::full_name(located.declaration) == name.op) found = bind<Types>(located, name.attributes);
  };
  (consider(declared.on(name.backend)), ...);
  return found;
}

Result<Operator> find_few(const OperatorName& name) {
  const auto op = bind_named<dtypes::float32>(name, onnx::Conv, onnx::MaxPool, onnx::AveragePool, onnx::Add,
                                              onnx::MatMul);
  return op ? op
            : bind_named<dtypes::int8 | dtypes::int32>(
                  name, tflite::CONV_2D, tflite::DEPTHWISE_CONV_2D, tflite::FULLY_CONNECTED,
                  tflite::MAX_POOL_2D, tflite::AVERAGE_POOL_2D, tflite::ADD, tpu_mlir::tpu::Conv2D,
                  tpu_mlir::tpu::Pool2D, tpu_mlir::tpu::MatMul, tpu_mlir::tpu::Add, tpu_mlir::tpu::Mul,
                  tpu_mlir::tpu::Lut);
}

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

int check_networks() {
  int faults = 0;
  std::size_t tiles = 0;
  std::set<std::string> cut_operators;
  constexpr Dialect dialects[] = {Dialect::onnx, Dialect::tflite, Dialect::tpu_mlir};
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    const Network network(dialects[seed % 3], seed, find_few);
    if (network.graph.nodes.empty()) continue;
    Dice dice(seed);
    const TiledPlan plan = plan_in_little(network.graph, dice);
    for (const LayerGroup& group : plan.groups()) {
      tiles += group.tiles.size();
      for (const GroupStep& step : group.steps) {
        if (group.tiles.size() > 1) cut_operators.insert(chip_and_name(network.graph.nodes[step.node].op));
      }
    }
    if (run_exactly(plan, network.input, Shortfall::none)) continue;
    std::printf("seed %d: the tiled run differs\n", static_cast<int>(seed));
    ++faults;
  }
  std::printf("%zu tiles of %zu operators stayed within their memory\n", tiles, cut_operators.size());
  constexpr std::size_t all_operators = 5 + 6 + 2 * 6;  // of `find_few`, with TPU-MLIR's on both chips
  return faults + (tiles >= 3000 && cut_operators.size() == all_operators ? 0 : 1);
}

int check_shortfalls() {
  Dice dice(1);
  // It is the weights too, which a run must then pack in its scratch.
  const Tensor x = noise(dice, {DType::int8, {8, 3, 3, 8}, Quantization(1)});
  const Graph graph = {
      {{"x", x.type()}},
      {{"b", noise(dice, {DType::int32, {8}})}},
      {{find_few(*parse_operator_name("tflite.CONV_2D(stride_h=1,stride_w=1,output_scale=512)")).value(),
        {"x", "x", "b"},
        {"y"}}},
      {"y"}};
  const TiledPlan plan = plan_tiles(graph, {4, 2048, 8}).value();
  int faults = is_caught(plan, x, Shortfall::none) ? 1 : 0;
  for (const Shortfall shortfall : {Shortfall::scratch, Shortfall::buffer, Shortfall::arena})
    faults += is_caught(plan, x, shortfall) ? 0 : 1;
  std::puts(faults == 0 ? "short scratch, a short buffer and a short arena are caught"
                        : "a shortfall is misjudged");
  return faults;
}

}  // namespace
}  // namespace opsem::test

int main() { return opsem::test::check_shortfalls() + opsem::test::check_networks() == 0 ? 0 : 1; }
