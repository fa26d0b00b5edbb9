// Interpolate, as in opset 11.
#pragma once

#include "opsem/frameworks/openvino/elementwise.hpp"
#include "opsem/op/families/resize/padded.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::openvino {

inline constexpr auto interpolate_attributes = group(
    choice("mode", "nearest|linear|linear_onnx|cubic|bilinear_pillow|bicubic_pillow", "nearest"),
    choice("shape_calculation_mode", "sizes|scales", "sizes"),
    choice("coordinate_transformation_mode",
           "half_pixel|pytorch_half_pixel|asymmetric|tf_half_pixel_for_nn|align_corners", "half_pixel"),
    choice("nearest_mode", "round_prefer_floor|round_prefer_ceil|floor|ceil|simple", "round_prefer_floor"),
    attribute("antialias", AttributeType::boolean, "false"),
    attribute("cube_coeff", AttributeType::real, "-0.75"),
    attribute("pads_begin", AttributeType::integers, "[0]"),
    attribute("pads_end", AttributeType::integers, "[0]"),
    when("shape_calculation_mode", "scales", ResizeTarget::scales),
    when("coordinate_transformation_mode", "pytorch_half_pixel", CoordinateMode::pytorch_half_pixel),
    when("coordinate_transformation_mode", "asymmetric", CoordinateMode::asymmetric),
    when("coordinate_transformation_mode", "tf_half_pixel_for_nn", CoordinateMode::tf_half_pixel_for_nn),
    when("coordinate_transformation_mode", "align_corners", CoordinateMode::align_corners),
    when("nearest_mode", "round_prefer_ceil", NearestRounding::half_up),
    when("nearest_mode", "floor", NearestRounding::floor),
    when("nearest_mode", "ceil", NearestRounding::ceil),
    when("nearest_mode", "simple", NearestRounding::ceil_if_shrinking));

inline constexpr std::string_view pillow_modes = "bilinear_pillow|bicubic_pillow";

inline constexpr auto interpolation = group(
    computes_in<float32>, CoordinateArithmetic::by_scale, ResizeShortcut::same_length,
    given(ResizeFact::output_from_nothing, all_unspecified("it reads outside an empty input")),
    unless("mode", "nearest", on(integers, unknown("opsem does not know how it interpolates integers"))),
    when("mode", "linear", ResizeFilter::linear, ResizeWindow::triangle, ResizeEdge::excluded),
    when("mode", "linear_onnx", ResizeFilter::linear, ResizeEdge::clamped),
    when("mode", "cubic|bicubic_pillow", ResizeFilter::cubic),
    when("mode", "bilinear_pillow", ResizeFilter::linear),
    when("mode", pillow_modes, ResizeWindow::pillow, ResizeEdge::excluded, CoordinateMode::half_pixel,
         ResizeShortcut::same_length_skipped, on(float16, computes_in<float16>),
         on(bfloat16, computes_in<bfloat16>),
         when("shape_calculation_mode", "scales", ResizeTarget::scales_for_lengths),
         given(ResizeFact::unordered_axes, unknown("opsem needs the axes of a Pillow mode in order"))));

inline constexpr auto interpolated_core_types = half_floats | float32 | bytes;

constexpr auto bad_core_axes(std::string_view reason) {
  return on(interpolated_core_types, rejected(Refusal::value, reason));
}

inline constexpr auto core_interpolation = core(
    accepts(interpolated_core_types), on(bfloat16, ResizeStorage::float32),
    on(float32, to(bfloat16, CastRoundingOdd{})),
    when(
        "mode", "linear_onnx", FilteredAxes::spatial,
        given(ResizeFact::depth_stays,
              unknown("it gives two axes the coordinates of their neighbours, which opsem does not imitate")),
        given(ResizeFact::partial_axes,
              bad_core_axes(
                  "linear_onnx needs, in order, all of two axes or more, or all from 2 on of four or more")),
        given(ResizeFact::batch_or_channels_change,
              unknown("opsem scales neither batch nor channels in linear_onnx"))),
    when("mode", pillow_modes, CoordinateArithmetic::by_fused_float64_step,
         given(ResizeFact::other_than_two_axes, bad_core_axes("a Pillow mode needs two axes"))));

inline constexpr auto unknown_plugin_axes = unknown("opsem does not know what the plugin does on these axes");

inline constexpr auto cpu_interpolation =
    cpu(accepts(floats | bytes | int32 | int64), on(int32 | int64 | float64, ResizeStorage::float32),
        within_float32,
        when("coordinate_transformation_mode", "align_corners",
             unless("mode", pillow_modes, CoordinateArithmetic::by_step)),
        given(ResizeFact::batch_or_channels_change, unknown_plugin_axes),
        given(ResizeFact::moved_axes, given(ResizeFact::padded, unknown_plugin_axes)),
        given(ResizeFact::over_five_dims, unknown_plugin_axes),
        when("mode", "linear_onnx", FilteredAxes::from_first_scaled),
        when("mode", "linear", ResizeWindow::eager_triangle, ZeroWeights::skipped,
             quirk("below five dims it is linear_onnx, and ignores antialias"),
             given(ResizeFact::under_five_dims, ResizeWindow::neighbours, ResizeEdge::clamped,
                   ZeroWeights::multiplied, FilteredAxes::from_first_scaled)),
        when("mode", "cubic", given(ResizeFact::under_five_dims, FilteredAxes::last_two),
             given(ResizeFact::lone_rows, ZeroWeights::echoed)),
        when("mode", "cubic|bilinear_pillow|bicubic_pillow",
             given(ResizeFact::outer_axis_changes, unknown_plugin_axes)),
        when("mode", pillow_modes, given(ResizeFact::other_than_two_axes, unknown_plugin_axes)),
        when("mode", pillow_modes, given(ResizeFact::five_dims, CoordinateArithmetic::by_fused_float64_step)),
        when("mode", "bicubic_pillow", given(ResizeFact::under_five_dims, ResizeFilter::cubic_of_minus_half),
             quirk("below five dims, cube_coeff is ignored")));

}  // namespace detail::openvino

namespace openvino {

inline constexpr auto Interpolate = vocabulary::declare<families::PaddedResize>(
    detail::openvino::both_backends, "Interpolate", detail::openvino::releases,
    detail::openvino::interpolate_attributes, detail::openvino::interpolation,
    detail::openvino::core_interpolation, detail::openvino::cpu_interpolation);

}  // namespace openvino
OPSEM_END_NAMESPACE
