// The vector path of a convolution: it gathers a few windows into rows, and multiplies them by the packed
// filter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/core/lanes.hpp"
#include "opsem/kernels/copy.hpp"
#include "opsem/kernels/packed_filter.hpp"
#include "opsem/kernels/stretches.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Rows of bytes on their way to becoming DotInput.
struct RowCopy {
  /// A row's last chunk overlaps the one before it, so nothing outside the row is touched.
  template <std::size_t Chunk = simd::register_bytes / sizeof(simd::DotInput)>
  static void run(RowCopy copy) {
    constexpr auto chunk = static_cast<std::int64_t>(Chunk);
    if constexpr (Chunk > 1) {
      if (copy.length < chunk) return run<Chunk / 2>(copy);
    }
    for (; copy.rows > 0; --copy.rows) {
      for (std::int64_t next = 0; next < copy.length; next += chunk) {
        const std::int64_t at = std::min(next, copy.length - chunk);
        const auto bytes = load_element<Lanes<std::uint8_t, Chunk>>(copy.from + at);
        store_element(copy.to + at, 0, converted<simd::DotInput>(bytes ^ copy.flip));
      }
      if (copy.rows == 1) break;  // the next row may lie outside the input
      copy.from += copy.from_pitch;
      copy.to += copy.to_pitch;
    }
  }

  const char* from;
  std::int64_t from_pitch;
  simd::DotInput* to;
  std::int64_t to_pitch;
  std::int64_t rows;
  std::int64_t length;
  std::uint8_t flip;  ///< the top bit, to add or take 128
};

/// The filter has at least one term.
class PackedConvolution {
 public:
  PackedConvolution(const Filter& filter, char* packed, bool subtracts_zero_points, const void* input,
                    const SumBlock& block)
      : filter_(filter),
        layout_(filter.shape),
        stretches_(filter.shape, input),
        block_(block),
        group_(block.first_output / filter.shape.group_outputs),
        first_column_(block.first_output % filter.shape.group_outputs),
        packed_(layout_, packed, group_),
        subtracts_zero_points_(subtracts_zero_points) {}

  void run(std::int32_t* sums) const {
    alignas(64) simd::DotInput inputs[gathered_inputs];
    for (std::int64_t first_term = 0; first_term < layout_.padded_terms; first_term += most_terms) {
      const std::int64_t terms = std::min(most_terms, layout_.padded_terms - first_term);
      const std::int64_t most_rows = gathered_inputs / panel_rows / terms * panel_rows;
      for (std::int64_t row = 0; row < block_.pixels; row += most_rows) {
        const Rows rows = {inputs, first_term, terms, std::min(most_rows, block_.pixels - row),
                           sums + row * block_.pitch()};
        gather(rows, block_.first_pixel + row);
        for (std::int64_t column = 0; column < block_.outputs; column += panel_columns)
          multiply(rows, column);
        if (subtracts_zero_points_) subtract_zero_points(rows);
      }
    }
  }

 private:
  static constexpr std::int64_t panel_rows = SumBlock::panel_rows;
  static constexpr std::int64_t input_size = sizeof(simd::DotInput);
  static constexpr std::int64_t gathered_inputs = 12 * std::int64_t{1024} / input_size;
  static constexpr std::int64_t most_terms = 256;  // a panel of their weights stays in the first cache

  /// Some terms of some pixels.
  struct Rows {
    simd::DotInput* inputs;
    std::int64_t first_term;
    std::int64_t terms;
    std::int64_t count;
    std::int32_t* sums;
  };

  void gather(const Rows& rows, std::int64_t first_pixel) const {
    const ConvolutionShape& shape = filter_.shape;
    const std::int32_t offset = input_offset(filter_.input_type);
    const auto padding = cast<simd::DotInput>(filter_.input_zero_points[0] + offset);
    if (rows.first_term + rows.terms > shape.terms()) {
      for (std::int64_t row = 1; row <= rows.count; ++row)
        std::fill_n(rows.inputs + row * rows.terms - 4, 4, 0);
    }
    stretches_.for_each(first_pixel, rows.count, [&](const Stretch& stretch) {
      std::int64_t next = -rows.first_term;
      stretches_.for_each_tap(stretch, shape.groups == 1, [&](const char* source, std::int64_t taps) {
        const std::int64_t start = next;
        next += taps * shape.group_inputs;
        const WindowPart terms = {std::max<std::int64_t>(start, 0), std::min(next, rows.terms)};
        if (size_of(terms) == 0) return;
        simd::DotInput* const target = rows.inputs + stretch.row * rows.terms + terms.first;
        if (source == nullptr) {
          return copy_rows(sizeof padding, reinterpret_cast<const char*>(&padding), {0, 0},
                           reinterpret_cast<char*>(target), {rows.terms * input_size, input_size},
                           stretch.pixels, size_of(terms));
        }
        const bool is_one_run = size_of(terms) == rows.terms && stretches_.pitch() == rows.terms;
        RowCopy::run({source + group_ * shape.group_inputs + terms.first - start, stretches_.pitch(), target,
                      rows.terms, is_one_run ? 1 : stretch.pixels,
                      size_of(terms) * (is_one_run ? stretch.pixels : 1), static_cast<std::uint8_t>(offset)});
      });
    });
  }

