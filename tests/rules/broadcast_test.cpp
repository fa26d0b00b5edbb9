#include "opsem/rules/broadcast.hpp"

#include <string>

#include "opsem/core/text.hpp"

#include "support/answers.hpp"

namespace opsem::test::rules_broadcast {
namespace {

constexpr std::int64_t any_dim = unknown_dim;

static_assert(broadcast_paddle({2, 3, 4, 5}, {3, 4}, 1).y == Shape{1, 3, 4, 1});
static_assert(broadcast_pdpd({2, 3, 4, 5}, {3, 4}, 1).y == Shape{1, 3, 4, 1});

std::string result(const Broadcast& broadcast) {
  return broadcast ? to_string(broadcast.shape) : std::string(broadcast.violation);
}

TEST_CASE("without broadcasting, shapes must be equal") {
  CHECK(result(broadcast_none({2, any_dim}, {any_dim, 3})) == "[2,3]");
  CHECK(result(broadcast_none({1}, {})) == "the shapes must be equal");
  CHECK(result(broadcast_none({0}, {1})) == "the shapes must be equal");
  CHECK(result(broadcast_none(Shape::unranked(), {4})) == "[4]");
}

TEST_CASE("NumPy's rule lines up the last dims") {
  CHECK(result(broadcast_numpy({2, 1, 4}, {3, 1})) == "[2,3,4]");
  CHECK(result(broadcast_numpy({}, {})) == "[]");
  CHECK(result(broadcast_numpy({0, 1}, {1, 3})) == "[0,3]");
  CHECK(result(broadcast_numpy({0}, {2})) == "aligned dims must be equal, or one of them 1");
  CHECK(result(broadcast_numpy({any_dim, any_dim, any_dim}, {1, 3, any_dim})) == "[?,3,?]");
  CHECK(result(broadcast_numpy({2}, Shape::unranked())) == "[*]");
}

TEST_CASE("in one direction, only y stretches") {
  CHECK(result(broadcast_unidirectional({2, 3}, {1})) == "[2,3]");
  CHECK(result(broadcast_unidirectional({0, 3}, {})) == "[0,3]");
  CHECK(result(broadcast_unidirectional({2, 1}, {3})) == "each dim of y must equal x's, or be 1");
  CHECK(result(broadcast_unidirectional({3}, {1, 3})) == "y's rank must not exceed x's");
  CHECK(result(broadcast_unidirectional({2, 3}, Shape::unranked())) == "[2,3]");
}

TEST_CASE("an absent axis lines up the last dims") {
  CHECK(broadcast_paddle({2, 3, 4}, {3, 4}).y == Shape{1, 3, 4});
  CHECK(broadcast_pdpd({2, 3, 4}, {3, 4}).y == Shape{1, 3, 4});
  CHECK(result(broadcast_paddle({2, 3}, {})) == "[2,3]");
  CHECK(result(broadcast_pdpd({2, 0}, {})) == "[2,0]");
}

TEST_CASE("PDPD is not Paddle's rule") {
  CHECK(result(broadcast_paddle({2, 1, 4}, {3}, 1)) == "[2,3,4]");
  CHECK(result(broadcast_pdpd({2, 1, 4}, {3}, 1)) == "no dim of y may exceed x's");
  CHECK(broadcast_paddle({3}, {2, 3, 4}, 1).x == Shape{1, 3, 1});
  CHECK(result(broadcast_pdpd({3}, {2, 3, 4}, 1)) == "y's rank must not exceed x's");
  CHECK(result(broadcast_paddle({2, 3}, {2, 3}, 7)) == "[2,3]");
  CHECK(result(broadcast_pdpd({2, 3}, {2, 3}, 7)) == Mentions{"the axis must be -1"});
}

TEST_CASE("any axis gets an answer") {
  for (const std::int64_t axis : {INT64_MIN, std::int64_t{-9}, std::int64_t{3}, INT64_MAX}) {
    CHECK_FALSE(broadcast_paddle({2, 3, 4}, {3}, axis));
    CHECK_FALSE(broadcast_pdpd({2, 3, 4}, {3}, axis));
  }
}

}  // namespace
}  // namespace opsem::test::rules_broadcast
