// The slice and index rules, against definitions that walk the axis an element at a time.
#include "opsem/rules/index.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/rules/slice.hpp"

namespace opsem::test::rules_index {
namespace {

using Elements = std::vector<std::int64_t>;

static_assert(slice_as_python(3, -9, -10, -1).count == 0 && slice_starting_inside(3, -9, -10, -1).count == 1);
static_assert(slice_as_python(INT64_MAX, INT64_MIN, INT64_MAX).count == INT64_MAX);
static_assert(slice_as_python(INT64_MAX, INT64_MAX, INT64_MIN, -1).count == INT64_MAX);
static_assert(slice_as_python(INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN).count == 1);
static_assert(slice_as_python(5, 0, 5, 0).count == 0);
static_assert(resolve_index(3, -1, NegativeIndex::from_the_end) == 2);

Elements elements_of(const SliceRange& range) {
  Elements elements;
  for (std::int64_t each = 0; each < range.count; ++each) elements.push_back(range.first + each * range.step);
  return elements;
}

/// Every `step`th of the elements that lie from `start` up to `stop`. Nothing is clamped.
Elements filtered(std::int64_t length, std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (start < 0) start += length;
  if (stop < 0) stop += length;
  Elements kept;
  std::int64_t seen = 0;
  for (std::int64_t turn = 0; turn < length; ++turn) {
    const std::int64_t at = step > 0 ? turn : length - 1 - turn;
    const bool is_between = step > 0 ? start <= at && at < stop : stop < at && at <= start;
    if (is_between && seen++ % step == 0) kept.push_back(at);
  }
  return kept;
}

/// The steps of the ONNX text, for a step that is small.
Elements by_the_onnx_text(std::int64_t length, std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (length == 0) return {};
  const std::int64_t back = step < 0 ? 1 : 0;
  start = std::clamp<std::int64_t>(start < 0 ? start + length : start, 0, length - back);
  stop = std::clamp<std::int64_t>(stop < 0 ? stop + length : stop, -back, length - back);
  Elements kept;
  for (std::int64_t at = start; step > 0 ? at < stop : at > stop; at += step) kept.push_back(at);
  return kept;
}

TEST_CASE("each slice rule meets its definition, at every bound near the axis and at the extremes") {
  Elements bounds = {INT64_MIN, INT64_MIN + 1, INT32_MIN, INT32_MAX - 1, INT32_MAX, INT64_MAX - 1, INT64_MAX};
  for (std::int64_t bound = -7; bound <= 7; ++bound) bounds.push_back(bound);
  for (const std::int64_t length : {0, 1, 2, 5}) {
    for (const std::int64_t start : bounds) {
      for (const std::int64_t stop : bounds) {
        for (const std::int64_t step : bounds) {
          if (step == 0) continue;
          INFO(length, ": ", start, ", ", stop, ", ", step);
          const Elements python = filtered(length, start, stop, step);
          REQUIRE(elements_of(slice_as_python(length, start, stop, step)) == python);
          if (step < INT32_MIN || step > INT32_MAX) continue;
          REQUIRE(elements_of(
                      slice_with_wrapping_count(length, start, stop, step).value_or(SliceRange{-1, 1, 1})) ==
                  python);
          REQUIRE(elements_of(slice_starting_inside(length, start, stop, step)) ==
                  by_the_onnx_text(length, start, stop, step));
          const bool is_open = step < 0 && (stop == INT32_MAX || stop == INT64_MAX);
          REQUIRE(elements_of(slice_open_at_int_max(length, start, stop, step)) ==
                  by_the_onnx_text(length, start, is_open ? -length - 1 : stop, step));
        }
      }
    }
  }
}

TEST_CASE("a wrapping count gives what PyTorch and Paddle gave for the largest steps") {
  const auto count = [](std::int64_t length, std::int64_t start, std::int64_t stop, std::int64_t step) {
    return slice_with_wrapping_count(length, start, stop, step).value_or(SliceRange{0, 1, -1}).count;
  };
  CHECK(count(3, 0, 3, INT64_MAX - 2) == 1);
  CHECK(count(3, 0, 3, INT64_MAX - 1) == -1);
  CHECK(count(3, 0, 1, INT64_MAX) == 1);
  CHECK(count(5, 0, 5, INT64_MAX) == 0);
  CHECK(count(3, 2, INT64_MIN, INT64_MIN) == 0);
  CHECK(count(3, 2, INT64_MIN, -INT64_MAX) == -1);
}

TEST_CASE("an unclamped slice lies wholly on the axis") {
  for (std::int64_t start = -2; start < 6; ++start) {
    for (std::int64_t count = -2; count < 6; ++count)
      CHECK(slice_unclamped(3, start, count).has_value() == (start >= 0 && count >= 0 && start + count <= 3));
  }
  CHECK(elements_of(slice_unclamped(5, 1, 2).value_or(SliceRange())) == Elements{1, 2});
  CHECK_FALSE(slice_unclamped(3, 1, INT64_MAX));
  CHECK_FALSE(slice_unclamped(3, INT64_MIN, 1));
}

TEST_CASE("an index goes round once at most") {
  const Elements indices = {INT64_MIN, -4, -3, -1, 0, 2, 3, INT64_MAX};
  Elements wrapped;
  Elements strict;
  Elements clamped;
  for (const std::int64_t index : indices) {
    wrapped.push_back(resolve_index(3, index, NegativeIndex::from_the_end).value_or(-1));
    strict.push_back(resolve_index(3, index, NegativeIndex::out_of_range).value_or(-1));
    clamped.push_back(clamp_index(3, index));
    CHECK_FALSE(resolve_index(0, index, NegativeIndex::from_the_end));
  }
  CHECK(wrapped == Elements{-1, -1, 0, 2, 0, 2, -1, -1});
  CHECK(strict == Elements{-1, -1, -1, -1, 0, 2, -1, -1});
  CHECK(clamped == Elements{0, 0, 0, 2, 0, 2, 2, 2});
}

}  // namespace
}  // namespace opsem::test::rules_index
