// Inputs of pools, reductions and softmax, where each result comes from a set of elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "opsem/check/inputs/fractions.hpp"
#include "opsem/check/inputs/windows.hpp"
#include "opsem/op/families/pooling/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// The output mostly has the input's scale, as some kernels demand.
inline TensorType scaled_like_output(Draft& draft, const Shape& shape) {
  const DType dtype = draft.aim.dtype;
  if (!draft.op.signature().takes_quantized_inputs || !is_integer(dtype)) return {dtype, shape};
  ScalePlace to = ScalePlace::of_output(draft);
  const DType output = to.settle_output_dtype();
  const auto& pinned = draft.pin(0).type.quantization;
  const Quantization scaling =
      to.settle(output, pinned ? *pinned : per_tensor(draft, output, any_scale(draft)));
  if (!draft.rarely(2)) return {dtype, shape, Quantization(scale_at(scaling, 0), zero_point_at(scaling, 0))};
  return {dtype, shape, per_tensor(draft, dtype, scale_at(scaling, 0) * any_multiplier(draft, -2, 1))};
}

/// Ties, sets with nothing above zero, sums that overflow, and a NaN or an infinity first, last or anywhere.
inline void put_sets(Draft& draft, const Shape& shape) {
  enum Style { drawn, ties, negatives, limits, halves };
  Random& random = draft.random;
  const TensorType type = scaled_like_output(draft, shape);
  const DType dtype = type.dtype;
  const Style style = draft.aim.round == 0
                          ? drawn
                          : random.pick({drawn, drawn, drawn, ties, ties, negatives, limits, halves});
  const Mix mix = draft.is_plain()
                      ? Mix::plain
                      : random.pick({Mix::plain, Mix::moderate, Mix::moderate, Mix::hard, Mix::any});
  const Element tied = draw(random, dtype, mix);
  const Element zero_or_tied = random.one_in(2) ? 0 : tied;
  const Elements few = {tied, zero_or_tied, negated(dtype, zero_or_tied)};
  const auto count = static_cast<std::size_t>(element_count(shape).value_or(0));
  const bool has_special = is_float(dtype) && draft.aim.round > 0 && random.one_in(3);
  const std::size_t special_at =
      has_special ? random.pick({std::size_t{0}, count - 1, random.below(count)}) : count;
  const double special = random.pick({not_a_number, not_a_number, infinity, -infinity});
  draft.put(0, type, [&](DType /*dtype*/, std::size_t at) {
    if (at == special_at || (has_special && random.one_in(24))) return element_of(dtype, special);
    if (style == ties) return random.pick(few);
    if (style == negatives) return element_of(dtype, -random.small(1, 9));
    if (style == limits)
      return either_sign(random, dtype, stepped(dtype, largest(dtype), -random.small(0, 2)));
    // They span 255, so that a scale taken from the range is 1.
    if (style == halves)
      return element_of(dtype, at == 0 ? -128 : at == 1 ? 127 : random.small(-128, 126) + 0.5);
    return draw(random, dtype, mix);
  });
}

inline void make_pool(Draft& draft) {
  const bool has_named_axes = draft.declared("filter_height") != nullptr;
  const int declared = has_named_axes ? 2 : static_cast<int>(draft.meaning.option<PoolAxes>({}));
  const Shape& pinned = draft.pinned_shape(0);
  WindowMaker windows(draft, declared > 0 ? declared : pinned.rank() - 2,
                      !has_named_axes && has_channels_first(draft));
  windows.choose({}, draft.meaning.option<PoolWindows>({}) == PoolWindows::sliding);
  if (draft.varies("output_size")) draft.set("output_size", AttributeValue::list_of(windows.drawn(1, 5)));
  if (is_integer(draft.aim.dtype))
    settle_fraction(
        draft, any_multiplier(draft, -1, 0) / static_cast<double>(element_count(windows.taps).value_or(1)));
  const std::int64_t batch = any_batch(draft);
  Shape shape = windows.image(batch, any_channels(draft), windows.lengths);
  if (draft.meaning.option<PoolBatch>({}) != PoolBatch::required && draft.rarely(6))
    shape = part_of(shape, 1, shape.rank() - 1);
  put_sets(draft, draft.shape(0, shape));
}

/// Along the axes in an attribute or an input, if there are any.
inline void make_reduction(Draft& draft) {
  constexpr std::string_view names = "axes|axis|dim";
  Random& random = draft.random;
  auto settled = settled_list(draft, names);
  const std::int64_t length = std::min<std::int64_t>(settled_length(draft, names).value_or(0), max_rank);
  Shape shape = shape_from_rank(draft, 0, settled ? rank_for(*settled) : static_cast<int>(length));
  const Setting* attribute = draft.declared(names);
  const bool is_list = attribute == nullptr || type_of(*attribute) == AttributeType::integers;
  if (is_list && wants_list(draft, names, !draft.rarely(5))) {
    const std::int64_t count = length > 0         ? length
                               : random.one_in(2) ? 1
                                                  : random.between(draft.rarely(3) ? 0 : 1, shape.rank());
    Integers axes = any_axes(draft, count, shape.rank());
    if (shape.rank() == 4 && count == 2 && random.one_in(2)) axes = {1, 2};
    if (length == 0 && !axes.empty() && draft.rarely(16)) axes.push_back(axes[0]);
    const bool is_scalar = axes.size() == 1 && (draft.rarely(3) || draft.aim.attempt % 4 >= 2);
    put_list(draft, names, axes, is_scalar ? Shape() : Shape{length_of(axes)});
    settled = axes;
  }
  // Empty sets say more than no sets.
  const auto reduced = settled && !settled->empty() ? axis_in(shape, settled->front()) : std::nullopt;
  if (reduced && draft.aim.may_be_empty && draft.aim.round == first_empty_round) {
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = axis == *reduced ? 0 : std::max<std::int64_t>(shape[axis], 1);
  }
  put_sets(draft, draft.shape(0, shape));
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
