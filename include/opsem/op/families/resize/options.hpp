// The questions that a declaration of a resizing operator answers. The first enumerator is the default.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/term.hpp"
#include "opsem/rules/coordinate.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ResizeFilter : std::uint8_t { nearest, linear, cubic, cubic_of_minus_half };

constexpr Setting setting_of(ResizeFilter filter) {
  return listed_option(
      "filter", filter,
      {"nearest", "linear", "cubic, with a = -0.75 unless an attribute sets it", "cubic, with a = -0.5"});
}

constexpr Setting setting_of(CoordinateMode mode) {
  return listed_option(
      "source coordinate", mode,
      {"(i + 0.5) / scale - 0.5", "half-pixel, with the centres of input and output aligned",
       "(i + 0.5) / scale - 0.5, but 0 for a single output", "i * (input - 1) / (output - 1)", "i / scale",
       "(i + 0.5) / scale", "spread evenly from the start of roi to its end"});
}

constexpr Setting setting_of(NearestRounding rounding) {
  return listed_option("nearest rounding", rounding,
                       {"to nearest, ties down", "to nearest, ties up", "down", "up",
                        "up if the scale is below 1, else down"});
}

enum class CoordinateArithmetic : std::uint8_t {
  exact,
  by_scale,
  by_step,
  by_fused_step,
  fused_but_innermost,
  by_widened_step,
  by_fused_float64_step
};

constexpr Setting setting_of(CoordinateArithmetic arithmetic) {
  return listed_option(
      "coordinate arithmetic", arithmetic,
      {"exact", "divides by the scale, in float32", "multiplies by the inverse scale, in float32",
       "a fused multiply-add with the inverse scale, in float32",
       "multiplies by the inverse scale in float32, fused on all axes but the innermost",
       "multiplies in float64 by the float32 inverse scale",
       "a fused multiply-add with the inverse scale, in float64"});
}

enum class ResizeWindow : std::uint8_t {
  neighbours,
  float64_neighbours,
  differences,
  tabulated,
  stretched,
  pillow,
  triangle,
  eager_triangle
};

constexpr Setting setting_of(ResizeWindow window) {
  return listed_option("taps", window,
                       {"the two or four neighbours",
                        "the two neighbours of the half-pixel coordinate before it is rounded to float32",
                        "the lower neighbour, plus a share of its difference from the upper",
                        "the four neighbours, with the coordinate rounded to 1/1024",
                        "the filter is stretched by 1 / scale where that is above 1",
                        "as Pillow: stretched likewise, about (i + 0.5) times the step",
                        "a triangle, scaled on every axis if antialias is set and one shrinks",
                        "a triangle, scaled on every axis if antialias is set"});
}

enum class ResizeEdge : std::uint8_t { repeated, folded, clamped_below, clamped, excluded };

constexpr Setting setting_of(ResizeEdge edge) {
  return listed_option(
      "edges", edge,
      {"the end element repeats", "the weights of taps outside are added to the end element's",
       "a negative coordinate counts as 0", "the coordinate is clamped to the axis",
       "taps outside are dropped, and the rest scaled to sum to 1"});
}

/// It shows only on an infinity or a NaN.
enum class ZeroWeights : std::uint8_t { multiplied, skipped, echoed };

constexpr Setting setting_of(ZeroWeights weights) {
  return listed_option("taps of weight 0", weights,
                       {"multiplied, so that an infinity gives NaN", "skipped",
                        "multiplied, and each tap is read again with a weight of 0"});
}

enum class ResizeShortcut : std::uint8_t {
  none,
  unit_scale,
  same_length,
  same_or_double_length,
  same_length_twice,
  same_length_skipped,
  first_row_repeated,
  single_output,
};

constexpr Setting setting_of(ResizeShortcut shortcut) {
  return listed_option(
      "shortcut on an axis", shortcut,
      {"none", "with a scale of 1, the coordinate is the index",
       "with an unchanged length, the coordinate is the index",
       "an unchanged or doubled length overrides the given scale",
       "with an unchanged length, both taps are the element itself",
       "an axis of unchanged length is left alone", "likewise, and every row is resampled as the first is",
       "a single output has a step of 0"});
}

