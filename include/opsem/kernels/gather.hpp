// The one kernel of all gathers. It reads and writes any strides in place, and moves elements by their size.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "opsem/kernels/walk.hpp"
#include "opsem/rules/index.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct IndexReading {
  std::optional<std::int64_t> resolve(std::int64_t index) const {
    return resolve_index(length, wraps_to_int32 ? static_cast<std::int32_t>(index) : index, negative);
  }

  std::int64_t length = 0;  ///< of the axis
  NegativeIndex negative = NegativeIndex::out_of_range;
  bool wraps_to_int32 = false;
};

struct GatherLayout {
  static constexpr int no_axis = -1;

  /// Adds an axis to the output, along which the data and the indices each walk one of theirs, or stand
  /// still.
  void add(int data_axis, int index_axis) {
    data_axes.push_back(data_axis);
    index_axes.push_back(index_axis);
  }

  Shape data_axes;
  Shape index_axes;
  int axis = 0;  ///< of the data, which the indices select along
  IndexReading reading;
};

/// Takes a tile at a time: turns its indices into byte offsets, and then moves its elements. Apart, the two
/// steps need a loop for each index type and one for each element size, and not one for each pair.
class Gatherer {
 public:
  /// The output is not empty, and the indices are integers.
  Gatherer(const GatherLayout& layout, const View& data, const View& indices, const MutableView& output)
      : layout_(layout),
        data_(static_cast<const char*>(data.data)),
        indices_(static_cast<const char*>(indices.data)),
        output_(static_cast<char*>(output.data)) {
    // The strides of an empty view have not been checked.
    const auto data_stride = [&](int axis) {
      return layout.reading.length == 0 ? 0 : stride_along(data, axis);
    };
    axis_stride_ = data_stride(layout.axis);
    for (int axis = 0; axis < output.shape.rank(); ++axis) {
      Axis walked = {output.shape[axis], {}};
      walked.strides[data_track] = data_stride(static_cast<int>(layout.data_axes[axis]));
      walked.strides[index_track] = stride_along(indices, static_cast<int>(layout.index_axes[axis]));
      walked.strides[output_track] = stride_along(output, axis);
      tiling_.add_axis(walked);
    }
    tiles_ = tiling_.cut(tile_size);
    tile_elements_ = element_count(output.shape).value_or(0) / tiles_;
    visit_dtype<dtypes::integers>(
        indices.dtype, [&](auto tag) { locate_ = &Gatherer::locate<typename decltype(tag)::type>; });
    visit_dtype<dtypes::unsigned_integers>(word_of_size(size_of(data.dtype)), [&](auto tag) {
      move_ = &Gatherer::move<typename decltype(tag)::type>;
    });
  }

  /// An index out of range gives zero. False if there was one.
  bool run(const ParallelFor& parallel_for) const {
    std::atomic<bool> in_range = true;
    share_out(parallel_for, tiles_, tile_elements_, [&](std::int64_t begin, std::int64_t end) {
      std::int64_t offsets[tile_size];
      Tile located = {};
      tiling_.for_each_tile(begin, end, [&](const Tile& tile) {
        // Along the last axis, every row has the same indices.
        const bool is_located = tile.offsets[index_track] == located.offsets[index_track] &&
                                tile.rows == located.rows && tile.columns == located.columns;
        if (!is_located && !(this->*locate_)(tile, offsets)) in_range = false;
        located = tile;
        (this->*move_)(tile, offsets);
        return true;
      });
    });
    return in_range;
  }

 private:
  static constexpr std::size_t data_track = 0;
  static constexpr std::size_t index_track = 1;
  static constexpr std::int64_t tile_size = 2048;
  static constexpr std::int64_t nowhere = INT64_MIN;

  static constexpr DType word_of_size(std::size_t size) {
    return size == 1 ? DType::uint8 : size == 2 ? DType::uint16 : size == 4 ? DType::uint32 : DType::uint64;
  }

  Pitch pitch_of(std::size_t track) const {
    return {tiling_.row_axis().strides[track], tiling_.column_axis().strides[track]};
  }

  /// An index that serves a whole row or column is located once.
  template <class Index>
  bool locate(const Tile& tile, std::int64_t* offsets) const {
    const Pitch pitch = pitch_of(index_track);
    const std::int64_t rows = pitch.row == 0 ? 1 : tile.rows;
    const std::int64_t columns = pitch.column == 0 ? 1 : tile.columns;
    const char* const first = indices_ + tile.offsets[index_track];
    const IndexReading reading = layout_.reading;  // a copy cannot alias the offsets
    const std::int64_t stride = axis_stride_;
    bool in_range = true;
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const auto index = load_element<Index>(first + row * pitch.row + column * pitch.column);
        const auto found = reading.resolve(static_cast<std::int64_t>(index));
        *offsets++ = found ? *found * stride : nowhere;
        in_range = in_range && found;
      }
    }
    return in_range;
  }

  template <class Word>
  void move(const Tile& tile, const std::int64_t* offsets) const {
    constexpr std::int64_t size = sizeof(Word);
    const Pitch from = pitch_of(data_track);
    const Pitch to = pitch_of(output_track);
    const std::int64_t columns = tile.columns;
    const std::int64_t next_column = pitch_of(index_track).column == 0 ? 0 : 1;
    const std::int64_t next_row = pitch_of(index_track).row == 0 ? 0 : next_column == 0 ? 1 : columns;
    const bool moves_runs = next_column == 0 && from.column == size && to.column == size;
    const char* const data = data_;
    for (std::int64_t row = 0; row < tile.rows; ++row, offsets += next_row) {
      const std::int64_t source = tile.offsets[data_track] + row * from.row;
      char* const target = output_ + tile.offsets[output_track] + row * to.row;
      if (moves_runs && offsets[0] != nowhere) {
        std::memcpy(target, data + (source + offsets[0]), static_cast<std::size_t>(columns * size));
        continue;
      }
      for (std::int64_t column = 0; column < columns; ++column) {
        const std::int64_t offset = offsets[column * next_column];
        const Word word =
            offset == nowhere ? Word{0} : load_element<Word>(data + (source + offset + column * from.column));
        store_element(target + column * to.column, 0, word);
      }
    }
  }

  const GatherLayout& layout_;
  const char* data_;
  const char* indices_;
  char* output_;
  std::int64_t axis_stride_ = 0;
  Tiling tiling_;
  std::int64_t tiles_ = 0;
  std::int64_t tile_elements_ = 0;
  bool (Gatherer::*locate_)(const Tile&, std::int64_t*) const = nullptr;
  void (Gatherer::*move_)(const Tile&, const std::int64_t*) const = nullptr;
};

}  // namespace detail
OPSEM_END_NAMESPACE
