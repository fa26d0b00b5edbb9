// What a Top node computes, in terms that the tflite and onnx targets share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/convert/lower/padded_windows.hpp"
#include "opsem/convert/lower/rewriter.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The `op` of each row lists Top operators: `Add|Mul`.
inline Patterns top_patterns(Span<Pattern> rows) {
  Patterns patterns;
  for (const Pattern& row : rows)
    for_each_word(row.op, [&](std::string_view op) {
      patterns.push_back({concat(top_prefix, op), row.precisions, row.rewrite});
    });
  return patterns;
}

inline constexpr RealRange unbounded = {-HUGE_VAL, HUGE_VAL};

/// What the node clamps its result to.
inline RealRange bounds_of(const Rewriter& r) {
  if (!is_top(&r.node(), "Relu") && !r.flag("do_relu")) return unbounded;
  return {0, r.real("relu_limit") > 0 ? r.real("relu_limit") : HUGE_VAL};
}

/// Whether the type's own saturation clamps as tightly.
inline bool saturates_within(const ElementType& type, const RealRange& bounds) {
  if (!type.is_quantized()) return std::isinf(bounds.min) && std::isinf(bounds.max);
  const auto stored = [&](double real) {
    return std::round(real / type.scale) + static_cast<double>(type.zero_point);
  };
  return stored(bounds.min) <= static_cast<double>(lowest_integer(type.dtype)) &&
         stored(bounds.max) >= static_cast<double>(highest_integer(type.dtype));
}

/// Both formats keep one 8-bit type throughout, and scales in float32.
inline ElementType byte_type(DType dtype, const RealRange& range, bool asymmetric) {
  const ElementType own = asymmetric ? asymmetric_type(range) : symmetric_type({-range.magnitude(), 0});
  return {dtype, static_cast<float>(own.scale),
          own.zero_point - lowest_integer(own.dtype) + lowest_integer(dtype)};
}

/// Of the left operand. The right one is the other.
inline std::size_t left_input_of(const Rewriter& r) { return r.flag("is_reverse") ? 1 : 0; }

/// Add, Sub, Mul or Div.
inline std::string arithmetic_of(const Rewriter& r) {
  return r.node().op.spelling().op.substr(top_prefix.size());
}

inline PaddedWindows windows_of(const Rewriter& r) {
  const Shape x = r.shape(0);
  const Shape y = r.output_shape();
  const int rank = x.rank() - 2;
  PaddedWindows windows;
  for (int axis = 0; axis < rank; ++axis) {
    const auto listed = [&](std::string_view name, int place, std::int64_t absent) {
      const AttributeValue list = r.attribute(name);
      const auto at = static_cast<std::size_t>(place);
      return at < list.integers().size() ? list.integers()[at] : absent;
    };
    const std::int64_t length = x[2 + axis];
    windows.add(
        {length, listed("kernel_shape", axis, length), listed("strides", axis, 1),
         listed("dilations", axis, 1), listed("pads", axis, 0), y.rank() == x.rank() ? y[2 + axis] : 1},
        listed("pads", rank + axis, 0));
  }
  return windows;
}

inline bool is_global(const PaddedWindows& windows) {
  return !windows.is_padded() && windows.each(&Window::taps) == windows.each(&Window::input);
}

/// The axis of a MatMul's right operand that holds the result's columns.
inline int column_axis_of(const Rewriter& r) {
  return r.shape(1).rank() - (r.flag("right_transpose") ? 2 : 1);
}

inline Shape last_two_swapped(int rank) {
  Shape order;
  for (int axis = 0; axis < rank; ++axis) order.push_back(axis < rank - 2 ? axis : 2 * rank - 3 - axis);
  return order;
}

/// Top flattens a left operand whose last axis is not the one that is summed over.
inline Shape left_matrix_of(const Rewriter& r) {
  const Shape x = r.shape(0);
  const Shape right = r.shape(1);
  const std::int64_t depth = right[2 * right.rank() - 3 - column_axis_of(r)];
  return x[x.rank() - 1] == depth ? x : Shape{element_count(x).value_or(0) / depth, depth};
}

inline bool has_constant_weights(const Rewriter& r) {
  return r.is_constant(1) && (!r.has_input(2) || r.is_constant(2));
}

/// Inputs 1 and 2, as symmetric int8 with a scale for each output channel, and as int32.
struct QuantizedWeights {
  QuantizedWeights(Rewriter& r, int channel_axis, double input_scale)
      : weights(r.values(1)), bias(r.values(2)) {
    static_cast<void>(r.range(1));  // fails unless they are finite
    if (r.has_input(2)) static_cast<void>(r.range(2));
    const Shape shape = r.shape(1);
    const auto channels = static_cast<std::size_t>(shape[channel_axis]);
    const auto run = static_cast<std::size_t>(View(nullptr, DType::none, shape).strides[channel_axis]);
    bias.resize(channels, bias.empty() ? 0 : bias[0]);
    scales.assign(channels, 0);
    for (std::size_t at = 0; at < weights.size(); ++at)
      scales[at / run % channels] = std::max(scales[at / run % channels], std::abs(weights[at]) / 127);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      // The bias may fill half of the accumulator, and a channel of zeros needs some scale too.
      const double for_bias = std::abs(bias[channel]) / input_scale * 0x1p-30;
      scales[channel] = static_cast<float>(std::max({scales[channel], for_bias, 0x1p-40}));
      bias_scales.push_back(static_cast<float>(input_scale * scales[channel]));
      bias[channel] = std::round(bias[channel] / (input_scale * scales[channel]));
    }
    for (std::size_t at = 0; at < weights.size(); ++at)
      weights[at] = std::round(weights[at] / scales[at / run % channels]);
  }

  Reals weights;
  Reals bias;
  Reals scales;
  Reals bias_scales;
};

}  // namespace detail
OPSEM_END_NAMESPACE
