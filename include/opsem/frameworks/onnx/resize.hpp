// Resize.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/resize/by_roi.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

constexpr auto resize_coordinates(std::string_view word, CoordinateMode mode) {
  return when("coordinate_transformation_mode", word, mode);
}

inline constexpr auto resize_schema = group(
    first_opset(10), when("mode", "linear", ResizeFilter::linear), when("mode", "cubic", ResizeFilter::cubic),
    before_opset(11, ResizeInputs::only_scales, CoordinateMode::asymmetric,
                 NearestRounding::ceil_if_shrinking),
    since_opset(
        11, before_opset(13, ResizeInputs::roi_and_scales_required),
        choice("coordinate_transformation_mode",
               "half_pixel|half_pixel_symmetric|pytorch_half_pixel|align_corners|asymmetric|"
               "tf_half_pixel_for_nn|tf_crop_and_resize",
               "half_pixel"),
        choice("nearest_mode", "round_prefer_floor|round_prefer_ceil|floor|ceil", "round_prefer_floor"),
        attribute("cubic_coeff_a", AttributeType::real, "-0.75"),
        attribute("exclude_outside", AttributeType::integer, "0"),
        attribute("extrapolation_value", AttributeType::real, "0")),
    since_opset(18, attribute("antialias", AttributeType::integer, "0"),
                optional_attribute("axes", AttributeType::integers),
                choice("keep_aspect_ratio_policy", "stretch|not_larger|not_smaller", "stretch"),
                unless("antialias", "0", ResizeWindow::stretched)),
    choice("mode", "nearest|linear|cubic", "nearest"),
    resize_coordinates("half_pixel_symmetric", CoordinateMode::half_pixel_symmetric),
    resize_coordinates("pytorch_half_pixel", CoordinateMode::pytorch_half_pixel),
    resize_coordinates("align_corners", CoordinateMode::align_corners),
    resize_coordinates("asymmetric", CoordinateMode::asymmetric),
    resize_coordinates("tf_half_pixel_for_nn", CoordinateMode::tf_half_pixel_for_nn),
    resize_coordinates("tf_crop_and_resize", CoordinateMode::tf_crop_and_resize),
    when("nearest_mode", "round_prefer_ceil", NearestRounding::half_up),
    when("nearest_mode", "floor", NearestRounding::floor),
    when("nearest_mode", "ceil", NearestRounding::ceil),
    unless("exclude_outside", "0|None", ResizeEdge::excluded));

inline constexpr auto resize_as_written =
    group(accepts(boolean | (numbers - bfloat16)), since_opset(13, accepts(boolean | numbers)),
          ZeroWeights::skipped, on(half_floats, computes_in<float32>),
          unless("mode", "nearest",
                 on(boolean | int32 | int64 | uint32 | uint64,
                    unknown("the standard does not say how to interpolate bools or wide integers"))),
          before_opset(11, when("mode", "cubic", rejected(Refusal::attribute, "cubic needs opset 11")),
                       quirk("the text gives no coordinates; these fit the node tests of its time")),
          since_opset(13, when("coordinate_transformation_mode", "tf_half_pixel_for_nn",
                               rejected(Refusal::attribute, "tf_half_pixel_for_nn was dropped at opset 13"))),
          before_opset(19, when("coordinate_transformation_mode", "half_pixel_symmetric",
                                rejected(Refusal::attribute, "half_pixel_symmetric needs opset 19"))),
          when("coordinate_transformation_mode", "align_corners",
               quirk("as in the node tests, the output's length is input * scale before it is rounded")));

}  // namespace detail::onnx

namespace onnx {

inline constexpr auto Resize =
    vocabulary::declare<families::ResizeByRoi>(detail::onnx::framework, "Resize", detail::onnx::releases,
                                               detail::onnx::resize_schema, detail::onnx::resize_as_written);

}  // namespace onnx
OPSEM_END_NAMESPACE
