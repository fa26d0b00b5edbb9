#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/core/text.hpp"
#include "opsem/rules/pad.hpp"
#include "opsem/rules/rearrange.hpp"

namespace opsem::test::rules_layout {
namespace {

static_assert(pad_source(-1, 3, PadMode::reflect) == 1 && pad_source(-1, 3, PadMode::symmetric) == 0);
static_assert(!pad_source(3, 3, PadMode::constant) && !pad_source(0, 0, PadMode::edge));
static_assert(reshaped({unknown_dim, 3, 4}, {0, -1}, ReshapeZero::copies_dim).shape ==
              Shape{unknown_dim, 12});
static_assert(transposed({2, 3, 4}, {1, 2, 0}).shape == Shape{3, 4, 2});
static_assert(unsqueezed({3, 4, 5}, {0, 4}).shape == Shape{1, 3, 4, 5, 1});

/// Steps out from element 0 one position at a time, turning or jumping at the ends.
std::int64_t stepped_to(std::int64_t position, std::int64_t length, PadMode mode) {
  std::int64_t index = 0;
  std::int64_t step = position < 0 ? -1 : 1;
  for (std::int64_t left = position * step; left > 0; --left) {
    if (index + step >= 0 && index + step < length) {
      index += step;
    } else if (mode == PadMode::wrap) {
      index = length - 1 - index;
    } else if (mode != PadMode::edge) {
      step = -step;
      if (mode == PadMode::reflect && length > 1) index += step;
    }
  }
  return index;
}

std::string outcome(const Rearranged& result) {
  return result ? detail::concat(result.shape) : std::string(name_of(result.fault));
}

TEST_CASE("each position of a pad's run has the source that stepping there finds") {
  for (const PadMode mode : {PadMode::edge, PadMode::reflect, PadMode::symmetric, PadMode::wrap}) {
    for (std::int64_t length = 1; length <= 5; ++length) {
      for (std::int64_t position = -17; position <= 22; ++position) {
        const PadRun run = pad_run(position, length, mode);
        REQUIRE(run.count > 0);
        for (std::int64_t index = 0; index < std::min<std::int64_t>(run.count, 30); ++index)
          CHECK(run.source.value_or(-1) + index * run.step == stepped_to(position + index, length, mode));
      }
    }
  }
}

TEST_CASE("the constant's run ends where the elements begin") {
  CHECK(pad_run(-4, 3, PadMode::constant).count == 4);
  CHECK(pad_source(2, 3, PadMode::constant) == 2);
  CHECK(AxisPads{-2, 4}.padded_length(3) == 5);
  CHECK(AxisPads{-2, 4}.kept_length(3) == 1);
}

TEST_CASE("a reshape with an unknown dim agrees with every size that the dim can take") {
  const std::vector<std::vector<std::int64_t>> targets = {
      {0, -1}, {-1, 0}, {0, 0, -1}, {-1, 4}, {0, 5, -1}, {0, 2, -1}, {24}, {7}, {-1}, {0, 6, 4}};
  for (const auto& target : targets) {
    for (int open = 0; open < 3; ++open) {
      Shape input = {2, 6, 4};
      input[open] = unknown_dim;
      const Rearranged inferred = reshaped(input, target, ReshapeZero::copies_dim);
      for (input[open] = 0; input[open] <= 15; ++input[open]) {
        const Rearranged exact = reshaped(input, target, ReshapeZero::copies_dim);
        if (!exact) continue;
        REQUIRE(inferred);
        CHECK(element_count(exact.shape) == element_count(input));
        for (int axis = 0; axis < exact.shape.rank(); ++axis)
          CHECK((inferred.shape[axis] == unknown_dim || inferred.shape[axis] == exact.shape[axis]));
      }
    }
  }
}

TEST_CASE("a reshape names its fault") {
  CHECK(outcome(reshaped({2, 3}, {-1, -1})) == "only one dim can be -1");
  CHECK(outcome(reshaped({2, 3}, {-2, 3})) == "a dim is below -1");
  CHECK(outcome(reshaped({6}, {0, 0}, ReshapeZero::copies_dim)) == "a 0 has no dim to copy");
  CHECK(outcome(reshaped({unknown_dim, 4}, {7})) == "the number of elements would change");
  CHECK(outcome(reshaped({0}, {INT64_MAX, 2, -1})) == "the number of elements overflows");
  CHECK(outcome(reshaped(Shape::unranked(), {0, 2, -1}, ReshapeZero::copies_dim)) == "[?,2,?]");
}

TEST_CASE("an order and its inverse give the shape back") {
  const Shape shape = {2, unknown_dim, 0, 5};
  std::vector<std::int64_t> order = {0, 1, 2, 3};
  do {
    std::vector<std::int64_t> inverse(4);
    for (std::size_t axis = 0; axis < 4; ++axis)
      inverse[static_cast<std::size_t>(order[axis])] = static_cast<std::int64_t>(axis) - 4;
    CHECK(transposed(transposed(shape, order).shape, inverse).shape == shape);
  } while (std::next_permutation(order.begin(), order.end()));
  CHECK(outcome(transposed({2, 3}, {1, -1})) == "an axis is repeated");
  CHECK(outcome(transposed({2, 3}, {INT64_MIN, 0})) == "an axis is out of range");
  CHECK(outcome(transposed(Shape::unranked(), {1, 0})) == "[?,?]");
}

TEST_CASE("new axes count in the output, or in turn") {
  CHECK(outcome(unsqueezed({2, 3}, {2, 1})) == "[2,1,1,3]");
  CHECK(outcome(unsqueezed({2, 3}, {2, 1}, UnsqueezeAxes::in_turn)) == "[2,1,3,1]");
  CHECK(outcome(unsqueezed({2, 3}, {0, 0})) == "an axis is repeated");
  CHECK(outcome(unsqueezed({2, 3}, {0, 0}, UnsqueezeAxes::in_output_merged)) == "[1,2,3]");
  for (const auto counting : {UnsqueezeAxes::in_output, UnsqueezeAxes::in_turn})
    CHECK(unsqueezed(detail::unknown_dims(max_rank), {-1}, counting).shape.too_deep());
}

}  // namespace
}  // namespace opsem::test::rules_layout
