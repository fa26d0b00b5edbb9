// Recipes for resizing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/convert/recipes/request.hpp"
#include "opsem/op/families/resize/by_roi.hpp"
#include "opsem/op/families/resize/images.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline bool is_resize(const Operator& op) {
  const std::string_view inputs = op.signature().inputs;
  return inputs == "X|roi|scales|sizes" || inputs == "images|size" ||
         (inputs == "input" &&
          op.meaning().find(setting_of(CoordinateArithmetic::exact).aspect, {}) != nullptr);
}

inline Result<ResizeCall> read_resize(const Operator& op, TensorTypes types) {
  types.resize(op.signature().input_count());
  if (types.size() == 1) return read_resize_attributes(op.meaning(), types);
  return types.size() == 2 ? read_resize_size(op.meaning(), types)
                           : RoiResizeReader::read(op.meaning(), types);
}

/// The element that each output of a nearest resize takes. Empty if the axis stays as it is.
inline Vector<std::int64_t> picks_along(const ResizeStyle& style, const ResizedAxis& axis) {
  if (axis.input <= 0 || axis.output <= 0) return {};
  return TapMaker(style, axis, axis.input).make().sources;
}

class ResizeSketcher {
 public:
  ResizeSketcher(const Request& request, const TensorTypes& types, const ResizeCall& call)
      : request_(request), types_(types), call_(call), style_(request.source.meaning(), call) {
    for (int axis = 0; axis < call.input.rank(); ++axis) {
      if (along(axis).is_resized) axes_.push_back(axis);
    }
  }

  /// `by_sizes` needs the sizes to be known. `moves_channels` puts them first for the resize.
  void add_resize(DType working, bool by_sizes, bool moves_channels, Candidates& candidates) const {
    Sketch sketch = request_.sketch(types_);
    const int rank = call_.input.rank();
    Value x = sketch.cast(sketch.input(0), working);
    Vector<std::int64_t> axes = axes_;
    if (moves_channels) x = sketch.move_axis(x, rank, rank - 1, 1);
    for (std::int64_t& axis : axes) axis += moves_channels ? 1 : 0;
    const Value lengths = by_sizes ? sizes(sketch) : scales(sketch, axes);
    if (lengths.name.empty()) return;
    x = sketch.is_onnx() ? onnx_resize(sketch, x, lengths, axes)
                         : sketch.node("Interpolate", {x, lengths, sketch.list("axes", axes)},
                                       openvino_attributes(by_sizes));
    if (moves_channels) x = sketch.move_axis(x, rank, 1, rank - 1);
    x = sketch.cast(x, call_.context.output);
    candidates.add(sketch, {x});
  }

  /// Given the lengths, a nearest resize is a table for each axis, whatever arithmetic made it.
  void add_gathers(Candidates& candidates) const {
    constexpr std::int64_t longest = 1 << 20;
    Sketch sketch = request_.sketch(types_);
    Value x = sketch.input(0);
    const bool copies =
        !includes(call_.context.situation, ResizeFact::shape_changes) &&
        request_.source.meaning().option<UnchangedShape>(call_.context) == UnchangedShape::copied;
    for (const std::int64_t axis : axes_) {
      if (along(axis).input <= 0 || along(axis).output <= 0 || along(axis).output > longest) return;
      const auto picks = picks_along(style_, along(axis));
      if (!picks.empty() && !copies)
        x = sketch.gather(x, sketch.list(concat("picks", axis), picks), static_cast<int>(axis));
    }
    candidates.add(sketch, {x});
  }

  const ResizeStyle& style() const { return style_; }
  bool has_channels_last() const {
    return !axes_.empty() && axes_.front() == 1 && axes_.back() == call_.input.rank() - 2;
  }

 private:
  const ResizedAxis& along(std::int64_t axis) const { return call_.axes[static_cast<std::size_t>(axis)]; }
  bool is_nearest() const { return style_.filter == ResizeFilter::nearest; }
  bool antialiases() const { return !is_nearest() && style_.window >= ResizeWindow::stretched; }

