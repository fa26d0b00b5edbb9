// Shapes, axes, and the lists of integers that steer an operator, as an attribute or as an input.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/check/inputs/draft.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// Around the widths of vectors and of unrolled loops.
inline std::int64_t tail_length(Draft& draft) {
  Random& random = draft.random;
  if (draft.aim.is_small) return random.between(1, 4);
  if (random.one_in(2)) return random.between(1, 40);
  const std::int64_t width = random.pick({8, 16, 16, 32, 64, 128});
  return width + random.between(-1, 1);
}

/// Mostly small. Equal dims let a misplaced axis give a wrong value, where others would only give a refusal.
inline Shape any_shape(Draft& draft, int rank) {
  Random& random = draft.random;
  const std::int64_t longest = rank > 3 || draft.aim.is_small ? 3 : 5;
  const std::int64_t common = random.one_in(4) ? random.between(2, 3) : 0;
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) {
    const std::int64_t dim = common != 0 ? common : random.between(draft.is_plain() ? 2 : 1, longest);
    shape.push_back(rank > 5 && !random.one_in(static_cast<std::size_t>(rank / 3)) ? 1 : dim);
  }
  if (rank == 0) return shape;
  const int odd_axis = random.one_in(2) ? shape.rank() - 1 : random.small(0, shape.rank() - 1);
  if (rank < 5 && draft.rarely(rank == 1 ? 2 : 5)) shape[odd_axis] = tail_length(draft);
  if (draft.aim.may_be_empty) shape[odd_axis] = 0;
  return shape;
}

/// The least rank that has all these axes.
inline int rank_for(Span<std::int64_t> axes) {
  std::int64_t rank = 0;
  for (const std::int64_t axis : axes) rank = std::max(rank, axis < 0 ? -bounded(axis) : bounded(axis) + 1);
  return static_cast<int>(std::min<std::int64_t>(rank, max_rank));
}

inline int any_rank(Draft& draft, std::size_t input, int least) {
  if (draft.pinned_shape(input).has_rank()) return draft.pinned_shape(input).rank();
  const int rank =
      draft.is_plain() ? draft.random.small(2, 3) : draft.random.pick({0, 1, 1, 2, 2, 3, 3, 4, 4, 5});
  if (draft.rarely(40)) return std::max(least, draft.random.small(6, 8));
  return rank >= least ? rank : std::min(least + draft.random.small(0, 2), max_rank);
}

/// Of an input that has at least this rank.
inline Shape shape_from_rank(Draft& draft, std::size_t input, int least) {
  const int rank = any_rank(draft, input, least);
  return draft.shape(input, any_shape(draft, rank));
}

/// Counted from the start. Nothing if the shape lacks it.
inline std::optional<int> axis_in(const Shape& shape, std::optional<std::int64_t> axis) {
  if (!axis || *axis < -shape.rank() || *axis >= shape.rank()) return std::nullopt;
  return static_cast<int>(*axis < 0 ? *axis + shape.rank() : *axis);
}

inline Shape joined(Shape front, const Shape& back) {
  for (const std::int64_t dim : back) front.push_back(dim);
  return front;
}

inline Shape ones(int rank) { return Shape::of(Integers(static_cast<std::size_t>(std::max(rank, 0)), 1)); }

inline Shape with_some_ones(Random& random, Shape shape) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (random.one_in(3)) shape[axis] = 1;
  }
  return shape;
}

/// The list in an attribute of one of the names, or else in a fixed input.
inline std::optional<Integers> settled_list(const Draft& draft, std::string_view names) {
  if (const AttributeValue* value = draft.value(names))
    return Integers(value->integers().begin(), value->integers().end());
  const std::size_t input = draft.position(names);
  if (!draft.is_fixed(input)) return std::nullopt;
  return integers_in(draft.pin(input).fixed);
}

/// The length that the caller gave a list, with its values or without.
inline std::optional<std::int64_t> settled_length(const Draft& draft, std::string_view names) {
  if (const auto list = settled_list(draft, names)) return length_of(*list);
  return element_count(draft.pinned_shape(draft.position(names)));
}

/// One type serves all the lists of a call.
inline DType index_dtype(const Draft& draft) {
  for (std::size_t input = 1; input < draft.trial.inputs.size(); ++input) {
    const DType dtype = draft.pin(input).type.dtype;
    if (dtype == DType::int32 || dtype == DType::int64) return dtype;
  }
  return (draft.aim.attempt % 2 == 1) != (draft.aim.round % 4 == 3) ? DType::int32 : DType::int64;
}

/// Whether to make a list that the operator may do without. If it is an input, `proposal` decides.
inline bool wants_list(Draft& draft, std::string_view names, bool proposal) {
  if (draft.declared(names) != nullptr) return draft.varies(names);
  return draft.includes(draft.position(names), proposal);
}

/// Into the attribute if there is one at this release, and else into the input.
inline void put_list(Draft& draft, std::string_view names, const Integers& list,
                     const std::optional<Shape>& shape = std::nullopt) {
  if (draft.declared(names) != nullptr) return draft.set(names, AttributeValue::list_of(list));
  if (draft.position(names) == no_input) return;
  draft.put_integers(draft.position(names), {index_dtype(draft), shape.value_or(Shape{length_of(list)})},
                     list);
}

/// Distinct, in any order, and some counted from the end.
inline Integers any_axes(Draft& draft, std::int64_t count, int rank) {
  Integers axes = draft.random.distinct(count, rank);
  if (!draft.rarely(2)) std::sort(axes.begin(), axes.end());
  for (std::int64_t& axis : axes) {
    if (draft.rarely(3)) axis -= rank;
  }
  return axes;
}

/// For operators that move elements: each tells where it came from.
inline void put_numbered(Draft& draft, std::size_t input, const Shape& shape) {
  TensorType type = {draft.aim.dtype, shape};
  const bool has_scale = draft.op.signature().takes_quantized_inputs && contains(dtypes::bytes, type.dtype);
  if (has_scale) type.quantization = Quantization(0.5, 3);
  if (draft.rarely(4) || type.dtype == DType::bool_) {
    draft.put(input, type, Mix::any);
    return;
  }
  draft.put(input, type, [first = 100 * input + 1](DType dtype, std::size_t at) {
    return is_float(dtype) ? element_of(dtype, static_cast<double>(first + at % 251))
                           : wrapped(dtype, first + at);
  });
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
