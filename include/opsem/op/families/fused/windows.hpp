// The windows of the fused convolutions and pools, whose attributes are `kernel_shape`, `strides`, `pads` and
// perhaps `dilations`. Whatever else bears on them, a tile's place included, is first written into those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opsem/op/families/scaling.hpp"
#include "opsem/op/families/window_lists.hpp"
#include "opsem/op/tile.hpp"

OPSEM_BEGIN_NAMESPACE
namespace vocabulary {

inline constexpr auto fused_window_lists =
    group(required_attribute("kernel_shape", AttributeType::integers),
          required_attribute("strides", AttributeType::integers),
          required_attribute("pads", AttributeType::integers), kernel_from("kernel_shape"),
          strides_from("strides"), pads_from("pads"), PaddingListForm::begins_then_ends);

/// If the kernel can have no other number of axes.
constexpr auto window_axes(int count) {
  constexpr std::string_view texts[] = {"1", "2", "3"};
  return detail::option("axes of the kernel", count, texts[count - 1]);
}

}  // namespace vocabulary

namespace detail {

using Integers = Vector<std::int64_t>;

/// Empty if it is absent.
inline Integers integers_in(const Meaning& meaning, std::string_view name) {
  const AttributeValue* value = meaning.attribute(name);
  return value != nullptr ? Integers(value->integers().begin(), value->integers().end()) : Integers();
}

/// No value removes it. The terms stay as they were.
inline void replace_attribute(Meaning& meaning, std::string_view name, const AttributeValue& value) {
  Attributes& all = meaning.attributes;
  all.erase(std::remove_if(all.begin(), all.end(), [&](const Attribute& old) { return old.name == name; }),
            all.end());
  if (value.has_value()) all.emplace_back(name, value);
}

/// A list with an entry a channel keeps those of `part`.
inline void crop_attribute(Meaning& meaning, std::string_view name, WindowPart part) {
  const Integers all = integers_in(meaning, name);
  if (all.size() > 1)
    replace_attribute(meaning, name, AttributeValue::list_of(part_of<std::int64_t>(all, part)));
}

/// The tool checks attributes while it infers shapes, so a fault counts as both.
template <class... Parts>
Status misfit(const Parts&... reason) {
  return refused(Refusal::shape, reason...).and_also(refused(Refusal::attribute, ""));
}

inline Status check_window_axes(const Meaning& meaning, std::size_t axes) {
  const Setting* fixed = meaning.find(vocabulary::window_axes(1).aspect, {});
  if (fixed == nullptr || fixed->value == axes) return {};
  return misfit("kernel_shape needs ", fixed->value, " entries, and has ", axes);
}

struct FusedWindows {
  /// `x` is [N,C,...]. An empty kernel covers it, and has 1 for a length that is unknown.
  static Result<FusedWindows> of(const Meaning& meaning, const Shape& x) {
    FusedWindows windows = {integers_in(meaning, "kernel_shape"), integers_in(meaning, "strides"),
                            integers_in(meaning, "dilations"), integers_in(meaning, "pads")};
    if (windows.kernel.empty()) windows.cover(x);
    if (windows.dilations.empty()) windows.dilations.resize(windows.rank(), 1);
    Status status = windows.check(x);
    if (status) status = windows.add_padding(meaning, x);
    return {std::move(windows), status};
  }

  std::size_t rank() const { return kernel.size(); }

  Window along(std::size_t axis) const {
    return {1, kernel[axis], strides[axis], dilations[axis], pads[axis]};
  }

  bool is_padded() const {
    return std::any_of(pads.begin(), pads.end(), [](std::int64_t pad) { return pad > 0; });
  }

  FusedWindows without_first_axis() const {
    FusedWindows rest = *this;
    rest.pads.erase(rest.pads.begin() + static_cast<std::ptrdiff_t>(rank()));
    for (Integers* list : {&rest.kernel, &rest.strides, &rest.dilations, &rest.pads})
      list->erase(list->begin());
    return rest;
  }

