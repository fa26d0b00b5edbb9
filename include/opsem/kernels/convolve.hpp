// The accumulators of a convolution or a matrix product: on the vector path where no sum can overflow, and
// else by the rule.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/convolve_depthwise.hpp"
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
    return header_bytes + layout.blocks * layout.block_bytes;
  }

  Filter filter;           ///< with at least one pixel and one output
  char* packed = nullptr;  ///< aligned as an int32

  const void* input = nullptr;
  SumBlock block = {};   ///< one of the shape's SumBlocks
  void* sums = nullptr;  ///< aligned; one that overflows wraps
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
    const SumBlock& block = job.block;
    const DType dtype = accumulator_type(job.filter.input_type);
    bool overflows = false;
    for (std::int64_t row = 0; row < block.pixels; ++row) {
      for (std::int64_t column = 0; column < block.outputs; ++column) {
        const std::int64_t sum =
            accumulate(job.filter, job.input, block.first_pixel + row, block.first_output + column);
        const auto position = static_cast<std::size_t>(row * block.pitch() + column);
        overflows = overflows || !fits(sum, dtype);
        dtype == DType::int64 ? store_element(job.sums, position, sum)
                              : store_element(job.sums, position, cast<std::int32_t>(sum));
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
    const bool covered = filter.input_type != DType::int16 && !filter.zero_point_per_image &&
                         filter.accumulation == Accumulation::exact && filter.shape.terms() > 0 &&
                         always_fits_int32(filter);
    return {covered, covered && pack_filter(filter, job.packed + ConvolutionJob::header_bytes)};
  }

  static void run_packed(const ConvolutionJob& job, Header header) {
    char* const packed = job.packed + ConvolutionJob::header_bytes;
    auto* const sums = static_cast<std::int32_t*>(job.sums);
    if (!is_depthwise(job.filter.shape)) {
      PackedConvolution(job.filter, packed, header.subtracts_zero_points, job.input, job.block).run(sums);
    } else if (job.filter.input_type == DType::int8) {
      DepthwiseConvolution<std::int8_t>(job.filter, packed, job.input, job.block).run(sums);
    } else {
      DepthwiseConvolution<std::uint8_t>(job.filter, packed, job.input, job.block).run(sums);
    }
  }
#endif
};

}  // namespace detail
OPSEM_END_NAMESPACE
