// The windows of pools and convolutions, in whichever attributes a framework spells them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/check/inputs/shapes.hpp"
#include "opsem/op/families/window_lists.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// One property of the windows: a list, or an attribute for each of two axes.
struct WindowWords {
  std::string_view list;
  std::string_view height;
  std::string_view width;
};

inline constexpr WindowWords kernel_words = {"kernel_shape|kernel|kernel_size|ksize",
                                             "kernel_h|filter_height", "kernel_w|filter_width"};
inline constexpr WindowWords stride_words = {"strides|stride", "stride_h", "stride_w"};
inline constexpr WindowWords dilation_words = {"dilations|dilation|dilates", "dilation_h_factor",
                                               "dilation_w_factor"};

class WindowMaker {
 public:
  /// `rank` counts the spatial axes, and is 0 if only the attributes can tell.
  WindowMaker(Draft& draft, int rank, bool channels_lead)
      : draft_(draft),
        random_(draft.random),
        form_(draft.meaning.option<WindowListForm>({})),
        channels_lead_(channels_lead),
        rank_(rank > 0 ? rank : listed_rank()) {}

  int rank() const { return rank_; }

  /// Settles the attributes. `given_taps` is empty unless the weights are pinned.
  void choose(const Shape& given_taps, bool needs_kernel) {
    taps =
        given_taps.rank() == rank_ ? given_taps : settled(kernel_words).value_or(drawn(1, rank_ > 2 ? 3 : 4));
    if (needs_kernel ? !settled(kernel_words) : draft_.varies(kernel_words.list)) put(kernel_words, taps);
    // TFLite's strides have a default, 0, with which it cannot run.
    if (draft_.integer(stride_words.height) == 0 || draft_.integer(stride_words.width) == 0 ||
        draft_.varies(stride_words.list))
      put(stride_words, drawn(1, 3));
    if (draft_.varies(dilation_words.list)) put(dilation_words, drawn(1, 2));
    strides = settled(stride_words).value_or(ones(rank_));
    const Shape dilations = settled(dilation_words).value_or(ones(rank_));
    const std::int64_t gap =
        draft_.declared("dilates") != nullptr && draft_.value("dilates") != nullptr ? 1 : 0;
    choose_padding();
    for (int axis = 0; axis < rank_; ++axis) {
      spans.push_back(bounded((taps[axis] - 1) * (dilations[axis] + gap) + 1));
      const std::int64_t room = std::min<std::int64_t>(2 * std::max(strides[axis], taps[axis]),
                                                       rank_ > 2 || draft_.aim.is_small ? 2 : 6);
      const std::int64_t length = spans[axis] + random_.between(0, std::max(room, strides[axis]));
      lengths.push_back(draft_.rarely(10) ? random_.between(1, spans[axis]) : length);
    }
    if (rank_ < 3 && draft_.rarely(10)) lengths[rank_ - 1] += tail_length(draft_);
  }

  Shape image(std::int64_t batch, std::int64_t channels, const Shape& spatial) const {
    return channels_lead_ ? joined({batch, channels}, spatial) : joined(joined({batch}, spatial), {channels});
  }

  Shape spatial_part(const Shape& image) const {
    return image.rank() < rank_ + 1 ? lengths
                                    : part_of(image, image.rank() - rank_ - (channels_lead_ ? 0 : 1), rank_);
  }

  /// How many windows a TensorFlow convolution has.
  Shape counts() const {
    const Integers pads = settled_list(draft_, "explicit_paddings").value_or(Integers());
    Shape found;
    for (int axis = 0; axis < rank_; ++axis) {
      const auto pair = 2 * (static_cast<std::size_t>(axis) + (channels_lead_ ? 2 : 1));
      const std::int64_t padding = pair + 1 < pads.size() ? bounded(pads[pair]) + bounded(pads[pair + 1]) : 0;
      const std::int64_t taken = draft_.text("padding") == "SAME" ? 1 : spans[axis] - padding;
      found.push_back(std::max<std::int64_t>(lengths[axis] - taken + strides[axis], 0) / strides[axis]);
    }
    return found;
  }

  /// One for each spatial axis. Often they are all equal.
  Shape drawn(std::int64_t low, std::int64_t high) {
    const bool is_square = random_.one_in(3);
    Shape values;
    for (int axis = 0; axis < rank_; ++axis)
      values.push_back(is_square && axis > 0 ? values[0] : random_.between(low, high));
    return values;
  }

  Shape taps;
  Shape strides;
  Shape spans;
  Shape lengths;  ///< of an input that holds a window or more

