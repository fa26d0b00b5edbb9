// A transposed convolution along one axis: its output's length, and the padding that gives a wanted length.
#pragma once

#include <cstdint>

#include "opsem/rules/window.hpp"

namespace opsem {

/// Each input element adds a window to the output. Padding crops that output, and negative padding extends
/// it.
struct TransposedAxis {
  std::int64_t input = 1;  ///< the axis's length
  std::int64_t taps = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t output_padding = 0;  ///< more elements at the end
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// Zero or negative if the padding crops everything.
constexpr std::int64_t transposed_length(const TransposedAxis& axis, AxisPadding padding = {}) {
  const Window window = {axis.input, axis.taps, axis.stride, axis.dilation};
  return (axis.input - 1) * axis.stride + span_of(window) + axis.output_padding - padding.before -
         padding.after;
}

/// The padding that makes the output `length` long, as in ONNX. The half is floored if it is negative too.
constexpr AxisPadding transposed_padding(const TransposedAxis& axis, std::int64_t length, OddPadding odd) {
  const std::int64_t total = transposed_length(axis) - length;
  const std::int64_t half = total / 2 - (total % 2 < 0 ? 1 : 0);
  return odd == OddPadding::after ? AxisPadding{half, total - half} : AxisPadding{total - half, half};
}

/// The same, but an output that is too short grows only at its end, as in ONNX Runtime and OpenVINO.
constexpr AxisPadding transposed_padding_growing_at_end(const TransposedAxis& axis, std::int64_t length,
                                                        OddPadding odd) {
  const std::int64_t total = transposed_length(axis) - length;
  return total < 0 ? AxisPadding{0, total} : split_padding(total, odd);
}

/// The windows on the output, one for each input element: those of the convolution that this transposes.
constexpr Window transposed_windows(const TransposedAxis& axis, AxisPadding padding = {}) {
  return {
      transposed_length(axis, padding), axis.taps, axis.stride, axis.dilation, padding.before, axis.input};
}

OPSEM_END_NAMESPACE
