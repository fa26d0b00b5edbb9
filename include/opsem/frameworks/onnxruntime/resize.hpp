// Resize.
#pragma once

#include "opsem/frameworks/onnx/resize.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnxruntime {

inline constexpr auto resized_types = bytes | int32 | float16 | float32;

inline constexpr auto antialiasing_kernel =
    group(ResizeWindow::stretched, ResizeEdge::folded,
          given(ResizeFact::channels_last,
                given(ResizeFact::roi_overhangs,
                      unknown("on NHWC it misplaces extrapolation_value, which opsem does not imitate"))),
          ResizeShortcut::same_length_skipped, on(bytes, ResizedIntegers::weights_of_22_bits),
          on(int32, unknown("opsem does not know how it antialiases int32")));

inline constexpr auto resize_layouts = group(
    unless("mode", "nearest", FilteredAxes::spatial,
           given(ResizeFact::no_image_layout,
                 rejected(Refusal::shape,
                          "it interpolates 2-d and 3-d inputs, and the spatial axes of NCHW, "
                          "NHWC and NCDHW"))),
    when("mode", "cubic", given(ResizeFact::three_dims, rejected(Refusal::shape, "cubic takes no 3-d input")),
         given(ResizeFact::five_dims, rejected(Refusal::shape, "cubic takes no 5-d input")),
         when("antialias", "0|None", given(ResizeFact::shape_changes, accepts(float16 | float32)),
              given(ResizeFact::channels_last, accepts(resized_types), antialiasing_kernel,
                    given(ResizeFact::shrinks,
                          rejected(Refusal::shape, "cubic shrinks NHWC only with antialias"))))),
    unless("exclude_outside", "0|None", ResizeEdge::excluded));

inline constexpr auto resize_kernels = group(
    accepts(resized_types), computes_in<float32>, ResizeLengths::in_float32, CoordinateArithmetic::by_scale,
    UnchangedShape::copied, ResizeShortcut::unit_scale,
    when("mode", "linear",
         when("antialias", "0|None", ResizeEdge::clamped, on(integers, ResizedIntegers::truncated_float32),
              on(bytes, given(ResizeFact::channels_last, ResizedIntegers::weights_of_10_bits)))),
    unless("antialias", "0|None", antialiasing_kernel,
           when("mode", "nearest", rejected(Refusal::attribute, "antialias needs linear or cubic"))),
    unless("exclude_outside", "0|None",
           unless("mode", "cubic",
                  given(ResizeFact::not_antialiased,
                        rejected(Refusal::attribute, "exclude_outside needs cubic or antialias")))),
    given(ResizeFact::negative_axis, all_unspecified("it writes outside its buffers at a negative axis")));

}  // namespace detail::onnxruntime

namespace onnxruntime {

inline constexpr auto Resize = vocabulary::declare<families::ResizeByRoi>(
    detail::onnxruntime::framework, "Resize", detail::onnxruntime::releases, detail::onnx::resize_schema,
    detail::onnxruntime::resize_kernels, detail::onnxruntime::resize_layouts);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE
