// The vector path of a convolution. It reads each window in place in the padded input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "opsem/kernels/packed_filter.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Step, std::size_t... Index>
OPSEM_INLINE void unroll(Step&& step, std::index_sequence<Index...> /*all*/) {
  (step(static_cast<std::int64_t>(Index)), ...);
}

/// A loop that leaves no counter behind, so that the arrays it indexes can live in registers.
template <std::size_t Count, class Step>
OPSEM_INLINE void unroll(Step&& step) {
  unroll(step, std::make_index_sequence<Count>{});
}

class PackedConvolution {
 public:
  PackedConvolution(const PackedLayout& layout, char* packed, bool subtracts_zero_points,
                    const simd::DotInput* padded_input, std::int32_t* accumulators)
      : layout_(layout),
        packed_(packed),
        subtracts_zero_points_(subtracts_zero_points),
        input_(padded_input),
        accumulators_(accumulators) {
    std::int64_t pitch = layout.shape.channels();
    for (int axis = spatial_axes - 1; axis >= 0; --axis) {
      const Window& window = layout.shape.windows[axis];
      axes_[axis] = {window.count, pitch * window.stride, window.taps, pitch * window.dilation};
      pitch *= layout.padded_length(axis);
    }
    axes_[2].taps /= layout.joined_taps;
    image_pitch_ = pitch;
  }

  void run(std::int64_t first_pixel, std::int64_t end_pixel) const {
    Cursor cursor(*this, first_pixel);
    std::int64_t pixel = first_pixel;
    for (; pixel + panel_rows <= end_pixel; pixel += panel_rows) run_rows<panel_rows>(cursor, pixel);
    for (; pixel < end_pixel; ++pixel) run_rows<1>(cursor, pixel);
  }

 private:
  static constexpr std::int64_t panel_rows = simd::register_count == 32 ? 6 : 4;

  /// Pitches count elements of the padded input.
  struct Axis {
    std::int64_t windows;
    std::int64_t window_pitch;
    std::int64_t taps;
    std::int64_t tap_pitch;
  };

  /// Steps through the windows of consecutive output pixels.
  class Cursor {
   public:
    Cursor(const PackedConvolution& owner, std::int64_t pixel) : owner_(owner) {
      for (int axis = spatial_axes - 1; axis >= 0; --axis) {
        indices_[axis] = pixel % owner.axes_[axis].windows;
        offset_ += indices_[axis] * owner.axes_[axis].window_pitch;
        pixel /= owner.axes_[axis].windows;
      }
      offset_ += pixel * owner.image_pitch_;
    }

    const simd::DotInput* next() {
      const simd::DotInput* window = owner_.input_ + offset_;
      for (int axis = spatial_axes - 1; axis >= 0; --axis) {
        const Axis& along = owner_.axes_[axis];
        offset_ += along.window_pitch;
        if (++indices_[axis] < along.windows) return window;
        offset_ -= along.windows * along.window_pitch;
        indices_[axis] = 0;
      }
      offset_ += owner_.image_pitch_;
      return window;
    }

   private:
    const PackedConvolution& owner_;
    std::int64_t indices_[spatial_axes] = {};
    std::int64_t offset_ = 0;
  };

  template <std::size_t Rows>
  struct Panel {
    const simd::DotInput* windows[Rows];
    std::int32_t input_sums[Rows];  ///< of a group's terms, if zero points are subtracted
    std::int32_t* accumulators;     ///< of the first row and the group's first output
  };

  /// Calls `visit(offset)` for each run of a window.
  template <class Visit>
  OPSEM_INLINE void for_each_run(Visit&& visit) const {
    const auto& [depth, height, width] = axes_;
    for (std::int64_t i = 0; i < depth.taps; ++i) {
      for (std::int64_t j = 0; j < height.taps; ++j) {
        const std::int64_t line = i * depth.tap_pitch + j * height.tap_pitch;
        for (std::int64_t k = 0; k < width.taps; ++k) visit(line + k * width.tap_pitch);
      }
    }
  }

  static simd::Ints lanes_at(const char* data, std::int64_t column) {
    return simd::load<std::int32_t>(data + 4 * column);
  }

  /// Only the first `count` lanes, if there are fewer.
  static void store_lanes(std::int32_t* to, simd::Ints sums, std::int64_t count) {
    if (count >= lane_count) return simd::store(to, sums);
    std::int32_t all[lane_count];
    simd::store(all, sums);
    std::memcpy(to, all, 4 * static_cast<std::size_t>(count));
  }

  std::int32_t input_sum(const simd::DotInput* window) const {
    const std::int64_t length = layout_.joined_taps * layout_.shape.group_inputs;
    const simd::Ints ones(simd::dot_terms == 4 ? 0x01010101 : 0x00010001);
    simd::Ints sums(0);
    std::uint32_t rest = 0;
    for_each_run([&](std::int64_t offset) {
      std::int64_t term = 0;
      for (; term + lane_count * simd::dot_terms <= length; term += lane_count * simd::dot_terms) {
        sums = simd::add_dot(sums, simd::load<std::int32_t>(window + offset + term), ones);
      }
      for (; term < length; ++term) rest += cast<std::uint32_t>(window[offset + term]);
    });
    std::uint32_t parts[lane_count];
    simd::store(parts, sums);
    for (const std::uint32_t part : parts) rest += part;
    return static_cast<std::int32_t>(rest);
  }

