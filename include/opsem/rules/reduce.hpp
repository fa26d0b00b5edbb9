// Which axes a reduction takes, and the shape that it leaves. Dims may be unknown; the rank may not.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/shape.hpp"
#include "opsem/core/span.hpp"

OPSEM_BEGIN_NAMESPACE

/// A set of axes, each from 0 to `max_rank` - 1.
class ReducedAxes {
 public:
  /// From `first` up to, and not including, `past`.
  static constexpr ReducedAxes between(int first, int past) {
    ReducedAxes axes;
    for (int axis = first; axis < past; ++axis) axes.add(axis);
    return axes;
  }

  constexpr void add(int axis) { bits_ |= std::uint64_t{1} << axis; }
  constexpr bool has(int axis) const { return (bits_ >> axis & 1) != 0; }

  friend constexpr bool operator==(ReducedAxes a, ReducedAxes b) { return a.bits_ == b.bits_; }
  friend constexpr bool operator!=(ReducedAxes a, ReducedAxes b) { return !(a == b); }

 private:
  std::uint64_t bits_ = 0;
};

/// What a list without axes stands for.
enum class NoAxes : std::uint8_t { reduce_all, reduce_none };

/// A list of axes, and what some frameworks hold against it.
struct ListedAxes {
  ReducedAxes axes;                          ///< those in range
  std::optional<std::int64_t> out_of_range;  ///< the first that is not
  bool has_repeats = false;
  bool has_negatives = false;
};

/// A negative axis counts from the end.
constexpr ListedAxes reduced_axes(Span<std::int64_t> list, int rank, NoAxes no_axes) {
  ListedAxes listed = {};
  if (list.empty() && no_axes == NoAxes::reduce_all) listed.axes = ReducedAxes::between(0, rank);
  for (const std::int64_t given : list) {
    listed.has_negatives = listed.has_negatives || given < 0;
    if (given >= -rank && given < rank) {
      const auto axis = static_cast<int>(given < 0 ? given + rank : given);
      listed.has_repeats = listed.has_repeats || listed.axes.has(axis);
      listed.axes.add(axis);
    } else if (!listed.out_of_range) {
      listed.out_of_range = std::optional(given);
    }
  }
  return listed;
}

/// With `keep_dims`, each reduced axis stays as a dim of 1.
constexpr Shape reduced_shape(const Shape& shape, ReducedAxes axes, bool keep_dims) {
  Shape left;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (!axes.has(axis) || keep_dims) left.push_back(axes.has(axis) ? 1 : shape[axis]);
  }
  return left;
}

/// How many elements go into each result. `unknown_dim` if the shape leaves that open, or it overflows.
constexpr std::int64_t reduced_count(const Shape& shape, ReducedAxes axes) {
  Shape terms;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axes.has(axis)) terms.push_back(shape[axis]);
  }
  return element_count(terms).value_or(unknown_dim);
}

/// A shape whose neighbouring axes are merged where both are reduced, or both kept.
struct MergedAxes {
  Shape shape;
  ReducedAxes axes;
};

/// Of a static shape that is not empty. With `drop_ones`, a dim of 1 does not part its neighbours.
constexpr MergedAxes merged_axes(const Shape& shape, ReducedAxes axes, bool drop_ones) {
  MergedAxes merged;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (drop_ones && shape[axis] == 1) continue;
    const int last = merged.shape.rank() - 1;
    if (last >= 0 && merged.axes.has(last) == axes.has(axis)) {
      merged.shape[last] *= shape[axis];
    } else {
      merged.shape.push_back(shape[axis]);
      if (axes.has(axis)) merged.axes.add(last + 1);
    }
  }
  return merged;
}

OPSEM_END_NAMESPACE
