// Resizing as ONNX spells it: a region of interest, and scales or sizes, are inputs.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/resize/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ResizeInputs : std::uint8_t { optional, roi_and_scales_required, only_scales };

constexpr Setting setting_of(ResizeInputs inputs) {
  return listed_option(
      "inputs", inputs,
      {"roi, scales and sizes may each be omitted", "roi and scales may be empty, but not omitted",
       "scales is the second and last input"});
}

enum class ResizeLengths : std::uint8_t { exact, in_float32 };

constexpr Setting setting_of(ResizeLengths lengths) {
  return listed_option("output length", lengths,
                       {"input * scale, times the extent of roi if it crops, rounded down",
                        "input * scale in float32, rounded down"});
}

}  // namespace detail::choices

namespace detail {

class RoiResizeReader {
 public:
  static Result<ResizeCall> read(const Meaning& meaning, Span<TensorType> inputs) {
    RoiResizeReader reader(meaning, inputs);
    Status status = reader.check_inputs(inputs);
    if (status) status = reader.read_axes();
    if (status) status = reader.read_roi();
    if (status) status = reader.by_sizes_ ? reader.read_sizes() : reader.read_scales();
    if (status) reader.note_layout();
    return {std::move(reader.call_), status.and_also(check_resize(meaning, reader.call_))};
  }

 private:
  RoiResizeReader(const Meaning& meaning, Span<TensorType> inputs)
      : meaning_(meaning),
        form_(meaning.option<ResizeInputs>({})),
        roi_(inputs[form_ == ResizeInputs::only_scales ? 2 : 1]),
        scales_(inputs[form_ == ResizeInputs::only_scales ? 1 : 2]),
        sizes_(inputs[3]),
        by_sizes_(!sizes_.omitted()),
        in_float32_(meaning.option<ResizeLengths>({}) == ResizeLengths::in_float32),
        call_(inputs[0].dtype, inputs[0].shape) {
    call_.cubic_a = float_attribute("cubic_coeff_a", -0.75);
    call_.fill = float_attribute("extrapolation_value", 0);
    call_.antialias = meaning.integer("antialias", 0) != 0;
  }

  double float_attribute(std::string_view name, double absent) const {
    const AttributeValue* value = meaning_.attribute(name);
    return value != nullptr ? cast<float>(value->reals()[0]) : absent;
  }

  static std::int64_t count_of(const TensorType& input) {
    return input.omitted() ? 0 : element_count(input.shape).value_or(unknown_dim);
  }

  Status check_inputs(Span<TensorType> inputs) const {
    if (form_ == ResizeInputs::only_scales && !(inputs[2].omitted() && inputs[3].omitted()))
      return refused(Refusal::attribute, "at this opset the inputs are X and scales");
    if (form_ == ResizeInputs::roi_and_scales_required && (roi_.omitted() || scales_.omitted()))
      return refused(Refusal::attribute, "at this opset roi and scales may be empty, but not omitted");
    Status status;
    if (!roi_.omitted()) status = check_type(roi_.dtype, dtypes::floats - dtypes::bfloat16, "roi");
    if (status && !scales_.omitted()) status = check_type(scales_.dtype, dtypes::float32, "scales");
    if (status && by_sizes_) status = check_type(sizes_.dtype, dtypes::int64, "sizes");
    if (status && (by_sizes_ ? count_of(scales_) > 0 : count_of(scales_) == 0))
      return bad_resize_length(Refusal::attribute, refused(Refusal::value, "give either scales or sizes"));
    return status;
  }

  Status read_axes() {
    const std::int64_t count = count_of(by_sizes_ ? sizes_ : scales_);
    const AttributeValue* listed = meaning_.attribute("axes");
    const bool has_axes = listed != nullptr && !listed->integers().empty();
    if (!call_.input.has_rank() && !has_axes && count >= 0 && count <= max_rank) {
      call_.input = unknown_dims(static_cast<int>(count));
      call_.axes = ResizeCall(call_.context.input, call_.input).axes;
    }
    call_.has_all_constants = call_.input.has_rank();
    if (!call_.input.has_rank()) return {};
    for (int axis = 0; !has_axes && axis < call_.input.rank(); ++axis) axes_.push_back(axis);
    for (const std::int64_t given : has_axes ? listed->integers() : Span<std::int64_t>()) {
      const auto axis = resolve_axis(given, call_.input);
      if (!axis) return axis.status();
      for (const std::int64_t earlier : axes_) {
        if (earlier == *axis) return refused(Refusal::attribute, "axis ", given, " is repeated");
      }
      axes_.push_back(*axis);
      call_.context.situation.note(given < 0, ResizeFact::negative_axis);
    }
    if (count == unknown_dim || count == axes_.rank()) return {};
    return refused(Refusal::shape, by_sizes_ ? "sizes" : "scales", " has ", count, " values for ",
                   axes_.rank(), " axes");
  }

  int axis_at(std::size_t place) const { return static_cast<int>(axes_[static_cast<int>(place)]); }
  std::size_t axis_count() const { return static_cast<std::size_t>(axes_.rank()); }

  Status read_roi() {
    crops_ = meaning_.option<CoordinateMode>({}) == CoordinateMode::tf_crop_and_resize;
    if (!crops_ || roi_.omitted() || !call_.input.has_rank()) return {};
    if (in_float32_ && roi_.dtype != DType::float32)
      return check_type(roi_.dtype, dtypes::float32, "a roi that crops");
    if (const std::int64_t count = count_of(roi_);
        count != unknown_dim && count != std::int64_t{2} * axes_.rank())
      return refused(Refusal::shape, "roi has ", count, " values for ", axes_.rank(),
                     " axes; each needs two");
    const auto roi = constant_values<double>(roi_);
    call_.has_all_constants = roi.has_value();
    for (std::size_t place = 0; roi && place < axis_count(); ++place) {
      call_.axis(axis_at(place)).start = (*roi)[place];
      call_.axis(axis_at(place)).end = (*roi)[axis_count() + place];
      if (!std::isfinite((*roi)[place] - (*roi)[axis_count() + place]))
        return unsupported("roi is not finite");
    }
    return {};
  }

