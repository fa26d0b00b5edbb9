// nn.functional.interpolate, on a contiguous tensor.
#pragma once

#include "opsem/frameworks/interpolate.hpp"
#include "opsem/frameworks/torch/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto interpolation = group(
    choice("mode", "nearest|nearest-exact|linear|bilinear|trilinear|bicubic|area", "nearest"),
    optional_attribute("align_corners", AttributeType::boolean), accepts(floats | uint8),
    CoordinateArithmetic::by_fused_step, on(float64, CoordinateArithmetic::by_fused_float64_step),
    given(ResizeFact::no_channels, rejected(Refusal::shape, "only the batch may be empty")),
    given(ResizeFact::empty_axis, rejected(Refusal::shape, "only the batch may be empty")),
    given(ResizeFact::emptied_axis, rejected(Refusal::shape, "scale_factor leaves an axis empty")),
    when("mode", "nearest|nearest-exact", NearestRounding::floor,
         given(ResizeFact::small_image, CoordinateArithmetic::by_step),
         unless("align_corners", "None",
                rejected(Refusal::attribute, "align_corners does not go with nearest"))),
    when("mode", "nearest", CoordinateMode::asymmetric,
         given(ResizeFact::small_image, ResizeShortcut::same_or_double_length)),
    when("mode", "nearest-exact", CoordinateMode::tf_half_pixel_for_nn),
    when("mode", "linear|bilinear|trilinear", ResizeShortcut::same_length_twice),
    when("mode", "linear|trilinear", accepts(floats)),
    when("mode", "bilinear|bicubic",
         on(uint8, ResizedIntegers::weights_of_16_bits, CoordinateArithmetic::by_fused_float64_step,
            ResizeShortcut::same_length_skipped,
            given(ResizeFact::rows_to_one_rgb_pixel,
                  rejected(Refusal::shape, "the AVX2 kernel fails an assertion on one RGB pixel of uint8")),
            given(ResizeFact::over_four_channels,
                  given(ResizeFact::one_column, ResizeShortcut::first_row_repeated)))),
    when("antialias", "true", given(ResizeFact::shape_changes, accepts(wide_floats | uint8)),
         ResizeWindow::pillow, ResizeEdge::excluded,
         on(floats, ResizeShortcut::same_length_skipped,
            given(ResizeFact::one_column, ResizeShortcut::first_row_repeated)),
         when("mode", "bicubic", ResizeFilter::cubic_of_minus_half)));

}  // namespace detail::torch

namespace torch::nn::functional {

inline constexpr auto interpolate = vocabulary::declare<families::ResizeByAttributes>(
    detail::torch::framework, "nn.functional.interpolate", detail::torch::releases,
    vocabulary::interpolate_arguments, detail::torch::interpolation);

}  // namespace torch::nn::functional
OPSEM_END_NAMESPACE
