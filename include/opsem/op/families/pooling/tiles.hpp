// A pool's geometry on a tile.
#pragma once

#include <cstdint>

#include "opsem/op/families/pooling/geometry.hpp"
#include "opsem/op/local_form.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class PoolTiles {
 public:
  PoolTiles(const Meaning& meaning, const TensorType& input)
      : whole_(*PoolGeometryReader(meaning, input).read()),
        has_vector_columns_(meaning.option<PoolScan>(whole_.context) >= PoolScan::four_columns) {}

  LocalForm form() const {
    LocalForm form;
    const int rank = whole_.output.rank();
    for (int axis = 0; axis < rank; ++axis) {
      if (axis < whole_.first_pooled || axis >= whole_.end_pooled) form.slide(0, axis, axis);
      if (can_cut(axis)) form.slide(0, axis, axis, whole_.shape.axes[place_of(axis)].window);
    }
    form.lane_axis = whole_.end_pooled < rank ? rank - 1 : whole_.first_pooled - 1;
    return form;
  }

  PoolGeometry on(const OperatorTile& tile) const {
    PoolGeometry geometry = whole_;
    geometry.output = shape_of(tile.output);
    const Shape x = shape_of(tile.inputs[0].box);
    const auto count = [&](int first, int end) {
      return element_count(part_of(x, first, end - first)).value_or(0);
    };
    geometry.shape.planes = count(0, whole_.first_pooled);
    geometry.shape.plane_size = count(whole_.first_pooled, x.rank());
    geometry.shape.channels = count(whole_.end_pooled, x.rank());
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (!can_cut(axis)) continue;
      PoolAxis& along = geometry.shape.axes[place_of(axis)];
      along.after += along.window.input - input_tile(along.window, tile.along(axis)).part.end;
      along.unread = 0;
      along.window = tile_window(along.window, tile.along(axis));
    }
    return geometry;
  }

 private:
  int place_of(int axis) const { return spatial_axes - (whole_.end_pooled - axis); }

  /// Whether this is a pooled axis along which a window's result does not depend on where it lies.
  bool can_cut(int axis) const {
    if (!whole_.has_axis_windows || axis < whole_.first_pooled || axis >= whole_.end_pooled) return false;
    const PoolAxis& along = whole_.shape.axes[place_of(axis)];
    const Window& window = along.window;
    const std::int64_t last = position_in(window, window.count - 1, window.taps - 1);
    const bool ends_early = along.after < 0 && last >= window.input + along.after;
    return !along.is_adaptive && !ends_early && !(has_vector_columns_ && axis + 1 == whole_.end_pooled);
  }

  PoolGeometry whole_;
  bool has_vector_columns_;  ///< the input's last few columns are compared in another order
};

}  // namespace detail
OPSEM_END_NAMESPACE
