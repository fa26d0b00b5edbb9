// nn.functional.interpolate.
#pragma once

#include "opsem/frameworks/interpolate.hpp"
#include "opsem/frameworks/paddle/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto interpolation_formats =
    group(choice("data_format", "NCW|NWC|NCHW|NHWC|NCDHW|NDHWC", "None"),
          when("data_format", "NWC|NHWC|NDHWC", ResizeLayout::channels_last,
               when("recompute_scale_factor", "true",
                    quirk("the lengths are scaled from axis 2 on, as with channels first"))),
          when("data_format", "NCW|NWC",
               needs_rank(ResizeFact::three_dims, Refusal::attribute, "this data_format is 3-d")),
          when("data_format", "NCHW|NHWC",
               needs_rank(ResizeFact::four_dims, Refusal::attribute, "this data_format is 4-d")),
          when("data_format", "NCDHW|NDHWC",
               needs_rank(ResizeFact::five_dims, Refusal::attribute, "this data_format is 5-d")));

inline constexpr auto interpolation = group(
    recorded("3.3.1"),
    choice("mode",
           "nearest|linear|bilinear|trilinear|bicubic|area|NEAREST|LINEAR|BILINEAR|TRILINEAR|BICUBIC|AREA",
           "nearest"),
    attribute("align_corners", AttributeType::boolean, "false"),
    attribute("align_mode", AttributeType::integer, "0"),
    unless("align_mode", "0|1", rejected(Refusal::attribute, "align_mode must be 0 or 1")), ResizeSize::list,
    accepts(floats | uint8), computes_in<float32>, CoordinateArithmetic::by_fused_step,
    UnchangedShape::copied, given(ResizeFact::four_dims, ResizeShortcut::single_output),
    given(ResizeFact::emptied_axis, rejected(Refusal::shape, "scale_factor leaves an axis empty")),
    given(ResizeFact::empty_axis, rejected(Refusal::shape, "a spatial axis cannot be empty")),
    when("align_mode", "1", when("align_corners", "false", CoordinateMode::asymmetric)),
    when("mode", "bicubic|BICUBIC", accepts(floats),
         when("align_corners", "false", CoordinateMode::half_pixel)),
    unless("mode", "bicubic|BICUBIC", ResizeWindow::float64_neighbours),
    when("mode", "linear|bicubic|LINEAR|BICUBIC", on(float64, CoordinateArithmetic::by_widened_step)),
    when("mode", "bilinear|BILINEAR", CoordinateArithmetic::fused_but_innermost),
    when("mode", "trilinear|TRILINEAR", CoordinateArithmetic::by_step),
    unless("mode", "nearest|NEAREST", on(uint8, unknown("opsem does not know how it interpolates integers"))),
    when("mode", "nearest|NEAREST", accepts(floats | uint8 | int32 | int64), CoordinateMode::asymmetric,
         NearestRounding::floor,
         given(ResizeFact::three_dims, rejected(Refusal::shape, "nearest needs a 4-d or 5-d input")),
         when("align_corners", "true",
              rejected(Refusal::attribute, "align_corners does not go with nearest"))),
    when("antialias", "true", ResizeWindow::pillow, ResizeEdge::excluded, ResizeShortcut::none,
         on(float64, CoordinateArithmetic::by_fused_float64_step), on(float16, computes_in<float16>),
         on(bfloat16, computes_in<bfloat16>),
         when("mode", "bicubic|BICUBIC", ResizeFilter::cubic_of_minus_half)));

}  // namespace detail::paddle

namespace paddle::nn::functional {

inline constexpr auto interpolate = vocabulary::declare<families::ResizeByAttributes>(
    detail::paddle::framework, "nn.functional.interpolate", vocabulary::interpolate_arguments,
    detail::paddle::interpolation, detail::paddle::interpolation_formats);

}  // namespace paddle::nn::functional
OPSEM_END_NAMESPACE
