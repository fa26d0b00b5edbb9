// Resizes a row-major tensor by a table of taps for each axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opsem/core/parallel.hpp"
#include "opsem/core/shape.hpp"
#include "opsem/core/span.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/core/vector.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Output `i` is the sum of the taps from `starts[i]` to `starts[i + 1]`. Without `starts`, the axis stays.
struct AxisTaps {
  bool stays() const { return starts.empty(); }

  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t width = 0;  ///< the taps of each output, if all have as many; else 0
  Vector<std::int64_t> starts;
  Vector<std::int64_t> sources;
  Vector<double> weights;
  Vector<std::int64_t> outside;  ///< the outputs that take a fill value instead
};

/// The product of the outputs' lengths, from axis `first` to before `last`.
inline std::int64_t outputs_between(Span<AxisTaps> axes, std::size_t first, std::size_t last) {
  std::int64_t count = 1;
  for (std::size_t axis = first; axis < last; ++axis) count *= axes[axis].output;
  return count;
}

/// `Bytes` is `bytes`, or 0 if that is known only at run time.
template <std::size_t Bytes>
void pick_blocks(const char* from, const AxisTaps& axis, std::size_t bytes, char* to) {
  const std::size_t size = Bytes != 0 ? Bytes : bytes;
  for (const std::int64_t source : axis.sources) {
    std::memcpy(to, from + static_cast<std::size_t>(source) * size, size);
    to += size;
  }
}

/// For tables of one tap an output, on all axes at once. Neither tensor is empty.
inline void resize_nearest(const char* input, Span<AxisTaps> axes, std::size_t element_bytes, char* output,
                           const ParallelFor& parallel_for) {
  std::size_t moving = axes.size();
  while (moving > 0 && axes[moving - 1].stays()) --moving;
  const auto block = static_cast<std::size_t>(outputs_between(axes, moving, axes.size())) * element_bytes;
  if (moving == 0) return void(std::memcpy(output, input, block));

  const AxisTaps& inner = axes[moving - 1];
  const auto pick = block == 1   ? pick_blocks<1>
                    : block == 2 ? pick_blocks<2>
                    : block == 4 ? pick_blocks<4>
                    : block == 8 ? pick_blocks<8>
                                 : pick_blocks<0>;
  const std::int64_t row_bytes = inner.output * static_cast<std::int64_t>(block);
  const auto rows = [&](std::int64_t begin, std::int64_t end) {
    const char* previous = nullptr;
    for (std::int64_t row = begin; row < end; ++row) {
      const char* from = input;
      std::int64_t stride = inner.input * static_cast<std::int64_t>(block);
      std::int64_t rest = row;
      for (std::size_t axis = moving - 1; axis-- > 0; stride *= axes[axis].input) {
        const std::int64_t index = rest % axes[axis].output;
        from += stride * (axes[axis].stays() ? index : axes[axis].sources[static_cast<std::size_t>(index)]);
        rest /= axes[axis].output;
      }
      char* const to = output + row * row_bytes;
      if (from == previous) {
        std::memcpy(to, to - row_bytes, static_cast<std::size_t>(row_bytes));
      } else {
        pick(from, inner, block, to);
      }
      previous = from;
    }
  };
  share_out(parallel_for, outputs_between(axes, 0, moving - 1), row_bytes / 4, rows);
}

/// `Lanes` neighbouring sums of `count` taps, which lie `stride` apart. Each is in the taps' order.
template <int Lanes, class In, class Out>
OPSEM_INLINE void sum_taps(const In* from, std::int64_t stride, const std::int64_t* sources,
                           const double* weights, std::int64_t count, Out* to) {
  double sums[Lanes];
  for (double& sum : sums) sum = count > 0 ? -0.0 : 0.0;
  for (std::int64_t tap = 0; tap < count; ++tap) {
    const In* const values = from + sources[tap] * stride;
    for (int lane = 0; lane < Lanes; ++lane) sums[lane] += unfused(weights[tap] * double{values[lane]});
  }
  for (int lane = 0; lane < Lanes; ++lane) to[lane] = static_cast<Out>(sums[lane]);
}

