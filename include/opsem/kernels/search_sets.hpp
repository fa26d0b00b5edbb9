// The maximum or minimum of each set, or its index, as a fold for `fold_sets`.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "opsem/kernels/fold_sets.hpp"
#include "opsem/rules/extremum.hpp"
#include "opsem/rules/hazard_tests.hpp"
#include "opsem/rules/winner.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Which elements could take the winner's place if a vector loop met them in another order.
struct SetRivals {
  bool zeros = false;   ///< other values that tie with it
  bool nan = false;     ///< a NaN, or a number if the winner is NaN
  bool bit_31 = false;  ///< integers that a comparison of the low halves as signed would put first
};

template <class T>
struct SetSearch {
  Contest contest;
  std::optional<T> seed;
  bool gives_index = false;
  bool flushes_winner = false;
  SetRivals rivals;
};

/// Finds the extreme number in any order. Only a set on which conventions differ goes to `winner_of`.
template <class T>
class SearchFold {
 public:
  struct Lanes {
    Lanes() {
      for (T& key : keys) key = has_floats<T> ? -Limits::infinity() : Limits::lowest();
    }

    T keys[fold_width];
    T nans[fold_width] = {};
  };

  SearchFold(const SetSearch<T>& search, void* results, UnsteadyOutputs& unsteady)
      : search_(search),
        reversal_(search.contest.extreme == Extreme::smallest ? T(-1) : T(has_floats<T> ? 1 : 0)),
        results_(results),
        unsteady_(unsteady) {}

  OPSEM_INLINE void absorb(Lanes& lanes, const T* x, int width) const {
    for (int lane = 0; lane < width; ++lane) {
      lanes.keys[lane] = rules::MaxOrFirst::apply(lanes.keys[lane], key_of(x[lane]));
      if constexpr (has_floats<T>) lanes.nans[lane] += is_nan(x[lane]) ? T{1} : T{0};
    }
  }

  static void merge(Lanes& lanes, int into, int from) {
    lanes.keys[into] = rules::MaxOrFirst::apply(lanes.keys[into], lanes.keys[from]);
    lanes.nans[into] += lanes.nans[from];
  }

  void finish(const Lanes& lanes, int lane, const StridedSet<T>& set, std::int64_t position) const {
    Winner<T> winner = {key_of(lanes.keys[lane]), 0};
    bool is_plain = lanes.nans[lane] == 0 && !search_.rivals.bit_31 && set.count > 0;
    if constexpr (has_floats<T>) is_plain = is_plain && std::isnormal(winner.value);
    if (!is_plain || (search_.seed && lanes.keys[lane] <= key_of(*search_.seed))) {
      winner = decide(set, position);
    } else if (search_.gives_index) {
      const bool from_end = search_.contest.tie == TieWinner::last;
      winner.index = from_end ? set.count - 1 : 0;
      while (set[winner.index] != winner.value) winner.index += from_end ? -1 : 1;
    }
    if (search_.gives_index) {
      static_cast<std::int64_t*>(results_)[position] = winner.index;
    } else {
      static_cast<T*>(results_)[position] = winner.value;
    }
  }

 private:
  using Limits = std::numeric_limits<T>;

  /// Its own inverse. The winner has the largest key.
  T key_of(T value) const {
    if constexpr (has_floats<T>) {
      return value * reversal_;
    } else {
      return value ^ reversal_;
    }
  }

  bool is_rival(T element, T winner) const {
    const SetRivals& rivals = search_.rivals;
    if constexpr (has_floats<T>) {
      if (is_nan(element) || is_nan(winner)) return rivals.nan && is_nan(element) != is_nan(winner);
      const bool flushes = search_.contest.subnormals_tie_with_zero;
      // A vector loop flushes the winner even where the plain one keeps it.
      if (rivals.zeros && flushes && !search_.flushes_winner && flushed(winner) != winner) return true;
      const bool ties = flushes ? flushed(element) == flushed(winner) : element == winner;
      return rivals.zeros && ties && (element != winner || has_sign_bit(element) != has_sign_bit(winner));
    } else {
      return rivals.bit_31 && rules::OnlyBit31Orders::apply(element, winner);
    }
  }

  OPSEM_NOINLINE Winner<T> decide(const StridedSet<T>& set, std::int64_t position) const {
    Winner<T> winner =
        winner_of(set.first, set.count, set.stride, search_.contest, search_.seed).value_or(Winner<T>{});
    bool has_rival = false;
    for (std::int64_t term = 0; term < set.count && !has_rival; ++term)
      has_rival = is_rival(set[term], winner.value);
    if (has_rival) unsteady_.mark(position);
    if constexpr (has_floats<T>) {
      if (search_.flushes_winner) winner.value = flushed(winner.value);
    }
    return winner;
  }

  SetSearch<T> search_;
  T reversal_;
  void* results_;
  UnsteadyOutputs& unsteady_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
