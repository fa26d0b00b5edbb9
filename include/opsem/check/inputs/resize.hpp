// Inputs of resizes: lengths of 1, ratios that put a coordinate on a tie, and scales that no length gives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/check/inputs/windows.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

class ResizeMaker {
 public:
  explicit ResizeMaker(Draft& draft) : draft_(draft), random_(draft.random) {}

  /// torch and Paddle: the attribute `size` or `scale_factor`.
  void by_attributes() {
    const std::string_view format = draft_.text("data_format");
    const std::string_view mode = draft_.text("mode");
    int rank = is_one_of(mode, "linear|LINEAR")         ? 1
               : is_one_of(mode, "trilinear|TRILINEAR") ? 3
                                                        : any_spatial_rank();
    if (mode.substr(0, 2) == "bi" || mode.substr(0, 2) == "BI") rank = 2;
    if (!format.empty()) rank = static_cast<int>(format.size()) - 2;
    for (const char* name : {"size", "scale_factor"}) {
      const AttributeValue* list = draft_.value(name);
      if (list != nullptr && list->is_list())
        rank = static_cast<int>(std::min<std::size_t>(list->reals().size(), 3));
    }
    put_image(rank, format.empty() || format[1] == 'C');
    if (draft_.value("size") != nullptr || draft_.value("scale_factor") != nullptr) return;
    if (random_.one_in(2)) return draft_.set("size", AttributeValue::list_of(sizes(spatial_)));
    draft_.set("scale_factor", AttributeValue::list_of(scales(spatial_)));
  }

  /// TensorFlow: images with their channels last, and a size.
  void by_size() {
    put_image(2, /*channels_lead=*/false);
    draft_.put_integers(1, {DType::int32, {2}}, sizes(spatial_));
  }

  /// ONNX and OpenVINO: scales or sizes, for every axis or for those listed.
  void by_lists() {
    const std::size_t either = draft_.position("scales_or_sizes");
    // Before opset 11 the scales are the second input.
    const bool is_second = either != no_input || draft_.meaning.opset == 10;
    const std::size_t scales_at = is_second ? 1 : draft_.position("scales");
    const std::size_t sizes_at = either != no_input ? either
                                 : is_second        ? no_input
                                                    : draft_.position("sizes");
    const bool has_scales =
        draft_.is_demanded(scales_at) && element_count(draft_.pinned_shape(scales_at)) != 0;
    const bool by_sizes = either != no_input ? draft_.text("shape_calculation_mode") != "scales"
                                             : draft_.includes(sizes_at, !has_scales && random_.one_in(2));
    const auto listed = element_count(draft_.pinned_shape(by_sizes ? sizes_at : scales_at));
    auto axes = settled_list(draft_, "axes");
    const bool has_axes = wants_list(draft_, "axes", !listed && !draft_.rarely(3));
    int rank = any_spatial_rank();
    if (listed) rank = static_cast<int>(std::min<std::int64_t>(*listed, max_rank)) - (has_axes ? 0 : 2);
    put_image(axes ? std::max(rank_for(*axes) - 2, 2) : rank, /*channels_lead=*/true);
    if (!axes) axes = last_axes(has_axes ? listed.value_or(length_of(spatial_)) : shape_.rank());
    if (has_axes) put_list(draft_, "axes", *axes);

    const std::int64_t count = length_of(*axes);
    if (by_sizes) draft_.put_integers(sizes_at, {DType::int64, {count}}, sizes(*axes));
    if (!by_sizes) draft_.put_reals(scales_at, {DType::float32, {count}}, scales(*axes));
    if (is_second) return;
    // Opsets 11 and 12 have no way to omit an input but to leave it empty.
    const bool needs_all = draft_.meaning.opset < 13;
    if (by_sizes && (needs_all || draft_.is_demanded(scales_at)))
      draft_.put_reals(scales_at, {DType::float32, {0}}, {});
    if (draft_.text("coordinate_transformation_mode") == "tf_crop_and_resize") {
      draft_.put_reals(1, {DType::float32, {2 * count}}, region(*axes));
    } else if (needs_all || draft_.is_demanded(1)) {
      draft_.put_reals(1, {DType::float32, {0}}, {});
    }
  }

