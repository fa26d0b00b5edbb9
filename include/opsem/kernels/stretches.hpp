// Finds the input under a convolution's windows, for many windows at a time.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/rules/convolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Consecutive pixels of one line of the output. Each tap is inside the input for all of them or for none.
struct Stretch {
  std::int64_t row;  ///< the first pixel, counted from the first that was asked for
  std::int64_t pixels;
  std::int64_t image;
  std::int64_t indices[spatial_axes];
};

/// Of an input of bytes.
class Stretches {
 public:
  Stretches(const ConvolutionShape& shape, const void* input)
      : input_(static_cast<const char*>(input)), channels_(shape.channels()) {
    bool is_pointwise = true;
    for (const Window& window : shape.windows) {
      is_pointwise = is_pointwise && window.taps == 1 && window.before == 0 && window.count == window.input &&
                     (window.stride == 1 || window.count == 1);
    }
    if (is_pointwise) {
      windows_[2].input = windows_[2].count = shape.pixels();
    } else {
      std::copy_n(shape.windows, spatial_axes, windows_);
    }
    const Window& width = windows_[2];
    interior_ = {steps_to_cover(width.before, width.stride),
                 std::min(width.count, window_count(width, {width.before, 0}))};
  }

  /// From one pixel's input to the next's.
  std::int64_t pitch() const { return windows_[2].stride * channels_; }

  template <class Visit>
  void for_each(std::int64_t first_pixel, std::int64_t pixels, Visit&& visit) const {
    Stretch stretch = {0, 0, first_pixel, {}};
    for (int axis = spatial_axes - 1; axis >= 0; --axis) {
      stretch.indices[axis] = stretch.image % windows_[axis].count;
      stretch.image /= windows_[axis].count;
    }
    for (; stretch.row < pixels; stretch.row += stretch.pixels) {
      std::int64_t& x = stretch.indices[2];
      stretch.pixels = is_interior(x) ? std::min(interior_.end - x, pixels - stretch.row) : 1;
      visit(stretch);
      x += stretch.pixels;
      for (int axis = spatial_axes - 1; axis >= 0 && stretch.indices[axis] == windows_[axis].count; --axis) {
        stretch.indices[axis] = 0;
        ++(axis > 0 ? stretch.indices[axis - 1] : stretch.image);
      }
    }
  }

  /// Calls `visit(source, taps)` for the first pixel's taps, in order. `source` is null in the padding. With
  /// `joins`, taps that are adjacent in the input come together.
  template <class Visit>
  void for_each_tap(const Stretch& stretch, bool joins, Visit&& visit) const {
    const auto& [depth, height, width] = windows_;
    const std::int64_t first_x = position_in(width, stretch.indices[2], 0);
    const std::int64_t taps =
        joins && width.dilation == 1 && is_interior(stretch.indices[2]) ? width.taps : 1;
    for (std::int64_t i = 0; i < depth.taps; ++i) {
      const std::int64_t z = position_in(depth, stretch.indices[0], i);
      for (std::int64_t j = 0; j < height.taps; ++j) {
        const std::int64_t y = position_in(height, stretch.indices[1], j);
        const bool has_line = is_inside(depth, z) && is_inside(height, y);
        const std::int64_t line =
            has_line ? ((stretch.image * depth.input + z) * height.input + y) * width.input : 0;
        for (std::int64_t k = 0; k < width.taps; k += taps) {
          const std::int64_t x = first_x + k * width.dilation;
          visit(has_line && is_inside(width, x) ? input_ + (line + x) * channels_ : nullptr, taps);
        }
      }
    }
  }

 private:
  bool is_interior(std::int64_t x) const { return x >= interior_.first && x < interior_.end; }

  const char* input_;
  std::int64_t channels_;
  Window windows_[spatial_axes];
  WindowPart interior_;  ///< the windows of a line that have every tap inside it
};

}  // namespace detail
OPSEM_END_NAMESPACE
