// The memory of the vector path of a convolution: the packed filter, and the padded input.
//
// Operands are moved into the range of the dot product's types, and their zero points with them. Then
//   sum (x - zx)(w - zw) = sum x w - zw sum x - zx sum (w - zw),
// where the last term joins the bias, and the padding holds zx.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

#include "opsem/rules/convolve.hpp"
#include "opsem/simd/dot.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Sizes hold for every instruction set, so that they can be asked before one is chosen.
class PackedLayout {
 public:
  static constexpr std::int64_t widest_lanes = 16;

  explicit PackedLayout(const ConvolutionShape& convolution) : shape(convolution) {
    const Window& width = shape.windows[2];
    joined_taps = shape.groups == 1 && width.dilation == 1 ? width.taps : 1;
    run_terms = round_up(joined_taps * shape.group_inputs, 4);
    runs = shape.taps() / joined_taps;
  }

  /// Each output has a channel of its own, so outputs lie along the lanes and nothing is summed across them.
  bool is_depthwise() const {
    return shape.groups > 1 && shape.group_inputs == 1 && shape.group_outputs == 1;
  }

  /// Outputs with their padding: of all groups if depthwise, else of one.
  std::int64_t columns() const {
    return round_up(is_depthwise() ? shape.outputs() : shape.group_outputs, widest_lanes);
  }
  std::int64_t blocks() const { return is_depthwise() ? 1 : shape.groups; }

  /// A block is each column's constant, each column's zero point, and then the weights.
  std::int64_t block_bytes() const {
    return columns() * (8 + (is_depthwise() ? 4 * runs : 2 * runs * run_terms));
  }

  std::int64_t padded_length(int axis) const {
    const Window& window = shape.windows[axis];
    return (window.count - 1) * window.stride + span_of(window);
  }

  /// Nothing if padding would make it far larger than the input and the output, as a huge stride can.
  std::optional<std::int64_t> padded_input_bytes() const {
    double pixels = 1;
    double in_use = 1;
    for (int axis = 0; axis < spatial_axes; ++axis) {
      const Window& window = shape.windows[axis];
      pixels *= static_cast<double>(padded_length(axis));
      in_use *= static_cast<double>(window.input + window.count + window.taps);
    }
    const double bytes = 2 * pixels * static_cast<double>(shape.images * shape.channels());
    if (pixels > 4 * in_use || bytes > 0x1p40) return std::nullopt;
    return static_cast<std::int64_t>(bytes) + 4 * widest_lanes;  // a load may pass the last channel
  }

  ConvolutionShape shape;
  std::int64_t joined_taps;  ///< adjacent taps whose channels are consecutive in the input make one run
  std::int64_t run_terms;    ///< padded to whole lanes
  std::int64_t runs;
};

#ifdef OPSEM_SIMD

/// What to add to a value of `dtype` to bring it into the range of T.
template <class T>
constexpr std::int32_t offset_into(DType dtype) {
  return sizeof(T) > 1 ? 0 : static_cast<std::int32_t>(lowest_integer(dtype_of<T>) - lowest_integer(dtype));
}

/// For each run of terms, the weights of a panel's columns are consecutive.
inline constexpr std::int64_t panel_vectors = simd::register_count == 32 ? 4 : 2;
inline constexpr std::int64_t lane_count = simd::Ints::size;
inline constexpr std::int64_t panel_columns = panel_vectors * lane_count;

struct PackedBlock {
  PackedBlock(const PackedLayout& layout, char* packed, std::int64_t block)
      : constants(packed + block * layout.block_bytes()),
        zero_points(constants + 4 * layout.columns()),
        weights(zero_points + 4 * layout.columns()) {}

  char* constants;
  char* zero_points;
  char* weights;
};

/// Where a term's weight lies in a block, counted in DotWeight.
inline std::int64_t packed_position(const PackedLayout& layout, std::int64_t column,
                                    std::int64_t padded_term) {
  const std::int64_t first = column / panel_columns * panel_columns;
  const std::int64_t rest = round_up(layout.shape.group_outputs - first, lane_count);
  const std::int64_t width = rest < panel_columns ? rest : panel_columns;
  const std::int64_t within = padded_term % simd::dot_terms;
  return first * layout.runs * layout.run_terms + (padded_term - within) * width +
         (column - first) * simd::dot_terms + within;
}

