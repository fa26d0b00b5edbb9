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

/// As many windows as fit between the paddings. If not even one does, the count is zero or negative: the
/// quotient is truncated, as in C.
constexpr Window padded_by(Window window, std::int64_t before, std::int64_t after) {
  window.before = before;
  window.count = (window.input + before + after - span_of(window) + window.stride) / window.stride;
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

OPSEM_END_NAMESPACE
