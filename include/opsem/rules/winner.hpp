// Which element of a set is its maximum or its minimum: ties, NaN, and the empty set.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/rules/flushing.hpp"

OPSEM_BEGIN_NAMESPACE

enum class Extreme : std::uint8_t { largest, smallest };

/// +0 and -0 tie.
enum class TieWinner : std::uint8_t { first, last };

enum class NanRank : std::uint8_t {
  wins,       ///< it beats every number, and ties with another NaN
  unordered,  ///< it takes no lead and gives none up, so it wins only from the first place
  restarts,   ///< it takes the lead, and gives it up to the next element
};

/// The elements meet the leader one by one, in order.
struct Contest {
  Extreme extreme = Extreme::largest;
  TieWinner tie = TieWinner::first;
  NanRank nan = NanRank::wins;
  bool subnormals_tie_with_zero = false;
};

template <class T>
constexpr bool takes_lead(T challenger, T leader, const Contest& contest) {
  if constexpr (std::is_floating_point_v<T>) {
    if (detail::is_nan(challenger) || detail::is_nan(leader)) {
      if (contest.nan != NanRank::wins) return contest.nan == NanRank::restarts;
      return detail::is_nan(challenger) && (!detail::is_nan(leader) || contest.tie == TieWinner::last);
    }
    if (contest.subnormals_tie_with_zero) {
      challenger = detail::flushed(challenger);
      leader = detail::flushed(leader);
    }
  }
  if (challenger == leader) return contest.tie == TieWinner::last;
  return (challenger > leader) == (contest.extreme == Extreme::largest);
}

template <class T>
struct Winner {
  T value;
  std::int64_t index;
};

/// Among `count` elements that lie `stride` apart. A `seed` leads at the start, and has index 0 if it is
/// never beaten; with `NanRank::unordered`, that skips every NaN. Nothing for an empty set without a seed.
template <class T>
constexpr std::optional<Winner<T>> winner_of(const T* first, std::int64_t count, std::int64_t stride,
                                             const Contest& contest, std::optional<T> seed = std::nullopt) {
  if (count == 0 && !seed) return std::nullopt;
  Winner<T> leader = {seed ? *seed : *first, 0};
  for (std::int64_t index = 0; index < count; ++index) {
    if (takes_lead(first[index * stride], leader.value, contest)) leader = {first[index * stride], index};
  }
  return leader;
}

OPSEM_END_NAMESPACE
