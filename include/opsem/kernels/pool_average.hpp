// The average of each window. Floats are summed in double, in row-major order.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "opsem/kernels/pool_patches.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// How a window's sum becomes its result.
enum class AverageStep : std::uint8_t {
  divides,
  divides_by_axis,
  divides_by_override,
  rescales_by_override,
};

/// The result of a window that reads nothing and counts nothing.
enum class EmptyAverage : std::uint8_t { zero, quotient, open };

struct Averaging {
  AverageStep step = {};
  EmptyAverage empty = {};
  bool keeps_negative_zero = false;  ///< unless the window has a column of padding
  std::int64_t whole_override = 1;
  double real_override = 1;
  DType stored = DType::none;  ///< a 16-bit float, if each step after the sum is rounded to one
};

template <class T>
struct AveragePooler {
  /// Returns the number of unspecified results.
  std::int64_t run(const ParallelFor& parallel_for) const {
    std::atomic<std::int64_t> open_count = 0;
    for_each_patch(shape, parallel_for, [&](const PoolPatch& patch) {
      const auto& [depth, height, width] = patch.taps;

      const bool counts_taps = depth.divisor > 0 && height.divisor > 0 && width.divisor > 0;
      if (!patch.reads_nothing() || counts_taps || averaging.empty == EmptyAverage::quotient)
        return average(patch);
      for (std::int64_t position = patch.output; position < patch.output + patch.lanes; ++position) {
        output[position] = 0;
        if (averaging.empty == EmptyAverage::open && mask != nullptr) mask[position] = true;
      }
      if (averaging.empty == EmptyAverage::open) open_count.fetch_add(patch.lanes, std::memory_order_relaxed);
    });
    return open_count;
  }

  const PoolShape& shape;
  const Averaging& averaging;
  const T* input;
  T* output;
  bool* mask;  ///< may be null

 private:
  void average(const PoolPatch& patch) const {
    const std::int64_t divisor = averaging.step == AverageStep::divides_by_override
                                     ? averaging.whole_override
                                     : patch.taps[0].divisor * patch.taps[1].divisor * patch.taps[2].divisor;
    if constexpr (std::is_integral_v<T>) {
      for (std::int64_t lane = 0; lane < patch.lanes; ++lane) {
        const std::int64_t first = patch.plane * shape.plane_size + lane * patch.lane_step;
        std::uint64_t sum = 0;
        for_each_pool_tap(shape, patch, [&](std::int64_t offset) {
          sum += static_cast<std::uint64_t>(input[first + offset]);
        });
        output[patch.output + lane] = trunc_div(static_cast<T>(sum), divisor);
      }
    } else {
      const bool is_signed =
          averaging.keeps_negative_zero && patch.taps[2].count == shape.axes[2].window.taps;
      const auto first_divisor =
          static_cast<T>(averaging.step == AverageStep::divides_by_axis ? patch.taps[0].divisor : divisor);
      fold_patch(
          shape, patch, input, is_signed ? -0.0 : 0.0, [](double sum, T value) { return sum + value; },
          [&](std::int64_t position, double sum) { output[position] = cast<T>(sum) / first_divisor; });
      for (std::int64_t lane = 0; lane < patch.lanes && averaging.step != AverageStep::divides; ++lane)
        output[patch.output + lane] = finished(output[patch.output + lane], patch);
    }
  }

  T rounded(T value) const {
    if (averaging.stored == DType::float16) return cast<T>(cast<float16>(value));
    return averaging.stored == DType::bfloat16 ? cast<T>(cast<bfloat16>(value)) : value;
  }

  /// The steps after the first division.
  T finished(T quotient, const PoolPatch& patch) const {
    // Both overrides add a zero on the way, which loses the sign of another.
    const auto plus_zero = [](T value) { return value == 0 ? T{0} : value; };
    if (averaging.step == AverageStep::divides_by_override) return plus_zero(quotient);
    if (averaging.step == AverageStep::divides_by_axis) {
      return rounded(rounded(quotient) / static_cast<T>(patch.taps[1].divisor)) /
             static_cast<T>(patch.taps[2].divisor);
    }
    const auto taps =
        static_cast<T>(shape.axes[0].window.taps * shape.axes[1].window.taps * shape.axes[2].window.taps);
    return plus_zero(rounded(rounded(quotient) * rounded(taps))) / rounded(cast<T>(averaging.real_override));
  }
};

}  // namespace detail

OPSEM_END_NAMESPACE
