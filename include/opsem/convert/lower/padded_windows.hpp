// The windows of a convolution or a pool with all their padding spelt out, whatever rounding placed them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/convert/lower/constants.hpp"
#include "opsem/rules/window.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct PaddedWindows {
  /// `after` is kept if it gives the window's count, and else becomes the least that does.
  void add(const Window& window, std::int64_t after) {
    const std::int64_t needed = position_in(window, window.count - 1, window.taps - 1) + 1 - window.input;
    const bool fits = after >= 0 && window_count(window, {window.before, after}) == window.count;
    axes.push_back(window);
    afters.push_back(fits ? after : std::max<std::int64_t>(needed, 0));
  }

  Shape each(std::int64_t Window::*field) const {
    Shape values;
    for (const Window& window : axes) values.push_back(window.*field);
    return values;
  }

  /// Every axis's begin, then every end.
  Shape pads() const {
    Shape all = each(&Window::before);
    for (const std::int64_t after : afters) all.push_back(after);
    return all;
  }

  bool is_padded() const {
    const Shape all = pads();
    return std::any_of(all.begin(), all.end(), [](std::int64_t pad) { return pad != 0; });
  }

  /// As ONNX and Top name them.
  Attributes attributes() const {
    return {{"kernel_shape", AttributeValue::list_of(each(&Window::taps))},
            {"strides", AttributeValue::list_of(each(&Window::stride))},
            {"pads", AttributeValue::list_of(pads())}};
  }

  /// What each window's sum is divided by, in row-major order. `ends` is the padding that may count.
  Reals divisors(AverageDivisor divisor, const Shape& ends = {}) const {
    Reals all = {1};
    for (int axis = 0; axis < afters.rank(); ++axis) {
      const Window& window = axes[static_cast<std::size_t>(axis)];
      Reals longer;
      for (const double outer : all) {
        for (std::int64_t index = 0; index < window.count; ++index)
          longer.push_back(outer * static_cast<double>(average_divisor(window, index, divisor, ends[axis])));
      }
      all = std::move(longer);
    }
    return all;
  }

  /// The factors that turn averages over all taps into those with `wanted` divisors.
  Reals corrections(Reals wanted) const {
    const auto taps = static_cast<double>(element_count(each(&Window::taps)).value_or(0));
    for (double& divisor : wanted) divisor = taps / divisor;
    return wanted;
  }

  Vector<Window> axes;
  Shape afters;
};

}  // namespace detail
OPSEM_END_NAMESPACE
