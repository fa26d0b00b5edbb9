// Inputs of the operators of a chip's compiler that no framework has in that form.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/check/inputs/fractions.hpp"
#include "opsem/check/inputs/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// An operator that can change the kind of type is a cast, whose target is open.
inline DType interpreted_output(Draft& draft, ScalePlace& place) {
  const DTypeSet produced = draft.meaning.types(vocabulary::produces, {draft.aim.dtype});
  const bool casts = (produced & dtypes::floats) != DTypeSet{} && (produced & dtypes::integers) != DTypeSet{};
  if (casts && draft.is_unset("output_dtype"))
    draft.set("output_dtype", any_single_value(draft, *draft.declared("output_dtype")));
  return place.settle_output_dtype();
}

inline bool has_scale(DType dtype) { return is_integer(dtype) && bit_width(dtype) < 32; }

/// Elementwise, on floats or on integers that carry their scales. Further inputs of a unary one are tables.
inline void make_interpreted(Draft& draft) {
  const DType input = draft.aim.dtype;
  ScalePlace to = ScalePlace::of_output(draft);
  const DType output = interpreted_output(draft, to);
  const bool has_tables = draft.position("table") != no_input;
  if (is_float(input) && is_float(output) && !has_tables) return make_pointwise(draft);
  if (draft.position("y") != no_input) {
    const bool is_sum = draft.declared("multipliers") != nullptr;
    settle_fraction(draft, any_multiplier(draft, is_sum ? -2 : -8, -1), is_sum ? 2 : 1);
    return make_quantized_pair(draft);
  }

  const ScaledShape x = scaled_shape(draft, std::nullopt);
  const Quantization scaling =
      has_scale(output) ? to.settle(output, per_tensor(draft, output, any_scale(draft))) : 1;
  double ratio = 1 / scale_at(scaling, 0);
  if (!is_float(input))
    ratio = settle_fraction(draft, any_multiplier(draft, bit_width(input) > 8 ? -14 : -4, -1));
  if (draft.declared("scale") != nullptr) {
    draft.set("scale", rounded_to(DType::float32, ratio));
    ratio = draft.value("scale") != nullptr ? draft.value("scale")->reals()[0] : ratio;
  }
  TensorType type = {input, x.shape};
  // Some modes take only bare integers.
  if (has_scale(input) && draft.aim.attempt % 4 < 2)
    type.quantization = per_tensor(draft, input, any_scale(draft));
  draft.put(0, type, [&](DType dtype, std::size_t at) {
    if (bit_width(dtype) <= 8 || !has_scale(output)) return any_stored(draft, dtype, x.shape, at);
    return tie_or_any(draft, dtype, grid_of(output, 1 / ratio, zero_point_at(scaling, 0)));
  });
  for (std::size_t table = 1; table < draft.trial.inputs.size(); ++table)
    draft.put(table, {output, {256}}, Mix::moderate);
}

/// Sums, and for each channel a multiplier, a left shift and a zero point.
inline void make_channel_requantization(Draft& draft) {
  const Shape& pinned = draft.pinned_shape(1);
  const ScaledShape x = scaled_shape(draft, 1, pinned.rank() > 1 ? pinned[1] : 0);
  ScalePlace to = ScalePlace::of_output(draft);
  const DType output = to.settle_output_dtype();
  to.settle(output, per_tensor(draft, output, any_scale(draft)));
  const Tensor& table =
      draft.put(1, {DType::int32, {1, x.channels(), 1, 3}}, [&](DType dtype, std::size_t at) {
        if (at % 3 == 0) return element_of(dtype, any_multiplier(draft, 30, 30));
        return whole_element(dtype,
                             at % 3 == 1 ? -draft.random.between(32, 46) : any_zero_point(draft, output));
      });
  const Quantization entries(reals_in(table), integers_in(table), {});
  draft.put(0, {draft.aim.dtype, x.shape}, [&](DType dtype, std::size_t at) {
    const std::size_t first = 3 * channel_at(x.shape, x.axis, at);
    const auto shift =
        static_cast<int>(std::clamp<std::int64_t>(-zero_point_at(entries, first + 1), -64, 64));
    return tie_or_any(
        draft, dtype,
        grid_of(output, two_to(shift) / scale_at(entries, first), zero_point_at(entries, first + 2)));
  });
}

/// By the attributes `offset`, `ends` and `steps`, which list every axis.
inline void make_box_slice(Draft& draft) {
  const Integers given = settled_list(draft, "offset").value_or(Integers());
  const auto length =
      settled_length(draft, "offset")
          .value_or(settled_length(draft, "ends").value_or(settled_length(draft, "steps").value_or(0)));
  const auto rank = static_cast<int>(std::min<std::int64_t>(length, max_rank));
  Shape shape = rank > 0 ? any_shape(draft, rank) : shape_from_rank(draft, 0, 1);
  for (int axis = 0; axis < std::min(rank, static_cast<int>(given.size())); ++axis)
    shape[axis] += std::max<std::int64_t>(bounded(given[static_cast<std::size_t>(axis)]), 0);
  shape = draft.shape(0, shape);
  put_numbered(draft, 0, shape);
  Integers firsts;
  Integers ends;
  for (const std::int64_t dim : shape) {
    firsts.push_back(firsts.size() < given.size() ? bounded(given[firsts.size()])
                                                  : draft.random.between(0, dim - 1));
    ends.push_back(draft.random.between(firsts.back() + 1, dim + 1));
  }
  put_list(draft, "offset", firsts);
  put_list(draft, "ends", ends);
  put_list(draft, "steps", Integers(ends.size(), 1));
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
