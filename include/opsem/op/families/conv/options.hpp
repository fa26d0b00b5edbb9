// What a declaration says about an unquantized convolution, beside the window lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/families/window_lists.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ConvDirection : std::uint8_t { forward, transposed };

constexpr Setting setting_of(ConvDirection direction) {
  return option("convolution", direction,
                direction == ConvDirection::forward ? "each output sums a window of the input"
                                                    : "transposed: each input adds a window to the output");
}

/// A transposed convolution takes the weights of the forward one, so its inputs are their outputs.
enum class ConvWeights : std::uint8_t {
  outputs_first,
  groups_first,
  taps_first,
  taps_first_grouped,
  depthwise
};

constexpr Setting setting_of(ConvWeights layout) {
  return listed_option(
      "weights", layout,
      {"[outputs, inputs of a group, taps...] of the forward convolution",
       "[groups, outputs of a group, inputs of a group, taps...] of the forward convolution",
       "[taps..., inputs, outputs] of the forward convolution",
       "[taps..., inputs of a group, outputs] of the forward convolution; the channels give the groups",
       "[taps..., inputs, outputs for each input]"});
}

enum class ConvBatch : std::uint8_t { one_axis, optional_axis, before_axis };

constexpr Setting setting_of(ConvBatch batch) {
  return listed_option(
      "batch", batch,
      {"the first axis", "the first axis, which may be left out", "every axis before the attribute axis"});
}

enum class ConvBias : std::uint8_t { one_a_channel, or_one_for_all, first_elements };

constexpr Setting setting_of(ConvBias bias) {
  return listed_option("convolution bias", bias,
                       {"a vector with an entry for each output channel",
                        "a vector with an entry for each output channel, or one value",
                        "the first elements, whatever the shape"});
}

/// How the windows are counted, which matters only if not even one fits.
enum class ConvOverhang : std::uint8_t { is_refused, truncates_count, truncates_steps };

constexpr Setting setting_of(ConvOverhang overhang) {
  return listed_option(
      "a window beyond the padded input", overhang,
      {"refused", "(padded input - span + stride) / stride windows, truncated; a negative count is refused",
       "(padded input - span) / stride, truncated, + 1 windows; a negative count is refused"});
}

enum class ConvSameDilation : std::uint8_t { is_kept, is_dropped };

constexpr Setting setting_of(ConvSameDilation dilation) {
  return option("dilation under SAME", dilation,
                dilation == ConvSameDilation::is_kept ? "applies" : "is replaced by 1");
}

/// oneDNN's kernels skip the padding or multiply it, by the shapes and the CPU.
enum class ConvPaddingTerms : std::uint8_t { are_zeros, are_open };

constexpr Setting setting_of(ConvPaddingTerms terms) {
  return option("an infinite or NaN weight on padding", terms,
                terms == ConvPaddingTerms::are_zeros ? "gives NaN" : "unsupported");
}

/// A sum from -0 is -0 if all its terms are.
enum class ConvSumStart : std::uint8_t { positive_zero, negative_zero };

constexpr Setting setting_of(ConvSumStart start) {
  return option("a convolution's sum starts from", start, start == ConvSumStart::positive_zero ? "+0" : "-0");
}

/// SAME in a transposed convolution, where no output length is requested.
enum class TransposedSame : std::uint8_t {
  input_times_stride,
  at_most_uncropped,
  pads_as_forward,
  crops_nothing
};

constexpr Setting setting_of(TransposedSame same) {
  return listed_option("transposed SAME", same,
                       {"the output is the input times the stride",
                        "the output is the input times the stride, but is never extended",
                        "crops what a forward convolution of this input would pad", "crops nothing"});
}

/// What a transposed convolution makes of a requested output length.
enum class TransposedRequest : std::uint8_t {
  splits_difference,
  splits_swapped,
  splits_excess,
  splits_excess_if_same,
  adds_less_than_stride,
  is_forward_input,
};

constexpr Setting setting_of(TransposedRequest request) {
  return listed_option(
      "a requested output length", request,
      {"crops or extends both ends; the odd crop is at the start, or under SAME upper at the end",
       "crops or extends both ends; the odd crop is at the end, or under SAME upper at the start",
       "crops both ends or extends the end; the odd crop is at the start, or under SAME upper at the end",
       "moves only the end, but SAME crops both; under SAME upper the odd crop is at the start",
       "extends the end by less than a stride",
       "is the input of a forward convolution, which must give this input's shape"});
}

