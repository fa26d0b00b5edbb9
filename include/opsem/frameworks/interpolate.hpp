// What the `interpolate` of PyTorch and that of Paddle share.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/resize/images.hpp"

OPSEM_BEGIN_NAMESPACE
namespace vocabulary {

/// Refuses the two other ranks from 3 to 5.
constexpr auto needs_rank(ResizeFact rank, Refusal refusal, std::string_view reason) {
  const ResizeFact first = rank == ResizeFact::three_dims ? ResizeFact::four_dims : ResizeFact::three_dims;
  const ResizeFact second = rank == ResizeFact::five_dims ? ResizeFact::four_dims : ResizeFact::five_dims;
  return group(given(first, rejected(refusal, reason)), given(second, rejected(refusal, reason)));
}

inline constexpr auto interpolate_arguments = group(
    optional_attribute("size", AttributeType::integers),
    optional_attribute("scale_factor", AttributeType::reals),
    optional_attribute("recompute_scale_factor", AttributeType::boolean),
    attribute("antialias", AttributeType::boolean, "false"),
    given(ResizeFact::other_rank, rejected(Refusal::shape, "the input must be 3-d, 4-d or 5-d")),
    when("mode", "linear|LINEAR", ResizeFilter::linear,
         needs_rank(ResizeFact::three_dims, Refusal::shape, "linear needs a 3-d input")),
    when("mode", "bilinear|BILINEAR", ResizeFilter::linear,
         needs_rank(ResizeFact::four_dims, Refusal::shape, "bilinear needs a 4-d input")),
    when("mode", "trilinear|TRILINEAR", ResizeFilter::linear,
         needs_rank(ResizeFact::five_dims, Refusal::shape, "trilinear needs a 5-d input")),
    when("mode", "bicubic|BICUBIC", ResizeFilter::cubic,
         needs_rank(ResizeFact::four_dims, Refusal::shape, "bicubic needs a 4-d input")),
    when("mode", "area|AREA", unknown("opsem has no area mode, which is adaptive average pooling")),
    unless("mode", "bicubic|BICUBIC", ResizeEdge::clamped_below),
    unless("mode", "bilinear|bicubic|BILINEAR|BICUBIC",
           when("antialias", "true", rejected(Refusal::attribute, "antialias needs bilinear or bicubic"))),
    when("align_corners", "true", CoordinateMode::align_corners));

}  // namespace vocabulary
OPSEM_END_NAMESPACE
