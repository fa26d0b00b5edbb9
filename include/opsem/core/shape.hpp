#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>

#include "opsem/core/config.hpp"

namespace opsem {

inline constexpr int max_rank = 32;
inline constexpr std::int64_t unknown_dim = -1;

/// The dims of a tensor, held inline. A dim may be `unknown_dim`, and the rank may be unknown too.
/// `Shape{}` is 0-d. Given more than `max_rank` dims it becomes `too_deep()`, which every operator rejects.
class Shape {
 public:
  constexpr Shape() = default;
  OPSEM_INLINE constexpr Shape(std::initializer_list<std::int64_t> dims) {
    for (const std::int64_t dim : dims) push_back(dim);
  }

  /// From any range of integers.
  template <class Range>
  OPSEM_INLINE static constexpr Shape of(const Range& dims) {
    Shape shape;
    for (const auto dim : dims) shape.push_back(static_cast<std::int64_t>(dim));
    return shape;
  }

  OPSEM_INLINE static constexpr Shape unranked() {
    Shape shape;
    shape.ranked_ = false;
    return shape;
  }

  OPSEM_INLINE constexpr void push_back(std::int64_t dim) {
    if (rank_ == max_rank) {
      too_deep_ = true;
    } else {
      dims_[rank_++] = dim;
    }
  }

  OPSEM_INLINE constexpr bool has_rank() const { return ranked_; }
  OPSEM_INLINE constexpr bool too_deep() const { return too_deep_; }
  OPSEM_INLINE constexpr int rank() const { return rank_; }
  OPSEM_INLINE constexpr std::int64_t operator[](int axis) const { return dims_[axis]; }
  OPSEM_INLINE constexpr std::int64_t& operator[](int axis) { return dims_[axis]; }
  OPSEM_INLINE constexpr const std::int64_t* begin() const { return dims_; }
  OPSEM_INLINE constexpr const std::int64_t* end() const { return dims_ + rank_; }

  /// The rank and every dim are known.
  OPSEM_INLINE constexpr bool is_static() const {
    for (const std::int64_t dim : *this) {
      if (dim < 0) return false;
    }
    return ranked_;
  }

  OPSEM_INLINE friend constexpr bool operator==(const Shape& a, const Shape& b) {
    if (a.ranked_ != b.ranked_ || a.too_deep_ != b.too_deep_ || a.rank_ != b.rank_) return false;
    for (int axis = 0; axis < a.rank_; ++axis) {
      if (a[axis] != b[axis]) return false;
    }
    return true;
  }
  OPSEM_INLINE friend constexpr bool operator!=(const Shape& a, const Shape& b) { return !(a == b); }

 private:
  std::int64_t dims_[max_rank] = {};
  int rank_ = 0;
  bool ranked_ = true;
  bool too_deep_ = false;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The product of two non-negative numbers, unless it overflows.
constexpr std::optional<std::int64_t> checked_product(std::int64_t a, std::int64_t b) {
  const bool both_small = (a | b) >> 31 == 0;  // spares the division
  if (!both_small && b != 0 && a > std::numeric_limits<std::int64_t>::max() / b) return std::nullopt;
  return a * b;
}

/// `count` dims from `first`.
constexpr Shape part_of(const Shape& shape, int first, int count) {
  Shape part;
  for (int axis = first; axis < first + count; ++axis) part.push_back(shape[axis]);
  return part;
}

/// Of a shape whose count is known to fit. Other dims may overflow beside a zero.
constexpr std::int64_t count_that_fits(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::int64_t dim : shape) count *= static_cast<std::uint64_t>(dim);
  return static_cast<std::int64_t>(count);
}

constexpr Shape unknown_dims(int rank) {
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) shape.push_back(unknown_dim);
  return shape;
}

}  // namespace detail

/// Nothing when the count is unknown or overflows.
constexpr std::optional<std::int64_t> element_count(const Shape& shape) {
  for (const std::int64_t dim : shape) {
    if (dim == 0) return 0;
  }
  if (!shape.is_static()) return std::nullopt;
  std::optional<std::int64_t> count = 1;
  for (const std::int64_t dim : shape) {
    if (count) count = detail::checked_product(*count, dim);
  }
  return count;
}

/// The coordinates of the element at a row-major position of a static, non-empty shape.
constexpr Shape coordinates_of(std::int64_t position, const Shape& shape) {
  Shape coordinates = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    coordinates[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return coordinates;
}

OPSEM_END_NAMESPACE
