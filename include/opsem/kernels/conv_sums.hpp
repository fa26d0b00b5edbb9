// The sums of an unquantized convolution and of its transpose. Each is taken in a fixed order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "opsem/core/parallel.hpp"
#include "opsem/core/span.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/rules/window.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Operands are row-major, with the channels before the spatial axes.
struct ConvSizes {
  std::int64_t images = 0;
  std::int64_t groups = 1;
  std::int64_t inputs = 0;   ///< channels, of a group
  std::int64_t outputs = 0;  ///< likewise
  std::int64_t taps = 0;     ///< of all axes together; 0 if there are no weights
  std::int64_t input_pixels = 0;
  std::int64_t output_pixels = 0;
  std::int64_t biases = 0;  ///< fewer than the channels are used round and round
  bool keeps_negative_zero = false;
  Span<Window> windows;  ///< they lie on the input, or on the output of a transposed convolution
};

/// Adjacent windows, in row-major order, whose sums advance together.
class ConvTile {
 public:
  static constexpr std::int64_t lanes = 16;
  static constexpr std::int64_t outside = -1;

  ConvTile(Span<Window> windows, std::int64_t first, std::int64_t total)
      : windows_(windows), count_(total - first < lanes ? total - first : lanes) {
    std::int64_t index[max_rank];
    for (std::size_t axis = windows.size(); axis-- > 0; first /= windows[axis].count)
      index[axis] = first % windows[axis].count;
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      bool carries = true;
      for (std::size_t axis = windows.size(); axis-- > 0;) {
        starts_[axis][lane] = position_in(windows[axis], index[axis], 0);
        carries = carries && ++index[axis] == windows[axis].count;
        if (carries) index[axis] = 0;
      }
    }
  }

  /// The lanes from here on repeat windows, and their sums are to be dropped.
  std::int64_t count() const { return count_; }

  /// For each lane, the pixel under a tap, or `outside`.
  void locate(std::int64_t tap, std::int64_t (&pixels)[lanes]) const {
    for (std::int64_t& pixel : pixels) pixel = 0;
    std::uint64_t step = 1;  // may wrap if the image is empty, and then every tap is outside
    for (std::size_t axis = windows_.size(); axis-- > 0;) {
      const Window& window = windows_[axis];
      const std::int64_t shift = tap % window.taps * window.dilation;
      const auto length = static_cast<std::uint64_t>(window.input);
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const auto position = static_cast<std::uint64_t>(starts_[axis][lane] + shift);
        const auto pixel = static_cast<std::uint64_t>(pixels[lane]) + position * step;
        pixels[lane] = position < length && pixels[lane] >= 0 ? static_cast<std::int64_t>(pixel) : outside;
      }
      tap /= window.taps;
      step *= length;
    }
  }

 private:
  Span<Window> windows_;
  std::int64_t count_;
  std::int64_t starts_[max_rank][lanes];
};

/// `T` is float or double, summed in double, or uint64, which wraps as every narrower integer does.
template <class T>
class ConvSums {
 public:
  using Sum = std::conditional_t<std::is_integral_v<T>, T, double>;

  ConvSums(const ConvSizes& sizes, const void* x, const void* weights, const void* bias, void* y)
      : sizes_(sizes),
        x_(static_cast<const T*>(x)),
        weights_(static_cast<const T*>(weights)),
        bias_(static_cast<const T*>(bias)),
        y_(static_cast<T*>(y)) {}

  /// The weights are [groups, outputs, inputs, taps]. Padding is zeros, which are multiplied too.
  void convolve(const ParallelFor& parallel_for) const {
    const std::int64_t tiles = (sizes_.output_pixels - 1) / lanes + 1;
    const std::int64_t blocks = (sizes_.outputs - 1) / depth + 1;
    const std::int64_t steps =
        lanes * at_most(sizes_.outputs, depth) * at_most(sizes_.inputs * sizes_.taps, 1 << 20);
    share_out(parallel_for, sizes_.images * sizes_.groups * blocks * tiles, steps,
              [&](std::int64_t begin, std::int64_t end) {
                for (std::int64_t task = begin; task < end; ++task)
                  gather(task / tiles / blocks, task / tiles % blocks * depth, task % tiles * lanes);
              });
  }

  /// The weights are [groups, inputs, outputs, taps]. `spare` has room for a Sum for each output.
  void transpose(void* spare, const ParallelFor& parallel_for) const {
    const std::int64_t blocks = (sizes_.outputs - 1) / planes + 1;
    const std::int64_t steps =
        at_most(sizes_.output_pixels, 1 << 20) * at_most(sizes_.inputs * sizes_.taps, 1 << 20);
    share_out(parallel_for, sizes_.images * sizes_.groups * blocks, steps,
              [&](std::int64_t begin, std::int64_t end) {
                for (std::int64_t task = begin; task < end; ++task)
                  scatter(task / blocks, task % blocks * planes, static_cast<Sum*>(spare));
              });
  }

 private:
  static constexpr std::int64_t lanes = ConvTile::lanes;
  static constexpr std::int64_t depth = 64;  // terms, or output channels, that stay in the cache together
  static constexpr std::int64_t planes = 8;  // output channels of a transposed convolution's task

  static constexpr std::int64_t at_most(std::int64_t a, std::int64_t b) { return a < b ? a : b; }