enum class ConvFact : std::uint8_t {
  is_run,
  other_weight_type,
  half_weights,
  other_bias_type,
  bias_above_rank_one,
  bias_misfits,
  short_bias,
  no_spatial_axes,
  two_spatial_axes,
  over_three_spatial_axes,
  no_images,
  some_images,
  no_input_channels,
  no_output_channels,
  one_output_channel,
  no_taps,
  empty_input_axis,
  empty_output_axis,
  groups_below_one,
  list_misfits,
  stride_below_one,
  stride_above_one,
  strides_differ,
  zero_dilation,
  negative_dilation,
  negative_padding,
  negative_output_padding,
  long_output_padding,
  room_for_another_window,
  small_single_image,
  outer_product,
  one_group_of_several_channels,
  whole_shape_requested,
  negative_length_requested,
};

constexpr std::string_view text_of(ConvFact fact) {
  constexpr std::string_view texts[] = {
      "the operator is run, and not only inferred",
      "the weights' type is not the input's",
      "the weights are float16",
      "the bias's type is not the input's",
      "the bias is 2-d or more",
      "the bias is not as described",
      "the bias has fewer elements than there are output channels",
      "there is no spatial axis",
      "there are two spatial axes",
      "there are over three spatial axes",
      "the batch is empty",
      "the batch is not empty",
      "there are no input channels",
      "there are no output channels",
      "there is one output channel",
      "the kernel has no taps",
      "a spatial axis of a batch that has images is empty",
      "a spatial axis of the output is empty",
      "the number of groups is below 1",
      "a list has the wrong length",
      "a stride is below 1",
      "a stride is above 1",
      "the strides differ",
      "a dilation is 0",
      "a dilation is negative",
      "a listed padding is negative",
      "an output padding is negative",
      "an output padding is below neither its stride nor its dilation",
      "the output has room for more or fewer windows than there are inputs",
      "there is one group, one image of at most 20480 elements, and no kernel of 4x4 or more",
      "each sum has one term, and a group has several output channels and pixels",
      "there is one group, with several input or output channels",
      "the requested shape includes the batch and the channels",
      "a requested length is negative"};
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices

namespace vocabulary {

/// If the operator takes no other number of spatial axes.
constexpr auto conv_axes(int count) {
  constexpr std::string_view texts[] = {"1", "2", "3"};
  return detail::option("spatial axes of the convolution", count, texts[count - 1]);
}

// Each names an attribute.

constexpr auto conv_groups_from(std::string_view name) { return detail::option("groups from", 0, name); }
constexpr auto conv_outputs_from(std::string_view name) {
  return detail::option("output channels from", 0, name);
}
constexpr auto conv_lengths_from(std::string_view name) {
  return detail::option("requested output lengths from", 0, name);
}

constexpr auto conv_refuses(ConvFact fact, Refusal refusal) {
  return given(fact, rejected(refusal, text_of(fact)));
}

inline constexpr auto conv_refuses_dilations_below_one =
    group(conv_refuses(ConvFact::zero_dilation, Refusal::attribute),
          conv_refuses(ConvFact::negative_dilation, Refusal::attribute));

/// The attributes of torch's and Paddle's functions, but for the padding.
inline constexpr auto conv_python_arguments = group(
    attribute("stride", AttributeType::integers, "1"), attribute("dilation", AttributeType::integers, "1"),
    attribute("groups", AttributeType::integer, "1"), strides_from("stride"), dilations_from("dilation"),
    pads_from("padding"), conv_groups_from("groups"),
    when("stride", "[]", rejected(Refusal::attribute, "stride is empty")),
    when("dilation", "[]", rejected(Refusal::attribute, "dilation is empty")),
    when("padding", "[]", rejected(Refusal::attribute, "padding is empty")),
    conv_refuses(ConvFact::negative_padding, Refusal::attribute));

inline constexpr auto conv_python_output_padding =
    group(ConvDirection::transposed, attribute("output_padding", AttributeType::integers, "0"),
          when("output_padding", "[]", rejected(Refusal::attribute, "output_padding is empty")),
          conv_refuses(ConvFact::negative_output_padding, Refusal::attribute));

}  // namespace vocabulary

OPSEM_END_NAMESPACE
