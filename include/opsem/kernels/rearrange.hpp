// Reshaping and padding, as walks over strided views. A pipeline copies, and may convert on the way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "opsem/kernels/walk.hpp"
#include "opsem/rules/pad.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The first track reads, and the output's writes.
inline void copy_tiles(Tiling& tiling, const char* from, char* to, std::int64_t size, std::int64_t elements,
                       const ParallelFor& parallel_for) {
  const std::int64_t tiles = tiling.cut(TileRunner::direct_tile);
  const Pitch read = {tiling.row_axis().strides[0], tiling.column_axis().strides[0]};
  const Pitch write = {tiling.row_axis().strides[output_track], tiling.column_axis().strides[output_track]};
  const auto copy_tile = [&](const Tile& tile) {
    copy_rows(size, from + tile.offsets[0], read, to + tile.offsets[output_track], write, tile.rows,
              tile.columns);
    return true;
  };
  share_out(parallel_for, tiles, elements / tiles,
            [&](std::int64_t begin, std::int64_t end) { tiling.for_each_tile(begin, end, copy_tile); });
}

/// Between views of one shape. With nothing to convert, the tiles skip the walker's buffers. Where each
/// element of a row has a cache line of its own, the rows are cut into strips, and a strip is followed along
/// the axis on which the input is densest.
inline void copy_view(const Pipeline& copy, const View& input, const MutableView& output,
                      const ParallelFor& parallel_for) {
  const std::int64_t elements = element_count(output.shape).value_or(0);
  int last = output.shape.rank() - 1;
  while (last >= 0 && output.shape[last] == 1) --last;
  if (copy.inputs[0].count > 0 || elements == 0 || last < 0 || last + 1 == max_rank) {
    walk(copy, {{input, 0}}, output, {nullptr, nullptr, parallel_for});
    return;
  }

  constexpr std::int64_t cache_line = 64;
  constexpr std::int64_t strip = 32;
  const auto reach = [&](int axis) { return std::abs(stride_along(input, axis)); };
  int densest = last;
  for (int axis = 0; axis < last && reach(last) >= cache_line; ++axis) {
    if (output.shape[axis] > 1 && reach(axis) < reach(densest)) densest = axis;
  }
  const auto copy_strips = [&](std::int64_t first, std::int64_t strips, std::int64_t width) {
    if (strips == 0 || width == 0) return;
    Tiling tiling;
    const auto add = [&](int axis, std::int64_t length, std::int64_t step) {
      Axis next = {length, {stride_along(input, axis) * step}};
      next.strides[output_track] = stride_along(output, axis) * step;
      tiling.add_axis(next);
    };
    for (int axis = 0; axis < last; ++axis) {
      if (axis != densest) add(axis, output.shape[axis], 1);
    }
    add(last, strips, width);
    if (densest != last) add(densest, output.shape[densest], 1);
    add(last, width, 1);
    copy_tiles(tiling, static_cast<const char*>(input.data) + first * stride_along(input, last),
               static_cast<char*>(output.data) + first * stride_along(output, last),
               static_cast<std::int64_t>(size_of(output.dtype)),
               elements / output.shape[last] * strips * width, parallel_for);
  };
  const std::int64_t strips = densest != last ? output.shape[last] / strip : 0;
  copy_strips(0, strips, strip);
  copy_strips(strips * strip, 1, output.shape[last] - strips * strip);
}

/// `count` indices along `axis`, `step` apart from `first` on.
template <class Void>
BasicView<Void> run_along(BasicView<Void> view, int axis, std::int64_t first, std::int64_t count,
                          std::int64_t step = 1) {
  const char* const start = static_cast<const char*>(view.data) + first * stride_along(view, axis);
  view.data = const_cast<char*>(start);  // it only regains the view's own constness
  view.shape[axis] = count;
  view.strides[axis] = count > 1 ? view.strides[axis] * step : 0;
  return view;
}

/// From a row-major position to the end of its row.
template <class Void>
BasicView<Void> rest_of_row(BasicView<Void> view, std::int64_t position) {
  const Shape at = coordinates_of(position, view.shape);
  const int last = view.shape.rank() - 1;
  if (last < 0) return {view.data, view.dtype, {1}};
  for (int axis = 0; axis <= last; ++axis)
    view = run_along(view, axis, at[axis], axis < last ? 1 : view.shape[last] - at[last]);
  return {view.data, view.dtype, {view.shape[last]}, {view.strides[last]}};
}

/// Copies the row-major positions from `begin` to `end` between any two shapes and strides, a row at a time.
inline void copy_positions(const Pipeline& copy, const View& input, const MutableView& output,
                           std::int64_t begin, std::int64_t end) {
  while (begin < end) {
    View from = rest_of_row(input, begin);
    MutableView to = rest_of_row(output, begin);
    begin += from.shape[0] = to.shape[0] = std::min({from.shape[0], to.shape[0], end - begin});
    copy_view(copy, from, to, {});
  }
}

/// Copies the row-major positions from `begin` to `end` to consecutive memory, in as few boxes as can be. The
/// dims before `axis` are 1.
inline void copy_range(const Pipeline& copy, const View& input, std::int64_t begin, std::int64_t end,
                       char* to, const ParallelFor& parallel_for, int axis = 0) {
  const std::int64_t inner = element_count(input.shape).value_or(0) / input.shape[axis];
  while (begin < end) {
    const std::int64_t first = begin / inner;
    const std::int64_t whole = begin % inner == 0 ? (end - begin) / inner : 0;
    const std::int64_t next = whole > 0 ? begin + whole * inner : std::min(end, (first + 1) * inner);
    const View box = run_along(input, axis, first, std::max<std::int64_t>(whole, 1));
    whole > 0
        ? copy_view(copy, box, {to, box.dtype, box.shape}, parallel_for)
        : copy_range(copy, box, begin - first * inner, next - first * inner, to, parallel_for, axis + 1);
    to += (next - begin) * static_cast<std::int64_t>(size_of(input.dtype));
    begin = next;
  }
}

/// Cuts the output into blocks, each of which is one strided view of the input, or all constant.
struct PadBlocks {
  /// The axes before `axis` have been cut already.
  void write(const View& input, const MutableView& output, int axis = 0) const {
    if (axis == output.shape.rank()) return copy_view(copy, input, output, walking.parallel_for);
    for (std::int64_t at = 0; at < output.shape[axis];) {
      const PadRun run = pad_run(at + first_positions[axis], input.shape[axis], mode);
      const std::int64_t count = std::min(run.count, output.shape[axis] - at);
      const MutableView block = run_along(output, axis, at, count);
      if (run.source) {
        write(run_along(input, axis, *run.source, count, run.step), block, axis + 1);
      } else {
        walk(fill, {{constant, 0}}, block, walking);
      }
      at += count;
    }
  }

  const Pipeline& copy;
  const Pipeline& fill;
  const View& constant;          ///< 0-d
  const Shape& first_positions;  ///< of the output, along each axis of the input
  PadMode mode;
  WalkOptions walking;
};

}  // namespace detail
OPSEM_END_NAMESPACE
