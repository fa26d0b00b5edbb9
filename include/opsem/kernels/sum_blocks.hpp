// Cuts a convolution's accumulators into blocks that fit the stack and the first cache.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/rules/convolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Sizes are rounded to this, so that they hold whichever instruction set is chosen.
inline constexpr std::int64_t widest_lanes = 16;

/// Each output has a channel of its own, so outputs lie along the lanes and nothing is summed across them.
constexpr bool is_depthwise(const ConvolutionShape& shape) {
  return shape.groups > 1 && shape.group_inputs == 1 && shape.group_outputs == 1;
}

/// A row for each pixel. Unless the convolution is depthwise, the outputs are of one group.
struct SumBlock {
  static constexpr std::int64_t most_bytes = 18 * std::int64_t{1024};
  static constexpr std::int64_t most_outputs = 384;
  static constexpr std::int64_t panel_rows = 6;

  /// Between rows, in accumulators. What lies past a row's end is overwritten.
  constexpr std::int64_t pitch() const { return round_up(outputs, widest_lanes); }

  std::int64_t first_pixel = 0;
  std::int64_t pixels = 0;
  std::int64_t first_output = 0;
  std::int64_t outputs = 0;
};

/// Consecutive blocks share their weights, which then stay in the second cache.
class SumBlocks {
 public:
  /// There is at least one pixel and one output.
  SumBlocks(const ConvolutionShape& shape, std::size_t sum_size)
      : pixels_(shape.pixels()), span_(is_depthwise(shape) ? shape.outputs() : shape.group_outputs) {
    constexpr std::int64_t cached_weights = 128 * std::int64_t{1024};
    const std::int64_t unit = is_depthwise(shape) ? widest_lanes : 4 * widest_lanes;
    const std::int64_t widest =
        is_depthwise(shape)
            ? 8 * unit
            : clamp(cached_weights / std::max<std::int64_t>(shape.terms(), 1), unit, SumBlock::most_outputs);
    columns_ = round_up(steps_to_cover(span_, steps_to_cover(span_, widest / unit * unit)), unit);
    columns_ = std::min(columns_, round_up(span_, widest_lanes));
    const std::int64_t most_rows = SumBlock::most_bytes / static_cast<std::int64_t>(sum_size) / columns_;
    const std::int64_t panels = steps_to_cover(pixels_, SumBlock::panel_rows);
    down_ = steps_to_cover(panels, most_rows / SumBlock::panel_rows);
    panels_ = panels / down_;
    spare_panels_ = panels % down_;
    across_ = steps_to_cover(span_, columns_);
    count_ = shape.outputs() / span_ * across_ * down_;
  }

  std::int64_t count() const { return count_; }

  SumBlock operator[](std::int64_t index) const {
    const std::int64_t pixel = first_pixel(index % down_);
    const std::int64_t column = index / down_ % across_ * columns_;
    return {pixel, std::min(first_pixel(index % down_ + 1), pixels_) - pixel,
            index / down_ / across_ * span_ + column, std::min(columns_, span_ - column)};
  }

 private:
  /// The spare panels go to the blocks at both ends, so that two threads get equal halves.
  std::int64_t first_pixel(std::int64_t block) const {
    const std::int64_t early = spare_panels_ / 2;
    const std::int64_t late = block - (down_ - (spare_panels_ - early));
    return (block * panels_ + std::min(block, early) + std::max<std::int64_t>(late, 0)) *
           SumBlock::panel_rows;
  }

  std::int64_t pixels_;
  std::int64_t span_;  ///< outputs that a block may not straddle
  std::int64_t columns_;
  std::int64_t panels_;  ///< in a block, at least
  std::int64_t spare_panels_;
  std::int64_t down_;
  std::int64_t across_;
  std::int64_t count_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