  /// Omitted if the source does not give them.
  Value sizes(Sketch& sketch) const {
    if (types_.size() == 4) return sketch.input(3);
    if (request_.source.signature().input_count() == 2)
      return sketch.is_onnx() ? sketch.cast(sketch.input(1), DType::int64) : sketch.input(1);
    Vector<std::int64_t> lengths;
    for (const std::int64_t axis : axes_) {
      if (along(axis).output == unknown_dim) return {};
      lengths.push_back(along(axis).output);
    }
    return sketch.list("sizes", lengths);
  }

  /// Likewise. For ONNX a constant covers every axis, as it has to before opset 18.
  Value scales(Sketch& sketch, Vector<std::int64_t>& axes) const {
    if (request_.source.signature().input_count() == 4)
      return types_.size() < 4 ? sketch.input(types_.size() - 1) : Value();
    const AttributeValue* given = request_.source.meaning().attribute("scale_factor");
    if (given == nullptr) return {};
    Vector<double> factors(sketch.is_onnx() ? static_cast<std::size_t>(call_.input.rank()) : axes.size(), 1);
    for (std::size_t place = 0; place < axes.size(); ++place)
      factors[sketch.is_onnx() ? static_cast<std::size_t>(axes[place]) : place] =
          given->reals()[given->is_list() ? place : 0];
    if (sketch.is_onnx()) axes.clear();
    return sketch.constant("scales", {DType::float32, {static_cast<std::int64_t>(factors.size())}}, factors);
  }

  /// In the words that ONNX and OpenVINO share.
  Attributes coordinates(bool is_onnx) const {
    constexpr const char* modes[] = {"half_pixel",        "half_pixel_symmetric", "pytorch_half_pixel",
                                     "align_corners",     "asymmetric",           "tf_half_pixel_for_nn",
                                     "tf_crop_and_resize"};
    constexpr const char* roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil",
                                         "simple"};
    CoordinateMode mode = style_.mode;
    NearestRounding rounding = style_.rounding;
    // ONNX dropped this mode: rounding i + 0.5 down is rounding i to nearest.
    if (is_onnx && mode == CoordinateMode::tf_half_pixel_for_nn && rounding == NearestRounding::floor) {
      mode = CoordinateMode::half_pixel;
      rounding = NearestRounding::half_up;
    }
    if (is_onnx && rounding == NearestRounding::ceil_if_shrinking) rounding = NearestRounding::floor;
    Attributes attributes = {{"coordinate_transformation_mode", modes[static_cast<int>(mode)]}};
    if (is_nearest()) attributes.emplace_back("nearest_mode", roundings[static_cast<int>(rounding)]);
    return attributes;
  }

  Value onnx_resize(Sketch& sketch, const Value& x, const Value& lengths, Span<std::int64_t> axes) const {
    Attributes attributes = coordinates(true);
    attributes.emplace(attributes.begin(), "mode",
                       is_nearest()           ? "nearest"
                       : style_.radius() == 1 ? "linear"
                                              : "cubic");
    if (!is_nearest() && style_.radius() == 2) attributes.emplace_back("cubic_coeff_a", style_.cubic_a);
    if (!is_nearest() && style_.edge == ResizeEdge::excluded) attributes.emplace_back("exclude_outside", 1);
    if (antialiases()) attributes.emplace_back("antialias", 1);
    if (!axes.empty() && axes.size() < call_.axes.size())
      attributes.emplace_back("axes", AttributeValue::list_of(axes));
    const Value roi =
        sketch.target().opset < 13 ? sketch.constant("no_roi", {DType::float32, {0}}, {}) : Value();
    return sketch.node("Resize",
                       is_float(lengths.dtype) ? Values{x, roi, lengths} : Values{x, roi, roi, lengths},
                       attributes);
  }

  Attributes openvino_attributes(bool by_sizes) const {
    const char* mode = is_nearest()           ? "nearest"
                       : style_.radius() == 1 ? (antialiases() ? "bilinear_pillow" : "linear_onnx")
                                              : (antialiases() ? "bicubic_pillow" : "cubic");
    Attributes attributes = coordinates(false);
    attributes.insert(attributes.begin(),
                      {{"mode", mode}, {"shape_calculation_mode", by_sizes ? "sizes" : "scales"}});
    if (!is_nearest() && style_.radius() == 2) attributes.emplace_back("cube_coeff", style_.cubic_a);
    return attributes;
  }

  const Request& request_;
  const TensorTypes& types_;
  const ResizeCall& call_;
  ResizeStyle style_;
  Vector<std::int64_t> axes_;
};

