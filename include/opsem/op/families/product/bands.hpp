// An input that is not row-major with its channels last is copied into that form a band at a time, so that
// scratch grows with neither the batch nor the height.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/rules/convolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A smaller convolution, which gives consecutive pixels of the whole from consecutive elements of its input.
struct Band {
  ConvolutionShape shape;
  std::int64_t first_pixel;
  WindowPart elements;
};

/// A band is a few windows along the first spatial axis, or if an image is one pixel, a few images.
class Bands {
 public:
  /// Neither the input nor the output is empty.
  explicit Bands(const ConvolutionShape& shape) : shape_(shape), slice_elements_(shape.channels()) {
    while (axis_ < spatial_axes && shape.windows[axis_].input == 1 && shape.windows[axis_].count == 1)
      ++axis_;
    for (int axis = axis_ + 1; axis < spatial_axes; ++axis) {
      slice_elements_ *= shape.windows[axis].input;
      slice_pixels_ *= shape.windows[axis].count;
    }
    cut_ = cuts_images() ? Window{shape.images, 1, 1, 1, 0, shape.images} : shape.windows[axis_];
    step_ = std::max(fewest_windows, steps_to_cover(fewest_pixels, slice_pixels_));
  }

  std::int64_t most_elements() const {
    return std::min(cut_.input, (step_ - 1) * cut_.stride + span_of(cut_)) * slice_elements_;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::int64_t image = 0; image < (cuts_images() ? 1 : shape_.images); ++image) {
      for (std::int64_t first = 0; first < cut_.count; first += step_) {
        const std::int64_t count = std::min(step_, cut_.count - first);
        const std::int64_t start = position_in(cut_, first, 0);
        const std::int64_t begin = clamp(start, 0, cut_.input);
        const std::int64_t end =
            clamp(position_in(cut_, first + count - 1, cut_.taps - 1) + 1, 0, cut_.input);
        const std::int64_t earlier = image * cut_.input;
        Band band = {shape_,
                     (image * cut_.count + first) * slice_pixels_,
                     {(earlier + begin) * slice_elements_, (earlier + end) * slice_elements_}};
        band.shape.images = cuts_images() ? count : 1;
        if (!cuts_images())
          band.shape.windows[axis_] = {end - begin,   cut_.taps,     cut_.stride,
                                       cut_.dilation, begin - start, count};
        visit(band);
      }
    }
  }

 private:
  // Fewer would copy the same lines too often, or give the threads too little to share.
  static constexpr std::int64_t fewest_windows = 8;
  static constexpr std::int64_t fewest_pixels = 96;

  bool cuts_images() const { return axis_ == spatial_axes; }

  ConvolutionShape shape_;
  int axis_ = 0;
  Window cut_;
  std::int64_t slice_elements_;
  std::int64_t slice_pixels_ = 1;
  std::int64_t step_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
