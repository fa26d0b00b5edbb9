// Resizing along one axis: the output's length, and where each output lies in the input.
//
// The three coordinate functions are equal on paper. They round differently, and so pick different neighbours
// at a tie.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/core/unfused.hpp"

namespace opsem {

/// By ONNX's names. `i` is the output's index.
enum class CoordinateMode : std::uint8_t {
  half_pixel,            ///< (i + 0.5) / scale - 0.5
  half_pixel_symmetric,  ///< likewise, but the centres of the input and the output meet
  pytorch_half_pixel,    ///< as half_pixel, but a single output lies at 0
  align_corners,         ///< i * (input - 1) / (output - 1)
  asymmetric,            ///< i / scale
  tf_half_pixel_for_nn,  ///< (i + 0.5) / scale
  tf_crop_and_resize,    ///< the first output lies at `start`, and the last at `end`
};

enum class NearestRounding : std::uint8_t { half_down, half_up, floor, ceil, ceil_if_shrinking };

struct ResizeAxis {
  std::int64_t input = 1;
  std::int64_t output = 1;
  double scale = 0;    ///< as given, which need not be output / input; 0 stands for that ratio
  double divisor = 1;  ///< of `scale`, where that is itself a ratio
  double start = 0;    ///< of the crop, from 0 at the first element to 1 at the last
  double end = 1;
};

struct CoordinateRatio {
  OPSEM_INLINE constexpr double value() const { return numerator / denominator; }

