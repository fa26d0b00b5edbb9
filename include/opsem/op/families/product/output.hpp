// Where a block of accumulators goes in an output of any strides.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "opsem/kernels/sum_blocks.hpp"
#include "opsem/op/families/staging.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Accumulators whose places in the output are evenly spaced, as the first input of a walk.
struct SumRectangle {
  SumRectangle between_columns(std::int64_t begin, std::int64_t end) const {
    SumRectangle part = *this;
    part.buffers.inputs[0] += begin * columns.strides[0];
    part.buffers.output += begin * columns.strides[output_track];
    part.buffers.first_position += begin * columns.strides[position_track];
    part.columns.length = end - begin;
    part.first_column += begin;
    return part;
  }

  Findings walk(const Pipeline& pipeline) const {
    Tiling tiling;
    tiling.add_axis(rows);
    tiling.add_axis(columns);
    return run_tiles(pipeline, buffers, tiling, rows.length * columns.length, {});
  }

  Buffers buffers;
  Axis rows;
  Axis columns;
  std::int64_t first_row;  ///< among the pixels of all products
  std::int64_t first_column;
};

class ProductOutput {
 public:
  /// `move` brings the channels last. The output is not empty.
  ProductOutput(const MutableView& output, const AxisMove& move, DType accumulator, bool* mask) {
    const MutableView moved = move(output);
    const Strides positions = move(View(nullptr, output.dtype, output.shape).strides);
    const int last = moved.shape.rank() - 1;
    const auto axis_at = [&](int axis) {
      return PixelAxis{moved.shape[axis], stride_along(moved, axis), positions[axis]};
    };
    for (int axis = last - 1; axis >= 0; --axis) add_outer_axis(axis_at(axis));

    Buffers& buffers = whole_.buffers;
    buffers.output = static_cast<char*>(output.data);
    buffers.sizes[0] = whole_.columns.strides[0] = static_cast<std::int64_t>(size_of(accumulator));
    buffers.sizes[output_track] = static_cast<std::int64_t>(size_of(output.dtype));
    buffers.mask = mask;
    for (const auto& [to, from] : {std::pair{&whole_.rows, axes_[0]}, {&whole_.columns, axis_at(last)}}) {
      to->strides[output_track] = from.bytes;
      to->strides[position_track] = from.positions;
    }
  }

  /// `earlier` counts the pixels before the one that the block calls 0.
  template <class Visit>
  void for_each_rectangle(const SumBlock& block, std::int64_t earlier, const char* sums,
                          Visit&& visit) const {
    for (std::int64_t row = 0; row < block.pixels;) {
      SumRectangle part = whole_;
      part.columns.length = block.outputs;
      part.first_row = earlier + block.first_pixel + row;
      part.first_column = block.first_output;
      part.rows.length = std::min(block.pixels - row, axes_[0].length - part.first_row % axes_[0].length);
      part.rows.strides[0] = block.pitch() * part.columns.strides[0];
      part.buffers.inputs[0] = sums + row * part.rows.strides[0];
      std::int64_t offset = block.first_output * part.columns.strides[output_track];
      part.buffers.first_position = block.first_output * part.columns.strides[position_track];
      for (std::int64_t axis = 0, rest = part.first_row; rest > 0; rest /= axes_[axis++].length) {
        offset += rest % axes_[axis].length * axes_[axis].bytes;
        part.buffers.first_position += rest % axes_[axis].length * axes_[axis].positions;
      }
      part.buffers.output += offset;
      visit(part);
      row += part.rows.length;
    }
  }

 private:
  struct PixelAxis {
    std::int64_t length;
    std::int64_t bytes;
    std::int64_t positions;
  };

  void add_outer_axis(const PixelAxis& axis) {
    PixelAxis& inner = axes_[rank_ - 1];
    if (axis.length == 1) return;
    if (inner.length == 1) {
      inner = axis;
    } else if (axis.bytes == inner.bytes * inner.length && axis.positions == inner.positions * inner.length) {
      inner.length *= axis.length;
    } else {
      axes_[rank_++] = axis;
    }
  }

  SumRectangle whole_ = {};
  PixelAxis axes_[max_rank] = {{1, 0, 0}};  ///< the innermost first
  int rank_ = 1;
};

}  // namespace detail
OPSEM_END_NAMESPACE
