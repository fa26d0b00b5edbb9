// The one walker of all elementwise operators: resolves broadcasting and strides, and shares out the tiles.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "opsem/core/parallel.hpp"
#include "opsem/core/span.hpp"
#include "opsem/core/view.hpp"
#include "opsem/kernels/pipeline.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// An input whose first dim lines up with `axis` of the iteration. Its dims of 1, and those it lacks,
/// stretch.
struct Placed {
  Placed() = default;
  Placed(const View& layout, int first_axis) : Placed(layout, first_axis, layout.data) {}
  Placed(const View& layout, int first_axis, const void* first)
      : view(&layout), axis(first_axis), data(first) {}

  const View* view;  ///< borrowed, for its type, shape and strides
  int axis;
  const void* data;
};

/// A range of indices along one axis.
struct Slab {
  int axis = -1;  ///< -1 for the whole tensor
  std::int64_t begin = 0;
  std::int64_t length = 0;
};

struct WalkOptions {
  void* state = nullptr;
  bool* mask = nullptr;
  ParallelFor parallel_for = {};
  Slab slab = {};
};

/// Calls `find(begin, end)` on ranges of `each` of `count` items, and merges what they find.
template <class Find>
Findings find_in_parallel(const ParallelFor& parallel_for, std::int64_t count, std::int64_t each,
                          const Find& find) {
  if (parallel_for.run == nullptr || count <= each) return find(0, count);
  Findings findings;
  std::atomic_flag merging = ATOMIC_FLAG_INIT;
  const auto task = [&](std::size_t index) {
    const std::int64_t begin = static_cast<std::int64_t>(index) * each;
    const Findings found = find(begin, begin + each < count ? begin + each : count);
    if (!found.refuses() && found.unspecified_count == 0) return;
    while (merging.test_and_set(std::memory_order_acquire)) {
    }
    findings.merge(found);
    merging.clear(std::memory_order_release);
  };
  parallel_for.run(Tasks(static_cast<std::size_t>((count - 1) / each + 1), task), parallel_for.context);
  return findings;
}

inline Findings run_tiles(const Pipeline& pipeline, const Buffers& buffers, Tiling& tiling,
                          std::int64_t elements, const ParallelFor& parallel_for) {
  const TileRunner::Routes routes(pipeline, buffers, tiling);
  const std::int64_t tiles = tiling.cut(routes.tile);
  constexpr std::int64_t elements_per_task = 32768;  // some ten microseconds: worth waking a thread for
  const std::int64_t tasks = elements / elements_per_task;
  return find_in_parallel(parallel_for, tiles, tasks < 2 ? tiles : (tiles - 1) / tasks + 1,
                          [&](std::int64_t begin, std::int64_t end) {
                            TileRunner runner(pipeline, buffers, tiling, routes);
                            tiling.for_each_tile(begin, end,
                                                 [&](const Tile& tile) { return runner.run(tile); });
                            return runner.findings();
                          });
}

/// In bytes, along `axis` of the iteration.
template <class Void>
std::int64_t stride_along(const BasicView<Void>& view, int axis) {
  const bool stretches = axis < 0 || axis >= view.shape.rank() || view.shape[axis] == 1;
  return stretches ? 0 : view.strides[axis] * static_cast<std::int64_t>(size_of(view.dtype));
}

/// Runs the pipeline over `output`'s shape; an output with no data is computed but not stored. The views have
/// been checked: an input that overlaps the output is the output.
OPSEM_NOINLINE inline Findings walk(const Pipeline& pipeline, Span<Placed> inputs, const MutableView& output,
                                    const WalkOptions& options) {
  std::int64_t elements = count_that_fits(output.shape);
  if (elements == 0 || (options.slab.axis >= 0 && options.slab.length == 0)) return {};

  Buffers buffers;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const View& view = *inputs[input].view;
    buffers.inputs[input] = static_cast<const char*>(inputs[input].data);
    buffers.sizes[input] = static_cast<std::int64_t>(size_of(view.dtype));
    buffers.in_place = buffers.in_place || inputs[input].data == output.data;
  }
  buffers.output = static_cast<char*>(output.data);
  buffers.sizes[output_track] = static_cast<std::int64_t>(size_of(output.dtype));
  buffers.mask = options.mask;
  buffers.state = options.state;

  Tiling tiling;
  std::int64_t positions = elements;
  for (int index = 0; index < output.shape.rank(); ++index) {
    Axis& axis = tiling.next_axis() = {};
    axis.length = output.shape[index];
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      axis.strides[input] = stride_along(*inputs[input].view, index - inputs[input].axis);
    }
    axis.strides[output_track] = stride_along(output, index);
    axis.strides[position_track] = positions /= axis.length;
    if (const Slab& slab = options.slab; index == slab.axis) {
      for (std::size_t input = 0; input < inputs.size(); ++input)
        buffers.inputs[input] += slab.begin * axis.strides[input];
      buffers.output += slab.begin * axis.strides[output_track];
      buffers.first_position = slab.begin * positions;
      elements = elements / axis.length * slab.length;
      axis.length = slab.length;
    }
    tiling.add_next_axis();
  }

  if (buffers.in_place && any(pipeline.refused)) {
    // A refusal must leave the inputs intact, so look for one before writing anything.
    Buffers dry_run = buffers;
    dry_run.output = nullptr;
    const Findings findings = run_tiles(pipeline, dry_run, tiling, elements, options.parallel_for);
    if (findings.refuses()) return findings;
  }
  return run_tiles(pipeline, buffers, tiling, elements, options.parallel_for);
}

}  // namespace detail
OPSEM_END_NAMESPACE
