// The shape of a matrix product. Dims and ranks may be unknown.
#pragma once

#include <cstdint>
#include <string_view>

#include "opsem/rules/broadcast.hpp"

OPSEM_BEGIN_NAMESPACE

/// Which operands have their last two axes swapped first. That does nothing to a 1-d operand.
struct MatMulTransposes {
  bool a = false;
  bool b = false;
};

/// `batches.shape` products of [rows, terms] by [terms, columns].
struct MatMulShape {
  constexpr explicit operator bool() const { return violation.empty(); }

  /// The part of the rule that was broken. If there is one, only `batches` may be set, to say the same.
  std::string_view violation = {};

  Shape shape = {};        ///< of the result
  Broadcast batches = {};  ///< of the dims before the last two: x stands for a, and y for b
  std::int64_t rows = unknown_dim;
  std::int64_t terms = unknown_dim;
  std::int64_t columns = unknown_dim;
};

using BatchBroadcast = Broadcast (*)(const Shape& a, const Shape& b);

/// How Paddle infers batch dims, which never fails: those of the operand of higher rank, whatever the other's
/// are. Between equal ranks a 0 wins, and else the larger dim.
constexpr Broadcast broadcast_unchecked(const Shape& x, const Shape& y) {
  if (!x.has_rank() || !y.has_rank()) return detail::all_of_shape(Shape::unranked());
  const auto join = [&](std::int64_t a, std::int64_t b) -> std::int64_t {
    if (x.rank() != y.rank()) return x.rank() > y.rank() ? a : b;
    if (a == 0 || b == 0) return 0;
    return a == unknown_dim || b == unknown_dim ? unknown_dim : a > b ? a : b;
  };
  const int offset = detail::rank_difference(x, y);
  return detail::align(x, x.rank() < y.rank() ? offset : 0, y, x.rank() < y.rank() ? 0 : offset, join, {});
}

/// NumPy's matmul: [...,M,K] by [...,K,N] gives [...,M,N]. A 1-d a is one row and a 1-d b one column, and the
/// result lacks that axis. `broadcast` joins the batch dims.
constexpr MatMulShape matmul_shape(const Shape& a, const Shape& b, MatMulTransposes transposes = {},
                                   BatchBroadcast broadcast = &broadcast_numpy) {
  if (a == Shape() || b == Shape()) return {"an operand cannot be 0-d"};
  // `from_end` is 1 or 2. A vector's one dim is its terms.
  const auto outer_dim = [](const Shape& shape, int from_end) {
    return !shape.has_rank() ? unknown_dim : shape.rank() == 1 ? 1 : shape[shape.rank() - from_end];
  };
  const auto inner_dim = [&](const Shape& shape, int from_end) {
    return shape.rank() == 1 ? shape[0] : outer_dim(shape, from_end);
  };
  const auto batch_dims = [](const Shape& shape) {
    return shape.has_rank() ? detail::part_of(shape, 0, shape.rank() - 2) : shape;
  };

  const auto terms =
      detail::unify_dims(inner_dim(a, transposes.a ? 2 : 1), inner_dim(b, transposes.b ? 1 : 2));
  if (!terms) return {"the inner dims must be equal"};
  const Broadcast batches = broadcast(batch_dims(a), batch_dims(b));
  if (!batches) return {batches.violation, {}, batches};

  MatMulShape product = {{},      batches.shape,
                         batches, outer_dim(a, transposes.a ? 1 : 2),
                         *terms,  outer_dim(b, transposes.b ? 2 : 1)};
  if (a.rank() > 1) product.shape.push_back(product.rows);
  if (b.rank() > 1) product.shape.push_back(product.columns);
  if (!a.has_rank() || !b.has_rank()) product.shape = Shape::unranked();
  return product;
}

/// The row-major position in `operand` that feeds a position of `shape`. Both are static, non-empty and of
/// one rank.
constexpr std::int64_t broadcast_source(std::int64_t position, const Shape& shape, const Shape& operand) {
  std::int64_t source = 0;
  std::int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0 && position > 0; --axis) {
    source += position % shape[axis] % operand[axis] * stride;
    stride *= operand[axis];
    position /= shape[axis];
  }
  return source;
}

namespace detail {

/// A batch dim of 1 meets one of 0. One matrix b that adds no axis does not count, as a's rows then fold into
/// one matrix.
constexpr bool empty_batch_stretches(const MatMulShape& product, const Shape& a, const Shape& b) {
  const Broadcast& batches = product.batches;
  if (element_count(batches.y) == 1 && a.rank() >= b.rank() && b.rank() >= 2) return false;
  for (int axis = 0; axis < batches.shape.rank(); ++axis) {
    if (batches.shape[axis] == 0 && (batches.x[axis] == 1 || batches.y[axis] == 1)) return true;
  }
  return false;
}

/// What a message puts before a violation.
constexpr std::string_view place_of_violation(const MatMulShape& product) {
  return product.batches ? "" : "of the batch dims, ";
}

}  // namespace detail

OPSEM_END_NAMESPACE
