// The bytes a lane that BM1684X's kernels need for a tile, beside their operands: TPU-MLIR's getBufferSize.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/op/families/fused/windows.hpp"
#include "opsem/op/local_form.hpp"

OPSEM_BEGIN_NAMESPACE

enum class FusedBuffers : std::uint8_t { none, bm1684x };

constexpr detail::Setting setting_of(FusedBuffers buffers) {
  return detail::option("local buffer", buffers,
                        buffers == FusedBuffers::none ? "none" : "as BM1684X's kernel needs it");
}

namespace detail {

/// Of a shape [N,C,H,W], whose last axis may be missing.
struct Image {
  explicit Image(const Shape& shape)
      : n(shape[0]), c(shape[1]), h(shape[2]), w(shape.rank() > 3 ? shape[3] : 1) {}

  std::int64_t n, c, h, w;
};

struct ConvBuffer {
  static constexpr std::int64_t longest_step = 15;  ///< that the chip takes as a stride or a dilation

  /// Of `channels` planes in one image.
  std::int64_t planes(std::int64_t channels, std::int64_t pixels, DType dtype) const {
    return lane_bytes_of(memory, dtype, {1, channels, pixels});
  }
  std::int64_t a_lane(std::int64_t channels) const { return steps_to_cover(channels, memory.lanes); }
  std::int64_t element() const { return static_cast<std::int64_t>(size_of(type)); }

  /// Longer steps are taken by gathering cells of the input first.
  std::int64_t for_long_steps() const {
    const bool gathers_rows = std::max(height.stride, height.dilation) > longest_step;
    const bool gathers_columns = std::max(width.stride, width.dilation) > longest_step;
    if (!gathers_rows && !gathers_columns) return 0;
    const auto cell = [](const Window& window) {
      const std::int64_t cells = window.stride > longest_step ? steps_to_cover(window.taps, longest_step) : 1;
      return steps_to_cover(window.taps, cells);
    };
    const std::int64_t rows = gathers_rows ? cell(height) * out.h : in.c;  // the tool's slip for `in.h`
    return (gathers_rows ? planes(filter.c, rows * in.w, type) : 0) +
           (gathers_columns ? planes(filter.c, rows * cell(width) * out.w, type) : 0) +
           planes(filter.n, out.h * out.w, DType::float32);
  }

  /// Few channels leave lanes idle, so the taps along one axis or both are made channels too.
  std::int64_t for_few_channels() const {
    const std::int64_t parallel = memory.alignment / element();
    const bool has_long_stride = std::max(height.stride, width.stride) > longest_step;
    if (type == DType::float32 || has_long_stride || is_depthwise() || (groups > 1 && element() == 1))
      return 0;
    const std::int64_t channels = groups * filter.c;
    const bool rows_fit = channels * height.taps <= parallel;
    const bool joins_both =
        channels * height.taps * width.taps <= parallel && height.taps > 1 && width.taps > 1;
    const bool joins_columns = joins_both || (channels * width.taps <= parallel && width.taps > 1 &&
                                              (height.taps < width.taps || !rows_fit));
    const bool joins_rows =
        joins_both || (!joins_columns && channels * height.taps <= memory.lanes && height.taps > 1);
    if (!joins_rows && !joins_columns) return 0;
    const std::int64_t taps = (joins_rows ? height.taps : 1) * (joins_columns ? width.taps : 1);
    const std::int64_t pixels = (joins_rows ? out.h : in.h) * (joins_columns ? out.w : in.w);
    return in.n * planes(in.c * taps, pixels, type) +
           a_lane(taps) * (2 * memory.alignment + taps * element());
  }

  bool is_depthwise() const { return groups > 1 && filter.c == 1 && filter.n == groups; }

