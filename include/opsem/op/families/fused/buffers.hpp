// The bytes a lane that BM1684X's kernels need for a tile, beside their operands: TPU-MLIR's getBufferSize.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "opsem/op/families/fused/windows.hpp"
#include "opsem/op/families/pooling.hpp"
#include "opsem/op/local_form.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class FusedBuffers : std::uint8_t { none, bm1684x };

constexpr Setting setting_of(FusedBuffers buffers) {
  return option("local buffer", buffers,
                buffers == FusedBuffers::none ? "none" : "as BM1684X's kernel needs it");
}

}  // namespace detail::choices

namespace detail {

/// Of a shape [N,C,H,W], whose last axes may be missing. A volume counts as one of its planes.
struct Image {
  explicit Image(const Shape& shape) : n(shape[0]), c(shape[1]) {
    const int first = shape.rank() > 4 ? 3 : 2;
    if (shape.rank() > first) h = shape[first];
    if (shape.rank() > first + 1) w = shape[first + 1];
  }

  std::int64_t n, c, h = 1, w = 1;
};

/// The chip loads a whole stride for each window, and for the last one all that is left of the input.
inline Shape loaded_shape(const Shape& x, const InputTile& tile, const FusedWindows& windows) {
  Shape shape = shape_of(tile.box);
  for (std::size_t axis = 0; axis + 2 < tile.box.size(); ++axis) {
    const Window window = windows.along(axis);
    const WindowPart part = tile.box[axis + 2];
    const int dim = static_cast<int>(axis) + 2;
    const std::int64_t reached = part.end + tile.padding[axis + 2].after;
    const bool is_last = reached + window.stride > x[dim] + windows.pads[windows.rank() + axis];
    const std::int64_t skipped = std::max<std::int64_t>(window.stride - span_of(window), 0);
    shape[dim] = (is_last ? x[dim] : std::min(part.end + skipped, x[dim])) - part.first;
  }
  return shape;
}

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
    if (!fills_one_unit(groups * filter.c) || std::max(height.stride, width.stride) > longest_step) return 0;
    const auto fit = [&](std::int64_t taps) { return taps > 1 && fills_one_unit(filter.c * taps); };
    const bool joins_both = height.taps > 1 && width.taps > 1 && fit(height.taps * width.taps);
    const bool joins_columns =
        joins_both || (fit(width.taps) && (height.taps < width.taps || !fit(height.taps)));
    const bool rows_fit_lanes = height.taps > 1 && filter.c * height.taps <= memory.lanes;
    const bool joins_rows = joins_both || (!joins_columns && rows_fit_lanes);
    if (!joins_rows && !joins_columns) return 0;
    const std::int64_t taps = (joins_rows ? height.taps : 1) * (joins_columns ? width.taps : 1);
    const std::int64_t pixels = (joins_rows ? out.h : in.h) * (joins_columns ? out.w : in.w);
    return in.n * planes(in.c * taps, pixels, type) + planes(in.c * taps, taps, type) +
           2 * a_lane(taps) * memory.alignment;
  }

  /// A depthwise kernel first crops an input that is longer than its windows reach.
  std::int64_t for_cropping(std::int64_t sums) const {
    const std::int64_t rows = span_of(height) + (out.h - 1) * height.stride;
    const std::int64_t columns = span_of(width) + (out.w - 1) * width.stride;
    if (!is_depthwise() || (rows >= in.h && columns >= in.w)) return 0;
    if (is_integer(type)) return 3 * sums + in.n * planes(in.c, in.h * in.w, type);
    return in.n * planes(in.c, std::min(rows, in.h) * std::min(columns, in.w), type);
  }

  std::int64_t for_sums_across_planes() const {
    const std::int64_t each = filter.n / groups;
    std::int64_t channels = 0;
    for (std::int64_t group = 0; group < groups; ++group)
      channels = std::max(channels, group * groups % memory.lanes + each);
    return planes(channels, out.h * out.w, DType::float32);
  }

  /// The channels that the chip multiplies at once. It has no such unit for float32.
  bool fills_one_unit(std::int64_t channels) const {
    return type != DType::float32 && channels * element() <= memory.alignment;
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
  ConvBuffer conv = {memory,
                     inputs[0].dtype,
                     Image(loaded_shape(inputs[0].shape, tile.inputs[0], windows)),
                     Image(shape_of(tile.output)),
                     Image(inputs[1].shape),
                     meaning.integer("group", 1),
                     windows.along(windows.rank() - 2),
                     windows.along(windows.rank() - 1)};
  Image& filter = conv.filter;
  const std::int64_t one_group = conv.planes(filter.c, conv.in.h * conv.in.w, conv.type);
  if (windows.rank() == 3) {
    return (conv.element() == 2 && windows.kernel[0] > 1 ? conv.for_sums_across_planes() : 0) +
           (conv.element() <= 2 && conv.groups > 1 ? one_group : 0);
  }
  if (inputs[1].constant && conv.fills_one_unit(conv.groups * filter.c))
    filter.c *= std::exchange(conv.groups, 1);  // The tool makes one group of them, with zeros.
  const DType output = meaning.dtype("output_dtype").value_or(conv.type);
  const std::int64_t sums =
      lane_bytes_of(memory, output, shape_of(tile.output)) * 4 / static_cast<std::int64_t>(size_of(output));
  std::int64_t bytes = conv.for_long_steps() + (is_integer(conv.type) ? sums : 0);
  if (conv.groups > 1) bytes += conv.in.n * one_group + 2 * conv.a_lane(filter.c) * conv.element();
  if (conv.is_depthwise())
    bytes = std::max(bytes + sums + conv.a_lane(filter.n) * filter.h * filter.w, conv.for_cropping(sums));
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

/// As the tool judges it: some padding comes first, or the windows do not end where the input ends.
inline bool counts_as_padded(const FusedWindows& windows, const Shape& x) {
  for (std::size_t axis = 0; axis < windows.rank(); ++axis) {
    const Window window = windows.along(axis);
    const std::int64_t spare = x[static_cast<int>(axis) + 2] - window.taps;
    const std::int64_t after = windows.pads[windows.rank() + axis];
    if (window.before > 0 || spare % window.stride != 0 || after >= window.stride) return true;
  }
  return false;
}

inline bool is_global_pool(const FusedWindows& windows, const Shape& x) {
  for (std::size_t axis = 0; axis < windows.rank(); ++axis) {
    const Window window = windows.along(axis);
    const std::int64_t padding = window.before + windows.pads[windows.rank() + axis];
    if (window.taps != x[static_cast<int>(axis) + 2] || padding >= window.stride) return false;
  }
  return true;
}

/// Sums are kept in 16 bits where they are sure to fit.
inline std::int64_t fused_pool_buffer(const Meaning& meaning, Span<TensorType> inputs,
                                      const OperatorTile& tile, const LocalMemory& memory) {
  if (meaning.option<FusedBuffers>({}) == FusedBuffers::none) return 0;
  const Shape& x = inputs[0].shape;
  const FusedWindows windows = *FusedWindows::of(meaning, x);
  const Image out(shape_of(tile.output));
  const auto planes = [&](DType dtype) { return lane_bytes_of(memory, dtype, {1, x[1], out.h, out.w}); };
  const DType narrowest = element_count(Shape::of(windows.kernel)) > 256 ? DType::int32 : DType::int16;
  const bool averages = meaning.option<PoolReduction>({}) == PoolReduction::average;
  if (windows.rank() == 3) {
    Window depth = windows.along(0);
    depth.input = x[2];
    const bool crosses_planes = depth.taps > 1 || depth.stride > 1 || depth.before + windows.pads[3] > 0;
    if (!averages || !is_integer(inputs[0].dtype)) return crosses_planes ? planes(inputs[0].dtype) : 0;
    return planes(narrowest) *
           (crosses_planes ? 1 + window_count(depth, {depth.before, windows.pads[3]}) : 1);
  }
  const bool is_asymmetric = meaning.integer("asymmetric", 0) != 0 || has_nonzero_zero_point(inputs[0]) ||
                             meaning.attribute("scale") != nullptr;
  if (windows.rank() == 1) return averages && is_asymmetric ? planes(DType::int32) : 0;
  const bool skips_padding = counts_as_padded(windows, x) && meaning.integer("count_include_pad", 0) == 0;
  return (is_asymmetric ? planes(skips_padding ? DType::int32 : narrowest) : 0) +
         (is_global_pool(windows, x) ? lane_bytes_of(memory, DType::int8, {out.n, x[1], 1}) : 0);
}

}  // namespace detail

OPSEM_END_NAMESPACE
