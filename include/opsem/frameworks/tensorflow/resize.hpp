// ResizeNearestNeighbor, ResizeBilinear and ResizeBicubic.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"
#include "opsem/op/families/resize/images.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto image_resize =
    group(recorded("2.19.1"), attribute("align_corners", AttributeType::boolean, "false"),
          attribute("half_pixel_centers", AttributeType::boolean, "false"),
          accepts(numbers - uint32 - uint64), CoordinateArithmetic::by_step, CoordinateMode::asymmetric,
          when("half_pixel_centers", "true", CoordinateMode::half_pixel),
          when("align_corners", "true", CoordinateMode::align_corners,
               when("half_pixel_centers", "true",
                    bad_attribute("align_corners does not go with half_pixel_centers"))),
          given(ResizeFact::no_channels, bad_shape("only the batch may be empty")),
          given(ResizeFact::empty_axis, bad_shape("only the batch may be empty")));

inline constexpr auto image_resizer = declarer<families::ResizeToSize>(framework, image_resize);

inline constexpr auto nearest_neighbor_resize =
    group(NearestRounding::floor, when("align_corners", "true", NearestRounding::half_up),
          when("half_pixel_centers", "true", CoordinateMode::tf_half_pixel_for_nn));

inline constexpr auto bilinear_resize =
    group(produces(float32), ResizeFilter::linear, ResizeWindow::differences, UnchangedShape::copied);

inline constexpr auto bicubic_resize =
    group(produces(float32), ResizeFilter::cubic, ResizeWindow::tabulated,
          when("half_pixel_centers", "true", ResizeFilter::cubic_of_minus_half, ResizeEdge::excluded));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto ResizeNearestNeighbor = image_resizer("ResizeNearestNeighbor", nearest_neighbor_resize);
inline constexpr auto ResizeBilinear = image_resizer("ResizeBilinear", bilinear_resize);
inline constexpr auto ResizeBicubic = image_resizer("ResizeBicubic", bicubic_resize);

}  // namespace tensorflow
OPSEM_END_NAMESPACE