/// One axis of a tensor [outer, axis.input, inner], to [outer, axis.output, inner].
struct ResamplePass {
  const AxisTaps* axis;
  std::int64_t outer;
  std::int64_t inner;
};

template <class In, class Out>
void resample_axis(const void* input, const ResamplePass& pass, void* output,
                   const ParallelFor& parallel_for) {
  const AxisTaps& axis = *pass.axis;
  const std::int64_t inner = pass.inner;
  const std::int64_t* const starts = axis.starts.data();
  const auto lines = [&](std::int64_t begin, std::int64_t end) {
    const In* from = static_cast<const In*>(input) + begin / axis.output * axis.input * inner;
    Out* to = static_cast<Out*>(output) + begin * inner;
    for (std::int64_t index = begin % axis.output; begin < end; index = 0, from += axis.input * inner) {
      const std::int64_t last = end - begin < axis.output - index ? index + end - begin : axis.output;
      begin += last - index;
      for (; inner == 1 && axis.width == 2 && index < last; ++index)
        sum_taps<1>(from, 1, axis.sources.data() + 2 * index, axis.weights.data() + 2 * index, 2, to++);
      for (; index < last; ++index, to += inner) {
        const std::int64_t* const sources = axis.sources.data() + starts[index];
        const double* const weights = axis.weights.data() + starts[index];
        const std::int64_t count = starts[index + 1] - starts[index];
        std::int64_t at = 0;
        for (; at + 4 <= inner; at += 4) sum_taps<4>(from + at, inner, sources, weights, count, to + at);
        for (; at < inner; ++at) sum_taps<1>(from + at, inner, sources, weights, count, to + at);
      }
    }
  };
  share_out(parallel_for, pass.outer * axis.output, 4 * inner, lines);
}

/// For tables of two taps an output: each result is one float32 sum over the corners of its cell, with the
/// innermost axis changing fastest.
inline void blend_corners(const float* input, Span<AxisTaps> axes, double* output,
                          const ParallelFor& parallel_for) {
  const auto elements = [&](std::int64_t begin, std::int64_t end) {
    constexpr std::size_t most_corners = 8;
    for (std::int64_t position = begin; position < end; ++position) {
      std::int64_t offsets[most_corners] = {0};
      float weights[most_corners] = {1};
      std::size_t corners = 1;
      std::int64_t stride = 1;
      std::int64_t rest = position;
      for (std::size_t number = axes.size(); number-- > 0; stride *= axes[number].input) {
        const AxisTaps& axis = axes[number];
        const std::int64_t index = rest % axis.output;
        const auto tap = static_cast<std::size_t>(2 * index);
        rest /= axis.output;
        for (std::size_t corner = 0; corner < corners; ++corner) {
          if (!axis.stays()) {
            offsets[corners + corner] = offsets[corner] + axis.sources[tap + 1] * stride;
            weights[corners + corner] = weights[corner] * static_cast<float>(axis.weights[tap + 1]);
            weights[corner] *= static_cast<float>(axis.weights[tap]);
          }
          offsets[corner] += (axis.stays() ? index : axis.sources[tap]) * stride;
        }
        if (!axis.stays()) corners *= 2;
      }
      float sum = 0;
      for (std::size_t corner = 0; corner < corners; ++corner)
        sum += unfused(weights[corner] * input[offsets[corner]]);
      output[position] = sum;
    }
  };
  share_out(parallel_for, outputs_between(axes, 0, axes.size()), 64, elements);
}

/// Writes one element over each of `count` outputs that lies outside along any axis.
inline void fill_outside(Span<AxisTaps> axes, std::int64_t count, const void* element,
                         std::size_t element_bytes, char* output) {
  std::int64_t inner = count;
  for (const AxisTaps& axis : axes) {
    const std::int64_t stride = inner;
    inner /= axis.output;
    for (const std::int64_t index : axis.outside) {
      for (std::int64_t first = index * inner; first < count; first += stride) {
        for (std::int64_t at = first; at < first + inner; ++at)
          std::memcpy(output + static_cast<std::size_t>(at) * element_bytes, element, element_bytes);
      }
    }
  }
}

}  // namespace detail
OPSEM_END_NAMESPACE
