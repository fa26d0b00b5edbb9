// Cuts a strided iteration space into tiles for the inner loops. Nothing here knows an element type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/core/shape.hpp"
#include "opsem/kernels/loop.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What steps along with the iteration: the inputs and the output in bytes, and the output's row-major
/// position.
inline constexpr std::size_t output_track = max_loop_inputs;
inline constexpr std::size_t position_track = output_track + 1;
inline constexpr std::size_t track_count = position_track + 1;

struct Axis {
  std::int64_t length;
  std::int64_t strides[track_count];
};

/// Rows of equal length, along the two innermost axes.
struct Tile {
  std::int64_t offsets[track_count];
  std::int64_t rows;
  std::int64_t columns;

  std::size_t size() const { return static_cast<std::size_t>(rows * columns); }
};

class Tiling {
 public:
  Tiling() { axes_[0] = axes_[1] = {1, {}}; }  // the rest is filled as it is needed

  /// Adds the next inner axis, or merges it into the last where every track runs straight on.
  void add_axis(const Axis& axis) {
    next_axis() = axis;
    add_next_axis();
  }

  /// The same in two steps. Filling the axis in place spares a short call a stalled copy.
  Axis& next_axis() { return axes_[rank_]; }

  void add_next_axis() {
    const Axis& axis = axes_[rank_];
    if (axis.length == 1) return;
    bool continues = rank_ > leading_axes;
    Axis& last = axes_[rank_ - 1];
    for (std::size_t track = 0; continues && track < track_count; ++track)
      continues = last.strides[track] == axis.strides[track] * axis.length;
    if (continues) {
      const std::int64_t length = last.length * axis.length;
      last = axis;
      last.length = length;
    } else {
      ++rank_;
    }
  }

  const Axis& row_axis() const { return axes_[rank_ - 2]; }
  const Axis& column_axis() const { return axes_[rank_ - 1]; }

  /// Short rows are taken several at a time, or the loop would spend its time starting. So are longer ones
  /// where that copies nothing but a row that repeats.
  bool joins_rows() const {
    const std::int64_t length = column_axis().length;
    if (row_axis().length == 1 || length > longest_joined_row) return false;
    for (std::size_t track = 0; length > short_row && track < track_count; ++track) {
      const std::int64_t stride = row_axis().strides[track];
      if (stride != 0 && stride != column_axis().strides[track] * length) return false;
    }
    return true;
  }

  /// Whether a track advances by `step` from each element of a tile to the next.
  bool is_even(std::size_t track, std::int64_t step) const {
    const Axis& columns = column_axis();
    return (columns.length == 1 || columns.strides[track] == step) &&
           (!joins_rows() || row_axis().strides[track] == step * columns.length);
  }

  /// Returns the number of tiles. `most_elements` is at least `longest_joined_row`.
  std::int64_t cut(std::int64_t most_elements) {
    tile_rows_ = 1;
    if (joins_rows()) {
      // Whole vectors, if enough rows fit, so that the loop has no tail.
      const std::int64_t length = column_axis().length;
      const std::int64_t unit = std::int64_t{repeated_copies} / at_most(repeated_copies, length & -length);
      tile_rows_ = most_elements / length;
      if (tile_rows_ >= unit) tile_rows_ -= tile_rows_ % unit;
    }
    tile_columns_ = most_elements;
    std::int64_t tiles = 1;
    for (int axis = 0; axis < rank_; ++axis) {
      const std::int64_t length = axes_[axis].length;
      counts_[axis] = length <= step(axis) ? 1 : (length - 1) / step(axis) + 1;
      tiles *= counts_[axis];
    }
    return tiles;
  }

  /// Calls `visit(tile)` on tiles `begin` to `end`, in row-major order, until it returns false.
  template <class Visit>
  void for_each_tile(std::int64_t begin, std::int64_t end, Visit&& visit) const {
    std::int64_t starts[max_rank + leading_axes];
    Tile tile = {};
    const auto move = [&](int axis, std::int64_t distance) {
      starts[axis] += distance;
      for (std::size_t track = 0; track < track_count; ++track)
        tile.offsets[track] += distance * axes_[axis].strides[track];
    };
    std::int64_t rest = begin;
    for (int axis = rank_ - 1; axis >= 0; --axis) {
      starts[axis] = 0;
      if (rest == 0) continue;
      move(axis, rest % counts_[axis] * step(axis));
      rest /= counts_[axis];
    }
    for (std::int64_t index = begin;;) {
      tile.rows = at_most(tile_rows_, row_axis().length - starts[rank_ - 2]);
      tile.columns = at_most(tile_columns_, column_axis().length - starts[rank_ - 1]);
      if (!visit(tile) || ++index == end) return;
      int axis = rank_ - 1;
      for (; starts[axis] + step(axis) >= axes_[axis].length; --axis) move(axis, -starts[axis]);
      move(axis, step(axis));
    }
  }

 private:
  static constexpr int leading_axes = 2;  // of length 1, so that there always are rows and columns
  static constexpr std::int64_t short_row = 128;
  static constexpr std::int64_t longest_joined_row = 512;

  static std::int64_t at_most(std::int64_t limit, std::int64_t value) {
    return value < limit ? value : limit;
  }
  std::int64_t step(int axis) const {
    return axis == rank_ - 1 ? tile_columns_ : axis == rank_ - 2 ? tile_rows_ : 1;
  }

  int rank_ = leading_axes;
  std::int64_t tile_rows_ = 1;
  std::int64_t tile_columns_ = 1;
  std::int64_t counts_[max_rank + leading_axes];
  Axis axes_[max_rank + leading_axes + 1];
};

}  // namespace detail
OPSEM_END_NAMESPACE
