// Sliding windows along one axis: how many there are, and where they lie.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/shape.hpp"

namespace opsem {

/// Window `index` reads the input at `index * stride - before + tap * dilation`, for each tap below `taps`.
struct Window {
  std::int64_t input = 1;  ///< the axis's length
  std::int64_t taps = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t before = 0;  ///< padding; negative skips the input's start
  std::int64_t count = 1;   ///< of windows, which is the output's length
};

/// Where SAME padding puts the odd element.
enum class OddPadding : std::uint8_t { after, before };

/// The padding at each end of an axis. A negative one skips input.
struct AxisPadding {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

/// How the room that a window has to move in, over the stride, becomes a count of windows. The roundings that
/// truncate differ from the others only where not even one window fits.
enum class WindowRounding : std::uint8_t {
  floor,
  ceil,                  ///< the last window may overhang, or even start, beyond the input
  ceil_starting_inside,  ///< one fewer if the last would start beyond the input
  truncated,             ///< `room / stride + 1` in C
  truncated_sum,         ///< `(room + stride) / stride` in C
  truncated_ceil,        ///< `(room + stride - 1) / stride + 1` in C
};

/// Which of a window's taps an average divides by.
enum class AverageDivisor : std::uint8_t {
  taps_inside,
  taps_within_padding,  ///< not those that overhang the padding in ceil mode
  all_taps,
};

/// From `first` up to `end`, which is not included. It is empty unless `end` is the larger.
struct WindowPart {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// With every field and padding below this, nothing in this header overflows.
inline constexpr std::int64_t window_limit = std::int64_t{1} << 31;

constexpr std::int64_t span_of(const Window& window) { return (window.taps - 1) * window.dilation + 1; }

constexpr std::int64_t position_in(const Window& window, std::int64_t index, std::int64_t tap) {
  return index * window.stride - window.before + tap * window.dilation;
}

constexpr bool is_inside(const Window& window, std::int64_t position) {
  return position >= 0 && position < window.input;
}

constexpr std::int64_t size_of(const WindowPart& part) {
  return part.end > part.first ? part.end - part.first : 0;
}

namespace detail {

/// Rounds up. The step is positive.
constexpr std::int64_t steps_to_cover(std::int64_t distance, std::int64_t step) {
  return step == 1 ? distance : distance / step + (distance % step > 0 ? 1 : 0);
}

}  // namespace detail

/// Zero or negative if there is no window. The window's own `before` and `count` are not read.
constexpr std::int64_t window_count(const Window& window, AxisPadding padding,
                                    WindowRounding rounding = WindowRounding::floor) {
  const std::int64_t room = window.input + padding.before + padding.after - span_of(window);
  const std::int64_t stride = window.stride;
  switch (rounding) {
    case WindowRounding::floor: return detail::steps_to_cover(room + 1, stride);
    case WindowRounding::truncated: return room / stride + 1;
    case WindowRounding::truncated_sum: return (room + stride) / stride;
    case WindowRounding::truncated_ceil: return (room + stride - 1) / stride + 1;
    case WindowRounding::ceil:
    case WindowRounding::ceil_starting_inside: break;
  }
  const std::int64_t last = detail::steps_to_cover(room, stride);
  const bool starts_beyond = last * stride >= window.input + padding.before;
  return rounding == WindowRounding::ceil_starting_inside && starts_beyond ? last : last + 1;
}

/// As many windows as fit between the paddings. If not even one does, the count is zero or negative: the
/// quotient is truncated, as in C.
constexpr Window padded_by(Window window, std::int64_t before, std::int64_t after) {
  window.before = before;
  window.count = window_count(window, {before, after}, WindowRounding::truncated_sum);
  return window;
}

/// The padding, before and after together, that gives one window for each stride begun. It is negative where
/// the last window ends short of the input's end.
constexpr std::int64_t same_padding(const Window& window) {
  const std::int64_t count = (window.input + window.stride - 1) / window.stride;
  return (count - 1) * window.stride + span_of(window) - window.input;
}

/// Halves a padding. The quotient is truncated, as in C, if the total is negative.
constexpr AxisPadding split_padding(std::int64_t total, OddPadding odd = OddPadding::after) {
  const std::int64_t before = (total + (odd == OddPadding::before ? 1 : 0)) / 2;
  return {before, total - before};
}

/// Never skips the input's start.
constexpr Window padded_same(const Window& window, OddPadding odd = OddPadding::after) {
  const std::int64_t total = same_padding(window);
  const std::int64_t before = total < 0 ? 0 : split_padding(total, odd).before;
  return padded_by(window, before, total - before);
}

/// The taps of one window that lie in the input, widened by `padding`.
constexpr WindowPart taps_within(const Window& window, std::int64_t index, AxisPadding padding = {}) {
  const std::int64_t start = position_in(window, index, 0);
  const std::int64_t first = detail::steps_to_cover(-padding.before - start, window.dilation);
  const std::int64_t end = detail::steps_to_cover(window.input + padding.after - start, window.dilation);
  return {first > 0 ? first : 0, end < window.taps ? end : window.taps};
}

/// The taps that an average counts, whether or not it reads them. `after` is the padding at the end.
constexpr WindowPart counted_taps(const Window& window, std::int64_t index, AverageDivisor divisor,
                                  std::int64_t after = 0) {
  if (divisor == AverageDivisor::all_taps) return {0, window.taps};
  return taps_within(
      window, index,
      divisor == AverageDivisor::taps_inside ? AxisPadding{} : AxisPadding{window.before, after});
}

/// Along one axis; a window's divisor is the product over its axes.
constexpr std::int64_t average_divisor(const Window& window, std::int64_t index,
                                       AverageDivisor divisor = AverageDivisor::taps_inside,
                                       std::int64_t after = 0) {
  return size_of(counted_taps(window, index, divisor, after));
}

/// The positions that one of `count` windows reads, if they share an input evenly and round outwards.
constexpr WindowPart adaptive_window(std::int64_t input, std::int64_t count, std::int64_t index) {
  return {index * input / count, detail::steps_to_cover((index + 1) * input, count)};
}

OPSEM_END_NAMESPACE
