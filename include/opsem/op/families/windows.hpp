// The windows of the int8 operators, and the attributes that spell them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/families/window_lists.hpp"
#include "opsem/rules/broadcast.hpp"
#include "opsem/rules/convolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// Each comes with its attributes, in `vocabulary::windows_by_*`.
enum class WindowAttributes : std::uint8_t { named_axes, pads, left_and_right };

constexpr Setting setting_of(WindowAttributes attributes) {
  return listed_option(
      "windows", attributes,
      {"an attribute for each axis; there may be no window", "lists; one window must fit the padded input",
       "lists, with 0 for no dilation; the count is truncated, and at least 1"});
}

}  // namespace detail::choices

namespace vocabulary {

inline constexpr auto windows_by_named_axes = group(
    WindowAttributes::named_axes, choice("padding", "SAME|VALID", "SAME"),
    attribute("stride_h", AttributeType::integer, "0"), attribute("stride_w", AttributeType::integer, "0"));

inline constexpr auto windows_by_pads =
    group(WindowAttributes::pads, choice("auto_pad", "NOTSET|VALID|SAME_UPPER|SAME_LOWER", "NOTSET"),
          optional_attribute("strides", AttributeType::integers),
          optional_attribute("dilations", AttributeType::integers),
          optional_attribute("pads", AttributeType::integers),
          optional_attribute("kernel_shape", AttributeType::integers));

inline constexpr auto windows_by_left_and_right =
    group(WindowAttributes::left_and_right, optional_attribute("strides", AttributeType::integers),
          optional_attribute("dilates", AttributeType::integers),
          optional_attribute("padding_l", AttributeType::integers),
          optional_attribute("padding_r", AttributeType::integers));

}  // namespace vocabulary

namespace detail {

/// The windows over an input's spatial dims. A count is unknown_dim if a dim that it needs is.
class WindowReader {
 public:
  WindowReader(const Meaning& meaning, const Context& context, const Shape& lengths, const Shape& taps)
      : meaning_(meaning),
        spelling_(meaning.option<WindowAttributes>(context)),
        negative_padding_(meaning.option<NegativeSamePadding>(context)),
        lengths_(lengths),
        taps_(taps) {}

  /// Fills the last of `windows`, one for each spatial dim.
  Status read(Window (&windows)[spatial_axes], Situation& situation) const {
    if (rank() > spatial_axes) return unsupported("opsem has windows over at most ", spatial_axes, " axes");
    if (const Status status = check_lists(); !status) return status;
    bool touch = true;
    bool is_sparse = false;
    for (int axis = 0; axis < rank(); ++axis) {
      Window& window = windows[spatial_axes - rank() + axis];
      if (const Status status = read(axis, window); !status) return status.within("spatial axis ", axis);
      touch = touch && window.stride <= window.taps;
      is_sparse = is_sparse || (is_same() && window.count > 0 && same_padding(window) < 0);
      situation |= situation_if(window.dilation != 1, Situation::dilated);
    }
    situation |= situation_if(touch, Situation::windows_touch);
    if (is_sparse && negative_padding_ == NegativeSamePadding::reads_only_padding &&
        element_count(taps_) != 1) {
      windows[spatial_axes - 1].before = -windows[spatial_axes - 1].input;
    }
    return {};
  }

 private:
  int rank() const { return lengths_.rank(); }

  std::string_view mode() const {
    const AttributeValue* given =
        meaning_.attribute(spelling_ == WindowAttributes::named_axes ? "padding" : "auto_pad");
    return given != nullptr ? given->text() : "NOTSET";
  }
  bool is_same() const { return mode().substr(0, 4) == "SAME"; }

  std::int64_t entry(std::string_view list, int index, std::int64_t absent) const {
    const AttributeValue* given = meaning_.attribute(list);
    return given != nullptr ? given->integers()[static_cast<std::size_t>(index)] : absent;
  }

  Status check_lists() const {
    for (const std::string_view name :
         {"strides", "dilations", "dilates", "pads", "padding_l", "padding_r", "kernel_shape"}) {
      const AttributeValue* given = meaning_.attribute(name);
      const auto wanted = static_cast<std::size_t>(name == "pads" ? 2 * rank() : rank());
      if (given != nullptr && given->integers().size() != wanted) {
        return refused(Refusal::attribute, name, " needs ", wanted, " entries, and has ",
                       given->integers().size());
      }
    }
    if (meaning_.attribute("pads") == nullptr || mode() == "NOTSET") return {};
    return refused(Refusal::attribute, "pads cannot be given with auto_pad ", mode());
  }

  Status read(int axis, Window& window) const {
    const bool by_sides = spelling_ == WindowAttributes::left_and_right;
    const std::int64_t before = entry(by_sides ? "padding_l" : "pads", axis, 0);
    const std::int64_t after = by_sides ? entry("padding_r", axis, 0) : entry("pads", rank() + axis, 0);
    const std::int64_t gaps = entry("dilates", axis, 0);
    window = {lengths_[axis], taps_[axis], entry("strides", axis, 1), entry("dilations", axis, 1)};
    if (spelling_ == WindowAttributes::named_axes) {
      window.stride = meaning_.integer(axis == 0 ? "stride_h" : "stride_w", 0);
      window.dilation = meaning_.integer(axis == 0 ? "dilation_h_factor" : "dilation_w_factor", 1);
    }
    for (const std::int64_t value :
         {window.input, window.taps, window.stride, window.dilation, gaps, before, after}) {
      if (const Status status = check_window_limit(value); !status) return status;
    }
    window.dilation += gaps;
    if (window.stride < 1 || window.dilation < 1) {
      return refused(by_sides ? Refusal::shape : Refusal::attribute,
                     "the stride and the dilation must be positive");
    }
    if (window.taps == 0 || !unify_dims(window.taps, entry("kernel_shape", axis, window.taps))) {
      return refused(Refusal::shape, "the kernel has ", window.taps,
                     " taps: none, or not those of kernel_shape");
    }
    if (by_sides && (before < 0 || after <= -window.stride)) {
      return refused(Refusal::shape, "padding_l cannot be negative, nor padding_r by a whole stride");
    }
    if (window.input == unknown_dim || window.taps == unknown_dim) {
      window.count = unknown_dim;
      return {};
    }
    window = is_same() ? same_windows(window) : padded_by(window, before, after);
    // Truncating the steps to the last window counts a first one that overhangs by less than a stride.
    if (by_sides && window.count == 0 && window.input + before + after + window.stride > span_of(window))
      window.count = 1;
    if (window.count >= (spelling_ == WindowAttributes::named_axes ? 0 : 1)) return {};
    return refused(Refusal::shape, "a window of ", span_of(window), " does not fit the padded input of ",
                   window.input + before + after);
  }

  Window same_windows(const Window& window) const {
    const AxisPadding padding = same_sides(
        window, mode() == "SAME_LOWER" ? OddPadding::before : OddPadding::after, negative_padding_);
    return padded_by(window, padding.before, padding.after);
  }

  const Meaning& meaning_;
  WindowAttributes spelling_;
  NegativeSamePadding negative_padding_;
  const Shape& lengths_;
  const Shape& taps_;
};

}  // namespace detail

OPSEM_END_NAMESPACE
