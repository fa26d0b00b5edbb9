// What the declaration of a pool chooses, beyond the spelling of its windows, and the facts that it can test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/kernels/pool_average.hpp"
#include "opsem/kernels/pool_maximum.hpp"
#include "opsem/op/families/window_lists.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

using detail::AverageStep;
using detail::EmptyAverage;
using detail::PoolMissingIndex;
using detail::PoolScan;
using detail::PoolSubnormals;

// Windows

enum class PoolWindows : std::uint8_t { sliding, global, adaptive };

constexpr Setting setting_of(PoolWindows windows) {
  return listed_option("pool windows", windows,
                       {"slide along each spatial axis", "one, over all spatial axes",
                        "output_size of them share each spatial axis, rounding outwards"});
}

enum class PoolAxes : std::uint8_t { all_but_two, one, two, three };

constexpr Setting setting_of(PoolAxes axes) {
  return listed_option("spatial axes", axes, {"all but the batch and the channels", "1", "2", "3"});
}

enum class PoolBatch : std::uint8_t { required, optional, any_axes };

constexpr Setting setting_of(PoolBatch batch) {
  return listed_option("batch axis", batch,
                       {"required", "optional", "any number of axes may come before the spatial ones"});
}

enum class PoolDefaultStride : std::uint8_t { one, kernel };

constexpr Setting setting_of(PoolDefaultStride stride) {
  return listed_option("default stride", stride, {"1", "the kernel's size"});
}

constexpr Setting setting_of(WindowRounding rounding) {
  return listed_option(
      "window count", rounding,
      {"rounded down", "rounded up, even if the last window starts beyond the input",
       "rounded up, less a last window that would start beyond the input",
       "rounded down, but a first window may overhang by less than a stride",
       "rounded down, but truncated towards zero if no window fits",
       "rounded up, even if the last window starts beyond the input; truncated if no window fits"});
}

enum class PoolSameSpan : std::uint8_t { dilated, undilated };

constexpr Setting setting_of(PoolSameSpan span) {
  return listed_option("SAME pads for", span, {"the dilated window", "the window as if it were not dilated"});
}

/// The padding at the end of an axis, as a kernel sees it once the windows are counted.
enum class PoolEndPadding : std::uint8_t { as_given, as_at_start, read_as_pairs };

constexpr Setting setting_of(PoolEndPadding padding) {
  return listed_option(
      "a window stops at", padding,
      {"the end of the padding", "as much padding as the axis has at its start",
       "the padding that the axis would have if pads listed a start and an end for each axis in turn"});
}

enum class PoolReduction : std::uint8_t { maximum, average };

constexpr Setting setting_of(PoolReduction reduction) {
  return listed_option("pools", reduction, {"the maximum", "the average"});
}

// Maxima

constexpr Setting setting_of(PoolScan scan) {
  return listed_option(
      "maximum", scan,
      {"NaN is skipped, and the first of equals wins", "the last NaN wins, or else the first of equals",
       "each value replaces the one before unless it is smaller, so a NaN lasts only if it is the last",
       "the first of equals wins, and a NaN only as the first tap",
       "the first of equals wins; unspecified with NaN, between -0 and +0, and if nothing reaches the start",
       "four running maxima over the plane, so NaN and the sign of a zero go by their position",
       "down each column and then across, so NaN and the sign of a zero go by their position",
       "down each column from the start and then across, so NaN and the sign of a zero go by their "
       "position"});
}

constexpr Setting setting_of(PoolSubnormals subnormals) {
  return listed_option(
      "subnormal values", subnormals,
      {"are kept", "count as zeros", "count as zeros, and make a maximum of zero unspecified"});
}

enum class PoolStart : std::uint8_t { lowest, lowest_float32, minus_infinity, lowest_or_minus_infinity };

constexpr Setting setting_of(PoolStart start) {
  return listed_option(
      "a maximum starts from", start,
      {"the type's lowest finite value", "the lowest finite float32", "minus infinity, or the lowest integer",
       "the lowest finite value or minus infinity, so it is unspecified if it stays there"});
}

enum class PoolIndices : std::uint8_t { none, in_plane, in_tensor, in_tensor_by_columns, from_axis };

