// Reads the kernel, strides, dilations, padding and layout of a float pool or convolution. A declaration
// declares the attributes, names them in the `*_from` words, and chooses their spelling:
//
//   ONNX        WindowListForm::per_spatial_axis   PaddingListForm::begins_then_ends
//   OpenVINO    WindowListForm::per_spatial_axis   PaddingListForm::both_sides, with end_pads_from
//   torch       WindowListForm::one_or_per_axis    PaddingListForm::both_sides
//   Caffe       WindowListForm::height_and_width   PaddingListForm::both_sides
//   Paddle      WindowListForm::number_or_per_axis PaddingListForm::both_sides_or_pairs
//   TensorFlow  WindowListForm::per_input_axis     PaddingListForm::pairs_per_input_axis
//
// Words become options: `when("padding", "SAME", WindowPadding::same_upper)`. Only the lists' lengths are
// checked here, as frameworks differ on which values they refuse.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/op/family.hpp"
#include "opsem/rules/window.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// How a kernel, strides or dilations are listed. An empty list counts as an absent one.
enum class WindowListForm : std::uint8_t {
  per_spatial_axis,
  one_or_per_axis,
  number_or_per_axis,
  per_input_axis,
  height_and_width,  ///< `kernel_h` goes with `kernel_size`; of a pair, an absent one is 0
};

constexpr Setting setting_of(WindowListForm form) {
  return listed_option(
      "window lists", form,
      {"an entry for each spatial axis", "one entry, or one for each spatial axis",
       "a number, or a list with an entry for each spatial axis", "an entry for each axis of the input",
       "one entry, one for each spatial axis, or a pair of attributes that end in _h and _w"});
}

enum class PaddingListForm : std::uint8_t {
  both_sides,
  begins_then_ends,
  both_sides_or_pairs,
  pairs_per_input_axis,
};

constexpr Setting setting_of(PaddingListForm form) {
  return listed_option("padding list", form,
                       {"as the other window lists", "every axis's start, then every axis's end",
                        "as the other window lists, or a start and an end for each spatial axis",
                        "a start and an end for each axis of the input"});
}

enum class WindowPadding : std::uint8_t { listed, valid, same_upper, same_lower };

constexpr Setting setting_of(WindowPadding padding) {
  return listed_option(
      "window padding", padding,
      {"as listed", "none", "a window for each stride begun, with the odd element at the end",
       "a window for each stride begun, with the odd element at the start"});
}

/// Where a stride is so long that SAME needs negative padding.
enum class NegativeSamePadding : std::uint8_t { is_none, skips_input, reads_only_padding, is_halved };

constexpr Setting setting_of(NegativeSamePadding padding) {
  return listed_option("negative SAME padding", padding,
                       {"counts as none", "skips the start of the input",
                        "makes every tap of a filter other than 1x1 read padding",
                        "is halved like any other, and so skips the start of the input"});
}

enum class WindowLayout : std::uint8_t { channels_first, channels_last };

constexpr Setting setting_of(WindowLayout layout) {
  return option("channels", layout,
                layout == WindowLayout::channels_first ? "come before the spatial axes"
                                                       : "come after the spatial axes");
}

}  // namespace detail::choices

namespace vocabulary {

// Each names the attribute that holds a list.

constexpr auto kernel_from(std::string_view name) { return detail::option("kernel from", 0, name); }
constexpr auto strides_from(std::string_view name) { return detail::option("strides from", 0, name); }
constexpr auto dilations_from(std::string_view name) { return detail::option("dilations from", 0, name); }
constexpr auto pads_from(std::string_view name) { return detail::option("padding from", 0, name); }
constexpr auto end_pads_from(std::string_view name) { return detail::option("end padding from", 0, name); }

}  // namespace vocabulary

