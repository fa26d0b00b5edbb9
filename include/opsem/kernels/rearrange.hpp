// Reshaping and padding, as walks over strided views. A pipeline copies, and may convert on the way.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/kernels/walk.hpp"
#include "opsem/rules/pad.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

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
    walk(copy, {{from, 0}}, to, {});
  }
}

/// Cuts the output into blocks, each of which is one strided view of the input, or all constant.
struct PadBlocks {
  /// The axes before `axis` have been cut already.
  void write(const View& input, const MutableView& output, int axis = 0) const {
    if (axis == output.shape.rank()) {
      walk(copy, {{input, 0}}, output, walking);
      return;
    }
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
