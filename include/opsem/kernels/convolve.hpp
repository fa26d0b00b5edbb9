// The accumulators of a convolution or a matrix product: on the vector path where no sum can overflow, and
// else by the rule.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/core/parallel.hpp"
#include "opsem/kernels/convolve_packed.hpp"
#include "opsem/kernels/loop.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

constexpr DType accumulator_type(DType input) { return input == DType::int16 ? DType::int64 : DType::int32; }

/// The state of the loop of rules::Accumulate. Without an input it only packs the filter, which any number of
/// later calls can then share.
struct ConvolutionJob {
  static constexpr std::int64_t header_bytes = 64;

  static std::int64_t packed_bytes(const ConvolutionShape& shape) {
    const PackedLayout layout(shape);
    return header_bytes + layout.blocks() * layout.block_bytes();
  }

  static std::int64_t scratch_bytes(const ConvolutionShape& shape) {
    return PackedLayout(shape).padded_input_bytes().value_or(0);
  }

  Filter filter;  ///< with at least one pixel and one output
  char* packed = nullptr;

  const void* input = nullptr;
  void* scratch = nullptr;       ///< aligned as an int16
  void* accumulators = nullptr;  ///< [pixels, outputs], aligned; one that overflows wraps
  ParallelFor parallel_for = {};
};

/// Whether no input can take a sum out of int32.
inline bool always_fits_int32(const Filter& filter) {
  const std::int64_t terms = filter.shape.terms();
  for (std::int64_t output = 0; output < filter.shape.outputs(); ++output) {
    if (!fits(filter.bias[output], DType::int32)) return false;
    const std::int64_t room =
        INT32_MAX - (filter.bias[output] < 0 ? -filter.bias[output] : filter.bias[output]);
    if (terms <= room / 255 / 255) continue;
    std::int64_t reach = 0;
    for (std::int64_t term = output * terms; term < (output + 1) * terms; ++term) {
      const std::int64_t weight =
          narrow_integer_at(filter.weights, filter.weight_type, term) - filter.weight_zero_points[output];
      reach += 255 * (weight < 0 ? -weight : weight);
    }
    if (reach > room) return false;
  }
  return true;
}

template <>
struct Kernel<rules::Accumulate> {
  /// Reports whether an accumulator overflowed, but not which.
  template <class In, class Out>
  static Hazard loop(const LoopArgs& args) {
    const auto& job = *static_cast<const ConvolutionJob*>(args.state);
#ifdef OPSEM_SIMD
    if (job.input == nullptr) {
      store_element(job.packed, 0, pack(job));
    } else if (const auto header = load_element<Header>(job.packed); header.is_packed) {
      run_packed(job, header);
      return Hazard::none;
    }
#endif
    return job.input != nullptr ? run_plainly(job) : Hazard::none;
  }

 private:
  static Hazard run_plainly(const ConvolutionJob& job) {
    const ConvolutionShape& shape = job.filter.shape;
    const DType dtype = accumulator_type(job.filter.input_type);
    bool overflows = false;
    std::size_t position = 0;
    for (std::int64_t pixel = 0; pixel < shape.pixels(); ++pixel) {
      for (std::int64_t output = 0; output < shape.outputs(); ++output, ++position) {
        const std::int64_t sum = accumulate(job.filter, job.input, pixel, output);
        overflows = overflows || !fits(sum, dtype);
        dtype == DType::int64 ? store_element(job.accumulators, position, sum)
                              : store_element(job.accumulators, position, cast<std::int32_t>(sum));
      }
    }
    return hazard_if(overflows, Hazard::accumulator_overflow);
  }

#ifdef OPSEM_SIMD
  struct Header {
    bool is_packed;
    bool subtracts_zero_points;
  };

  static Header pack(const ConvolutionJob& job) {
    const Filter& filter = job.filter;
    const PackedLayout layout(filter.shape);
    const bool covered = filter.input_type != DType::int16 && !filter.zero_point_per_image &&
                         filter.accumulation == Accumulation::exact && layout.padded_input_bytes() &&
                         always_fits_int32(filter);
    return {covered, covered && pack_filter(filter, layout, job.packed + ConvolutionJob::header_bytes)};
  }

  static void run_packed(const ConvolutionJob& job, Header header) {
    const ConvolutionShape& shape = job.filter.shape;
    const PackedLayout layout(shape);
    auto* const padded = static_cast<simd::DotInput*>(job.scratch);
    pad_input(job.filter, layout, job.input, padded);
    const PackedConvolution convolution(layout, job.packed + ConvolutionJob::header_bytes,
                                        header.subtracts_zero_points, padded,
                                        static_cast<std::int32_t*>(job.accumulators));

    constexpr std::int64_t products_per_task = 2'000'000;  // some ten microseconds
    const std::int64_t pixels = shape.pixels();
    const std::int64_t share = round_up(products_per_task / (shape.outputs() * shape.terms() + 1) + 1, 12);
    if (job.parallel_for.run == nullptr || pixels <= share) return convolution.run(0, pixels);
    const auto task = [&](std::size_t index) {
      const std::int64_t first = static_cast<std::int64_t>(index) * share;
      convolution.run(first, first + share < pixels ? first + share : pixels);
    };
    job.parallel_for.run(Tasks(static_cast<std::size_t>((pixels - 1) / share + 1), task),
                         job.parallel_for.context);
  }
#endif
};

}  // namespace detail
OPSEM_END_NAMESPACE