  const LocalMemory& memory;
  DType type;  ///< of the input
  Image in;    ///< the tile
  Image out;
  Image filter;  ///< whole
  std::int64_t groups;
  Window height;
  Window width;
};

/// For an input that nothing else reads.
inline std::int64_t fused_conv_buffer(const Meaning& meaning, Span<TensorType> inputs,
                                      const OperatorTile& tile, const LocalMemory& memory) {
  if (meaning.option<FusedBuffers>({}) == FusedBuffers::none) return 0;
  const FusedWindows windows = *FusedWindows::of(meaning, Shape::unranked());
  const ConvBuffer conv = {memory,
                           inputs[0].dtype,
                           Image(shape_of(tile.inputs[0].box)),
                           Image(shape_of(tile.output)),
                           Image(inputs[1].shape),
                           meaning.integer("group", 1),
                           windows.along(0),
                           windows.along(1)};
  const Image& filter = conv.filter;
  const DType output = meaning.dtype("output_dtype").value_or(conv.type);
  const std::int64_t sums =
      lane_bytes_of(memory, output, shape_of(tile.output)) * 4 / static_cast<std::int64_t>(size_of(output));
  std::int64_t bytes = conv.for_long_steps() + (is_integer(conv.type) ? sums : 0);
  if (conv.groups > 1)
    bytes += conv.in.n * conv.planes(filter.c, conv.in.h * conv.in.w, conv.type) +
             2 * conv.a_lane(filter.c) * conv.element();
  if (conv.is_depthwise()) bytes += sums + conv.a_lane(filter.n) * filter.h * filter.w;
  if (inputs[1].constant) return bytes + conv.for_few_channels();
  const std::int64_t reordered = filter.n * filter.h * filter.w * conv.planes(1, filter.c, inputs[1].dtype);
  return bytes + (inputs[1].dtype != DType::float32 ? reordered : 0);
}

/// The rows lie across the lanes. A long product takes them a lane's worth at a time.
inline std::int64_t fused_matmul_buffer(const Meaning& meaning, Span<TensorType> inputs,
                                        const OperatorTile& tile, const LocalMemory& memory) {
  if (meaning.option<FusedBuffers>({}) == FusedBuffers::none || !is_integer(inputs[0].dtype)) return 0;
  const Shape& a = inputs[0].shape;
  const Shape& b = inputs[1].shape;
  const Shape output = shape_of(tile.output);
  const std::int64_t terms = a[a.rank() - 1];
  const std::int64_t columns = output[output.rank() - 1];
  const std::int64_t matrices = element_count(part_of(a, 0, a.rank() - 2)).value_or(1);
  const bool shares_right = matrices != element_count(part_of(b, 0, b.rank() - 2));
  std::int64_t rows = output[output.rank() - 2] * (shares_right ? matrices : 1);
  if (steps_to_cover(terms, memory.alignment) * steps_to_cover(columns, 4) > 200)
    rows = std::min(rows, memory.lanes);
  const auto words = [&](std::int64_t channels, std::int64_t length) {
    return lane_bytes_of(memory, DType::int32, {1, channels, length});
  };
  if (meaning.integer("input_zp", 0) == 0) return words(rows, columns);
  const bool is_transposed = meaning.integer("right_transpose", 0) != 0;
  return words(rows, columns) + (is_transposed ? words(1, terms) + words(columns, 1) : words(1, columns));
}

/// With zero points an average keeps its sums, in 16 bits where they are sure to fit.
inline std::int64_t fused_pool_buffer(const Meaning& meaning, Span<TensorType> inputs,
                                      const OperatorTile& tile, const LocalMemory& memory) {
  if (meaning.option<FusedBuffers>({}) == FusedBuffers::none) return 0;
  const FusedWindows windows = *FusedWindows::of(meaning, inputs[0].shape);
  const Image in(inputs[0].shape);
  const Image out(shape_of(tile.output));
  const Shape kernel = Shape::of(windows.kernel);
  bool is_global = true;
  for (std::size_t axis = 0; axis < windows.rank(); ++axis) {
    Window window = windows.along(axis);
    window.input = inputs[0].shape[static_cast<int>(axis) + 2];
    is_global = is_global && window.taps == window.input &&
                window_count(window, {window.before, windows.pads[windows.rank() + axis]}) == 1;
  }
  const std::int64_t results = is_global ? lane_bytes_of(memory, DType::int8, {out.n, in.c, 1}) : 0;
  if (!has_nonzero_zero_point(inputs[0]) && meaning.attribute("scale") == nullptr) return results;
  const bool is_wide =
      element_count(kernel) > 256 || (windows.is_padded() && meaning.integer("count_include_pad", 0) == 0);
  return results + lane_bytes_of(memory, is_wide ? DType::int32 : DType::int16, {1, in.c, out.h, out.w});
}

}  // namespace detail

OPSEM_END_NAMESPACE
