// The broadcast rules. Each takes two shapes, whose dims or rank may be unknown, and fails only if no tensors
// of those shapes could satisfy it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/shape.hpp"

OPSEM_BEGIN_NAMESPACE

struct Broadcast {
  constexpr explicit operator bool() const { return violation.empty(); }

  /// The part of the rule that was broken. If there is one, the rest is unset.
  std::string_view violation = {};

  Shape shape = {};  ///< of the result
  Shape x = {};      ///< the shape that x acts as, at the result's rank
  Shape y = {};
  int x_axis = 0;  ///< where x's first dim lies in the result
  int y_axis = 0;

  /// Paddle only: trailing 1s stick out past the result's last dim. They are dropped here, as its kernel
  /// means to; its shape inference writes out of bounds.
  bool overhangs = false;
};

namespace detail {

/// Two dims that must be equal.
constexpr std::optional<std::int64_t> unify_dims(std::int64_t a, std::int64_t b) {
  if (a == unknown_dim) return b;
  return b == unknown_dim || a == b ? std::optional(a) : std::nullopt;
}

/// Two dims of which a 1 stretches.
constexpr std::optional<std::int64_t> stretch_dims(std::int64_t a, std::int64_t b) {
  return a == 1 ? b : b == 1 ? a : unify_dims(a, b);
}

/// `shape` at `axis` among `rank` dims, with 1s around it.
constexpr Shape pad_with_ones(const Shape& shape, int axis, int rank) {
  Shape padded;
  for (int at = -axis; at < rank - axis; ++at) padded.push_back(at >= 0 && at < shape.rank() ? shape[at] : 1);
  return padded;
}

/// Lines the shapes up, and joins each pair of dims with `join`.
template <class Join>
constexpr Broadcast align(const Shape& x, int x_axis, const Shape& y, int y_axis, Join join,
                          std::string_view violation) {
  const int rank = x.rank() > y.rank() ? x.rank() : y.rank();
  Broadcast result = {{}, {}, pad_with_ones(x, x_axis, rank), pad_with_ones(y, y_axis, rank), x_axis, y_axis};
  for (int axis = 0; axis < rank; ++axis) {
    const std::optional<std::int64_t> dim = join(result.x[axis], result.y[axis]);
    if (!dim) return {violation};
    result.shape.push_back(*dim);
  }
  return result;
}

/// Places the operand of lower rank at `axis`; y, if the ranks are equal.
constexpr Broadcast stretch_at(const Shape& x, const Shape& y, int axis) {
  const bool places_x = x.rank() < y.rank();
  return align(x, places_x ? axis : 0, y, places_x ? 0 : axis, stretch_dims,
               "aligned dims must be equal, or one of them 1");
}

constexpr int rank_difference(const Shape& x, const Shape& y) {
  return x.rank() > y.rank() ? x.rank() - y.rank() : y.rank() - x.rank();
}

constexpr Broadcast all_of_shape(const Shape& shape) { return {{}, shape, shape, shape}; }

}  // namespace detail

/// No broadcasting: [1] does not even go with a 0-d tensor.
constexpr Broadcast broadcast_none(const Shape& x, const Shape& y) {
  if (!x.has_rank() || !y.has_rank()) return detail::all_of_shape(x.has_rank() ? x : y);
  constexpr std::string_view violation = "the shapes must be equal";
  return x.rank() == y.rank() ? detail::align(x, 0, y, 0, detail::unify_dims, violation)
                              : Broadcast{violation};
}

/// The last dims line up, and a 1 on either side stretches.
constexpr Broadcast broadcast_numpy(const Shape& x, const Shape& y) {
  if (!x.has_rank() || !y.has_rank()) return detail::all_of_shape(Shape::unranked());
  return detail::stretch_at(x, y, detail::rank_difference(x, y));
}

/// JAX's lax: as NumPy's, but the ranks are equal unless an operand is 0-d.
constexpr Broadcast broadcast_same_rank(const Shape& x, const Shape& y) {
  const bool ranks_agree = x.rank() == y.rank() || x.rank() == 0 || y.rank() == 0;
  return ranks_agree ? broadcast_numpy(x, y) : Broadcast{"the ranks must be equal, or one of them 0"};
}

/// ONNX before opset 7: y lies in x from `axis`, and only y stretches. Without an axis, or if y has one
/// element, the last dims line up.
constexpr Broadcast broadcast_onnx_legacy(const Shape& x, const Shape& y, std::optional<std::int64_t> axis) {
  if (!x.has_rank() || !y.has_rank()) return {{}, x, x, Shape::unranked()};
  const int room = x.rank() - y.rank();
  if (room < 0) return {"y's rank must not exceed x's"};
  const std::int64_t start = axis && element_count(y) != 1 ? *axis : room;
  if (start < 0 || start > room) return {"the axis must leave room for all of y in x"};
  const auto join = [](std::int64_t a, std::int64_t b) {
    return b == 1 || b == unknown_dim ? a : detail::unify_dims(a, b);
  };
  return detail::align(x, 0, y, static_cast<int>(start), join, "each dim of y must equal x's, or be 1");
}

/// As NumPy's, but only y stretches, so the result has x's shape.
constexpr Broadcast broadcast_unidirectional(const Shape& x, const Shape& y) {
  return broadcast_onnx_legacy(x, y, std::nullopt);
}

/// y is one value, of at most that rank. The result has x's shape, even if x is 0-d.
constexpr Broadcast broadcast_single(const Shape& x, const Shape& y, int highest_rank) {
  if (y.rank() > highest_rank || element_count(y).value_or(1) != 1)
    return {"y must be a single value of a rank that the rule allows"};
  return broadcast_unidirectional(x, Shape());
}

/// PRelu's slopes: y is 0-d or [1], or has a value for each index of `axis`. x must then be 2-d or more.
constexpr Broadcast broadcast_channels(const Shape& x, const Shape& y, int axis) {
  if (!x.has_rank() || y.rank() != 1 || y[0] == 1 || y[0] == unknown_dim) return broadcast_single(x, y, 1);
  return x.rank() < 2 ? Broadcast{"only one value goes with a rank below 2"}
                      : broadcast_onnx_legacy(x, y, axis);
}

/// Caffe's Scale and Bias: y's dims equal x's from `axis`, which counts from the end if it is negative. No 1
/// stretches. A 0-d y ignores the axis.
constexpr Broadcast broadcast_caffe(const Shape& x, const Shape& y, std::int64_t axis = 1) {
  if (!x.has_rank() || y.rank() == 0) return broadcast_unidirectional(x, y);
  const std::int64_t start = axis < 0 ? axis + x.rank() : axis;
  if (start < 0 || start > x.rank() - y.rank()) return {"the axis must leave room for all of y in x"};
  for (int at = 0; at < y.rank(); ++at) {
    if (!detail::unify_dims(x[static_cast<int>(start) + at], y[at])) return {"each dim of y must equal x's"};
  }
  return detail::stretch_at(x, y, static_cast<int>(start));
}

/// OpenVINO's PDPD: y lies in x from `axis`, whole, and none of its dims exceeds x's. Axis -1 lines up the
/// last dims. Despite its name this is not Paddle's rule: x never stretches, except that its 1 becomes y's 0.
constexpr Broadcast broadcast_pdpd(const Shape& x, const Shape& y, std::int64_t axis = -1) {
  if (!x.has_rank() || !y.has_rank()) return detail::all_of_shape(Shape::unranked());
  const int room = x.rank() - y.rank();
  if (room < 0) return {"y's rank must not exceed x's"};
  if (axis < -1 || axis > room) return {"the axis must be -1, or leave room for all of y in x"};
  for (int at = 0, start = axis == -1 ? room : static_cast<int>(axis); at < y.rank(); ++at) {
    if (x[start + at] != unknown_dim && y[at] > x[start + at]) return {"no dim of y may exceed x's"};
  }
  return detail::stretch_at(x, y, axis == -1 ? room : static_cast<int>(axis));
}

namespace detail {

constexpr bool may_be_empty(const Shape& shape) { return !shape.is_static() || element_count(shape) == 0; }

constexpr Broadcast paddle_placement(const Shape& x, const Shape& y, std::int64_t axis) {
  const Shape& lower = x.rank() < y.rank() ? x : y;
  const int room = rank_difference(x, y);
  const int rank = lower.rank() + room;
  const std::int64_t start = axis >= 0 ? axis : room + axis + 1;
  if (axis >= rank || axis < -rank || start < 0) return {"the axis must lie within the higher rank"};
  for (int at = rank - static_cast<int>(start); at < lower.rank(); ++at) {
    if (!unify_dims(lower[at], 1))
      return {"from the axis on, there must be room for the operand of lower rank"};
  }
  Broadcast result = stretch_at(x, y, static_cast<int>(start));
  result.overhangs = start > room;
  // Shape inference counts a negative axis from the end; the kernel, which an empty result skips, does not.
  return result && axis < -1 && !may_be_empty(result.shape) ? Broadcast{"the axis must not be below -1"}
                                                            : result;
}

/// Before 2.2, Paddle let any axis through for equal ranks.
constexpr Broadcast broadcast_paddle(const Shape& x, const Shape& y, std::int64_t axis,
                                     bool checks_equal_ranks) {
  if (!x.has_rank() || !y.has_rank()) return all_of_shape(Shape::unranked());
  const Broadcast as_equal = broadcast_none(x, y);
  if (x.rank() != y.rank() || (x.rank() > 0 && (axis == -1 || axis == 0)))
    return paddle_placement(x, y, axis);
  if (as_equal) return as_equal;
  return checks_equal_ranks ? Broadcast{"unequal shapes of equal rank take only axis -1 or 0"}
                            : paddle_placement(x, y, axis);
}

}  // namespace detail

/// Paddle's rule: the operand of lower rank, x or y, is placed at `axis`, and then a 1 on either side
/// stretches. [2,3,4,5] with [3,4] at axis 1 acts as [1,3,4,1]. Axis -1 is NumPy's rule. Equal shapes ignore
/// the axis.
constexpr Broadcast broadcast_paddle(const Shape& x, const Shape& y, std::int64_t axis = -1) {
  return detail::broadcast_paddle(x, y, axis, true);
}

OPSEM_END_NAMESPACE
