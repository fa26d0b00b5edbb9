// Inputs of Pad, Reshape, Transpose and Unsqueeze.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/check/inputs/shapes.hpp"
#include "opsem/op/families/layout/words.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// Pads that reach a dim, where mirroring stops or wraps, and negative ones.
inline void make_pad(Draft& draft) {
  constexpr std::string_view names = "pads|paddings|pad|pads_begin";
  Random& random = draft.random;
  const auto form = draft.meaning.option<PadList>({});
  const bool is_split = form == PadList::two_inputs;
  const bool is_partial = form >= PadList::pairs_from_last || draft.declared("pad") != nullptr;
  const auto axes = settled_list(draft, "axes");
  const auto length = settled_length(draft, names);
  auto count =
      static_cast<int>(std::min<std::int64_t>(length.value_or(0) / (is_split ? 1 : 2), max_rank - 2));
  const bool has_axes = wants_list(draft, "axes", !length && draft.rarely(5));
  const bool has_rank = length && !has_axes;
  Shape shape = has_rank ? any_shape(draft, count + (is_partial ? random.pick({0, 1, 2, 2}) : 0))
                         : shape_from_rank(draft, 0, std::max({axes ? rank_for(*axes) : 0, count, 1}));
  std::int64_t widest = 0;
  for (const std::int64_t pad : settled_list(draft, names).value_or(Integers()))
    widest = std::max({widest, bounded(pad), -bounded(pad)});
  for (int axis = std::max(shape.rank() - count, 0); widest < 64 && axis < shape.rank(); ++axis) {
    if (shape[axis] > 0 && !draft.rarely(8))
      shape[axis] = std::max(shape[axis], std::min<std::int64_t>(widest, count > 3 ? 4 : 64) + 1);
  }
  shape = draft.shape(0, shape);
  put_numbered(draft, 0, shape);

  if (!length)
    count = axes ? static_cast<int>(std::min<std::int64_t>(length_of(*axes), max_rank)) : shape.rank();
  if (!length && !axes && (is_partial || has_axes))
    count = random.one_in(2) ? std::max(count - 2, 1) : random.small(1, count);
  if (has_axes) put_list(draft, "axes", any_axes(draft, count, shape.rank()));
  const std::int64_t shortest = shape.rank() > 0 ? *std::min_element(shape.begin(), shape.end()) : 1;
  const std::int64_t most = draft.rarely(2) ? 4 : std::min<std::int64_t>(shortest - 1, 3);
  const std::int64_t least = draft.rarely(4) ? -2 : 0;
  const auto any_pads = [&](int entries) {
    Integers pads;
    while (length_of(pads) < entries)
      pads.push_back(random.one_in(count > 3 ? 2 : 4) ? 0 : random.between(least, most));
    return pads;
  };
  const bool is_table = draft.meaning.option<ListShape>({}) == ListShape::two_columns;
  put_list(draft, names, any_pads(is_split ? count : 2 * count),
           is_table ? std::optional(Shape{count, 2}) : std::nullopt);
  if (is_split) put_list(draft, "pads_end", any_pads(count));
  const std::size_t value = draft.position("constant_value|pad_value");
  if (draft.includes(value, draft.declared(names) == nullptr && random.one_in(2)))
    draft.put(value, {draft.aim.dtype, {}, draft.trial.inputs[0].type().quantization}, Mix::any);
}

/// The same number of elements in other dims.
inline Shape regrouped(Random& random, const Shape& shape) {
  Shape dims = ones(random.small(element_count(shape) == 1 ? 0 : 1, 4));
  for (std::int64_t dim : shape) {
    for (std::int64_t factor = 2; dim != 1; ++factor) {
      if (dim == 0 || factor * factor > dim) factor = dim;
      for (; dim != 1 && (dim == factor || dim % factor == 0); dim = dim == factor ? 1 : dim / factor)
        dims[random.small(0, dims.rank() - 1)] *= factor;
    }
  }
  return dims;
}

/// With the 0 that may copy a dim, and the -1 that stands for the rest.
inline void make_reshape(Draft& draft) {
  Random& random = draft.random;
  Shape shape = shape_from_rank(draft, 0, 0);
  if (const auto settled = settled_list(draft, "shape")) {
    shape = {};
    for (const std::int64_t dim : *settled)
      shape.push_back(dim > 0 ? bounded(dim) : dim == 0 && random.one_in(3) ? 0 : random.between(1, 4));
    const bool copies = std::find(settled->begin(), settled->end(), 0) != settled->end();
    if (!copies && element_count(shape).value_or(INT64_MAX) <= most_elements)
      shape = regrouped(random, shape);
  }
  shape = draft.shape(0, shape);
  put_numbered(draft, 0, shape);
  if (!draft.status) return;
  const int copied = draft.rarely(3) ? random.small(0, shape.rank()) : 0;
  Integers target(static_cast<std::size_t>(copied), 0);
  for (const std::int64_t dim : regrouped(random, part_of(shape, copied, shape.rank() - copied)))
    target.push_back(dim);
  if (!target.empty() && random.one_in(2)) target[random.below(target.size())] = -1;
  put_list(draft, "shape", target);
}

inline void make_transpose(Draft& draft) {
  constexpr std::string_view names = "perm|dims|order";
  const auto length =
      static_cast<int>(std::min<std::int64_t>(settled_length(draft, names).value_or(0), max_rank));
  const int least =
      draft.integer("dim0") ? rank_for({*draft.integer("dim0"), draft.integer("dim1").value_or(0)}) : 0;
  const Shape shape =
      length > 0 ? draft.shape(0, any_shape(draft, length)) : shape_from_rank(draft, 0, least);
  put_numbered(draft, 0, shape);
  if (!wants_list(draft, names, true)) return;
  Integers order = draft.random.distinct(draft.rarely(12) ? 0 : shape.rank(), shape.rank());
  if (!order.empty() && draft.rarely(5)) order[draft.random.below(order.size())] -= shape.rank();
  put_list(draft, names, order);
}

/// Inputs that differ only along the axis.
inline void make_concatenation(Draft& draft) {
  const std::int64_t named = draft.integer("axis").value_or(0);
  Shape shape = shape_from_rank(draft, 0, rank_for({named}));
  const std::size_t count = draft.is_plain() ? 2 : 1 + draft.random.below(4);
  for (std::size_t input = 0; input < draft.trial.inputs.size(); ++input) {
    if (!draft.includes(input, input < count)) continue;
    put_numbered(draft, input, shape);
    if (const auto axis = axis_in(shape, named)) shape[*axis] = draft.random.between(1, 4);
  }
}

inline void make_unsqueeze(Draft& draft) {
  constexpr std::string_view names = "axes|axis|dim";
  const auto settled = settled_list(draft, names);
  const std::int64_t count = std::min<std::int64_t>(
      settled_length(draft, names).value_or(draft.random.pick({1, 1, 2, 3})), max_rank);
  const Shape shape =
      shape_from_rank(draft, 0, settled ? std::max(rank_for(*settled) - static_cast<int>(count), 0) : 0);
  put_numbered(draft, 0, shape);
  const bool is_scalar = count == 1 && draft.rarely(3);
  put_list(draft, names, any_axes(draft, count, shape.rank() + static_cast<int>(count)),
           is_scalar ? Shape() : Shape{count});
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