/// An axis with a scale of 1 shows that it is filtered only on an infinity or a NaN.
enum class FilteredAxes : std::uint8_t { named, spatial, from_first_scaled, last_two };

constexpr Setting setting_of(FilteredAxes axes) {
  return listed_option(
      "filtered axes", axes,
      {"those named", "the spatial axes", "all from the first whose scale is not 1", "the last two"});
}

enum class UnchangedShape : std::uint8_t { resampled, copied };

constexpr Setting setting_of(UnchangedShape shape) {
  return listed_option("an unchanged shape", shape,
                       {"is resampled", "gives the input, whatever the scales are"});
}

enum class ResizeStorage : std::uint8_t { as_given, float32 };

constexpr Setting setting_of(ResizeStorage storage) {
  return listed_option("elements", storage,
                       {"as given", "converted to float32 and back; an integer wraps to int32 first"});
}

enum class ResizedIntegers : std::uint8_t {
  rounded,
  truncated_float32,
  weights_of_10_bits,
  weights_of_16_bits,
  weights_of_22_bits,
};

constexpr Setting setting_of(ResizedIntegers integers) {
  return listed_option(
      "interpolated integers", integers,
      {"summed in float64, rounded to 2^-32 and then half to even, and saturated",
       "one float32 sum over the corners, truncated", "weights of 10 fractional bits; the sum is truncated",
       "weights scaled to fill int16; rounded and clamped to 0..255 after each axis",
       "weights of 22 fractional bits; rounded and clamped to 0..255 after each axis"});
}

enum class ResizeFact : std::uint8_t {
  three_dims,
  four_dims,
  five_dims,
  other_rank,
  lone_rows,
  under_five_dims,
  over_five_dims,
  roi_overhangs,
  small_image,
  channels_last,
  no_image_layout,
  shrinks,
  shape_changes,
  not_antialiased,
  negative_axis,
  one_column,
  over_four_channels,
  rows_to_one_rgb_pixel,
  padded,
  other_than_two_axes,
  unordered_axes,
  partial_axes,
  moved_axes,
  depth_stays,
  batch_or_channels_change,
  outer_axis_changes,
  no_channels,
  empty_axis,
  emptied_axis,
  output_from_nothing,
};

constexpr std::string_view text_of(ResizeFact fact) {
  constexpr std::string_view texts[] = {"the input is 3-d",
                                        "the input is 4-d",
                                        "the input is 5-d",
                                        "the input is not 3-d to 5-d",
                                        "the input is 3-d or less, and no axis but the last is scaled",
                                        "the input is 4-d or less",
                                        "the input is 6-d or more",
                                        "roi reaches outside the input",
                                        "the output is 4-d, and its height plus width is at most 128",
                                        "the input is 4-d, and its axis 1 is scaled and its axis 3 is not",
                                        "the input is not 2-d, 3-d, or a batch of images or volumes",
                                        "a scale is below 1",
                                        "the shape changes",
                                        "antialias is not set",
                                        "an axis is negative",
                                        "the output is 4-d, and its last dim is 1",
                                        "axis 1 is longer than 4",
                                        "several rows of three channels become one pixel",
                                        "there is padding",
                                        "the axes are not two",
                                        "the axes do not ascend",
                                        "the axes are not all in order, nor all from 2 on of four or more",
                                        "the axes leave out two, which are not 0 and 1",
                                        "three axes of five are named, and axis 2 keeps its length",
                                        "axis 0 or 1 of four or more is scaled, and would not be moved",
                                        "an axis before the last two is scaled, and would not be moved",
                                        "there are no channels",
                                        "an axis to resize is empty",
                                        "an axis is resized to nothing",
                                        "the input is empty and the output is not"};
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices
OPSEM_END_NAMESPACE
