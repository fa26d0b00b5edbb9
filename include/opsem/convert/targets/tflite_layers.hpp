// Convolutions, matrix products and pools for the tflite target. opsem knows TFLite's only on integers, so in
// float they are TensorFlow's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "opsem/convert/targets/tflite_values.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite_target {

/// The first input as NHWC, and the windows over it. One spatial axis becomes a row.
struct Image {
  explicit Image(Rewriter& r) : value(input(r, 0, Channels::last)), type(input_type(r, 0)) {
    const Shape x = r.shape(0);
    const PaddedWindows given = windows_of(r);
    if (x.rank() != 3 && x.rank() != 4) r.fail(unsupported("tflite needs one or two spatial axes"));
    while (windows.axes.size() + given.axes.size() < 2) windows.add({}, 0);
    for (int axis = 0; axis < given.afters.rank(); ++axis)
      windows.add(given.axes[static_cast<std::size_t>(axis)], given.afters[axis]);
    if (x.rank() == 3) value = reshape(r, value, {x[0], 1, x[2], x[1]});
  }

  const Window& height() const { return windows.axes[0]; }
  const Window& width() const { return windows.axes[1]; }

  bool is_padded_as_same() const {
    const auto is_same = [](const Window& window) {
      return padded_same(window).before == window.before && padded_same(window).count == window.count;
    };
    return windows.is_padded() && is_same(height()) && is_same(width());
  }

  /// TFLite pads only as SAME does. Any other padding takes an operator of its own.
  void pad(Rewriter& r, double filler, bool may_be_same) {
    if (may_be_same && is_padded_as_same()) padding = "SAME";
    if (padding == "SAME" || !windows.is_padded()) return;
    const Shape pairs = {0, 0, height().before, windows.afters[0], width().before, windows.afters[1], 0, 0};
    const auto pads = tensor_of_reals(DType::int32, {4, 2}, Reals(pairs.begin(), pairs.end()));
    value = r.add("tflite.PADV2",
                  {value, r.add_constant("pads", pads), r.add_constant("filler", type, {}, {filler})});
  }

  Attributes attributes(const Rewriter& r) const {
    if (is_int8(r))
      return {{"padding", padding}, {"stride_h", height().stride}, {"stride_w", width().stride}};
    return {{"padding", padding}, {"strides", per_axis(&Window::stride)}};
  }

  AttributeValue per_axis(std::int64_t Window::*field) const {
    return AttributeValue::list_of(Shape{1, height().*field, width().*field, 1});
  }

  std::string value;
  ElementType type;
  PaddedWindows windows;
  std::string_view padding = "VALID";
};

inline void finish_image(Rewriter& r, const std::string& value) {
  const Shape y = r.output_shape();
  if (y.rank() < 3) return r.finish(reshaped(r, value, y));
  r.finish(reshaped(r, value, permuted(y, channel_order(y.rank(), Channels::last))), Channels::last);
}

inline std::string per_channel(Rewriter& r, std::string_view role, Result<Tensor> tensor, const Reals& scales,
                               int axis) {
  if (tensor) tensor->set_quantization({scales, Vector<std::int64_t>(scales.size()), axis});
  return r.add_constant(role, tensor);
}

/// The weights are seen in `shape`, and their axes are then put in `order`.
struct WeightLayout {
  int channel_axis;
  Shape shape;
  Shape order;
};

inline std::string add_weighted(Rewriter& r, std::string_view op, const std::string& x,
                                const WeightLayout& layout, const Attributes& attributes) {
  const double input_scale = r.input_type(0).scale;
  const ElementType y = r.output_type();
  const QuantizedWeights weights(r, layout.channel_axis, input_scale);
  const auto stored = tensor_of_reals(DType::int8, permuted(layout.shape, layout.order),
                                      permuted(weights.weights, layout.shape, layout.order));
  const auto axis =
      std::find(layout.order.begin(), layout.order.end(), layout.channel_axis) - layout.order.begin();
  const Names inputs = {
      x, per_channel(r, "weights", stored, weights.scales, static_cast<int>(axis)),
      per_channel(r, "bias", vector_of_reals(DType::int32, weights.bias), weights.bias_scales, 0)};
  std::string product = add_activated(r, op, inputs, attributes, y);
  Reals multipliers = weights.scales;
  for (double& multiplier : multipliers) multiplier = input_scale * multiplier / y.scale;
  // With one channel, FULLY_CONNECTED multiplies the scales in float32.
  if (multipliers.size() == 1 && op == "tflite.FULLY_CONNECTED")
    multipliers = {weights.bias_scales[0] / y.scale};
  note_multipliers(r, multipliers);
  return product;
}

inline std::string with_float_bias(Rewriter& r, const std::string& product) {
  if (!r.has_input(2)) return clamped(r, product);
  const Shape row = {element_count(r.shape(2)).value_or(0)};
  return add_activated(r, "tflite.ADD", {product, rearranged_input(r, 2, row, {0})}, {}, {});
}

