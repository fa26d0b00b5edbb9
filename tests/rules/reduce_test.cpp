#include "opsem/rules/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/rules/winner.hpp"

namespace opsem::test::rules_reduce {
namespace {

constexpr ReducedAxes outer_axes = reduced_axes({0, -1}, 3, NoAxes::reduce_all).axes;
static_assert(reduced_shape({2, 3, 4}, outer_axes, false) == Shape{3});
static_assert(reduced_shape({unknown_dim, unknown_dim, 4}, outer_axes, true) == Shape{1, unknown_dim, 1});
static_assert(reduced_count({2, unknown_dim, 4}, outer_axes) == 8);
static_assert(reduced_count({unknown_dim, 3, 4}, outer_axes) == unknown_dim);
static_assert(reduced_count({unknown_dim, 3, 0}, outer_axes) == 0);
static_assert(reduced_axes({}, max_rank, NoAxes::reduce_all).axes.has(max_rank - 1));
static_assert(reduced_axes({}, 3, NoAxes::reduce_none).axes == ReducedAxes());
static_assert(reduced_axes({0, INT64_MIN, 7}, 3, NoAxes::reduce_all).out_of_range == INT64_MIN);
static_assert(merged_axes({2, 1, 4}, outer_axes, false).shape == Shape{2, 1, 4});
static_assert(merged_axes({2, 1, 4}, outer_axes, true).shape == Shape{8});

constexpr int ties[] = {1, 5, 0, 5, 0};
static_assert(winner_of(ties, 5, 1, {})->index == 1);
static_assert(winner_of(ties, 5, 1, {Extreme::smallest, TieWinner::last})->index == 4);
static_assert(winner_of(ties, 3, 2, {})->value == 1);
static_assert(!winner_of(ties, 0, 1, {}));
static_assert(winner_of(ties, 0, 1, {}, std::optional(-9))->value == -9);

TEST_CASE("a list of axes reads as the set of its remainders") {
  constexpr int rank = 3;
  for (std::int64_t first = -5; first <= 5; ++first) {
    for (std::int64_t second = -5; second <= 5; ++second) {
      std::set<std::int64_t> named;
      int in_range = 0;
      for (const std::int64_t axis : {first, second}) {
        if (axis < -rank || axis >= rank) continue;
        named.insert((axis + rank) % rank);
        ++in_range;
      }
      const ListedAxes listed = reduced_axes({first, second}, rank, NoAxes::reduce_all);
      for (int axis = 0; axis < rank; ++axis) CHECK(listed.axes.has(axis) == (named.count(axis) == 1));
      CHECK(listed.out_of_range.has_value() == (in_range < 2));
      CHECK(listed.has_repeats == (in_range == 2 && named.size() == 1));
      CHECK(listed.has_negatives == (std::min(first, second) < 0));
    }
  }
}

TEST_CASE("each treatment of NaN picks what its description says, in every set of four") {
  const double values[] = {-HUGE_VAL, -0.0, 0.0, 2, std::nan("")};
  const auto is_nan = [](double x) { return std::isnan(x); };
  const auto nan_lowest = [](double a, double b) { return std::isnan(a) ? !std::isnan(b) : a < b; };
  for (int code = 0; code < 625; ++code) {
    const std::vector<double> set = {values[code % 5], values[code / 5 % 5], values[code / 25 % 5],
                                     values[code / 125]};
    const auto index = [&](TieWinner tie, NanRank nan, std::optional<double> seed = std::nullopt) {
      return winner_of(set.data(), 4, 1, {Extreme::largest, tie, nan}, seed)
          .value_or(Winner<double>{0, -1})
          .index;
    };
    const auto first_nan = std::find_if(set.begin(), set.end(), is_nan);
    const auto last_nan = std::find_if(set.rbegin(), set.rend(), is_nan);
    const auto largest_number = std::max_element(set.begin(), set.end(), nan_lowest);
    const auto largest_after_nan = std::max_element(set.rbegin(), last_nan);

    CHECK(index(TieWinner::first, NanRank::wins) ==
          (first_nan != set.end() ? first_nan : largest_number) - set.begin());
    CHECK(index(TieWinner::last, NanRank::wins) ==
          set.rend() - 1 - (last_nan != set.rend() ? last_nan : largest_after_nan));
    CHECK(index(TieWinner::first, NanRank::unordered) == (is_nan(set[0]) ? 0 : largest_number - set.begin()));
    CHECK(index(TieWinner::first, NanRank::unordered, -9.0) ==
          (*largest_number > -9 ? largest_number - set.begin() : 0));
    CHECK(index(TieWinner::last, NanRank::restarts) == set.rend() - 1 - largest_after_nan);
  }
}

TEST_CASE("a subnormal beats zero unless it is said to tie") {
  CHECK(takes_lead(0x1p-140F, 0.0F, {}));
  CHECK(!takes_lead(0x1p-140F, 0.0F, {Extreme::largest, TieWinner::first, NanRank::wins, true}));
  CHECK(takes_lead(0x1p-126F, 0.0F, {Extreme::largest, TieWinner::first, NanRank::wins, true}));
}

}  // namespace
}  // namespace opsem::test::rules_reduce
