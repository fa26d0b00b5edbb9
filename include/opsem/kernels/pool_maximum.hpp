// The maximum of each window, and where it lies.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "opsem/kernels/pool_patches.hpp"
#include "opsem/rules/extremum.hpp"

OPSEM_BEGIN_NAMESPACE

/// The order of a window's comparisons. It decides NaN, the sign of a zero, and the index among equals.
enum class PoolScan : std::uint8_t {
  first_number,
  last_nan,
  last_not_below,
  open,  ///< as `first_number`, but a result that the order would change is unspecified
  four_lanes,
  four_columns,  ///< needs undilated windows and channels first
};

/// The index of a window in which nothing exceeds the value that the scan starts from.
enum class PoolMissingIndex : std::uint8_t { first_tap, zero, minus_one, minus_one_on_each_axis };

namespace detail {

struct PoolIndexing {
  std::int64_t steps[spatial_axes] = {};
  std::int64_t plane_step = 0;
  std::int64_t modulus = 0;  ///< 0 for none
  PoolMissingIndex missing = {};
};

/// Indices need channels first.
template <class T>
struct MaximumPooler {
  /// Returns the number of unspecified results.
  std::int64_t run(const ParallelFor& parallel_for) const {
    if constexpr (std::is_same_v<T, float>) {
      if (indices == nullptr && (scan == PoolScan::first_number || (scan != PoolScan::open && is_plain()))) {
        for_each_patch(shape, parallel_for, [&](const PoolPatch& patch) {
          fold_patch(
              shape, patch, input, start,
              [](T best, T value) { return rules::MaxOrFirst::apply(best, value); },
              [&](std::int64_t position, T best) { output[position] = best; });
        });
        return 0;
      }
    }
    std::atomic<std::int64_t> open_count = 0;
    for_each_patch(shape, parallel_for, [&](const PoolPatch& patch) {
      for (std::int64_t lane = 0; lane < patch.lanes; ++lane) {
        if (select(patch, lane)) continue;
        open_count.fetch_add(1, std::memory_order_relaxed);
        for (bool* const mask : masks) {
          if (mask != nullptr) mask[patch.output + lane] = true;
        }
      }
    });
    return open_count;
  }

  const PoolShape& shape;
  const PoolIndexing& indexing;
  PoolScan scan;
  T start;
  const T* input;
  T* output;
  std::int64_t* indices;  ///< may be null
  bool* masks[2];         ///< of the two outputs; may be null

 private:
  static bool is_nan_value(T value) { return std::is_floating_point_v<T> && std::isnan(value); }

  /// Every order gives the same maxima if no value is NaN, -0 or below the start.
  bool is_plain() const {
    const std::int64_t count = shape.planes * shape.plane_size;
    const auto is_odd = [&](T value) {
      return !(value >= start) | (bit_cast<std::uint32_t>(value) == 1U << 31);
    };
    constexpr std::int64_t chunk = 64;
    int odd = 0;
    std::int64_t position = 0;
    for (; odd == 0 && position + chunk <= count; position += chunk) {
      for (std::int64_t lane = 0; lane < chunk; ++lane) odd |= is_odd(input[position + lane]);
    }
    for (; odd == 0 && position < count; ++position) odd |= is_odd(input[position]);
    return odd == 0;
  }

  /// False if the result is unspecified.
  bool select(const PoolPatch& patch, std::int64_t lane) const {
    const T* const plane = input + patch.plane * shape.plane_size;
    const std::int64_t shift = lane * patch.lane_step;
    if constexpr (std::is_same_v<T, float>) {
      if (scan == PoolScan::four_lanes || scan == PoolScan::four_columns) {
        output[patch.output + lane] =
            scan == PoolScan::four_lanes ? by_lanes(plane) : by_columns(patch, plane, shift);
        return true;
      }
    }
    T best = start;
    std::int64_t found = -1;
    bool has_nan = false;
    bool has_both_zeros = false;
    for_each_pool_tap(shape, patch, [&](std::int64_t offset) {
      const T value = plane[offset + shift];
      bool wins = value > best;
      if (scan == PoolScan::last_nan) wins = wins || is_nan_value(value);
      if (scan == PoolScan::last_not_below) wins = !(best > value);
      if (scan == PoolScan::open) {
        wins = wins || (found < 0 && value == best);
        has_nan = has_nan || is_nan_value(value);
        has_both_zeros =
            !wins && (has_both_zeros || (value == best && std::signbit(value) != std::signbit(best)));
      }
      if (!wins) return;
      best = value;
      found = offset + shift;
    });
    output[patch.output + lane] = best;
    if (indices != nullptr) indices[patch.output + lane] = index_of(found, patch, shift);
    return scan != PoolScan::open || (found >= 0 && !has_nan && !has_both_zeros);
  }

  std::int64_t index_of(std::int64_t offset, const PoolPatch& patch, std::int64_t shift) const {
    std::int64_t index = patch.plane * indexing.plane_step;
    const PoolMissingIndex missing = indexing.missing;
    if (offset < 0 && missing == PoolMissingIndex::minus_one) return -1;
    for (int axis = spatial_axes - 1; axis >= 0; --axis) {
      std::int64_t position = missing == PoolMissingIndex::minus_one_on_each_axis ? -1 : 0;
      if (offset >= 0) {
        position = offset % shape.axes[axis].window.input;
        offset /= shape.axes[axis].window.input;
      } else if (missing == PoolMissingIndex::first_tap) {
        position = patch.taps[axis].first + (axis == spatial_axes - 1 ? shift : 0);
      }
      index += position * indexing.steps[axis];
    }
    return indexing.modulus > 0 ? index % indexing.modulus : index;
  }

  // In these two a vector instruction keeps the later value unless the earlier is larger, and scalar code
  // keeps the earlier unless the later is larger.

  /// A window that is the whole plane: four running maxima, then those among themselves, then the rest.
  T by_lanes(const T* plane) const {
    using InVector = rules::MaxOrSecond;
    T lanes[] = {start, start, start, start};
    const std::int64_t body = shape.plane_size / 4 * 4;
    for (std::int64_t position = 0; position < body; ++position)
      lanes[position % 4] = InVector::apply(lanes[position % 4], plane[position]);
    T best = InVector::apply(InVector::apply(lanes[0], lanes[2]), InVector::apply(lanes[1], lanes[3]));
    for (std::int64_t position = body; position < shape.plane_size; ++position)
      best = rules::MaxOrFirst::apply(best, plane[position]);
    return best;
  }

  /// Down each column, which is in a vector unless it is among the input's last few; then across. A column of
  /// padding holds the start.
  T by_columns(PoolPatch patch, const T* plane, std::int64_t shift) const {
    const Window& width = shape.axes[2].window;
    const std::int64_t index = patch.output % width.count;
    T best = start;
    for (std::int64_t tap = 0; tap < width.taps; ++tap) {
      const std::int64_t column = position_in(width, index, tap) + shift;
      patch.taps[2] = {column, is_inside(width, column) ? 1 : 0};
      T largest = start;
      bool is_first = true;
      for_each_pool_tap(shape, patch, [&](std::int64_t offset) {
        const T value = plane[offset];
        largest = is_first                       ? value
                  : column < width.input / 4 * 4 ? rules::MaxOrSecond::apply(largest, value)
                                                 : rules::MaxOrFirst::apply(largest, value);
        is_first = false;
      });
      best = tap == 0 ? largest : rules::MaxOrSecond::apply(best, largest);
    }
    return best;
  }
};

}  // namespace detail

OPSEM_END_NAMESPACE