  /// By the narrowest kernel that covers what is left of the columns.
  template <std::size_t Vectors = panel_vectors>
  void multiply(const Rows& rows, std::int64_t column) const {
    if constexpr (Vectors > 1) {
      if (block_.outputs - column <= std::int64_t{Vectors - 1} * lane_count)
        return multiply<Vectors - 1>(rows, column);
    }
    const std::int64_t skipped = (first_column_ + column) * layout_.padded_terms +
                                 rows.first_term * std::int64_t{Vectors} * lane_count;
    const bool resumes = rows.first_term > 0;
    Panel panel = {rows.inputs,
                   rows.terms,
                   packed_.weights + skipped * std::int64_t{sizeof(simd::DotWeight)},
                   resumes ? rows.sums + column : packed_.constants + first_column_ + column,
                   resumes ? block_.pitch() : 0,
                   rows.sums + column,
                   block_.pitch()};
    constexpr std::int64_t together =
        panel_rows * Vectors < simd::register_count ? panel_rows : panel_rows / 2;
    for (std::int64_t row = together; row <= rows.count; row += together)
      multiply_rows<together, Vectors>(panel);
    for (std::int64_t row = rows.count % together; row > 0; --row) multiply_rows<1, Vectors>(panel);
  }

  struct Panel {
    const simd::DotInput* inputs;
    std::int64_t terms;
    const char* weights;
    const std::int32_t* starts;
    std::int64_t starts_pitch;
    std::int32_t* sums;
    std::int64_t pitch;
  };

  /// Leaves the panel at the rows that follow.
  template <std::size_t Count, std::size_t Vectors>
  OPSEM_NOINLINE OPSEM_FLATTEN static void multiply_rows(Panel& shared) {
    const Panel panel = shared;
    simd::Ints sums[Count][Vectors];
    unroll<Count>([&](std::int64_t row) {
      unroll<Vectors>([&](std::int64_t vector) {
        sums[row][vector] = lanes_at(panel.starts + row * panel.starts_pitch, vector * lane_count);
      });
    });
    const char* weights = panel.weights;
    std::int64_t term = 0;
    do {  // with a path around the loop, g++ keeps a second copy of the sums on the stack
      unroll<Count>([&](std::int64_t row) {
        const simd::Ints inputs(load_element<std::int32_t>(panel.inputs + row * panel.terms + term));
        unroll<Vectors>([&](std::int64_t vector) {
          sums[row][vector] =
              simd::add_dot(sums[row][vector], inputs, lanes_at(weights, vector * lane_count));
        });
      });
      weights += 4 * lane_count * Vectors;
      term += simd::dot_terms;
    } while (term < panel.terms);
    unroll<Count>([&](std::int64_t row) {
      unroll<Vectors>([&](std::int64_t vector) {
        simd::store(panel.sums + row * panel.pitch + vector * lane_count, sums[row][vector]);
      });
    });
    constexpr auto count = static_cast<std::int64_t>(Count);
    shared.inputs += count * panel.terms;
    shared.starts += count * panel.starts_pitch;
    shared.sums += count * panel.pitch;
  }

  static std::int32_t sum_of(const simd::DotInput* inputs, std::int64_t count) {
    constexpr std::int64_t step = lane_count * simd::dot_terms;
    const simd::Ints ones(simd::dot_terms == 4 ? 0x01010101 : 0x00010001);
    simd::Ints sums(0);
    for (; count >= step; count -= step, inputs += step)
      sums = simd::add_dot(sums, lanes_at(inputs, 0), ones);
    std::int32_t parts[lane_count];
    simd::store(parts, sums);
    std::int32_t total = 0;
    for (const std::int32_t part : parts) total += part;
    for (; count > 0; --count) total += *inputs++;
    return total;
  }

  void subtract_zero_points(const Rows& rows) const {
    for (std::int64_t row = 0; row < rows.count; ++row) {
      const std::int32_t inputs = sum_of(rows.inputs + row * rows.terms, rows.terms);
      std::int32_t* const sums = rows.sums + row * block_.pitch();
      for (std::int64_t column = 0; column < block_.outputs; column += lane_count) {
        simd::store(sums + column,
                    lanes_at(sums, column) - lanes_at(packed_.zero_points, first_column_ + column) * inputs);
      }
    }
  }

  const Filter& filter_;
  PackedLayout layout_;
  Stretches stretches_;
  SumBlock block_;
  std::int64_t group_;
  std::int64_t first_column_;
  PackedBlock packed_;
  bool subtracts_zero_points_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