  /// Some terms of a tile's sums: each has an input element a lane, and the offset of its weight.
  struct Terms {
    void add_to(Sum (&sums)[lanes], const T* weights) const {
      Sum totals[lanes];
      for (std::int64_t lane = 0; lane < lanes; ++lane) totals[lane] = sums[lane];
      for (std::int64_t term = 0; term < count; ++term) {
        const auto weight = static_cast<Sum>(weights[offsets[term]]);
#if defined(__GNUC__)
#pragma GCC unroll 16
#endif
        for (std::int64_t lane = 0; lane < lanes; ++lane) {
          const Sum product = weight * values[term][lane];  // of two floats, it is exact
          if constexpr (std::is_same_v<T, double>) {
            totals[lane] += unfused(product);
          } else {
            totals[lane] += product;
          }
        }
      }
      for (std::int64_t lane = 0; lane < lanes; ++lane) sums[lane] = totals[lane];
    }

    Sum values[depth][lanes];
    std::int64_t offsets[depth];
    std::int64_t count = 0;
  };

  Sum start() const { return static_cast<Sum>(sizes_.keeps_negative_zero ? -0.0 : 0.0); }

  /// `slab` counts the groups of all images.
  void store(std::int64_t slab, std::int64_t output, std::int64_t first, std::int64_t count,
             const Sum* sums) const {
    const std::int64_t channel = slab % sizes_.groups * sizes_.outputs + output;
    const Sum bias = sizes_.biases > 0 ? static_cast<Sum>(bias_[channel % sizes_.biases]) : start();
    T* const y = y_ + (slab * sizes_.outputs + output) * sizes_.output_pixels + first;
    for (std::int64_t pixel = 0; pixel < count; ++pixel) y[pixel] = static_cast<T>(sums[pixel] + bias);
  }

  void gather(std::int64_t slab, std::int64_t first_output, std::int64_t first_pixel) const {
    const ConvTile tile(sizes_.windows, first_pixel, sizes_.output_pixels);
    const std::int64_t outputs = at_most(sizes_.outputs - first_output, depth);
    const std::int64_t filter_size = sizes_.inputs * sizes_.taps;
    const T* const filters = weights_ + (slab % sizes_.groups * sizes_.outputs + first_output) * filter_size;
    Sum sums[depth][lanes];
    for (std::int64_t output = 0; output < outputs; ++output) {
      for (Sum& sum : sums[output]) sum = start();
    }
    Terms terms;
    const auto add_terms = [&] {
      for (std::int64_t output = 0; output < outputs; ++output)
        terms.add_to(sums[output], filters + output * filter_size);
      terms.count = 0;
    };
    for (std::int64_t tap = 0; tap < sizes_.taps; ++tap) {
      std::int64_t pixels[lanes];
      tile.locate(tap, pixels);
      for (std::int64_t input = 0; input < sizes_.inputs; ++input) {
        const T* const x = x_ + (slab * sizes_.inputs + input) * sizes_.input_pixels;
        for (std::int64_t lane = 0; lane < lanes; ++lane)
          terms.values[terms.count][lane] = pixels[lane] < 0 ? 0 : static_cast<Sum>(x[pixels[lane]]);
        terms.offsets[terms.count] = input * sizes_.taps + tap;
        if (++terms.count == depth) add_terms();
      }
    }
    add_terms();
    for (std::int64_t output = 0; output < outputs; ++output)
      store(slab, first_output + output, first_pixel, tile.count(), sums[output]);
  }

  void scatter(std::int64_t slab, std::int64_t first_output, Sum* spare) const {
    const std::int64_t outputs = at_most(sizes_.outputs - first_output, planes);
    const std::int64_t plane = sizes_.output_pixels;
    Sum* const sums = spare + (slab * sizes_.outputs + first_output) * plane;
    for (std::int64_t index = 0; index < outputs * plane; ++index) sums[index] = 0;
    for (std::int64_t first = 0; sizes_.taps > 0 && first < sizes_.input_pixels; first += lanes) {
      const ConvTile tile(sizes_.windows, first, sizes_.input_pixels);
      for (std::int64_t input = 0; input < sizes_.inputs; input += depth) {
        Terms terms;
        terms.count = at_most(sizes_.inputs - input, depth);
        for (std::int64_t term = 0; term < terms.count; ++term) {
          const T* const x = x_ + (slab * sizes_.inputs + input + term) * sizes_.input_pixels + first;
          for (std::int64_t lane = 0; lane < lanes; ++lane)
            terms.values[term][lane] = lane < tile.count() ? static_cast<Sum>(x[lane]) : 0;
          terms.offsets[term] =
              ((slab % sizes_.groups * sizes_.inputs + input + term) * sizes_.outputs + first_output) *
              sizes_.taps;
        }
        spread(tile, terms, outputs, sums);
      }
    }
    for (std::int64_t output = 0; output < outputs; ++output)
      store(slab, first_output + output, 0, plane, sums + output * plane);
  }

  void spread(const ConvTile& tile, const Terms& terms, std::int64_t outputs, Sum* sums) const {
    for (std::int64_t tap = 0; tap < sizes_.taps; ++tap) {
      std::int64_t pixels[lanes];
      tile.locate(tap, pixels);
      for (std::int64_t output = 0; output < outputs; ++output) {
        Sum parts[lanes] = {};
        terms.add_to(parts, weights_ + output * sizes_.taps + tap);
        for (std::int64_t lane = 0; lane < tile.count(); ++lane) {
          if (pixels[lane] >= 0) sums[output * sizes_.output_pixels + pixels[lane]] += parts[lane];
        }
      }
    }
  }

  ConvSizes sizes_;
  const T* x_;
  const T* weights_;
  const T* bias_;
  T* y_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
