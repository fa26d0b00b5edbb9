// One operator's tile, and then a graph in a small local memory.
#include <cstdio>
#include <vector>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/graph/tiled_text.hpp"

int main() {
  const auto conv = opsem::find("onnx.Conv(pads=[1,1,1,1])").value();
  const opsem::TensorType x(opsem::DType::float32, {1, 8, 56, 56});
  const opsem::TensorType w(opsem::DType::float32, {8, 8, 3, 3});

  const auto local = opsem::LocalOperator::of(conv, {x, w}).value();
  const auto tile = local.tile({{0, 1}, {0, 8}, {0, 14}, {0, 56}}).value();  // rows 0 to 14 of the output
  const opsem::InputTile& needed = tile.inputs[0];     // rows 0 to 15, padding 1|0, halo 0|2
  const auto tile_plan = local.prepare(tile).value();  // runs on buffers of the tile's shapes

  const bool is_as_told = needed.box[2].end == 15 && needed.padding[2].before == 1 &&
                          needed.halo[2].after == 2 && tile_plan.scratch_bytes() > 0;

  const opsem::Graph graph = {
      {{"x", x}},
      {{"w", opsem::Tensor::zeros(w).value()}},
      {{conv, {"x", "w"}, {"c"}}, {opsem::find("onnx.Add").value(), {"c", "x"}, {"y"}}},
      {"y"}};
  const opsem::Tensor input = opsem::Tensor::zeros(x).value();
  opsem::Tensor output = opsem::Tensor::zeros(x).value();

  const auto memory = opsem::parse_local_memory("cv182x,lane_bytes=16KiB").value();
  const auto plan = opsem::plan_tiles(graph, memory).value();
  std::fputs(to_string(plan, /*tiles=*/1).c_str(), stdout);

  std::vector<char> arena(memory.bytes());
  const auto status = plan.run({input.view()}, {output.mutable_view()}, {arena.data(), arena.size()});

  return is_as_told && status && plan.groups()[0].has_halo() ? 0 : 1;
}