  template <std::size_t Rows, std::size_t Vectors>
  OPSEM_NOINLINE OPSEM_FLATTEN void multiply(const Panel<Rows>& panel, const PackedBlock& block,
                                             std::int64_t column) const {
    simd::Ints sums[Rows][Vectors];
    unroll<Vectors>([&](std::int64_t vector) {
      const simd::Ints constants = lanes_at(block.constants, column + vector * lane_count);
      unroll<Rows>([&](std::int64_t row) { sums[row][vector] = constants; });
    });
    const std::int64_t run_terms = layout_.run_terms;
    const char* weights =
        block.weights + column * layout_.runs * run_terms * std::int64_t{sizeof(simd::DotWeight)};
    for_each_run([&](std::int64_t offset) {
      for (std::int64_t term = offset; term < offset + run_terms; term += simd::dot_terms) {
        simd::Ints columns[Vectors];
        unroll<Vectors>(
            [&](std::int64_t vector) { columns[vector] = lanes_at(weights, vector * lane_count); });
        weights += 4 * lane_count * Vectors;
        unroll<Rows>([&](std::int64_t row) {
          const simd::Ints inputs(load_element<std::int32_t>(panel.windows[row] + term));
          unroll<Vectors>([&](std::int64_t vector) {
            sums[row][vector] = simd::add_dot(sums[row][vector], inputs, columns[vector]);
          });
        });
      }
    });
    const std::int64_t row_pitch = layout_.shape.outputs();
    unroll<Vectors>([&](std::int64_t vector) {
      const std::int64_t first = column + vector * lane_count;
      unroll<Rows>([&](std::int64_t row) {
        simd::Ints sum = sums[row][vector];
        if (subtracts_zero_points_) sum -= lanes_at(block.zero_points, first) * panel.input_sums[row];
        store_lanes(panel.accumulators + row * row_pitch + first, sum, layout_.shape.group_outputs - first);
      });
    });
  }

  /// By the narrowest kernel that covers what is left of the columns.
  template <std::size_t Rows, std::size_t Vectors = panel_vectors>
  void multiply_panel(const Panel<Rows>& panel, const PackedBlock& block, std::int64_t column) const {
    if constexpr (Vectors > 1) {
      if (layout_.shape.group_outputs - column <= std::int64_t{Vectors - 1} * lane_count) {
        return multiply_panel<Rows, Vectors - 1>(panel, block, column);
      }
    }
    multiply<Rows, Vectors>(panel, block, column);
  }

  template <std::size_t Rows>
  OPSEM_NOINLINE OPSEM_FLATTEN void multiply_depthwise(const Panel<Rows>& panel) const {
    const PackedBlock block(layout_, packed_, 0);
    const std::int64_t channels = layout_.shape.channels();
    const std::int64_t tap_bytes = 4 * layout_.columns();
    for (std::int64_t channel = 0; channel < channels; channel += lane_count) {
      simd::Ints sums[Rows];
      unroll<Rows>([&](std::int64_t row) { sums[row] = lanes_at(block.constants, channel); });
      const char* weights = block.weights;
      for_each_run([&](std::int64_t offset) {
        const simd::Ints tap = lanes_at(weights, channel);
        weights += tap_bytes;
        unroll<Rows>([&](std::int64_t row) {
          const simd::Ints inputs = simd::load_widened<simd::DotInput>(panel.windows[row] + offset + channel);
          sums[row] = simd::add_product(sums[row], inputs, tap);
        });
      });
      unroll<Rows>([&](std::int64_t row) {
        store_lanes(panel.accumulators + row * channels + channel, sums[row], channels - channel);
      });
    }
  }

  template <std::size_t Rows>
  void run_rows(Cursor& cursor, std::int64_t pixel) const {
    const ConvolutionShape& shape = layout_.shape;
    Panel<Rows> panel = {{}, {}, accumulators_ + pixel * shape.outputs()};
    for (const simd::DotInput*& window : panel.windows) window = cursor.next();
    if (layout_.is_depthwise()) return multiply_depthwise(panel);
    for (std::int64_t group = 0; group < shape.groups; ++group) {
      const PackedBlock block(layout_, packed_, group);
      for (std::size_t row = 0; row < Rows && subtracts_zero_points_; ++row) {
        panel.input_sums[row] = input_sum(panel.windows[row]);
      }
      for (std::int64_t column = 0; column < shape.group_outputs; column += panel_columns) {
        multiply_panel(panel, block, column);
      }
      for (const simd::DotInput*& window : panel.windows) window += shape.group_inputs;
      panel.accumulators += shape.group_outputs;
    }
  }

  const PackedLayout& layout_;
  char* packed_;
  bool subtracts_zero_points_;
  const simd::DotInput* input_;
  std::int32_t* accumulators_;
  Axis axes_[spatial_axes] = {};
  std::int64_t image_pitch_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
