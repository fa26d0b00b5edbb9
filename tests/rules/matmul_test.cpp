// The shape of a matrix product, against NumPy's manual and a model that works on lists of dims.
#include "opsem/rules/matmul.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

namespace opsem::test::rules_matmul {
namespace {

using Dims = std::vector<std::int64_t>;
constexpr std::int64_t any = unknown_dim;

static_assert(matmul_shape({9, 5, 7, 4}, {9, 5, 4, 3}).shape == Shape{9, 5, 7, 3});
static_assert(matmul_shape({2}, {2}).shape == Shape{});
static_assert(matmul_shape({4, 2}, {3, 4}, {true, true}).shape == Shape{2, 3});
static_assert(!matmul_shape({2}, {}) && !matmul_shape({}, Shape::unranked()));
static_assert(!matmul_shape({1, 2, 3}, {5, 3, 4}, {}, &broadcast_none));

static_assert(matmul_shape({any, 1, 2, any}, {5, 3, 4}).shape == Shape{any, 5, 2, 4});
static_assert(matmul_shape({any, 2, any}, {5, 3, 4}).terms == 3);
static_assert(matmul_shape(Shape::unranked(), {3, 4}).shape == Shape::unranked());
static_assert(matmul_shape(Shape::unranked(), {3, 4}).terms == 3);

static_assert(broadcast_unchecked({2, 1}, {3}).shape == Shape{2, 1});
static_assert(broadcast_unchecked({2, 1, 2}, {0, 3, 5}).shape == Shape{0, 3, 5});

/// Every list of up to `rank` dims from 0 to 2.
std::vector<Dims> all_dims(std::size_t rank) {
  std::vector<Dims> all = {{}};
  for (std::size_t next = 0; all[next].size() < rank; ++next) {
    for (const std::int64_t dim : {0, 1, 2}) {
      Dims longer = all[next];
      longer.push_back(dim);
      all.push_back(longer);
    }
  }
  return all;
}

/// Works from the last axis backwards.
std::optional<Dims> modelled(Dims a, Dims b, MatMulTransposes transposes) {
  if (a.empty() || b.empty()) return std::nullopt;
  std::reverse(a.begin(), a.end());
  std::reverse(b.begin(), b.end());
  if (transposes.a && a.size() > 1) std::swap(a[0], a[1]);
  if (transposes.b && b.size() > 1) std::swap(b[0], b[1]);
  if (a[0] != b[b.size() > 1 ? 1 : 0]) return std::nullopt;
  Dims result;
  if (b.size() > 1) result.push_back(b[0]);
  if (a.size() > 1) result.push_back(a[1]);
  for (std::size_t axis = 2; axis < std::max(a.size(), b.size()); ++axis) {
    const std::int64_t left = axis < a.size() ? a[axis] : 1;
    const std::int64_t right = axis < b.size() ? b[axis] : 1;
    if (left != right && left != 1 && right != 1) return std::nullopt;
    result.push_back(left == 1 ? right : left);
  }
  return Dims(result.rbegin(), result.rend());
}

TEST_CASE("matmul_shape agrees with the model on all small shapes") {
  const std::vector<Dims> shapes = all_dims(4);
  int wrong = 0;
  int valid = 0;
  for (const Dims& a : shapes) {
    for (const Dims& b : shapes) {
      for (const MatMulTransposes transposes : {MatMulTransposes{}, {true, false}, {false, true}}) {
        const MatMulShape got = matmul_shape(Shape::of(a), Shape::of(b), transposes);
        const std::optional<Dims> want = modelled(a, b, transposes);
        wrong += (want ? got && got.shape == Shape::of(*want) : !got) ? 0 : 1;
        valid += want ? 1 : 0;
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(valid > 5000);
}

TEST_CASE("broadcast_source repeats along the axes that stretch") {
  const auto sources = [](const Shape& operand) {
    Dims found;
    for (std::int64_t position = 0; position < 12; ++position)
      found.push_back(broadcast_source(position, {2, 3, 2}, operand));
    return found;
  };
  CHECK(sources({2, 1, 2}) == Dims{0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3});
  CHECK(sources({1, 3, 1}) == Dims{0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2});
}

}  // namespace
}  // namespace opsem::test::rules_matmul
