// The spatial axes of an unquantized convolution: its windows, and the output's lengths.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/op/families/conv/options.hpp"
#include "opsem/rules/broadcast.hpp"
#include "opsem/rules/transposed_window.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Any dim may be unknown.
struct ConvAxes {
  Shape input;
  Shape taps;
  Shape requested = Shape::unranked();  ///< stays so if no output lengths are
  Shape output;
  Vector<Window> windows;  ///< complete only if all dims are known
};

/// Notes its facts in the context, also those that it then refuses.
class ConvWindowReader {
 public:
  ConvWindowReader(const Meaning& meaning, Context& context, ConvAxes& axes)
      : meaning_(meaning), context_(context), axes_(axes) {}

  Status read() {
    if (const Status status = read_lists(); !status) return status;
    Status status;
    for (int axis = 0; axis < axes_.input.rank(); ++axis)
      status = status.and_also(read(axis).within("spatial axis ", axis));
    return status;
  }

 private:
  void note(bool holds, ConvFact fact) { context_.situation.note(holds, fact); }

  Status read_lists() {
    const WindowListReader reader(meaning_, context_, axes_.input.rank());
    const auto lists = reader.read();
    const Status status = lists.status().and_also(reader.read("output_padding", 0, output_padding_));
    note(status.is_refused_for(Refusal::attribute), ConvFact::list_misfits);
    if (!status) return status;
    lists_ = *lists;
    const auto& [kernel, strides, dilations, before, after, padding, negative_same, layout] = lists_;
    note(strides.has_below(1), ConvFact::stride_below_one);
    note(!strides.has_only_below(2), ConvFact::stride_above_one);
    note(strides.has_other_than(strides[0]), ConvFact::strides_differ);
    for (const std::int64_t dilation : dilations.values) note(dilation == 0, ConvFact::zero_dilation);
    note(dilations.has_below(0), ConvFact::negative_dilation);
    context_.situation.note(dilations.has_other_than(1), Situation::dilated);
    note(padding == WindowPadding::listed && (before.has_below(0) || after.has_below(0)),
         ConvFact::negative_padding);
    note(output_padding_.has_below(0), ConvFact::negative_output_padding);
    if (strides.has_below(1)) return refused(Refusal::attribute, "the strides must be positive");
    if (strides.batch != 1 || strides.channel != 1 || dilations.batch != 1 || dilations.channel != 1 ||
        before.batch != 0 || before.channel != 0 || after.batch != 0 || after.channel != 0) {
      return refused(Refusal::attribute, "the batch and the channels take no stride, dilation or padding");
    }
    return {};
  }

  Status read(int axis) {
    std::int64_t& taps = axes_.taps[axis];
    if (lists_.kernel.is_given) {
      if (lists_.kernel[axis] < 0 || !unify_dims(taps, lists_.kernel[axis]))
        return refused(Refusal::shape, "the kernel is said to have ", lists_.kernel[axis], " taps, but has ",
                       taps);
      taps = lists_.kernel[axis];
    }
    note(taps == 0, ConvFact::no_taps);
    if (taps == 0) return refused(Refusal::shape, text_of(ConvFact::no_taps));
    Window window = lists_.window(axis, axes_.input[axis], taps);
    if (lists_.is_same() && meaning_.option<ConvSameDilation>(context_) == ConvSameDilation::is_dropped)
      window.dilation = 1;
    Status status = check_window_limit(window.input).and_also(check_window_limit(taps));
    const bool is_forward = meaning_.option<ConvDirection>(context_) == ConvDirection::forward;
    if (status) status = is_forward ? slide(axis, window) : spread(axis, window);
    axes_.windows.push_back(window);
    axes_.output.push_back(is_forward ? window.count : window.input);
    note(status && axes_.output[axis] == 0, ConvFact::empty_output_axis);
    return status;
  }

  /// Pads and counts the windows of a forward convolution.
  Status slide(int axis, Window& window) const {
    window.count = unknown_dim;
    if (window.input == unknown_dim) return {};
    if (window.taps == unknown_dim) {
      if (lists_.is_same()) window.count = padded_same(lists_.window(axis, window.input, 1)).count;
      return {};
    }
    const AxisPadding sides = lists_.sides(axis, window);
    const std::int64_t padded = window.input + sides.before + sides.after;
    const std::int64_t room = padded - span_of(window);
    const auto overhang = meaning_.option<ConvOverhang>(context_);
    window = padded_by(window, sides.before, sides.after);
    if (overhang == ConvOverhang::truncates_steps) window.count = room / window.stride + 1;
    if (overhang == ConvOverhang::is_refused ? room >= 0 : window.count >= 0) return {};
    return refused(Refusal::shape, "a window of ", span_of(window), " does not fit the padded input of ",
                   padded);
  }

