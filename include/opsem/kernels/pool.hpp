// Maxima and sums of stored integers, over windows or over rows. Channels come last, and all is row-major.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opsem/core/element.hpp"
#include "opsem/rules/convolve.hpp"
#include "opsem/rules/quantized_arithmetic.hpp"

OPSEM_BEGIN_NAMESPACE

enum class Pooling : std::uint8_t {
  maximum,
  average,  ///< of the taps inside the input, ties away from zero
};

namespace detail {

inline constexpr DTypeSet pooled_types = dtypes::int8 | dtypes::uint8 | dtypes::int16;

/// Folds a row of T into int32 totals by `combine(total, value)`.
template <class T, class Combine>
void fold_row(const char* row, std::int32_t* totals, std::int64_t count, Combine combine) {
  // Compilers vectorise a loop of fixed length between local arrays, even at -O2.
  constexpr std::int64_t chunk = 16;
  for (; count >= chunk; count -= chunk, row += chunk * sizeof(T), totals += chunk) {
    T values[chunk];
    std::memcpy(values, row, sizeof values);
    for (std::int64_t index = 0; index < chunk; ++index)
      totals[index] = combine(totals[index], values[index]);
  }
  for (; count > 0; --count, row += sizeof(T), ++totals) *totals = combine(*totals, load_element<T>(row));
}

inline constexpr auto wrapping_sum = [](std::int32_t total, std::int32_t value) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(total) + static_cast<std::uint32_t>(value));
};

/// The most values of this type whose sum always fits int32.
constexpr std::int64_t longest_safe_sum(DType dtype) { return std::int64_t{INT32_MAX} >> bit_width(dtype); }

/// The sum of each column. False if one has wrapped.
inline bool sum_columns(const void* input, DType dtype, std::int64_t rows, std::int64_t columns,
                        std::int32_t* sums) {
  for (std::int64_t column = 0; column < columns; ++column) sums[column] = 0;
  visit_dtype<pooled_types>(dtype, [&](auto tag) {
    using T = typename decltype(tag)::type;
    for (std::int64_t row = 0; row < rows; ++row) {
      fold_row<T>(static_cast<const char*>(input) + row * columns * std::int64_t{sizeof(T)}, sums, columns,
                  wrapping_sum);
    }
  });
  for (std::int64_t column = 0; rows > longest_safe_sum(dtype) && column < columns; ++column) {
    std::int64_t exact = 0;
    for (std::int64_t row = 0; row < rows; ++row)
      exact += narrow_integer_at(input, dtype, row * columns + column);
    if (exact != sums[column]) return false;
  }
  return true;
}

/// A window's taps that lie inside the input, as the one window of an undilated axis.
constexpr Window inside_part(const Window& window, std::int64_t index) {
  const std::int64_t first = position_in(window, index, taps_within(window, index).first);
  return {window.input, average_divisor(window, index), 1, 1, -first, 1};
}

/// `shape` has a group for each channel, and no dilation. A window with nothing inside gives the lowest
/// value.
inline void pool(Pooling pooling, const ConvolutionShape& shape, const void* input, DType dtype,
                 const OutputRange& range, std::int32_t* out) {
  const std::int64_t channels = shape.channels();
  const auto& [depth, height, width] = shape.windows;
  const std::int64_t pixel_bytes = channels * static_cast<std::int64_t>(size_of(dtype));
  for (std::int64_t pixel = 0; pixel < shape.pixels(); ++pixel, out += channels) {
    const std::int64_t plane = pixel / width.count / height.count;
    const Window inside[] = {inside_part(depth, plane % depth.count),
                             inside_part(height, pixel / width.count % height.count),
                             inside_part(width, pixel % width.count)};
    const std::int64_t count = inside[0].taps * inside[1].taps * inside[2].taps;
    const bool averages = pooling == Pooling::average && count > 0;
    for (std::int64_t channel = 0; channel < channels; ++channel) out[channel] = averages ? 0 : INT32_MIN;
    visit_dtype<pooled_types>(dtype, [&, image = plane / depth.count](auto tag) {
      using T = typename decltype(tag)::type;
      for_each_tap(inside, image, [&](std::int64_t position) {
        const char* row = static_cast<const char*>(input) + position * pixel_bytes;
        averages
            ? fold_row<T>(row, out, channels, wrapping_sum)
            : fold_row<T>(row, out, channels, [](std::int32_t a, std::int32_t b) { return a > b ? a : b; });
      });
    });
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      const std::int64_t total = out[channel];
      out[channel] = clamp_to(range, averages ? (total + (total < 0 ? -count : count) / 2) / count : total);
    }
  }
}

}  // namespace detail

OPSEM_END_NAMESPACE