namespace detail {

inline Status check_window_limit(std::int64_t value) {
  if (value > -window_limit && value < window_limit - 1) return {};
  return unsupported(value, " is beyond opsem's limit for a window");
}

/// SAME padding. Unless it skips input, a negative total is all at the end, where it keeps the count right.
constexpr AxisPadding same_sides(const Window& window, OddPadding odd, NegativeSamePadding negative) {
  const std::int64_t total = same_padding(window);
  if (total >= 0 || negative == NegativeSamePadding::is_halved) return split_padding(total, odd);
  const std::int64_t before =
      negative == NegativeSamePadding::skips_input ? split_padding(total + 1, odd).before : 0;
  return {before, total - before};
}

/// One attribute's values, each within `window_limit`.
struct WindowList {
  std::int64_t operator[](int axis) const { return values[axis]; }

  bool has_below(std::int64_t bound) const {
    for (const std::int64_t value : values) {
      if (value < bound) return true;
    }
    return false;
  }
  bool has_other_than(std::int64_t only) const { return has_below(only) || !has_only_below(only + 1); }
  bool has_only_below(std::int64_t bound) const {
    for (const std::int64_t value : values) {
      if (value >= bound) return false;
    }
    return true;
  }

  Shape values;  ///< one for each spatial axis
  bool is_given = false;
  std::int64_t batch = 0;    ///< where the list has an entry for each axis of the input; else as if absent
  std::int64_t channel = 0;  ///< likewise
};

struct WindowLists {
  bool is_same() const {
    return padding == WindowPadding::same_upper || padding == WindowPadding::same_lower;
  }

  /// Not yet padded or counted.
  Window window(int axis, std::int64_t length, std::int64_t taps) const {
    return {length, taps, strides[axis], dilations[axis]};
  }

  /// For SAME, the window's length and taps must be known and its stride positive.
  AxisPadding sides(int axis, const Window& window) const {
    if (padding == WindowPadding::listed) return {before[axis], after[axis]};
    if (padding == WindowPadding::valid) return {};
    return same_sides(window, padding == WindowPadding::same_lower ? OddPadding::before : OddPadding::after,
                      negative_same);
  }

  WindowList kernel;     ///< 1 if absent
  WindowList strides;    ///< 1 if absent
  WindowList dilations;  ///< 1 if absent
  WindowList before;     ///< 0 if absent; read whatever `padding` is
  WindowList after;      ///< likewise
  WindowPadding padding = WindowPadding::listed;
  NegativeSamePadding negative_same = NegativeSamePadding::is_none;
  WindowLayout layout = WindowLayout::channels_first;
};

class WindowListReader {
 public:
  /// `rank` counts the spatial axes.
  WindowListReader(const Meaning& meaning, const Context& context, int rank)
      : meaning_(meaning),
        context_(context),
        form_(meaning.option<WindowListForm>(context)),
        layout_(meaning.option<WindowLayout>(context)),
        rank_(rank) {}

  Result<WindowLists> read() const {
    WindowLists lists;
    lists.padding = meaning_.option<WindowPadding>(context_);
    lists.negative_same = meaning_.option<NegativeSamePadding>(context_);
    lists.layout = layout_;
    Status status = read(name_in(vocabulary::kernel_from), 1, lists.kernel);
    status = status.and_also(read(name_in(vocabulary::strides_from), 1, lists.strides));
    status = status.and_also(read(name_in(vocabulary::dilations_from), 1, lists.dilations));
    status = status.and_also(read_padding(lists.before, lists.after));
    if (!status) return status;
    return lists;
  }

  /// Any attribute that is spelled as the strides are. A word in place of numbers counts as absent.
  Status read(std::string_view name, std::int64_t absent, WindowList& list) const {
    const Span<std::int64_t> given = entries(name);
    const auto size = static_cast<std::int64_t>(given.size());
    list = {{}, size != 0, absent, absent};
    while (list.values.rank() < rank_) list.values.push_back(absent);
    if (form_ == WindowListForm::height_and_width && has_pair(name)) return read_pair(name, list);
    if (size == 0) return {};
    if (form_ == WindowListForm::per_input_axis)
      return size == rank_ + 2 ? take_of_input_axes(given, 0, 1, list) : miscounted(name, rank_ + 2);
    const bool repeats = form_ == WindowListForm::number_or_per_axis
                             ? !meaning_.attribute(name)->is_list()
                             : size == 1 && form_ != WindowListForm::per_spatial_axis;
    return repeats || size == rank_ ? take(given, 0, repeats ? 0 : 1, list) : miscounted(name, rank_);
  }

