// Walks the windows of a pool over a row-major [planes, depth, height, width, channels] tensor. A tensor
// whose channels come first has a plane for each, and one channel.
#pragma once

#include <cstdint>

#include "opsem/core/parallel.hpp"
#include "opsem/rules/convolve.hpp"
#include "opsem/rules/window.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What one window reads along one axis.
struct PoolTaps {
  std::int64_t first =
      0;  ///< a position; if `count` is 0, where the first tap that is not too early would be
  std::int64_t count = 0;
  std::int64_t divisor = 0;  ///< -1 if the window lies clear of all that counts
};

struct PoolAxis {
  PoolTaps taps(std::int64_t index) const {
    if (is_adaptive) {
      const WindowPart part = adaptive_window(window.input, window.count, index);
      return {part.first, size_of(part), size_of(part)};
    }
    const WindowPart read = taps_within(window, index, {0, -unread});
    const WindowPart counted =
        divisor == AverageDivisor::taps_inside ? read : counted_taps(window, index, divisor, after);
    return {position_in(window, index, read.first), size_of(read),
            counted.end < counted.first ? -1 : size_of(counted)};
  }

  /// The windows that read and count all their taps.
  WindowPart whole_windows() const {
    if (is_adaptive) return {};
    const std::int64_t end = window.input + (after < -unread ? after : -unread);
    const std::int64_t count = window_count(window, {window.before, end - window.input});
    return {steps_to_cover(window.before, window.stride), count < window.count ? count : window.count};
  }

  Window window;
  bool is_adaptive = false;
  AverageDivisor divisor = AverageDivisor::taps_inside;
  std::int64_t after = 0;   ///< the padding that the divisor sees at the end
  std::int64_t unread = 0;  ///< at the input's end
};

struct PoolShape {
  std::int64_t planes = 1;
  std::int64_t channels = 1;
  std::int64_t plane_size = 1;  ///< of the input, in elements
  PoolAxis axes[spatial_axes];
};

/// Consecutive outputs whose windows are alike, and `lane_step` elements apart: the channels of one pixel, or
/// whole windows in one row.
struct PoolPatch {
  bool reads_nothing() const { return taps[0].count == 0 || taps[1].count == 0 || taps[2].count == 0; }

  PoolTaps taps[spatial_axes];  ///< of the first lane
  std::int64_t plane = 0;
  std::int64_t output = 0;  ///< the first lane's position
  std::int64_t lanes = 1;
  std::int64_t lane_step = 1;
};

/// Not a template, so that every kernel shares it. It borrows the callable.
class PatchVisitor {
 public:
  template <class Visit>
  PatchVisitor(const Visit& visit)
      : visit_(&visit),
        invoke_([](const void* self, const PoolPatch& patch) { (*static_cast<const Visit*>(self))(patch); }) {
  }

  void operator()(const PoolPatch& patch) const { invoke_(visit_, patch); }

 private:
  const void* visit_;
  void (*invoke_)(const void*, const PoolPatch&);
};

/// The output must not be empty. Its rows are shared among the threads.
inline void for_each_patch(const PoolShape& shape, const ParallelFor& parallel_for, PatchVisitor visit) {
  const PoolAxis& depth = shape.axes[0];
  const PoolAxis& height = shape.axes[1];
  const PoolAxis& width = shape.axes[2];
  const std::int64_t plane_rows = depth.window.count * height.window.count;
  const std::int64_t row_size = width.window.count * shape.channels;
  const WindowPart whole = shape.channels == 1 ? width.whole_windows() : WindowPart{};
  const std::int64_t row_steps = row_size + shape.plane_size / plane_rows;
  share_out(parallel_for, shape.planes * plane_rows, row_steps, [&](std::int64_t begin, std::int64_t end) {
    PoolPatch patch;
    patch.lane_step = shape.channels == 1 ? width.window.stride : 1;
    for (std::int64_t row = begin; row < end; ++row) {
      patch.plane = row / plane_rows;
      patch.taps[0] = depth.taps(row % plane_rows / height.window.count);
      patch.taps[1] = height.taps(row % height.window.count);
      for (std::int64_t column = 0; column < width.window.count;) {
        const std::int64_t columns = column >= whole.first && column < whole.end ? whole.end - column : 1;
        patch.taps[2] = width.taps(column);
        patch.output = row * row_size + column * shape.channels;
        patch.lanes = columns * shape.channels;
        visit(patch);
        column += columns;
      }
    }
  });
}

/// Calls `visit(offset)` for each tap of the first lane, in row-major order. An offset is within the plane.
template <class Visit>
OPSEM_INLINE void for_each_pool_tap(const PoolShape& shape, const PoolPatch& patch, const Visit& visit) {
  const auto& [depth, height, width] = patch.taps;
  const std::int64_t step = shape.axes[2].window.dilation * shape.channels;
  for (std::int64_t d = 0; d < depth.count && width.count > 0; ++d) {
    const std::int64_t layer = (depth.first + d * shape.axes[0].window.dilation) * shape.axes[1].window.input;
    for (std::int64_t h = 0; h < height.count; ++h) {
      const std::int64_t row = layer + height.first + h * shape.axes[1].window.dilation;
      const std::int64_t start = (row * shape.axes[2].window.input + width.first) * shape.channels;
      for (std::int64_t w = 0; w < width.count; ++w) visit(start + w * step);
    }
  }
}

/// Folds each window of a patch from `start`, in row-major order, and calls `finish(position, total)`.
template <class T, class Total, class Combine, class Finish>
void fold_patch(const PoolShape& shape, const PoolPatch& patch, const T* input, Total start, Combine combine,
                Finish finish) {
  // Compilers vectorise a loop of fixed length over a local array, even at -O2.
  constexpr std::int64_t chunk = 8;
  const T* const plane = input + patch.plane * shape.plane_size;
  const std::int64_t step = patch.lane_step;
  // The last chunk overlaps the one before it.
  for (std::int64_t next = 0; next < patch.lanes && patch.lanes >= chunk; next += chunk) {
    const std::int64_t first = next + chunk > patch.lanes ? patch.lanes - chunk : next;
    Total totals[chunk];
    for (Total& total : totals) total = start;
    const auto fold = [&](std::int64_t apart) {
      for_each_pool_tap(shape, patch, [&](std::int64_t offset) {
        const T* const values = plane + offset + first * apart;
        for (std::int64_t lane = 0; lane < chunk; ++lane)
          totals[lane] = combine(totals[lane], values[lane * apart]);
      });
    };
    step == 1 ? fold(1) : fold(step);
    for (std::int64_t lane = 0; lane < chunk; ++lane) finish(patch.output + first + lane, totals[lane]);
  }
  for (std::int64_t lane = 0; lane < patch.lanes && patch.lanes < chunk; ++lane) {
    Total total = start;
    for_each_pool_tap(shape, patch,
                      [&](std::int64_t offset) { total = combine(total, plane[offset + lane * step]); });
    finish(patch.output + lane, total);
  }
}

}  // namespace detail
OPSEM_END_NAMESPACE