  Status leave_lengths_unknown() {
    call_.has_all_constants = false;
    for (std::size_t place = 0; place < axis_count(); ++place) call_.resize_to(axis_at(place), unknown_dim);
    return {};
  }

  Status read_scales() {
    const auto scales = constant_values<double>(scales_);
    const bool takes_extent = crops_ && !in_float32_;
    if (!scales || (takes_extent && !call_.has_all_constants)) return leave_lengths_unknown();
    for (std::size_t place = 0; place < axis_count(); ++place) {
      const double scale = (*scales)[place];
      if (!(scale > 0))
        return bad_resize_length(Refusal::value,
                                 refused(Refusal::value, "a scale must be above 0, not ", scale));
      const ResizedAxis& axis = call_.axis(axis_at(place));
      const double extent = takes_extent ? axis.end - axis.start : 1;
      if (extent < 0)
        return refused(Refusal::value, "a roi that ends before its start gives a negative length");
      call_.resize_by(axis_at(place), scale,
                      in_float32_ ? scaled_length(axis.input, static_cast<float>(scale))
                                  : scaled_length(axis.input, extent * scale));
    }
    return {};
  }

  Status read_sizes() {
    const auto sizes = constant_values<std::int64_t>(sizes_);
    if (!sizes) return leave_lengths_unknown();
    for (std::size_t place = 0; place < axis_count(); ++place) {
      const std::int64_t size = (*sizes)[place];
      const std::int64_t input = call_.axis(axis_at(place)).input;
      if (size < 0 || (input == 0 && size != 0))
        return bad_resize_length(Refusal::value,
                                 refused(Refusal::value, "a length of ", input, " cannot become ", size));
      call_.resize_to(axis_at(place), size);
    }
    const AttributeValue* policy = meaning_.attribute("keep_aspect_ratio_policy");
    if (policy != nullptr && policy->text() != "stretch") keep_aspect_ratio(policy->text() == "not_larger");
    for (const ResizedAxis& axis : call_.axes) {
      if (in_float32_ && axis.is_resized && axis.input > 0 && axis.output == 0 && axis.scale == 0)
        return bad_resize_length(Refusal::value, refused(Refusal::value, "a size of 0 gives a scale of 0"));
    }
    return {};
  }

  /// Gives every named axis the smallest of their scales, or the largest.
  void keep_aspect_ratio(bool takes_smallest) {
    std::optional<ResizeAxis> chosen;
    bool is_known = true;
    for (const ResizedAxis& axis : call_.axes) {
      if (!axis.is_resized) continue;
      is_known = is_known && axis.input != unknown_dim;
      const ResizeAxis own = axis.input > 0 ? ResizeAxis{axis.input, axis.output} : ResizeAxis{};
      if (!chosen || (resize_scale<double>(own) < resize_scale<double>(*chosen)) == takes_smallest)
        chosen = own;
    }
    const ResizeAxis common = chosen.value_or(ResizeAxis{});
    for (ResizedAxis& axis : call_.axes) {
      if (!axis.is_resized) continue;
      axis.scale = static_cast<double>(common.output);
      axis.divisor = static_cast<double>(common.input);
      const double length = in_float32_ ? resize_scale<float>(common) * static_cast<float>(axis.input)
                                        : axis.scale * static_cast<double>(axis.input) / axis.divisor;
      axis.output = is_known ? index_within(std::round(length), 0, INT64_MAX) : unknown_dim;
    }
  }

  void note_layout() {
    if (meaning_.option<FilteredAxes>({}) == FilteredAxes::named || !call_.input.has_rank()) return;
    const auto is_scaled = [&](int number) { return call_.axis(number).is_scaled(); };
    const int rank = call_.input.rank();
    const bool has_batch = rank >= 4 && !is_scaled(0);
    const bool is_channels_last = rank == 4 && has_batch && is_scaled(1) && !is_scaled(3);
    const bool fits = rank == 2 || rank == 3 || is_channels_last || (rank <= 5 && has_batch && !is_scaled(1));
    call_.context.situation.note(is_channels_last, ResizeFact::channels_last);
    call_.context.situation.note(!fits, ResizeFact::no_image_layout);
    for (int number = 0; fits && number < rank; ++number)
      call_.axis(number).is_resized = rank < 4 || (number != 0 && number != (is_channels_last ? 3 : 1));
  }

  const Meaning& meaning_;
  ResizeInputs form_;
  const TensorType& roi_;
  const TensorType& scales_;
  const TensorType& sizes_;
  bool by_sizes_;
  bool in_float32_;
  bool crops_ = false;
  Shape axes_;  ///< that roi, scales and sizes speak of
  ResizeCall call_;
};

}  // namespace detail

namespace families {

/// A declaration gives `accepts`, the options above and those of options.hpp. It may declare the attributes
/// axes, antialias, cubic_coeff_a, extrapolation_value and keep_aspect_ratio_policy.
struct ResizeByRoi : detail::ResizeFamily<&detail::RoiResizeReader::read> {
  static constexpr detail::Signature signature = detail::structural_signature("X|roi|scales|sizes", 1);
};

}  // namespace families
OPSEM_END_NAMESPACE