/// Returns whether any weight zero point is left to be taken off.
inline bool pack_filter(const Filter& filter, const PackedLayout& layout, char* packed) {
  const ConvolutionShape& shape = filter.shape;
  std::memset(packed, 0, static_cast<std::size_t>(layout.blocks() * layout.block_bytes()));
  const std::int64_t input_zero_point =
      filter.input_zero_points[0] + offset_into<simd::DotInput>(filter.input_type);
  const std::int64_t run_length = layout.joined_taps * shape.group_inputs;
  const bool depthwise = layout.is_depthwise();
  bool any_zero_point = false;
  for (std::int64_t output = 0; output < shape.outputs(); ++output) {
    const PackedBlock block(layout, packed, depthwise ? 0 : output / shape.group_outputs);
    const std::int64_t column = depthwise ? output : output % shape.group_outputs;
    const std::int32_t zero_point = filter.weight_zero_points[output];
    // Words have room for the weights less their zero point.
    const bool as_words = depthwise || sizeof(simd::DotWeight) == 2;
    const std::int32_t offset = as_words ? -zero_point : offset_into<simd::DotWeight>(filter.weight_type);
    std::int64_t sum = 0;
    for (std::int64_t run = 0; run < layout.runs; ++run) {
      for (std::int64_t term = 0; term < run_length; ++term) {
        const std::int64_t at = output * shape.terms() + run * run_length + term;
        const std::int32_t weight = narrow_integer_at(filter.weights, filter.weight_type, at);
        sum += weight - zero_point;
        if (depthwise) {
          const auto position = static_cast<std::size_t>(run * layout.columns() + column);
          store_element(block.weights, position, (weight + offset) & 0xFFFF);
        } else {
          const auto position =
              static_cast<std::size_t>(packed_position(layout, column, run * layout.run_terms + term));
          store_element(block.weights, position, static_cast<simd::DotWeight>(weight + offset));
        }
      }
    }
    const auto index = static_cast<std::size_t>(column);
    store_element(block.constants, index,
                  static_cast<std::uint32_t>(filter.bias[output] - input_zero_point * sum));
    store_element(block.zero_points, index, zero_point + offset);
    any_zero_point = any_zero_point || zero_point + offset != 0;
  }
  return any_zero_point;
}

template <class Byte>
void copy_with_offset(const char* from, simd::DotInput* to, std::int64_t count) {
  constexpr std::int32_t offset = offset_into<simd::DotInput>(dtype_of<Byte>);
  // Compilers vectorise a loop of fixed length between local arrays, even at -O2.
  constexpr std::int64_t chunk = 64;
  for (; count >= chunk; count -= chunk, from += chunk, to += chunk) {
    Byte bytes[chunk];
    simd::DotInput moved[chunk];
    std::memcpy(bytes, from, sizeof bytes);
    for (std::int64_t index = 0; index < chunk; ++index)
      moved[index] = cast<simd::DotInput>(bytes[index] + offset);
    std::memcpy(to, moved, sizeof moved);
  }
  for (; count > 0; --count) *to++ = cast<simd::DotInput>(load_element<Byte>(from++) + offset);
}

inline void pad_input(const Filter& filter, const PackedLayout& layout, const void* input,
                      simd::DotInput* to) {
  const ConvolutionShape& shape = filter.shape;
  const auto& [depth, height, width] = shape.windows;
  const auto copy =
      filter.input_type == DType::int8 ? &copy_with_offset<std::int8_t> : &copy_with_offset<std::uint8_t>;
  const auto* const bytes = static_cast<const char*>(input);
  const auto fill = [&](std::int64_t count) {
    const auto zero =
        cast<simd::DotInput>(filter.input_zero_points[0] + offset_into<simd::DotInput>(filter.input_type));
    for (std::int64_t index = 0; index < count; ++index) to[index] = zero;
    to += count;
  };

  bool is_padded = false;
  for (int axis = 0; axis < spatial_axes; ++axis) {
    is_padded = is_padded || shape.windows[axis].before != 0 ||
                layout.padded_length(axis) != shape.windows[axis].input;
  }
  const std::int64_t line_length = width.input * shape.channels();
  if (!is_padded) return copy(bytes, to, shape.images * depth.input * height.input * line_length);

  const std::int64_t padded_width = layout.padded_length(2);
  const std::int64_t first = clamp(width.before, 0, padded_width);
  const std::int64_t last = clamp(width.before + width.input, first, padded_width);
  for (std::int64_t plane = 0; plane < shape.images * layout.padded_length(0); ++plane) {
    const std::int64_t z = plane % layout.padded_length(0) - depth.before;
    for (std::int64_t y = -height.before; y < layout.padded_length(1) - height.before; ++y) {
      if (!is_inside(depth, z) || !is_inside(height, y) || first == last) {
        fill(padded_width * shape.channels());
        continue;
      }
      const std::int64_t line = (plane / layout.padded_length(0) * depth.input + z) * height.input + y;
      fill(first * shape.channels());
      copy(bytes + line * line_length + (first - width.before) * shape.channels(), to,
           (last - first) * shape.channels());
      to += (last - first) * shape.channels();
      fill((padded_width - last) * shape.channels());
    }
  }
}

#endif

}  // namespace detail
OPSEM_END_NAMESPACE