/// A corner that holds if `test` does on some resized axis of the actual call.
inline Corner corner_of_lengths(std::string text, const Operator& source,
                                bool (*test)(const ResizeStyle&, const ResizedAxis&)) {
  return {std::move(text),
          [&source, test](const Site& site) {
            const auto call = read_resize(source, constant_types(site.inputs));
            if (!call) return false;
            const ResizeStyle style(source.meaning(), *call);
            return std::any_of(call->axes.begin(), call->axes.end(),
                               [&](const ResizedAxis& axis) { return axis.is_resized && test(style, axis); });
          },
          true};
}

inline bool rounding_picks(const ResizeStyle& style, const ResizedAxis& axis) {
  if (style.filter != ResizeFilter::nearest) return false;
  ResizedAxis in_float32 = axis;
  in_float32.scale = static_cast<float>(axis.scale);
  for (const auto arithmetic :
       {CoordinateArithmetic::exact, CoordinateArithmetic::by_scale, CoordinateArithmetic::by_step}) {
    ResizeStyle other = style;
    other.arithmetic = arithmetic;
    if (picks_along(other, in_float32) != picks_along(style, axis)) return true;
  }
  return false;
}

inline bool takes_shortcut(const ResizeStyle& /*style*/, const ResizedAxis& axis) {
  const bool is_inexact =
      axis.scale > 0 && axis.scale * static_cast<double>(axis.input) != static_cast<double>(axis.output);
  return axis.output == 1 || (is_inexact && (axis.output == axis.input || axis.output == 2 * axis.input));
}

inline bool rounds_length(const ResizeStyle& /*style*/, const ResizedAxis& axis) {
  const double length = axis.scale * static_cast<double>(axis.input);
  return axis.scale > 0 && length != static_cast<double>(axis.output) &&
         std::abs(length - std::round(length)) < length * 1e-5;
}

inline std::string resize_obstacle(const ResizeStyle& style, DType output, Dialect target) {
  if (style.filter == ResizeFilter::nearest) return {};
  if (!is_float(output)) return "each framework interpolates integers with weights of its own precision";
  if (style.window == ResizeWindow::tabulated)
    return "the source rounds each coordinate to 1/1024, and the target does not";
  if (style.edge == ResizeEdge::excluded && style.window < ResizeWindow::stretched &&
      target == Dialect::openvino)
    return "Interpolate cannot drop the taps outside the input";
  return {};
}

inline Result<Candidates> plan_resize(const Request& request) {
  const AttributeValue* listed = request.source.meaning().attribute("size");
  if (listed == nullptr) listed = request.source.meaning().attribute("scale_factor");
  const TensorTypes types = request.with_rank(
      listed != nullptr && listed->is_list() ? static_cast<int>(listed->reals().size()) + 2 : 4);
  const auto call = read_resize(request.source, types);
  if (!call) return call.status();

  Candidates candidates;
  const ResizeSketcher sketcher(request, types, *call);
  const DType output = call->context.output;
  for (const DType working : {output, DType::float32}) {
    for (const bool by_sizes : {false, true}) {
      sketcher.add_resize(working, by_sizes, /*moves_channels=*/false, candidates);
      if (sketcher.has_channels_last())
        sketcher.add_resize(working, by_sizes, /*moves_channels=*/true, candidates);
    }
  }
  if (sketcher.style().filter == ResizeFilter::nearest) sketcher.add_gathers(candidates);
  candidates.first_corners = {
      corner_of_lengths("lengths at which the rounding of a coordinate picks the neighbour", request.source,
                        rounding_picks),
      corner_of_lengths("a scaled length that is a whole number but for rounding", request.source,
                        rounds_length)};
  candidates.last_corners = {corner_of_lengths(
      "an axis of one output, or one whose length overrides its scale", request.source, takes_shortcut)};
  candidates.obstacle = resize_obstacle(sketcher.style(), output, request.target.dialect);
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
