// Sums, sums of squares and means, as folds for `fold_sets`.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/core/unfused.hpp"
#include "opsem/kernels/fold_sets.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct SetSum {
  bool squares = false;
  bool divides = false;
  bool starts_at_zero = true;     ///< and else at the first term, so that a sum of -0 is -0
  DType precision = DType::none;  ///< the type that the framework holds a sum in
};

inline double rounded_to_precision(double value, DType precision) {
  if (precision == DType::float16) return widen(cast<float16>(value));
  if (precision == DType::bfloat16) return widen(cast<bfloat16>(value));
  return precision == DType::float32 ? static_cast<float>(value) : value;
}

/// Whether summing each sign on its own overflows otherwise than the true sum does, or that overflows by so
/// little that rounding can absorb it.
template <class T>
bool overflow_depends_on_order(const StridedSet<T>& set, DType precision) {
  constexpr double headroom = 0x1p64;
  double gains = 0;
  double losses = 0;
  for (std::int64_t term = 0; term < set.count; ++term)
    (set[term] > 0 ? gains : losses) += unfused(set[term] / headroom);
  const auto held = [&](double scaled) {
    return rounded_to_precision(unfused(scaled * headroom), precision);
  };
  const double total = held(gains + losses);
  const double by_sign = held(gains) + held(losses);
  if (std::isnan(total) || set.count < 3) return false;
  if (!std::isinf(total)) return !std::isfinite(by_sign);
  const double slack = std::ldexp(static_cast<double>(set.count), -mantissa_bits(precision));
  return std::isnan(by_sign) || std::isfinite(held((gains + losses) / (1 + slack)));
}

/// Accumulates in double, and then rounds and divides as the framework does.
template <class T>
class FloatSumFold {
 public:
  struct Lanes {
    Lanes() {
      for (double& total : totals) total = -0.0;
    }

    double totals[fold_width];
    T magnitudes[fold_width] = {};
  };

  FloatSumFold(const SetSum& sum, T* results, UnsteadyOutputs& unsteady)
      : sum_(sum), results_(results), unsteady_(unsteady) {}

  OPSEM_INLINE void absorb(Lanes& lanes, const T* x, int width) const {
    if (sum_.squares) {
      for (int lane = 0; lane < width; ++lane) lanes.totals[lane] += square(x[lane]);
    } else {
      for (int lane = 0; lane < width; ++lane) {
        lanes.totals[lane] += x[lane];
        lanes.magnitudes[lane] += std::abs(x[lane]);
      }
    }
  }

  static void merge(Lanes& lanes, int into, int from) {
    lanes.totals[into] += lanes.totals[from];
    lanes.magnitudes[into] += lanes.magnitudes[from];
  }

  void finish(const Lanes& lanes, int lane, const StridedSet<T>& set, std::int64_t position) const {
    const double total = held(sum_.starts_at_zero ? 0.0 + lanes.totals[lane] : lanes.totals[lane]);
    results_[position] = static_cast<T>(sum_.divides ? total / held(static_cast<double>(set.count)) : total);
    if (std::isinf(held(2.0 * lanes.magnitudes[lane])) && overflow_depends_on_order(set, sum_.precision))
      unsteady_.mark(position);
  }

 private:
  static double square(float x) { return double{x} * x; }  // exact
  static double square(double x) { return unfused(x * x); }
  double held(double value) const { return rounded_to_precision(value, sum_.precision); }

  SetSum sum_;
  T* results_;
  UnsteadyOutputs& unsteady_;
};

/// Wraps to the precision. A mean truncates, and that of no terms is 0.
class IntegerSumFold {
 public:
  struct Lanes {
    std::uint64_t totals[fold_width] = {};
  };

  IntegerSumFold(const SetSum& sum, std::int64_t* results) : sum_(sum), results_(results) {}

  OPSEM_INLINE void absorb(Lanes& lanes, const std::int64_t* x, int width) const {
    for (int lane = 0; lane < width; ++lane) {
      const auto term = static_cast<std::uint64_t>(x[lane]);
      lanes.totals[lane] += sum_.squares ? term * term : term;
    }
  }

  static void merge(Lanes& lanes, int into, int from) { lanes.totals[into] += lanes.totals[from]; }

  void finish(const Lanes& lanes, int lane, const StridedSet<std::int64_t>& set,
              std::int64_t position) const {
    const int spare_bits = 64 - bit_width(sum_.precision);
    const std::uint64_t raised = lanes.totals[lane] << spare_bits;
    const std::int64_t divisor = sum_.divides && set.count > 0 ? set.count : 1;
    results_[position] =
        is_signed_integer(sum_.precision)
            ? (static_cast<std::int64_t>(raised) >> spare_bits) / divisor
            : static_cast<std::int64_t>((raised >> spare_bits) / static_cast<std::uint64_t>(divisor));
  }

 private:
  SetSum sum_;
  std::int64_t* results_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
