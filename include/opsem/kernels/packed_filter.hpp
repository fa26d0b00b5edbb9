// The filter of a convolution, packed for the vector path.
//
// Operands are moved into the range of the dot product's types, and their zero points with them. Then
//   sum (x - zx)(w - zw) = sum x w - zw sum x - zx sum (w - zw),
// where the last term joins the bias, and the padding holds zx.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opsem/kernels/loop.hpp"
#include "opsem/kernels/sum_blocks.hpp"
#include "opsem/simd/dot.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Sizes hold for every instruction set, so that they can be asked before one is chosen.
struct PackedLayout {
  explicit PackedLayout(const ConvolutionShape& shape)
      : blocks(is_depthwise(shape) ? 1 : shape.groups),
        columns(round_up(is_depthwise(shape) ? shape.outputs() : shape.group_outputs, widest_lanes)),
        padded_terms(round_up(shape.terms(), 4)),
        block_bytes(columns * (8 + (is_depthwise(shape) ? 4 * shape.taps() : 2 * padded_terms))) {}

  std::int64_t blocks;
  std::int64_t columns;  ///< a block's outputs, with their padding
  std::int64_t padded_terms;
  std::int64_t block_bytes;  ///< each column's constant, each column's zero point, and then the weights
};

#ifdef OPSEM_SIMD

inline simd::Ints lanes_at(const void* data, std::int64_t column) {
  return simd::load<std::int32_t>(static_cast<const char*>(data) + 4 * column);
}

/// What to add to a byte of type `from` to bring it into the range of the byte type `to`.
constexpr std::int32_t byte_offset(DType from, DType to) {
  return static_cast<std::int32_t>(lowest_integer(to) - lowest_integer(from));
}

/// Inputs that are widened are first made unsigned.
constexpr std::int32_t input_offset(DType dtype) {
  return byte_offset(dtype, dtype_of<simd::DotInput> == DType::int8 ? DType::int8 : DType::uint8);
}

/// For each lane's worth of terms, the weights of a panel's columns are consecutive.
inline constexpr std::int64_t panel_vectors = 4;
inline constexpr std::int64_t lane_count = simd::Ints::size;
inline constexpr std::int64_t panel_columns = panel_vectors * lane_count;

/// `packed` is aligned as an int32.
struct PackedBlock {
  PackedBlock(const PackedLayout& layout, char* packed, std::int64_t block)
      : constants(reinterpret_cast<std::int32_t*>(packed + block * layout.block_bytes)),
        zero_points(constants + layout.columns),
        weights(reinterpret_cast<char*>(zero_points + layout.columns)) {}

  std::int32_t* constants;
  std::int32_t* zero_points;
  char* weights;
};

/// Where a term's weight lies in a block of `outputs` columns, counted in DotWeight.
inline std::int64_t packed_position(const PackedLayout& layout, std::int64_t outputs, std::int64_t column,
                                    std::int64_t term) {
  const std::int64_t first = column / panel_columns * panel_columns;
  const std::int64_t width = std::min(round_up(outputs - first, lane_count), panel_columns);
  const std::int64_t within = term % simd::dot_terms;
  return first * layout.padded_terms + (term - within) * width + (column - first) * simd::dot_terms + within;
}

/// Returns whether any weight zero point is left to be taken off.
inline bool pack_filter(const Filter& filter, char* packed) {
  const ConvolutionShape& shape = filter.shape;
  const PackedLayout layout(shape);
  std::memset(packed, 0, static_cast<std::size_t>(layout.blocks * layout.block_bytes));
  const bool depthwise = is_depthwise(shape);
  const std::int64_t input_zero_point =
      filter.input_zero_points[0] + (depthwise ? 0 : input_offset(filter.input_type));
  const std::int64_t terms = shape.terms();
  bool any_zero_point = false;
  for (std::int64_t output = 0; output < shape.outputs(); ++output) {
    const PackedBlock block(layout, packed, depthwise ? 0 : output / shape.group_outputs);
    const std::int64_t column = depthwise ? output : output % shape.group_outputs;
    const std::int32_t zero_point = filter.weight_zero_points[output];
    // Words have room for the weights less their zero point.
    const bool as_words = depthwise || sizeof(simd::DotWeight) == 2;
    const std::int32_t offset = as_words ? -zero_point : byte_offset(filter.weight_type, DType::int8);
    std::int64_t sum = 0;
    for (std::int64_t term = 0; term < terms; ++term) {
      const std::int32_t weight =
          narrow_integer_at(filter.weights, filter.weight_type, output * terms + term);
      sum += weight - zero_point;
      if (depthwise) {
        const auto position = static_cast<std::size_t>(term * layout.columns + column);
        store_element(block.weights, position, (weight + offset) & 0xFFFF);
      } else {
        const auto position =
            static_cast<std::size_t>(packed_position(layout, shape.group_outputs, column, term));
        store_element(block.weights, position, static_cast<simd::DotWeight>(weight + offset));
      }
    }
    block.constants[column] = cast<std::int32_t>(filter.bias[output] - input_zero_point * sum);
    block.zero_points[column] = zero_point + offset;
    any_zero_point = any_zero_point || zero_point + offset != 0;
  }
  return any_zero_point;
}

#endif

}  // namespace detail
OPSEM_END_NAMESPACE
