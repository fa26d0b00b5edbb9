// Slices along one axis: which elements a start, a stop and a step select. Any int64 is a safe bound or step.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/config.hpp"

namespace opsem {

/// The elements `first + n * step`, for each n below `count`. Where there are none, `first` means nothing.
struct SliceRange {
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A walk backwards runs from `length - 1` to -1, and one forwards from 0 to `length`.
constexpr std::int64_t clamp_slice_bound(std::int64_t length, std::int64_t bound, std::int64_t step) {
  const std::int64_t lowest = step < 0 ? -1 : 0;
  if (bound < 0) bound += length;
  return bound < lowest ? lowest : bound > lowest + length ? lowest + length : bound;
}

constexpr SliceRange slice_between(std::int64_t first, std::int64_t past, std::int64_t step) {
  if (step > 0 && first < past) return {first, step, (past - first - 1) / step + 1};
  if (step < 0 && first > past) return {first, step, (past - first + 1) / step + 1};
  return {first, step, 0};
}

}  // namespace detail

/// Python's `x[start:stop:step]`: a negative bound counts from the end, and both are then clamped. A step of
/// zero selects nothing.
constexpr SliceRange slice_as_python(std::int64_t length, std::int64_t start, std::int64_t stop,
                                     std::int64_t step = 1) {
  return detail::slice_between(detail::clamp_slice_bound(length, start, step),
                               detail::clamp_slice_bound(length, stop, step), step);
}

/// As Python, but a walk backwards from before the first element starts at that element.
constexpr SliceRange slice_starting_inside(std::int64_t length, std::int64_t start, std::int64_t stop,
                                           std::int64_t step = 1) {
  return slice_as_python(length, start < -length ? 0 : start, stop, step);
}

/// As `slice_starting_inside`, but a stop of 2^31 - 1 or 2^63 - 1 means no stop, in either direction.
constexpr SliceRange slice_open_at_int_max(std::int64_t length, std::int64_t start, std::int64_t stop,
                                           std::int64_t step = 1) {
  if (stop == INT32_MAX || stop == INT64_MAX) stop = step < 0 ? INT64_MIN : INT64_MAX;
  return slice_starting_inside(length, start, stop, step);
}

/// As Python, but the count is `(distance + |step| - 1) / |step|` in an int64 that wraps, so a step near 2^63
/// can select nothing. No value where that count is negative.
constexpr std::optional<SliceRange> slice_with_wrapping_count(std::int64_t length, std::int64_t start,
                                                              std::int64_t stop, std::int64_t step = 1) {
  SliceRange range = slice_as_python(length, start, stop, step);
  if (range.count == 0) return range;
  const auto distance =
      static_cast<std::uint64_t>(slice_as_python(length, start, stop, step < 0 ? -1 : 1).count);
  const auto magnitude = step < 0 ? 0 - static_cast<std::uint64_t>(step) : static_cast<std::uint64_t>(step);
  range.count = static_cast<std::int64_t>(distance + magnitude - 1) / static_cast<std::int64_t>(magnitude);
  return range.count < 0 ? std::nullopt : std::optional(range);
}

/// `count` elements from `start`, with no clamping. No value unless all of them are on the axis.
constexpr std::optional<SliceRange> slice_unclamped(std::int64_t length, std::int64_t start,
                                                    std::int64_t count) {
  if (start < 0 || start > length || count < 0 || count > length - start) return std::nullopt;
  return SliceRange{start, 1, count};
}

OPSEM_END_NAMESPACE
