// The maximum of each window, and where it lies.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/kernels/pool_patches.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/extremum.hpp"
#include "opsem/rules/flushing.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The order of a window's comparisons. It decides NaN, the sign of a zero, and the index among equals.
enum class PoolScan : std::uint8_t {
  first_number,
  last_nan,
  last_not_below,
  nan_only_first,
  open,  ///< as `first_number`, but a result that the order would change is unspecified
  four_lanes,
  four_columns,  ///< needs undilated windows and channels first
  four_columns_from_start,
};

/// What a maximum makes of subnormal values.
enum class PoolSubnormals : std::uint8_t { kept, flushed, open };

/// The index of a window in which nothing exceeds the value that the scan starts from.
enum class PoolMissingIndex : std::uint8_t { first_tap, zero, minus_one, minus_one_on_each_axis };

struct PoolScanning {
  PoolScan scan = {};
  PoolSubnormals subnormals = {};
  double start = 0;            ///< int64 and uint64 start from their lowest instead
  bool start_is_open = false;  ///< a result that is only the start is unspecified
};

struct PoolIndexing {
  std::int64_t steps[spatial_axes] = {};
  bool is_row_major = true;
  std::int64_t plane_step = 0;
  std::int64_t modulus = 0;  ///< 0 for none
  PoolMissingIndex missing = {};
};

/// Indices need channels first.
template <class T>
struct MaximumPooler {
  /// Returns the number of unspecified results.
  std::int64_t run(const ParallelFor& parallel_for) const {
    bool folds = false;
    if constexpr (std::is_same_v<T, float>) {
      const bool is_fold = scanning.scan == PoolScan::first_number &&
                           scanning.subnormals == PoolSubnormals::kept && !scanning.start_is_open;
      folds = is_fold || is_plain();
    }
    std::atomic<std::int64_t> open_count = 0;
    for_each_patch(shape, parallel_for, [&](const PoolPatch& patch) {
      if constexpr (std::is_same_v<T, float>) {
        if (folds && indices == nullptr && !patch.reads_nothing()) {
          return fold_patch(
              shape, patch, input, start,
              [](T best, T value) { return rules::MaxOrFirst::apply(best, value); },
              [&](std::int64_t position, T best) { output[position] = best; });
        }
      }
      for (std::int64_t lane = 0; lane < patch.lanes; ++lane) {
        if ((folds && indices != nullptr && locate(patch, lane)) || select(patch, lane)) continue;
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
  const PoolScanning& scanning;
  const T* input;
  T* output;
  std::int64_t* indices;  ///< may be null
  bool* masks[2];         ///< of the two outputs; may be null
  T start = std::is_integral_v<T> ? std::numeric_limits<T>::lowest() : cast<T>(scanning.start);

 private:
  /// Every order gives the same maxima if no value is NaN, -0, subnormal or below the start.
  bool is_plain() const {
    const std::int64_t count = shape.planes * shape.plane_size;
    const auto is_odd = [&](T value) {
      const auto bits = bit_cast<std::uint32_t>(value);
      return (value >= start ? 0 : 1) | (bits != 0 && (bits & 0x7f800000) == 0 ? 1 : 0);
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

  /// The first of the largest values, without a branch on any. False if none exceeds the start.
  bool locate(const PoolPatch& patch, std::int64_t lane) const {
    const std::int64_t shift = lane * patch.lane_step;
    const T* const values = input + patch.plane * shape.plane_size;
    T best = start;
    std::int64_t found = -1;
    for_each_pool_tap(shape, patch, [&](std::int64_t offset) {
      const T value = values[offset + shift];
      found += (offset + shift - found) * static_cast<std::int64_t>(value > best);
      best = rules::MaxOrFirst::apply(best, value);
    });
    output[patch.output + lane] = best;
    indices[patch.output + lane] = index_of(found, patch, shift);
    return found >= 0;
  }

  /// False if the result is unspecified.
  bool select(const PoolPatch& patch, std::int64_t lane) const {
    const T* const plane = input + patch.plane * shape.plane_size;
    const std::int64_t shift = lane * patch.lane_step;
    const PoolScan scan = scanning.scan;
    if constexpr (std::is_same_v<T, float>) {
      if (scan >= PoolScan::four_lanes) {
        output[patch.output + lane] =
            scan == PoolScan::four_lanes ? by_lanes(plane) : by_columns(patch, plane, shift);
        return true;
      }
    }
    Seen seen = {start};
    for_each_pool_tap(shape, patch,
                      [&](std::int64_t offset) { see(plane[offset + shift], offset + shift, seen); });
    output[patch.output + lane] = seen.best;
    if (indices != nullptr) indices[patch.output + lane] = index_of(seen.offset, patch, shift);
    if (scanning.start_is_open && seen.offset < 0) return false;
    if (scanning.subnormals == PoolSubnormals::open && seen.has_subnormal && seen.best == 0) return false;
    return scan != PoolScan::open || !(seen.has_nan || seen.has_both_zeros);
  }

  struct Seen {
    T best;
    std::int64_t offset = -1;
    bool has_begun = false;
    bool has_nan = false;
    bool has_subnormal = false;
    bool has_both_zeros = false;  ///< and nothing larger
  };

  void see(T value, std::int64_t offset, Seen& seen) const {
    bool wins = scanning.start_is_open && seen.offset < 0 && value == seen.best;
    if constexpr (std::is_floating_point_v<T>) {
      if (scanning.subnormals != PoolSubnormals::kept && is_subnormal(value)) {
        value = flushed(value);
        seen.has_subnormal = true;
      }
      if (scanning.scan == PoolScan::last_not_below) wins = !(seen.best > value);
      if (is_nan(value)) {
        seen.has_nan = true;
        wins = wins || scanning.scan == PoolScan::last_nan ||
               (scanning.scan == PoolScan::nan_only_first && !seen.has_begun);
      }
      seen.has_begun = true;
      if (value == seen.best && has_sign_bit(value) != has_sign_bit(seen.best)) seen.has_both_zeros = true;
    }
    if (!wins && !(value > seen.best)) return;
    seen.best = value;
    seen.offset = offset;
    seen.has_both_zeros = false;
  }

  std::int64_t index_of(std::int64_t offset, const PoolPatch& patch, std::int64_t shift) const {
    std::int64_t index = patch.plane * indexing.plane_step;
    const PoolMissingIndex missing = indexing.missing;
    if (offset < 0 && missing == PoolMissingIndex::minus_one) return -1;
    const auto wrapped = [&](std::int64_t whole) {
      return indexing.modulus > 0 ? whole % indexing.modulus : whole;
    };
    if (offset >= 0 && indexing.is_row_major) return wrapped(index + offset);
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
    return wrapped(index);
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
      bool is_first = scanning.scan == PoolScan::four_columns;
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