 private:
  int any_spatial_rank() { return draft_.is_plain() ? 2 : random_.pick({1, 2, 2, 2, 3}); }

  void put_image(int rank, bool channels_lead) {
    const std::int64_t batch = any_batch(draft_);
    const std::int64_t channels = draft_.rarely(4) ? any_channels(draft_) : 1;
    Shape lengths;
    while (lengths.rank() < rank)
      lengths.push_back(random_.between(draft_.is_plain() ? 2 : 1, rank > 2 || draft_.aim.is_small ? 4 : 8));
    if (rank > 0 && rank < 3 && draft_.rarely(5)) lengths[rank - 1] = tail_length(draft_);
    shape_ = draft_.shape(
        0, channels_lead ? joined({batch, channels}, lengths) : joined(joined({batch}, lengths), {channels}));
    for (int axis = 2; axis < shape_.rank(); ++axis) spatial_.push_back(channels_lead ? axis : axis - 1);
    if (random_.one_in(2)) return put_numbered(draft_, 0, shape_);
    draft_.put(0, {draft_.aim.dtype, shape_}, draft_.rarely(4) ? Mix::any : Mix::moderate);
  }

  Integers last_axes(std::int64_t count) const {
    Integers axes;
    for (auto axis = std::max<std::int64_t>(shape_.rank() - count, 0); axis < shape_.rank(); ++axis)
      axes.push_back(axis);
    return axes;
  }

  std::int64_t length_at(std::int64_t axis) const {
    const auto found = axis_in(shape_, axis);
    return found ? shape_[*found] : 1;
  }

  bool is_resized(std::int64_t axis) const {
    const std::int64_t from_start = axis_in(shape_, axis).value_or(0);
    return spatial_.empty() || std::find(spatial_.begin(), spatial_.end(), from_start) != spatial_.end();
  }

  Integers sizes(const Integers& axes) {
    Integers chosen;
    for (const std::int64_t axis : axes) {
      const std::int64_t length = length_at(axis);
      const std::int64_t size =
          random_.pick({2 * length, 2 * length - 1, (length + 1) / 2, length + 1, random_.between(1, 3),
                        random_.between(1, 2 * length + 3), random_.between(1, 2 * length + 3)});
      chosen.push_back(is_resized(axis) ? size : length);
    }
    return chosen;
  }

  /// Where the length has such a scale, their product is whole in float32, and just below that in double.
  double scale_near_whole_length(std::int64_t whole) {
    const auto length = static_cast<double>(whole);
    double scale = 1;
    for (int left = 8; left > 0; --left) {
      const auto size = static_cast<double>(random_.between(1, 2 * whole));
      scale = rounded_to(DType::float32, size / length);
      if (scale * length < size && rounded_to(DType::float32, scale * length) == size) break;
    }
    return scale;
  }

  Reals scales(const Integers& axes) {
    Reals chosen;
    for (const std::int64_t axis : axes) {
      const auto length = static_cast<double>(length_at(axis));
      double scale = random_.pick({2.0, 0.5, 1.5, 3.0, 0.75, 0.6, 1.7, 1.0 / 3, 2.5, 1.0, 1.1});
      if (length > 0 && draft_.rarely(3)) scale = scale_near_whole_length(length_at(axis));
      const bool leaves_nothing = scale * length < 1;
      chosen.push_back(!is_resized(axis) ? 1 : leaves_nothing ? 2 : scale);
    }
    return chosen;
  }

  /// Every start, and then every end. Some lie beyond the image.
  Reals region(const Integers& axes) {
    Reals bounds;
    for (const double end : {0.0, 1.0}) {
      for (const std::int64_t axis : axes)
        bounds.push_back(end + (is_resized(axis) ? random_.pick({0.0, 0.25, -0.25, 0.1, -0.4}) : 0));
    }
    return bounds;
  }

  Draft& draft_;
  Random& random_;
  Shape shape_;
  Integers spatial_;
};

inline void make_resize(Draft& draft) {
  ResizeMaker maker(draft);
  if (draft.declared("scale_factor") != nullptr) return maker.by_attributes();
  if (draft.position("size") != no_input) return maker.by_size();
  maker.by_lists();
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