  Status check_overhang(const TensorType& x) const {
    if (!overhangs || !has_nonzero_zero_point(x)) return {};
    return unsupported("opsem knows a window that overhangs the padding only without a zero point");
  }

  /// The paddings may become negative.
  void move_to(const InputTile& tile) {
    for (std::size_t axis = 0; axis + 2 < tile.padding.size(); ++axis) {
      pads[axis] = tile.padding[axis + 2].before;
      pads[rank() + axis] = tile.padding[axis + 2].after;
    }
  }

  /// What the families of plain convolutions and pools can read.
  Meaning written_into(Meaning meaning) const {
    replace_attribute(meaning, "kernel_shape", AttributeValue::list_of(kernel));
    replace_attribute(meaning, "strides", AttributeValue::list_of(strides));
    replace_attribute(meaning, "dilations", AttributeValue::list_of(dilations));
    replace_attribute(meaning, "pads", AttributeValue::list_of(pads));
    replace_attribute(meaning, "auto_pad", {});
    return meaning;
  }

  Integers kernel;
  Integers strides;
  Integers dilations;
  Integers pads;           ///< every axis's start, then every axis's end
  bool overhangs = false;  ///< The count is truncated, so a window may be too long by less than a stride.

 private:
  void cover(const Shape& x) {
    for (int axis = 2; axis < x.rank(); ++axis) kernel.push_back(x[axis] == unknown_dim ? 1 : x[axis]);
    strides.assign(rank(), 1);
    pads.assign(2 * rank(), 0);
  }

  Status check(const Shape& x) const {
    if (rank() < 1 || rank() > 3 || (x.has_rank() && x.rank() != static_cast<int>(rank()) + 2))
      return misfit("the input ", x, " needs a batch, channels, and the kernel's 1 to 3 axes");
    if (strides.size() != rank() || dilations.size() != rank() || pads.size() != 2 * rank())
      return misfit("a kernel of ", rank(), " axes needs as many strides and dilations, and twice the pads");
    for (const Integers* list : {&kernel, &strides, &dilations, &pads}) {
      for (const std::int64_t value : *list) {
        if (const Status status = check_window_limit(value); !status) return status;
        if (value >= (list == &pads ? 0 : 1)) continue;
        return misfit("a kernel size, stride or dilation must be positive, and a padding cannot be negative");
      }
    }
    return {};
  }

  Status add_padding(const Meaning& meaning, const Shape& x) {
    const AttributeValue* const mode = meaning.attribute("auto_pad");
    const bool is_same = mode != nullptr && mode->text().substr(0, 4) == "SAME";
    if (is_same && rank() != 2) return misfit("auto_pad ", mode->text(), " needs two spatial axes");
    for (std::size_t axis = 0; axis < rank() && x.has_rank(); ++axis) {
      const Window window = {x[static_cast<int>(axis) + 2], kernel[axis], strides[axis]};
      if (const Status status = check_window_limit(window.input); !status) return status;
      if (window.input == unknown_dim) continue;
      if (is_same) {
        const OddPadding odd = mode->text() == "SAME_LOWER" ? OddPadding::before : OddPadding::after;
        const AxisPadding sides = split_padding(std::max<std::int64_t>(same_padding(window), 0), odd);
        pads[axis] = sides.before;
        pads[rank() + axis] = sides.after;
      }
      const std::int64_t spare = (window.input + 2 * pads[axis] - window.taps) % window.stride;
      if (meaning.integer("ceil_mode", 0) != 0 && spare > 0) pads[rank() + axis] += window.stride - spare;
      const std::int64_t lacking = span_of(along(axis)) - (pads[axis] + window.input + pads[rank() + axis]);
      if (lacking >= window.stride)
        return misfit("spatial axis ", axis, ": the window is longer than the padded input by ", lacking);
      if (lacking <= 0) continue;
      pads[rank() + axis] += lacking;
      overhangs = true;
    }
    return {};
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE
