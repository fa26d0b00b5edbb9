// exp(x - max) over the sum of those, in double and without libm.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/kernels/fold_sets.hpp"
#include "opsem/rules/exponential.hpp"
#include "opsem/rules/extremum.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What becomes of a set that holds NaN or +inf, or only -inf.
enum class SoftmaxSpecials : std::uint8_t {
  spread,             ///< all of it is NaN
  unsteady,           ///< likewise, but an element beside NaN or +inf has no stable result
  only_nan_unsteady,  ///< likewise, but an element beside +inf alone is 0
  all_unsteady,       ///< none of it has a stable result
  unread,             ///< all of it is 1
};

struct SetSoftmax {
  double least_exponent = -HUGE_VAL;
  SoftmaxSpecials specials = SoftmaxSpecials::spread;
};

/// In place, on numbers that are not above zero.
inline void exponentiate_all(double* x, std::int64_t count) {
  const auto power_of = [](auto exponent) {
    const auto [fraction, high, low] = exponential(exponent);
    return (1 + fraction) * high * low;
  };
  std::int64_t done = 0;
#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))
  for (; done + 2 <= count; done += 2) {
    const Lanes<double, 2> powers = power_of(Lanes<double, 2>{x[done], x[done + 1]});
    x[done] = powers[0];
    x[done + 1] = powers[1];
  }
#endif
  for (; done < count; ++done) x[done] = power_of(x[done]);
}

/// For a set whose largest element, or NaN if it has one, is not finite.
inline void softmax_of_specials(const StridedSet<double>& set, double largest, SoftmaxSpecials specials,
                                double* y, std::int64_t start, UnsteadyOutputs& unsteady) {
  using Specials = SoftmaxSpecials;
  const bool spares_others =
      largest != -HUGE_VAL && (specials == Specials::unsteady || specials == Specials::only_nan_unsteady);
  for (std::int64_t term = 0; term < set.count; ++term) {
    const std::int64_t position = start + term * set.stride;
    const bool is_spared = spares_others && set[term] < HUGE_VAL;
    const bool is_zero = is_spared && specials == Specials::only_nan_unsteady && !is_nan(largest);
    y[position] = specials == Specials::unread ? 1 : is_zero ? 0 : std::nan("");
    if (specials == Specials::all_unsteady || (is_spared && !is_zero)) unsteady.mark(position);
  }
}

inline void softmax_sets(const double* x, const SetLayout& layout, const SetSoftmax& softmax, double* y,
                         UnsteadyOutputs& unsteady, const ParallelFor& parallel_for) {
  constexpr std::int64_t steps_per_term = 32;
  constexpr std::int64_t chunk = 64;
  const std::int64_t terms = layout.terms;
  const std::int64_t inner = layout.inner;
  const auto normalize = [&](std::int64_t start) {
    const StridedSet<double> set = {x + start, terms, inner};
    double largest = -HUGE_VAL;
    for (std::int64_t term = 0; term < terms; ++term)
      largest = rules::MaxNanOrFirst::apply(largest, set[term]);
    if (!std::isfinite(largest))
      return softmax_of_specials(set, largest, softmax.specials, y, start, unsteady);

    double total = 0;
    for (std::int64_t first = 0; first < terms; first += chunk) {
      const std::int64_t count = terms - first < chunk ? terms - first : chunk;
      double powers[chunk];
      for (std::int64_t term = 0; term < count; ++term)
        powers[term] = rules::MaxOrFirst::apply(set[first + term] - largest, softmax.least_exponent);
      exponentiate_all(powers, count);
      for (std::int64_t term = 0; term < count; ++term) {
        y[start + (first + term) * inner] = powers[term];
        total += unfused(powers[term]);
      }
    }
    for (std::int64_t term = 0; term < terms; ++term) y[start + term * inner] /= total;
  };
  share_out(parallel_for, layout.outer * inner, terms * steps_per_term,
            [&](std::int64_t begin, std::int64_t end) {
              for (std::int64_t set = begin; set < end; ++set)
                normalize(set / inner * terms * inner + set % inner);
            });
}

}  // namespace detail
OPSEM_END_NAMESPACE