  double numerator;
  double denominator;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Truncates, and stays within the bounds whatever the value is. NaN gives the lower one.
constexpr std::int64_t index_within(double value, std::int64_t lowest, std::int64_t highest) {
  if (value >= static_cast<double>(highest)) return highest;
  return value > static_cast<double>(lowest) ? static_cast<std::int64_t>(value) : lowest;
}

}  // namespace detail

/// The product, rounded to `Float` and then down. Ten elements by 0.7F are 7 in float, and 6 in double.
template <class Float>
constexpr std::int64_t scaled_length(std::int64_t input, Float scale) {
  return detail::index_within(static_cast<Float>(input) * scale, 0, INT64_MAX);
}

/// Outputs per input.
template <class Float>
constexpr Float resize_scale(const ResizeAxis& axis) {
  return axis.scale > 0 ? static_cast<Float>(axis.scale) / static_cast<Float>(axis.divisor)
                        : static_cast<Float>(axis.output) / static_cast<Float>(axis.input);
}

/// Inputs per output. A given scale is inverted in double.
template <class Float>
constexpr Float resize_step(CoordinateMode mode, const ResizeAxis& axis) {
  if (mode == CoordinateMode::align_corners)
    return axis.output > 1 ? static_cast<Float>(axis.input - 1) / static_cast<Float>(axis.output - 1) : 0;
  return axis.scale > 0 ? static_cast<Float>(axis.divisor / axis.scale)
                        : static_cast<Float>(axis.input) / static_cast<Float>(axis.output);
}

constexpr CoordinateRatio exact_scale(const ResizeAxis& axis) {
  if (axis.scale > 0) return {axis.scale, axis.divisor};
  return {static_cast<double>(axis.output), static_cast<double>(axis.input)};
}

/// The ONNX standard's formulas, each as one quotient, so that a tie on paper is a tie here. As in its node
/// tests, align_corners takes the output's length before that is rounded.
inline CoordinateRatio exact_coordinate(CoordinateMode mode, const ResizeAxis& axis, std::int64_t index) {
  const auto i = static_cast<double>(index);
  const auto input = static_cast<double>(axis.input);
  const auto output = static_cast<double>(axis.output);
  const auto [made, taken] = exact_scale(axis);
  switch (mode) {
    case CoordinateMode::asymmetric: return {i * taken, made};
    case CoordinateMode::tf_half_pixel_for_nn: return {(i + 0.5) * taken, made};
    case CoordinateMode::align_corners:
      return {i * (input - 1) * taken, index == 0 ? 1 : unfused(input * made) - taken};
    case CoordinateMode::half_pixel_symmetric:
      return {unfused((input - 1) * made) + unfused((2 * i + 1 - output) * taken), 2 * made};
    case CoordinateMode::tf_crop_and_resize:
      if (axis.output == 1) return {(axis.start + axis.end) * (input - 1), 2};
      return {(unfused(axis.start * (output - 1 - i)) + unfused(axis.end * i)) * (input - 1), output - 1};
    case CoordinateMode::pytorch_half_pixel:
      if (axis.output == 1) return {0, 1};
      break;
    case CoordinateMode::half_pixel: break;
  }
  return {unfused((2 * i + 1) * taken) - made, 2 * made};
}

/// Divides by the scale in float32, as ONNX Runtime and OpenVINO do.
inline float coordinate_by_scale(CoordinateMode mode, const ResizeAxis& axis, std::int64_t index) {
  const auto i = static_cast<float>(index);
  const auto input = static_cast<float>(axis.input);
  const auto output = static_cast<float>(axis.output);
  const auto scale = resize_scale<float>(axis);
  switch (mode) {
    case CoordinateMode::asymmetric: return i / scale;
    case CoordinateMode::tf_half_pixel_for_nn: return (i + 0.5F) / scale;
    case CoordinateMode::align_corners: return axis.output == 1 ? 0 : i * (input - 1) / (output - 1);
    case CoordinateMode::half_pixel_symmetric: {
      const double offset = input / 2 * (1 - output / (scale * input));
      return static_cast<float>(offset + (double{i} + 0.5) / double{scale} - 0.5);
    }
    case CoordinateMode::tf_crop_and_resize: {
      const auto start = static_cast<float>(axis.start);
      const auto end = static_cast<float>(axis.end);
      if (axis.output == 1) return 0.5F * (start + end) * (input - 1);
      return unfused(start * (input - 1)) + i * (end - start) * (input - 1) / (output - 1);
    }
    case CoordinateMode::pytorch_half_pixel:
      if (axis.output == 1) return 0;
      break;
    case CoordinateMode::half_pixel: break;
  }
  return (i + 0.5F) / scale - 0.5F;
}

/// Multiplies by `resize_step`, as PyTorch, TensorFlow and Paddle do. They have only half_pixel,
/// tf_half_pixel_for_nn, align_corners and asymmetric. `fused` rounds half_pixel once, not twice, and gets
/// tf_half_pixel_for_nn by adding 0.5 to that.
template <class Float>
Float coordinate_by_step(CoordinateMode mode, Float step, std::int64_t index, bool fused = false) {
  constexpr Float half = 0.5;
  const auto i = static_cast<Float>(index);
  const bool is_shifted = mode == CoordinateMode::half_pixel;
  if (!is_shifted && mode != CoordinateMode::tf_half_pixel_for_nn) return step * i;
  if (fused) return std::fma(step, i + half, -half) + (is_shifted ? 0 : half);
  return unfused(step * (i + half)) - (is_shifted ? half : 0);
}

/// The element that a coordinate picks. One beyond the axis picks its end.
constexpr std::int64_t nearest_index(NearestRounding rounding, const ResizeAxis& axis, double coordinate) {
  const std::int64_t below = detail::index_within(coordinate, 0, axis.input - 1);
  const double fraction = coordinate - static_cast<double>(below);
  bool up = false;
  switch (rounding) {
    case NearestRounding::half_down: up = fraction > 0.5; break;
    case NearestRounding::half_up: up = fraction >= 0.5; break;
    case NearestRounding::floor: break;
    case NearestRounding::ceil: up = fraction > 0; break;
    case NearestRounding::ceil_if_shrinking: up = fraction > 0 && resize_scale<float>(axis) < 1; break;
  }
  return up && below < axis.input - 1 ? below + 1 : below;
}

/// The triangle filter, at a distance in elements.
template <class Float>
constexpr Float linear_weight(Float distance) {
  const Float x = distance < 0 ? -distance : distance;
  return x < 1 ? 1 - x : 0;
}

/// Keys' cubic filter. `a` is its slope at 1: -0.75 in ONNX and PyTorch, -0.5 in Pillow.
template <class Float>
Float cubic_weight(Float distance, Float a) {
  const Float x = std::abs(distance);
  if (x < 1) return unfused((unfused((a + 2) * x) - (a + 3)) * x * x) + 1;
  return x < 2 ? (unfused((unfused((x - 5) * x) + 8) * x) - 4) * a : 0;
}

/// The same filter for the neighbour `tap`, from -1 to 2, in the order of operations of ONNX Runtime and
/// OpenVINO.
template <class Float>
Float cubic_neighbour_weight(int tap, Float fraction, Float a) {
  const Float x = std::abs(static_cast<Float>(tap) - fraction);
  if (tap == 0 || tap == 1) return cubic_weight(x, a);
  return unfused((unfused((unfused(a * x) - unfused(5 * a)) * x) + 8 * a) * x) - 4 * a;
}

OPSEM_END_NAMESPACE
