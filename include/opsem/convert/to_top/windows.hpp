// Convolutions and pools, as Top operators. Their families have already placed the windows, so one mapping
// serves every framework's padding and rounding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/convert/lower/padded_windows.hpp"
#include "opsem/convert/to_top/mapping.hpp"
#include "opsem/op/families/conv/geometry.hpp"
#include "opsem/op/families/pooling/geometry.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// With exactly one batch axis, where a framework allows none or several.
inline std::string top_images(Rewriter& r, int spatial_rank) {
  const Shape x = r.shape(0);
  const int first = x.rank() - spatial_rank;
  Shape images = {element_count(part_of(x, 0, std::max(first - 1, 0))).value_or(0),
                  first > 0 ? x[first - 1] : 1};
  for (int axis = first; axis < x.rank(); ++axis) images.push_back(x[axis]);
  if (spatial_rank < 1 || spatial_rank > 3) r.fall_back("it needs one to three spatial axes");
  return top_input_as(r, 0, images);
}

inline void check_top_windows(Rewriter& r, const PaddedWindows& windows) {
  for (const Window& window : windows.axes) {
    if (window.before < 0) r.fall_back("it needs padding that is not negative");
  }
}

inline void conv_to_top(Rewriter& r) {
  if (!has_static_shapes(r)) return;
  const TensorTypes inputs = {r.source_type(0), r.source_type(1), r.source_type(2)};
  const auto geometry = ConvReader(r.node().op.meaning(), inputs, {0, 1, 2}).read({});
  if (!geometry) return r.fail(geometry.status());
  PaddedWindows windows;
  for (const Window& window : geometry->axes.windows) windows.add(window, window.before);
  check_top_windows(r, windows);
  Attributes attributes = windows.attributes();
  attributes.emplace_back("dilations", AttributeValue::list_of(windows.each(&Window::dilation)));
  attributes.emplace_back("group", geometry->groups);
  const std::string x = top_images(r, windows.afters.rank());
  finish_in_shape(r, add_top(r, "Conv", {x, top_input(r, 1), top_input(r, 2)}, attributes));
}

/// Top divides by the taps inside or by all of them. Any other divisor takes a further product.
inline std::string average_to_top(Rewriter& r, const std::string& x, const PaddedWindows& windows,
                                  const Reals& divisors) {
  if (std::count(divisors.begin(), divisors.end(), 0) != 0)
    r.fall_back("it needs an element in every window");
  const bool counts_inside = divisors == windows.divisors(AverageDivisor::taps_inside);
  Attributes attributes = windows.attributes();
  attributes.emplace_back("count_include_pad", !counts_inside);
  std::string average = add_top(r, "AvgPool", {x}, attributes);
  if (counts_inside || divisors == windows.divisors(AverageDivisor::all_taps)) return average;
  Shape shape = {1, 1};
  for (const Window& window : windows.axes) shape.push_back(window.count);
  return add_top(r, "Mul", {average, r.add_constant("correction", {}, shape, windows.corrections(divisors))});
}

inline PaddedWindows whole_planes(const Shape& x, int spatial_rank) {
  PaddedWindows windows;
  for (const std::int64_t length : part_of(x, x.rank() - spatial_rank, spatial_rank))
    windows.add({length, length}, 0);
  return windows;
}

inline void pool_to_top(Rewriter& r) {
  if (!has_static_shapes(r)) return;
  const Meaning& meaning = r.node().op.meaning();
  const auto geometry = PoolGeometryReader(meaning, r.source_type(0)).read();
  if (!geometry) return r.fail(geometry.status());
  const std::string x = top_images(r, geometry->rank);
  if (r.is_stopped()) return;

  const bool is_global = meaning.option<PoolWindows>(geometry->context) == PoolWindows::global;
  PaddedWindows windows = is_global ? whole_planes(r.shape(0), geometry->rank) : PaddedWindows();
  Shape ends;
  for (int axis = 0; axis < geometry->rank && !is_global; ++axis) {
    const PoolAxis& placed = geometry->shape.axes[spatial_axes - geometry->rank + axis];
    if (placed.is_adaptive) r.fall_back("it needs an output size that divides the input's");
    if (placed.window.dilation != 1 && placed.window.taps > 1) r.fall_back("Top's pools have no dilation");
    if (placed.unread != 0) r.fall_back("it needs padding that is not negative");
    windows.add(placed.window, placed.after);
    ends.push_back(placed.after);
  }
  check_top_windows(r, windows);
  if (meaning.option<PoolReduction>(geometry->context) == PoolReduction::maximum)
    return finish_in_shape(r, add_top(r, "MaxPool", {x}, windows.attributes()));
  Reals divisors = windows.divisors(geometry->shape.axes[spatial_axes - 1].divisor, ends);
  if (r.flag("divisor_override")) divisors.assign(divisors.size(), r.real("divisor_override"));
  finish_in_shape(r, average_to_top(r, x, windows, divisors));
}

/// A mean over all spatial axes is a global pool.
inline void mean_to_top(Rewriter& r) {
  if (!has_static_shapes(r)) return;
  const int rank = r.shape(0).rank();
  const AttributeValue listed = r.attribute(r.attribute("dim").has_value() ? "dim" : "axes");
  Reals axes = r.has_input(1) ? r.values(1) : Reals(listed.reals().begin(), listed.reals().end());
  for (double& axis : axes) axis += axis < 0 ? rank : 0;
  std::sort(axes.begin(), axes.end());
  const auto count = static_cast<int>(axes.size());
  if (count == 0 || axes[0] != rank - count || r.attribute("dtype").has_value())
    return r.fall_back("it needs constant axes that are the last ones, and no dtype");
  const std::string x = top_images(r, count);
  finish_in_shape(r, add_top(r, "AvgPool", {x}, whole_planes(r.shape(0), count).attributes()));
}

inline TopMappings top_window_mappings() {
  return {
      {"onnx.Conv|caffe.Convolution", conv_to_top},
      {"torch.nn.functional.conv1d|torch.nn.functional.conv2d|torch.nn.functional.conv3d", conv_to_top},
      {"onnx.MaxPool|onnx.AveragePool|onnx.GlobalMaxPool|onnx.GlobalAveragePool|caffe.Pooling", pool_to_top},
      {"torch.nn.functional.max_pool1d|torch.nn.functional.max_pool2d|torch.nn.functional.max_pool3d",
       pool_to_top},
      {"torch.nn.functional.avg_pool1d|torch.nn.functional.avg_pool2d|torch.nn.functional.avg_pool3d",
       pool_to_top},
      {"torch.nn.functional.adaptive_avg_pool1d|torch.nn.functional.adaptive_avg_pool2d|"
       "torch.nn.functional.adaptive_avg_pool3d",
       pool_to_top},
      {"onnx.ReduceMean|torch.mean", mean_to_top}};
}

}  // namespace detail
OPSEM_END_NAMESPACE
