// Seeded choices that are the same on every platform, which the distributions of <random> are not.
//
// C++ leaves open the order of a call's arguments and of most operands, so no expression may draw twice,
// except across the items of a braced list, `&&`, `||` and `?:`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "opsem/core/vector.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

using Integers = Vector<std::int64_t>;
using Reals = Vector<double>;

/// SplitMix64.
class Random {
 public:
  /// Each stream of a seed stands alone, so a trial does not depend on those before it.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(mix(seed) + stream)) {}

  std::uint64_t bits() { return mix(state_ += 0x9E3779B97F4A7C15); }

  std::size_t below(std::size_t count) { return count == 0 ? 0 : static_cast<std::size_t>(bits() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  /// Both ends included; `low` if there is nothing between them. They are less than 2^63 apart.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    if (high <= low) return low;
    return low + static_cast<std::int64_t>(bits() % (static_cast<std::uint64_t>(high - low) + 1));
  }

  int small(int low, int high) { return static_cast<int>(between(low, high)); }

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  template <class T>
  T pick(const Vector<T>& items) {
    return items[below(items.size())];
  }

  /// `count` of the numbers below `limit`, in any order.
  Integers distinct(std::int64_t count, std::int64_t limit) {
    Integers all;
    for (std::int64_t number = 0; number < limit; ++number) {
      all.push_back(number);
      std::swap(all.back(), all[below(all.size())]);
    }
    if (count < limit) all.resize(static_cast<std::size_t>(count));
    return all;
  }

 private:
  static std::uint64_t mix(std::uint64_t state) {
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
    return state ^ (state >> 31);
  }

  std::uint64_t state_;
};

}  // namespace detail::hard
OPSEM_END_NAMESPACE
