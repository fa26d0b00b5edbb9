// Kernels as their authors would write them. Each takes the one choice that real projects got wrong.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "opsem/check/matches/buffer.hpp"

namespace opsem::test::kernels {

using std::int32_t;
using std::int64_t;
using std::int8_t;
using std::size_t;

inline int32_t floor_quotient(int32_t x, int32_t y) {
  const int64_t wide = x;
  return y == 0 ? 0 : static_cast<int32_t>(wide / y - (wide % y != 0 && (x < 0) != (y < 0) ? 1 : 0));
}

inline int32_t floor_remainder(int32_t x, int32_t y) {
  const int64_t rest = y == 0 ? 0 : int64_t{x} % y;
  return static_cast<int32_t>(rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest);
}

inline float float_floor_remainder(float x, float y) {
  const float rest = std::fmod(x, y);
  if (rest == 0) return std::copysign(0.0F, y);
  return (rest < 0) != (y < 0) ? rest + y : rest;
}

/// CPython's way.
inline float float_floor_quotient(float x, float y) {
  if (y == 0) return x / y;
  const float rest = std::fmod(x, y);
  const float exact = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1.0F : 0.0F);
  if (exact == 0) return std::copysign(0.0F, x / y);
  return exact - std::floor(exact) > 0.5F ? std::floor(exact) + 1 : std::floor(exact);
}

inline int8_t saturated(double steps) { return static_cast<int8_t>(std::clamp(steps, -128.0, 127.0)); }

inline size_t count_of(const Shape& shape, int first = 0, int last = max_rank) {
  size_t count = 1;
  for (int axis = first; axis < std::min(last, shape.rank()); ++axis)
    count *= static_cast<size_t>(shape[axis]);
  return count;
}

template <class T>
const T* data_of(const View& view) {
  return static_cast<const T*>(view.data);
}

template <class T>
T* data_of(const MutableView& view) {
  return static_cast<T*>(view.data);
}

/// One result for each line along the last axis.
template <class In, class Out, class Reduce>
auto along_rows(Reduce reduce) {
  return [reduce](const View& x, const MutableView& y) {
    const size_t length = count_of(x.shape, std::max(x.shape.rank() - 1, 0));
    for (size_t row = 0; row < count_of(y.shape); ++row)
      data_of<Out>(y)[row] =
          static_cast<Out>(reduce(data_of<In>(x) + row * length, data_of<In>(x) + (row + 1) * length));
  };
}

/// Over axis 1, or over it and all that follow.
inline auto softmax(bool flattens, bool subtracts_maximum = true) {
  return [=](const View& x, const MutableView& y) {
    const size_t inner = flattens ? 1 : count_of(x.shape, 2);
    const size_t length = count_of(x.shape, 1, flattens ? max_rank : 2);
    for (size_t set = 0; set < count_of(x.shape, 0, 1) * inner; ++set) {
      const auto at = [&](size_t index) { return (set / inner * length + index) * inner + set % inner; };
      double top = subtracts_maximum ? -HUGE_VAL : 0;
      for (size_t index = 0; subtracts_maximum && index < length; ++index)
        top = std::max<double>(top, data_of<float>(x)[at(index)]);
      double sum = 0;
      for (size_t index = 0; index < length; ++index) sum += std::exp(data_of<float>(x)[at(index)] - top);
      for (size_t index = 0; index < length; ++index)
        data_of<float>(y)[at(index)] = static_cast<float>(std::exp(data_of<float>(x)[at(index)] - top) / sum);
    }
  };
}

/// TensorFlow's coordinate of an output pixel.
inline float source_of(size_t index, int64_t from, int64_t to, bool aligned, bool half_pixel) {
  const float scale = aligned && to > 1 ? static_cast<float>(from - 1) / static_cast<float>(to - 1)
                                        : static_cast<float>(from) / static_cast<float>(to);
  return half_pixel ? (static_cast<float>(index) + 0.5F) * scale - 0.5F : static_cast<float>(index) * scale;
}

/// `value(pixel, row, column)` gives each element of an NHWC image, where `pixel(y, x)` reads the input.
template <class Value>
void for_each_pixel(const View& x, const MutableView& y, const Value& value) {
  const auto dim = [](const auto& view, int axis) { return static_cast<size_t>(view.shape[axis]); };
  for (size_t at = 0; at < count_of(y.shape); ++at) {
    const auto pixel = [&](float row, float column) {
      const auto inside = [&](float place, int axis) {
        return std::min(static_cast<size_t>(std::max(place, 0.0F)), dim(x, axis) - 1);
      };
      const size_t image = at / count_of(y.shape, 1);
      return data_of<float>(
          x)[((image * dim(x, 1) + inside(row, 1)) * dim(x, 2) + inside(column, 2)) * dim(x, 3) +
             at % dim(y, 3)];
    };
    data_of<float>(y)[at] = value(pixel, at / count_of(y.shape, 2) % dim(y, 1), at / dim(y, 3) % dim(y, 2));
  }
}

inline auto nearest_with_aligned_corners(float (*settle)(float)) {
  return [settle](const View& x, const MutableView& y) {
    for_each_pixel(x, y, [&](const auto& pixel, size_t row, size_t column) {
      return pixel(settle(source_of(row, x.shape[1], y.shape[1], true, false)),
                   settle(source_of(column, x.shape[2], y.shape[2], true, false)));
    });
  };
}