  /// Turns `window` from the input's length to the windows on a transposed convolution's output.
  Status spread(int axis, Window& window) {
    const TransposedAxis along = {window.input, window.taps, window.stride, window.dilation,
                                  output_padding_[axis]};
    note(along.output_padding >= along.stride && along.output_padding >= along.dilation,
         ConvFact::long_output_padding);
    const bool is_requested = axes_.requested.has_rank();
    const std::int64_t wanted = is_requested ? axes_.requested[axis] : 0;
    const auto same = meaning_.option<TransposedSame>(context_);
    if (along.input == unknown_dim || along.taps == unknown_dim || wanted == unknown_dim) {
      const bool scales = lists_.is_same() && same == TransposedSame::input_times_stride && along.input >= 0;
      window.input = is_requested ? wanted : scales ? along.input * along.stride : unknown_dim;
      return {};
    }
    AxisPadding sides = lists_.sides(axis, window);
    if (lists_.is_same()) sides = same_crop(along, same, sides);
    if (is_requested) {
      if (const Status status = grant(axis, along, wanted, sides); !status) return status;
    }
    window = transposed_windows(along, sides);
    if (window.input < 0) return refused(Refusal::shape, "the output's length would be ", window.input);
    // The output's elements after the last window, and the padding that crops them.
    const std::int64_t surplus = along.output_padding - (is_requested && sides.after < 0 ? sides.after : 0);
    note(surplus < 0 || surplus >= along.stride, ConvFact::room_for_another_window);
    return {};
  }

  /// Where ONNX puts the odd element, or else the other end.
  OddPadding odd_end(bool swapped = false) const {
    return (lists_.padding == WindowPadding::same_upper) != swapped ? OddPadding::after : OddPadding::before;
  }

  AxisPadding same_crop(const TransposedAxis& along, TransposedSame same, AxisPadding forward) const {
    const std::int64_t length = along.input * along.stride;
    switch (same) {
      case TransposedSame::input_times_stride: break;
      case TransposedSame::at_most_uncropped:
        if (length > transposed_length(along)) return {};
        break;
      case TransposedSame::pads_as_forward: return forward.after < 0 ? AxisPadding() : forward;
      case TransposedSame::crops_nothing: return {};
    }
    return transposed_padding(along, length, odd_end());
  }

  /// Changes `sides` so that the output has the wanted length.
  Status grant(int axis, const TransposedAxis& along, std::int64_t wanted, AxisPadding& sides) const {
    const std::int64_t unasked = transposed_length(along, sides);
    switch (meaning_.option<TransposedRequest>(context_)) {
      case TransposedRequest::splits_difference: sides = transposed_padding(along, wanted, odd_end()); break;
      case TransposedRequest::splits_swapped:  // truncating a negative half undoes the swap
        sides = transposed_padding(along, wanted, odd_end(wanted < transposed_length(along)));
        break;
      case TransposedRequest::splits_excess:
        sides = transposed_padding_growing_at_end(along, wanted, odd_end());
        break;
      case TransposedRequest::splits_excess_if_same:
        if (lists_.is_same()) sides = transposed_padding_growing_at_end(along, wanted, odd_end(true));
        break;
      case TransposedRequest::adds_less_than_stride:
        if (wanted >= unasked && wanted < unasked + along.stride) break;
        return refused(Refusal::attribute, "the requested length ", wanted, " is not from ", unasked, " to ",
                       unasked + along.stride - 1);
      case TransposedRequest::is_forward_input: {
        Window forward = lists_.window(axis, wanted, along.taps);
        if (const Status status = slide(axis, forward); !status) return status;
        sides.before = forward.before;
        if (forward.count == along.input) break;
        return refused(Refusal::shape, "a length of ", wanted, " has ", forward.count, " windows, not ",
                       along.input);
      }
    }
    sides.after = transposed_length(along, {sides.before, 0}) - wanted;
    return {};
  }

  const Meaning& meaning_;
  Context& context_;
  ConvAxes& axes_;
  WindowLists lists_;
  WindowList output_padding_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