 private:
  /// TensorFlow's `padding` is a word, and not a list.
  std::string_view padding_name() const {
    const Setting* found = draft_.declared("pads|pads_begin|padding_l|explicit_paddings|pad");
    if (found == nullptr) found = draft_.declared("padding");
    return found != nullptr && type_of(*found) != AttributeType::choice ? found->aspect : std::string_view();
  }

  int listed_rank() {
    if (const Setting* fixed = draft_.meaning.find("axes of the kernel", {}))
      return static_cast<int>(fixed->value);
    for (const std::string_view names :
         {kernel_words.list, stride_words.list, dilation_words.list, padding_name(),
          std::string_view("output_padding|output_size|output_shape")}) {
      const auto length =
          static_cast<int>(std::min<std::int64_t>(settled_length(draft_, names).value_or(0), max_rank));
      if (length == 0 || names == "explicit_paddings" ||
          (length == 1 && form_ != WindowListForm::per_spatial_axis))
        continue;
      return std::clamp(names == "pads"                           ? length / 2
                        : form_ == WindowListForm::per_input_axis ? length - 2
                                                                  : length,
                        1, max_rank - 3);
    }
    if (draft_.integer(kernel_words.height) || draft_.integer(stride_words.height)) return 2;
    return draft_.is_plain() ? 2 : random_.pick({1, 2, 2, 3});
  }

  /// Nothing if it is absent, or below 1.
  std::optional<Shape> settled(const WindowWords& words) const {
    Integers list = settled_list(draft_, words.list).value_or(Integers());
    if (draft_.integer(words.height) > 0 || draft_.integer(words.width) > 0)
      list = {draft_.integer(words.height).value_or(1), draft_.integer(words.width).value_or(1)};
    if (list.empty()) return std::nullopt;
    const std::size_t first = form_ != WindowListForm::per_input_axis ? 0 : channels_lead_ ? 2 : 1;
    Shape values;
    for (int axis = 0; axis < rank_; ++axis)
      values.push_back(
          std::max<std::int64_t>(bounded(list[(first + static_cast<std::size_t>(axis)) % list.size()]), 1));
    return values;
  }

  void put(const WindowWords& words, const Shape& values) {
    const Setting* list = draft_.declared(words.list);
    if (list == nullptr) {
      draft_.set(words.height, values[0]);
      draft_.set(words.width, values[rank_ - 1]);
    } else if (type_of(*list) == AttributeType::integer) {
      draft_.set(words.list, values[0]);
    } else {
      draft_.set(words.list, AttributeValue::list_of(
                                 form_ == WindowListForm::per_input_axis ? image(1, 1, values) : values));
    }
  }

  /// Mostly within half a window, which every framework takes.
  Shape any_padding() {
    Shape padding;
    for (const std::int64_t count : taps)
      padding.push_back(random_.between(0, draft_.rarely(6) ? count : count / 2));
    return padding;
  }

  void choose_padding() {
    const std::string_view name = padding_name();
    const bool is_listed = draft_.meaning.option<WindowPadding>({}) == WindowPadding::listed;
    if (name == "explicit_paddings" ? draft_.text("padding") != "EXPLICIT"
                                    : !is_listed || !draft_.varies(name))
      return;
    const Shape before = any_padding();
    const Shape after = any_padding();
    if (name == "explicit_paddings") {
      const Shape starts = image(0, 0, before);
      const Shape ends = image(0, 0, after);
      Integers pairs;
      for (int axis = 0; axis < starts.rank(); ++axis) pairs.insert(pairs.end(), {starts[axis], ends[axis]});
      return draft_.set(name, AttributeValue::list_of(pairs));
    }
    put({name, {}, {}}, name == "pads" ? joined(before, after) : before);
    draft_.set("pads_end|padding_r", AttributeValue::list_of(after));
  }

  Draft& draft_;
  Random& random_;
  WindowListForm form_;
  bool channels_lead_;
  int rank_;
};

inline std::int64_t any_batch(Draft& draft) { return draft.aim.may_be_empty ? 0 : draft.rarely(3) ? 2 : 1; }

inline std::int64_t any_channels(Draft& draft) {
  return !draft.aim.is_small && draft.rarely(5) ? draft.random.pick({4, 8, 9, 17})
                                                : draft.random.between(1, 3);
}

inline bool has_channels_first(const Draft& draft) {
  return draft.meaning.option<WindowLayout>({}) == WindowLayout::channels_first;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
