// The vector path of a depthwise convolution. It reads the input in place, with the channels along the lanes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opsem/kernels/packed_filter.hpp"
#include "opsem/kernels/stretches.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Byte>
class DepthwiseConvolution {
 public:
  DepthwiseConvolution(const Filter& filter, char* packed, const void* input, const SumBlock& block)
      : layout_(filter.shape), stretches_(filter.shape, input), block_(block), packed_(layout_, packed, 0) {
    const auto& [depth, height, width] = filter.shape.windows;
    input_end_ = static_cast<const char*>(input) +
                 filter.shape.images * depth.input * height.input * width.input * filter.shape.channels();
    std::memset(padding_, filter.input_zero_points[0], sizeof padding_);
  }

  void run(std::int32_t* sums) const {
    stretches_.for_each(block_.first_pixel, block_.pixels, [&](const Stretch& stretch) {
      Taps taps;
      taps.sums = sums + stretch.row * block_.pitch();
      taps.pixels = stretch.pixels;
      stretches_.for_each_tap(stretch, false, [&](const char* source, std::int64_t /*one*/) {
        if (taps.count == most_taps) add(taps);
        Tap& tap = taps.list[taps.count++] = {padding_, 0};
        if (source == nullptr) return;
        tap = {source + block_.first_output, stretches_.pitch()};
        taps.nears_end |= (stretch.pixels - 1) * tap.pitch + block_.pitch() > input_end_ - tap.source;
      });
      add(taps);
    });
  }

 private:
  static constexpr std::int64_t most_taps = 64;
  static constexpr std::int64_t panel_pixels = 4;

  struct Tap {
    const char* source;
    std::int64_t pitch;
  };

  /// Some taps of a stretch.
  struct Taps {
    Tap list[most_taps];
    std::int64_t first = 0;
    std::int64_t count = 0;
    bool nears_end = false;  ///< a whole vector from the last channels would pass the input's end
    std::int32_t* sums = nullptr;
    std::int64_t pixels = 0;
  };

  /// Adds them to the sums, and makes room for the next.
  void add(Taps& taps) const {
    const std::int64_t whole = taps.nears_end ? block_.outputs / lane_count * lane_count : block_.outputs;
    const auto load_whole = [](const char* source) { return simd::load_widened<Byte>(source); };
    const auto load_rest = [&](const char* source) {
      char bytes[lane_count] = {};
      std::memcpy(bytes, source, static_cast<std::size_t>(block_.outputs - whole));
      return simd::load_widened<Byte>(bytes);
    };
    std::int64_t pixel = 0;
    for (; pixel + panel_pixels <= taps.pixels; pixel += panel_pixels)
      add_pixels<panel_pixels>(taps, pixel, {0, whole}, load_whole);
    for (; pixel < taps.pixels; ++pixel) add_pixels<1>(taps, pixel, {0, whole}, load_whole);
    for (pixel = 0; whole < block_.outputs && pixel < taps.pixels; ++pixel)
      add_pixels<1>(taps, pixel, {whole, block_.outputs}, load_rest);
    taps.first += taps.count;
    taps.count = 0;
  }

  template <std::size_t Count, class Load>
  OPSEM_NOINLINE OPSEM_FLATTEN void add_pixels(const Taps& taps, std::int64_t first_pixel,
                                               WindowPart channels, Load load) const {
    const std::int64_t pitch = block_.pitch();
    const std::int64_t tap_bytes = 4 * layout_.columns;
    const char* const first_weights = packed_.weights + taps.first * tap_bytes + 4 * block_.first_output;
    std::int32_t* const rows = taps.sums + first_pixel * pitch;
    const std::int32_t* const starts = taps.first > 0 ? rows : packed_.constants + block_.first_output;
    const std::int64_t starts_pitch = taps.first > 0 ? pitch : 0;
    const Tap* const end = taps.list + taps.count;
    for (std::int64_t channel = channels.first; channel < channels.end; channel += lane_count) {
      simd::Ints sums[Count];
      unroll<Count>([&](std::int64_t row) { sums[row] = lanes_at(starts + row * starts_pitch, channel); });
      const char* weights = first_weights;
      for (const Tap* tap = taps.list; tap != end; ++tap, weights += tap_bytes) {
        const simd::Ints weight = lanes_at(weights, channel);
        const char* const source = tap->source + first_pixel * tap->pitch + channel;
        unroll<Count>([&](std::int64_t row) {
          sums[row] = simd::add_product(sums[row], load(source + row * tap->pitch), weight);
        });
      }
      unroll<Count>([&](std::int64_t row) { simd::store(rows + row * pitch + channel, sums[row]); });
    }
  }

  PackedLayout layout_;
  Stretches stretches_;
  SumBlock block_;
  PackedBlock packed_;
  const char* input_end_;
  char padding_[SumBlock::most_outputs];
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