 private:
  std::string_view name_in(Setting (*word)(std::string_view)) const {
    const Setting* setting = meaning_.find(word({}).aspect, context_);
    return setting != nullptr ? setting->text : std::string_view();
  }

  Span<std::int64_t> entries(std::string_view name) const {
    const AttributeValue* given = meaning_.attribute(name);
    return given != nullptr ? given->integers() : Span<std::int64_t>();
  }

  Status miscounted(std::string_view name, int wanted) const {
    return refused(Refusal::attribute, name, " needs ", wanted, " entries, and has ", entries(name).size());
  }

  Status take(Span<std::int64_t> given, int first, int step, WindowList& list) const {
    list.is_given = true;
    for (int axis = 0, index = first; axis < rank_; ++axis, index += step) {
      list.values[axis] = given[static_cast<std::size_t>(index)];
      if (const Status status = check_window_limit(list[axis]); !status) return status;
    }
    return {};
  }

  Status take_of_input_axes(Span<std::int64_t> given, int first, int step, WindowList& list) const {
    const bool channels_lead = layout_ == WindowLayout::channels_first;
    const int channel = first + step * (channels_lead ? 1 : rank_ + 1);
    list.batch = given[static_cast<std::size_t>(first)];
    list.channel = given[static_cast<std::size_t>(channel)];
    return take(given, first + step * (channels_lead ? 2 : 1), step, list);
  }

  static std::string of_pair(std::string_view name, std::string_view ending) {
    return concat(name.substr(0, name.find('_')), ending);
  }

  bool has_pair(std::string_view name) const {
    return !entries(of_pair(name, "_h")).empty() || !entries(of_pair(name, "_w")).empty();
  }

  Status read_pair(std::string_view name, WindowList& list) const {
    const std::string height = of_pair(name, "_h");
    const std::string width = of_pair(name, "_w");
    if (list.is_given)
      return refused(Refusal::attribute, name, " cannot be given with ", height, " or ", width);
    if (rank_ != 2) return refused(Refusal::attribute, height, " and ", width, " need two spatial axes");
    const std::int64_t pair[] = {meaning_.integer(height, 0), meaning_.integer(width, 0)};
    return take({pair, 2}, 0, 1, list);
  }

  Status read_padding(WindowList& before, WindowList& after) const {
    const std::string_view name = name_in(vocabulary::pads_from);
    const Span<std::int64_t> given = entries(name);
    const auto form = meaning_.option<PaddingListForm>(context_);
    const int pairs = form == PaddingListForm::pairs_per_input_axis ? rank_ + 2 : rank_;
    const bool has_pairs = given.size() == 2 * static_cast<std::size_t>(pairs);
    if (given.empty() || form == PaddingListForm::both_sides ||
        (form == PaddingListForm::both_sides_or_pairs && !has_pairs)) {
      const std::string_view ends = name_in(vocabulary::end_pads_from);
      return read(name, 0, before).and_also(read(ends.empty() ? name : ends, 0, after));
    }
    if (!has_pairs) return miscounted(name, 2 * pairs);
    before.values = after.values = unknown_dims(rank_);
    if (form == PaddingListForm::pairs_per_input_axis)
      return take_of_input_axes(given, 0, 2, before).and_also(take_of_input_axes(given, 1, 2, after));
    const int step = form == PaddingListForm::begins_then_ends ? 1 : 2;
    return take(given, 0, step, before).and_also(take(given, step == 1 ? rank_ : 1, step, after));
  }

  const Meaning& meaning_;
  Context context_;
  WindowListForm form_;
  WindowLayout layout_;
  int rank_;
};

}  // namespace detail

OPSEM_END_NAMESPACE