inline auto bilinear(bool half_pixel) {
  return [half_pixel](const View& x, const MutableView& y) {
    for_each_pixel(x, y, [&](const auto& pixel, size_t row, size_t column) {
      const float v = source_of(row, x.shape[1], y.shape[1], false, half_pixel);
      const float u = source_of(column, x.shape[2], y.shape[2], false, half_pixel);
      const auto mix = [](float a, float b, float place) {
        return a + (b - a) * (place - std::floor(place));
      };
      const auto line = [&](float at) { return mix(pixel(at, std::floor(u)), pixel(at, std::ceil(u)), u); };
      return mix(line(std::floor(v)), line(std::ceil(v)), v);
    });
  };
}

/// y's axes line up with x's from `axis` on, or with the last ones if that is -1. Only y stretches.
inline auto add_along(int axis) {
  return [axis](const View& x, const View& y, const MutableView& sum) {
    const int first = axis < 0 ? x.shape.rank() - y.shape.rank() : axis;
    for (size_t at = 0; at < count_of(sum.shape); ++at) {
      size_t other = 0;
      for (int own = 0; own < y.shape.rank(); ++own) {
        const size_t index =
            at / count_of(x.shape, first + own + 1) % count_of(x.shape, first + own, first + own + 1);
        other = other * count_of(y.shape, own, own + 1) + index % count_of(y.shape, own, own + 1);
      }
      data_of<std::uint32_t>(sum)[at] = data_of<std::uint32_t>(x)[at] + data_of<std::uint32_t>(y)[other];
    }
  };
}

/// uint8 [M,K] by int8 [K,N]. x86 without VNNI passes each two products through an int16.
inline auto byte_product(bool saturates_pairs) {
  return [saturates_pairs](const View& x, const View& w, const MutableView& y) {
    const size_t terms = count_of(x.shape, 1);
    const size_t columns = count_of(w.shape, 1);
    for (size_t at = 0; at < count_of(y.shape); ++at) {
      const auto product = [&](size_t k) {
        return k < terms ? data_of<std::uint8_t>(x)[at / columns * terms + k] *
                               data_of<int8_t>(w)[k * columns + at % columns]
                         : 0;
      };
      int32_t sum = 0;
      for (size_t k = 0; k < terms; k += 2)
        sum += saturates_pairs ? std::clamp(product(k) + product(k + 1), -32768, 32767)
                               : product(k) + product(k + 1);
      data_of<int32_t>(y)[at] = sum;
    }
  };
}

/// Rows by int8 [N,K], with the scales that the tensors carry, to a scale of 0.75 and a zero point of -3.
template <class Rescale>
auto fully_connected(Rescale rescale) {
  return [rescale](const Tensor& x, const Tensor& w, const MutableView& y) {
    const Quantization& from = *x.type().quantization;
    const Quantization& by = *w.type().quantization;
    const size_t columns = count_of(w.shape(), 0, 1);
    const size_t terms = count_of(w.shape(), 1);
    for (size_t at = 0; at < count_of(y.shape); ++at) {
      int64_t sum = 0;
      for (size_t k = 0; k < terms; ++k)
        sum += (x.at<int8_t>(at / columns * terms + k) - from.zero_points()[0]) *
               w.at<int8_t>(at % columns * terms + k);
      const double multiplier = from.scales()[0] * by.scales()[at % columns % by.scales().size()] / 0.75;
      data_of<int8_t>(y)[at] =
          saturated(static_cast<double>(rescale(static_cast<int32_t>(sum), multiplier) - 3));
    }
  };
}

/// Of a vector. A walk backwards starts no lower than `least_start`: 0 in ONNX, and -1 in NumPy.
inline auto slice(int64_t least_start) {
  return [least_start](const Tensor& x, const Tensor& starts, const Tensor& ends, const Tensor& /*axes*/,
                       const Tensor& steps) -> Tensor {
    const int64_t length = x.shape()[0];
    const int64_t step = std::clamp(steps.at<int64_t>(0), -length - 1, length + 1);
    const auto bound = [&](const Tensor& given, int64_t least) {
      const int64_t index = given.at<int64_t>(0) + (given.at<int64_t>(0) < 0 ? length : 0);
      return step > 0 ? std::clamp<int64_t>(index, 0, length) : std::min(std::max(index, least), length - 1);
    };
    std::vector<int32_t> taken;
    for (int64_t at = bound(starts, least_start); (bound(ends, -1) - at) * step > 0; at += step)
      taken.push_back(x.at<int32_t>(static_cast<size_t>(at)));
    return Buffer(taken);
  };
}

/// Of each element of a line and its two neighbours.
inline auto mean_of_three(bool counts_padding) {
  return [counts_padding](const View& x, const MutableView& y) {
    const size_t length = count_of(x.shape);
    for (size_t at = 0; at < length; ++at) {
      const float* first = data_of<float>(x) + (at > 0 ? at - 1 : 0);
      const float* last = data_of<float>(x) + std::min(at + 2, length);
      const double count = counts_padding ? 3 : static_cast<double>(last - first);
      data_of<float>(y)[at] = static_cast<float>(std::accumulate(first, last, 0.0) / count);
    }
  };
}

/// Whole vectors of `width`, and then what `tail(x, y, left)` makes of the rest.
template <class Tail>
auto rounding_loop(size_t width, Tail tail) {
  return [=](const float* x, float* y, size_t count) {
    const size_t body = count - count % width;
    std::transform(x, x + body, y, [](float value) { return std::nearbyint(value); });
    tail(x + body, y + body, count - body);
  };
}

}  // namespace opsem::test::kernels