constexpr Setting setting_of(PoolIndices indices) {
  return listed_option(
      "indices", indices,
      {"none", "a second output: row-major within one channel",
       "a second output: row-major in the whole input",
       "a second output: column-major within a channel, plus the elements of the channels before it",
       "a second output: row-major over the input's axes from `axis` on"});
}

constexpr Setting setting_of(PoolMissingIndex missing) {
  return listed_option("index if nothing exceeds the start", missing,
                       {"that of the first tap that is not before the input",
                        "that of the channel's first element", "-1", "that of position -1 on each axis"});
}

// Averages

constexpr Setting setting_of(AverageDivisor divisor) {
  return listed_option("divisor", divisor,
                       {"the taps inside the input", "the taps inside the input or its padding",
                        "all taps, even those beyond the padding"});
}

constexpr Setting setting_of(AverageStep step) {
  return listed_option(
      "the sum is", step,
      {"divided by the divisor", "divided by the window's length on each axis in turn",
       "divided by divisor_override",
       "divided by the divisor, multiplied by the kernel's size, and divided by divisor_override"});
}

constexpr Setting setting_of(EmptyAverage empty) {
  return listed_option(
      "average of no taps", empty,
      {"0", "0 over the divisor, which is negative on an axis where the window lies clear of what counts",
       "unspecified"});
}

enum class PoolSum : std::uint8_t { from_zero, in_input_type, by_columns };

constexpr Setting setting_of(PoolSum sum) {
  return listed_option("the framework sums", sum,
                       {"from +0, in float32 or wider", "from +0, in the input's type",
                        "columns in float32, so -0 lasts unless there is a column of padding"});
}

/// Each holds if it does on any spatial axis.
enum class PoolFact : std::uint8_t {
  no_kernel,
  has_kernel,
  no_strides,
  no_dilations,
  kernel_below_one,
  zero_stride,
  negative_stride,
  strided,
  zero_dilation,
  negative_dilation,
  dilated,
  pads_listed,
  padded,
  negative_padding,
  uneven_padding,
  padding_over_half_kernel,
  padding_reaches_kernel,
  padding_reaches_span,
  batch_window,
  channel_window,
  four_channel_taps,
  eight_channel_taps,
  channel_stride,
  other_axis_padded,
  one_output,
  several_outputs,
  negative_output_size,
  batched,
  over_three_axes,
  no_spatial_axis,
  no_batch,
  no_channels,
  no_positions,
  empty_image,
  kernel_exceeds_input,
  span_exceeds_padded_input,
  no_window,
  whole_plane,
  small_image_window,
  small_volume_window,
};

constexpr std::string_view text_of(PoolFact fact) {
  constexpr std::string_view texts[] = {
      "no kernel is given",
      "a kernel is given",
      "no strides are given",
      "no dilations are given",
      "a kernel size is below 1",
      "a stride is 0",
      "a stride is negative",
      "a stride is not 1",
      "a dilation is 0",
      "a dilation is negative",
      "a dilation is above 1",
      "a padding is listed",
      "there is padding",
      "a listed padding is negative",
      "a listed padding differs between an axis's ends",
      "a listed padding exceeds half the kernel",
      "a listed padding is as large as the kernel",
      "a padding is as large as the dilated kernel",
      "the batch's kernel size or stride is not 1",
      "the channels' kernel size is not 1",
      "the channels' kernel size is 4 or more",
      "the channels' kernel size is 8 or more",
      "the channels' stride is not 1",
      "the batch or the channels are padded",
      "every output size is 1",
      "an output size is not 1",
      "an output size is negative",
      "there is a batch axis",
      "there are more than three spatial axes",
      "there is no spatial axis",
      "the batch is empty",
      "there are no channels",
      "a spatial axis is empty",
      "the batch is not empty, but its images are",
      "the kernel is larger than the unpadded input",
      "the dilated kernel is larger than the padded input",
      "an axis has no window",
      "the kernel is the whole unpadded input, and every stride is 1",
      "a 2-d kernel of sizes up to 32 moves by at most 2 over at most 2041 padded columns",
      "a 3-d kernel of sizes up to 32 moves by at most 2 over at most 2041 padded columns",
  };
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices
OPSEM_END_NAMESPACE
