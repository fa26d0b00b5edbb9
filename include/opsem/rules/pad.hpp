// Where the elements of a padded axis come from. Positions count from the axis's first element, so those in
// the leading pad are negative. Lengths and positions are below 2^62 in magnitude.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

/// Shown on `a b c`, with two elements added at each end.
enum class PadMode : std::uint8_t {
  constant,   ///< 0 0 | a b c | 0 0
  edge,       ///< a a | a b c | c c
  reflect,    ///< c b | a b c | b a
  symmetric,  ///< b a | a b c | c b
  wrap,       ///< b c | a b c | a b
};

/// Consecutive positions whose sources are evenly spaced.
struct PadRun {
  std::optional<std::int64_t> source;  ///< of the first; nothing where the constant goes
  std::int64_t step;                   ///< -1, 0 or 1
  std::int64_t count;                  ///< INT64_MAX if it never ends
};

/// The run that starts at `position`. Mirrors and wraps repeat without end, as in numpy.pad. An empty axis
/// has only the constant.
constexpr PadRun pad_run(std::int64_t position, std::int64_t length, PadMode mode) {
  if (length <= 0) return {std::nullopt, 0, INT64_MAX};
  if (position >= 0 && position < length) return {position, 1, length - position};
  const std::int64_t rest_of_pad = position < 0 ? -position : INT64_MAX;
  if (mode == PadMode::constant) return {std::nullopt, 0, rest_of_pad};
  if (mode == PadMode::edge || length == 1) return {position < 0 ? 0 : length - 1, 0, rest_of_pad};

  const std::int64_t mirror = mode == PadMode::reflect ? 2 * length - 2 : 2 * length - 1;
  const std::int64_t period = mode == PadMode::wrap ? length : mode == PadMode::reflect ? mirror : 2 * length;
  const std::int64_t phase = position % period + (position % period < 0 ? period : 0);
  return phase < length ? PadRun{phase, 1, length - phase} : PadRun{mirror - phase, -1, period - phase};
}

/// The index of the element that a position holds, or nothing for the constant.
constexpr std::optional<std::int64_t> pad_source(std::int64_t position, std::int64_t length, PadMode mode) {
  return pad_run(position, length, mode).source;
}

/// What is added at each end of an axis. A negative pad removes elements.
struct AxisPads {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  constexpr std::int64_t larger() const { return begin > end ? begin : end; }
  constexpr std::int64_t smaller() const { return begin < end ? begin : end; }
  constexpr AxisPads added() const { return {begin > 0 ? begin : 0, end > 0 ? end : 0}; }
  constexpr AxisPads removed() const { return {begin < 0 ? -begin : 0, end < 0 ? -end : 0}; }

  /// Both are negative if more is removed than there is.
  constexpr std::int64_t padded_length(std::int64_t length) const { return length + (begin + end); }
  constexpr std::int64_t kept_length(std::int64_t length) const {
    return length - removed().begin - removed().end;
  }
};

OPSEM_END_NAMESPACE