inline void lower_conv(Rewriter& r) {
  if (is_int8(r) && !has_constant_weights(r)) return r.fall_back("its weights are not constant");
  Image image(r);
  image.pad(r, 0, true);
  const Shape filter = {r.shape(1)[0], r.shape(1)[1], image.height().taps, image.width().taps};
  Attributes attributes = image.attributes(r);
  if (r.is_stopped()) return;
  if (!is_int8(r)) {
    attributes.emplace_back("dilations", image.per_axis(&Window::dilation));
    const std::string weights = rearranged_input(r, 1, filter, {2, 3, 1, 0});
    return finish_image(r,
                        with_float_bias(r, r.add("tensorflow.Conv2D", {image.value, weights}, attributes)));
  }
  attributes.emplace_back("dilation_h_factor", image.height().dilation);
  attributes.emplace_back("dilation_w_factor", image.width().dilation);
  if (filter[1] != 1 || r.shape(0)[1] == 1)
    return finish_image(
        r, add_weighted(r, "tflite.CONV_2D", image.value, {0, filter, {0, 2, 3, 1}}, attributes));
  attributes.emplace_back("depth_multiplier", filter[0] / r.shape(0)[1]);
  finish_image(
      r, add_weighted(r, "tflite.DEPTHWISE_CONV_2D", image.value, {0, filter, {1, 2, 3, 0}}, attributes));
}

inline void lower_matmul(Rewriter& r) {
  const Shape right = r.shape(1);
  const bool is_transposed = r.flag("right_transpose");
  if (is_int8(r) && (!has_constant_weights(r) || right.rank() != 2))
    return r.fall_back("its weights are not a constant matrix");
  const std::string x = input(r, 0);
  std::string product;
  if (is_int8(r)) {
    const WeightLayout layout = {column_axis_of(r), right, is_transposed ? Shape{0, 1} : Shape{1, 0}};
    product = add_weighted(r, "tflite.FULLY_CONNECTED", x, layout, {});
  } else {
    const Names factors = {reshaped(r, x, left_matrix_of(r)),
                           rearranged_input(r, 1, right, same_order(right.rank()))};
    product = with_float_bias(r, r.add("tensorflow.BatchMatMulV2", factors, {{"adj_y", is_transposed}}));
  }
  r.finish(reshaped(r, product, r.output_shape()));
}

/// In int8, TFLite's pools keep their input's scale.
inline std::string add_pool(Rewriter& r, const Image& image, std::string_view on_integers,
                            std::string_view on_floats) {
  Attributes attributes = image.attributes(r);
  if (!is_int8(r)) {
    attributes.emplace_back("ksize", image.per_axis(&Window::taps));
    return clamped(r, r.add(on_floats, {image.value}, attributes));
  }
  attributes.emplace_back("filter_height", image.height().taps);
  attributes.emplace_back("filter_width", image.width().taps);
  return add_activated(r, on_integers, {image.value}, attributes, image.type);
}

inline void lower_max_pool(Rewriter& r) {
  Image image(r);
  image.pad(r, std::numeric_limits<float>::lowest(), true);
  finish_image(r, add_pool(r, image, "tflite.MAX_POOL_2D", "tensorflow.MaxPool"));
}

/// SAME leaves the padding out of an average, and a padded input has it in. No correction is below 1, so it
/// does no harm that a ReLU clamps before it too.
inline void lower_average_pool(Rewriter& r) {
  Image image(r);
  if (is_int8(r) && is_global(image.windows) && !r.flag("do_relu")) {
    const Names inputs = {image.value, r.add_constant("axes", vector_of_dims(DType::int32, {1, 2}))};
    return finish_image(
        r, r.add("tflite.MEAN", inputs, with_output_type({{"keep_dims", true}}, r.output_type())));
  }
  const bool counts_padding = r.flag("count_include_pad");
  const bool needs_correction = !counts_padding && image.windows.is_padded() && !image.is_padded_as_same();
  image.pad(r, 0, !counts_padding);
  std::string average = add_pool(r, image, "tflite.AVERAGE_POOL_2D", "tensorflow.AvgPool");
  if (needs_correction) {
    const Reals factors = image.windows.corrections(image.windows.divisors(AverageDivisor::taps_inside));
    const ElementType type = is_int8(r) ? byte_type(DType::int8, range_of(factors), true) : ElementType();
    const Names inputs = {
        average,
        r.add_constant("correction", type, {1, image.height().count, image.width().count, 1}, factors)};
    average = add_activated(r, "tflite.MUL", inputs, {}, output_type(r));
  }
  finish_image(r, average);
}

}  // namespace detail::tflite_target
OPSEM_END_NAMESPACE
