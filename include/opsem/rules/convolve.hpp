// Sums of products of quantized values: the accumulators of a convolution, or of a matrix product.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/core/bits.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/window.hpp"

namespace opsem {

inline constexpr int spatial_axes = 3;

/// The input is [images, depth, height, width, channels] and the weights [outputs, depth, height, width,
/// group_inputs], both row-major. A matrix product is a convolution with a row in each image and no windows.
struct ConvolutionShape {
  std::int64_t images = 1;
  Window windows[spatial_axes];
  std::int64_t groups = 1;
  std::int64_t group_inputs = 1;
  std::int64_t group_outputs = 1;

  OPSEM_INLINE constexpr std::int64_t channels() const { return groups * group_inputs; }
  OPSEM_INLINE constexpr std::int64_t outputs() const { return groups * group_outputs; }
  OPSEM_INLINE constexpr std::int64_t taps() const {
    return windows[0].taps * windows[1].taps * windows[2].taps;
  }
  OPSEM_INLINE constexpr std::int64_t terms() const { return taps() * group_inputs; }
  OPSEM_INLINE constexpr std::int64_t image_pixels() const {
    return windows[0].count * windows[1].count * windows[2].count;
  }
  OPSEM_INLINE constexpr std::int64_t pixels() const { return images * image_pixels(); }
};

enum class Accumulation : std::uint8_t {
  exact,
  /// As x86 without VNNI: each two adjacent products of stored values are summed into a saturating int16. A
  /// signed input is first raised by 128.
  saturating_pairs,
  saturating_pairs_in_halves,  ///< the same, but of 257 to 767 channels each half is paired on its own
};

/// All of a convolution but its input's data.
struct Filter {
  ConvolutionShape shape;
  DType input_type = DType::int8;   ///< int8, uint8 or int16
  DType weight_type = DType::int8;  ///< int8 or uint8
  const void* weights = nullptr;
  const std::int32_t* weight_zero_points = nullptr;  ///< one an output
  const std::int64_t* bias = nullptr;                ///< one an output
  const std::int32_t* input_zero_points = nullptr;   ///< one, or one an image
  bool zero_point_per_image = false;
  Accumulation accumulation = Accumulation::exact;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// An element of int8, uint8 or int16.
inline std::int32_t narrow_integer_at(const void* data, DType dtype, std::int64_t position) {
  const auto index = static_cast<std::size_t>(position);
  if (dtype == DType::int16) return load_element<std::int16_t>(data, index);
  return dtype == DType::int8 ? cast<int>(load_element<std::int8_t>(data, index))
                              : load_element<std::uint8_t>(data, index);
}

/// Calls `visit(position)` for each tap of an output pixel, in order, with the input pixel under it, or -1 in
/// the padding.
template <class Visit>
void for_each_tap(const Window (&windows)[spatial_axes], std::int64_t pixel, Visit&& visit) {
  const auto& [depth, height, width] = windows;
  const std::int64_t line = pixel / width.count;
  const std::int64_t plane = line / height.count;
  for (std::int64_t i = 0; i < depth.taps; ++i) {
    const std::int64_t z = position_in(depth, plane % depth.count, i);
    for (std::int64_t j = 0; j < height.taps; ++j) {
      const std::int64_t y = position_in(height, line % height.count, j);
      for (std::int64_t k = 0; k < width.taps; ++k) {
        const std::int64_t x = position_in(width, pixel % width.count, k);
        const bool inside = is_inside(depth, z) && is_inside(height, y) && is_inside(width, x);
        visit(inside ? ((plane / depth.count * depth.input + z) * height.input + y) * width.input + x : -1);
      }
    }
  }
}

}  // namespace detail

/// The bias plus the sum of (input - zero point) * (weight - zero point), for one output of one pixel. The
/// padding adds nothing, and saturates no pair. Only a bias near the limits of int64 can make it wrap.
inline std::int64_t accumulate(const Filter& filter, const void* input, std::int64_t pixel,
                               std::int64_t output) {
  const ConvolutionShape& shape = filter.shape;
  const std::int64_t image = filter.zero_point_per_image ? pixel / shape.image_pixels() : 0;
  const std::int64_t zero_point = filter.input_zero_points[image];
  const std::int64_t first_channel = output / shape.group_outputs * shape.group_inputs;
  std::int64_t term = output * shape.terms();
  const bool in_halves = filter.accumulation == Accumulation::saturating_pairs_in_halves &&
                         shape.group_inputs > 256 && shape.group_inputs < 768;
  const std::int64_t second_half = in_halves ? (shape.group_inputs + 1) / 2 : 0;
  std::int64_t sum = 0;
  detail::for_each_tap(shape.windows, pixel, [&](std::int64_t position) {
    if (position < 0) {
      term += shape.group_inputs;
      return;
    }
    std::int64_t pair = 0;
    for (std::int64_t channel = 0; channel < shape.group_inputs; ++channel) {
      const std::int64_t at = position * shape.channels() + first_channel + channel;
      const std::int64_t x = detail::narrow_integer_at(input, filter.input_type, at);
      const std::int64_t weight = detail::narrow_integer_at(filter.weights, filter.weight_type, term++);
      sum += (x - zero_point) * (weight - filter.weight_zero_points[output]);
      if (filter.accumulation == Accumulation::exact) continue;
      const bool closes_pair = (channel < second_half ? channel : channel - second_half) % 2 == 1;
      pair = (closes_pair ? pair : 0) + (x - lowest_integer(filter.input_type)) * weight;
      if (closes_pair) sum += detail::saturate_to_int16(pair) - pair;
    }
  });
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(sum) +
                                   static_cast<std::uint64_t>(filter.bias[output]));
}

namespace rules {

/// Its loop takes a ConvolutionJob as its state.
struct Accumulate : Rule {
  static constexpr std::string_view aspect = "accumulator";
  static constexpr std::string_view name = "accumulate";
  static constexpr std::string_view summary =
      "the bias plus the products of the operands less their zero points";
  static constexpr DTypeSet inputs = dtypes::int32;
};

}  // namespace rules

OPSEM_END_NAMESPACE
