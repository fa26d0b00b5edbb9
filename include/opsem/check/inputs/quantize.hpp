// Inputs of the elementwise operators that have scales: at and next to the ties of their rounding.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/check/inputs/pointwise.hpp"
#include "opsem/check/inputs/scales.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// The shape of x, and the axis that its scales lie along if there are several.
struct ScaledShape {
  Shape shape;
  std::optional<int> axis;

  std::int64_t channels() const { return axis ? shape[*axis] : 1; }
};

/// `channels` is 0 if their number is open. The first rounds with one scale are long vectors.
inline ScaledShape scaled_shape(Draft& draft, std::optional<std::int64_t> axis, std::int64_t channels = 0) {
  if (!axis && draft.aim.round < 6 && may_sweep(draft, {0}))
    return {draft.shape(0, joined(ones(draft.aim.attempt == 2 ? 1 : 0), {sweep_length})), {}};
  Shape shape = shape_from_rank(draft, 0, axis ? rank_for({*axis}) : 0);
  const auto along = axis_in(shape, axis);
  if (along && channels > 0) shape[*along] = channels;
  return {draft.shape(0, shape), along};
}

inline std::int64_t count_of(const Reals& scales) { return static_cast<std::int64_t>(scales.size()); }

/// Every value of a byte, or a draw.
inline Element any_stored(Draft& draft, DType dtype, const Shape& shape, std::size_t position) {
  if (bit_width(dtype) <= 8 && element_count(shape) >= 256) return wrapped(dtype, position);
  return draw(draft.random, dtype, Mix::any);
}

/// QuantizeLinear, DequantizeLinear and their kin: one scale, one for each index of an axis, or one a block.
inline void make_linear_quantization(Draft& draft) {
  const bool quantizes = draft.position("x_scale") == no_input;
  ScalePlace place = quantizes ? ScalePlace::of_output(draft) : ScalePlace::of_input(draft, 0);
  const DType input = draft.aim.dtype;
  const DType stored = quantizes ? place.settle_output_dtype() : input;
  const std::int64_t block = std::max<std::int64_t>(draft.integer("block_size").value_or(0), 0);
  const Shape& pinned = draft.pinned_shape(place.scale_input());
  const std::int64_t count = element_count(pinned).value_or(0);
  const bool several = pinned.has_rank() ? count != 1 : block > 0 || (draft.aim.round > 3 && draft.rarely(2));
  ScaledShape x = scaled_shape(draft, several ? draft.integer("axis") : std::nullopt, block > 0 ? 0 : count);
  Shape scale_shape = x.axis ? Shape{x.channels()} : ones(draft.rarely(6) ? 1 : 0);
  const auto blocked_axis = axis_in(pinned, draft.integer("axis"));
  if (block > 0 && pinned.is_static() && blocked_axis) {
    x = {pinned, blocked_axis};
    x.shape[*x.axis] = bounded(pinned[*x.axis]) * block;
    x.shape = draft.shape(0, x.shape);
    x.axis = axis_in(x.shape, blocked_axis);
  }
  if (block > 0 && x.axis) {
    scale_shape = x.shape;
    scale_shape[*x.axis] = (x.channels() + block - 1) / block;
  }
  const Quantization usual = per_tensor(draft, stored, any_scale(draft));
  const Quantization proposal = along_axis(draft, scale_at(usual, 0), zero_point_at(usual, 0),
                                           element_count(scale_shape).value_or(1), x.axis, stored);
  const DType scale_dtype =
      declared_dtype(draft, vocabulary::accepts_scale, quantizes && is_float(input) ? input : DType::float32);
  const Quantization scaling = place.settle(stored, proposal, scale_dtype, scale_shape);
  draft.put(0, {input, x.shape}, [&](DType dtype, std::size_t at) {
    if (!quantizes) return any_stored(draft, dtype, x.shape, at);
    auto channel = channel_at(x.shape, x.axis, at);
    if (block > 0 && x.axis) {
      Shape place_of_block = coordinates_of(static_cast<std::int64_t>(at), x.shape);
      place_of_block[*x.axis] /= block;
      channel = 0;
      for (int axis = 0; axis < x.shape.rank(); ++axis)
        channel = channel * static_cast<std::size_t>(scale_shape[axis]) +
                  static_cast<std::size_t>(place_of_block[axis]);
    }
    return tie_or_any(draft, dtype,
                      grid_of(stored, scale_at(scaling, channel), zero_point_at(scaling, channel)));
  });
}

/// An input that carries its scales, to floats.
inline void make_dequantization(Draft& draft) {
  const DType input = draft.aim.dtype;
  const auto& pinned = draft.pin(0).type.quantization;
  std::optional<std::int64_t> axis = pinned ? pinned->axis() : std::nullopt;
  if (!pinned && draft.rarely(3)) axis = draft.random.between(0, 2);
  const ScaledShape x = scaled_shape(draft, axis, count_of(ScalePlace::of_input(draft, 0).settled_scales()));
  TensorType type = {input, x.shape};
  if (is_integer(input) && draft.aim.attempt % 4 != 3) {
    const Quantization usual = per_tensor(draft, input, any_scale(draft));
    type.quantization =
        along_axis(draft, scale_at(usual, 0), zero_point_at(usual, 0), x.channels(), x.axis, input);
  }
  draft.put(0, type, [&](DType dtype, std::size_t at) { return any_stored(draft, dtype, x.shape, at); });
}

/// Floats, or an input that carries its scale, to the scales in the attributes.
inline void make_quantization(Draft& draft) {
  const DType input = draft.aim.dtype;
  ScalePlace from = ScalePlace::of_input(draft, 0);
  ScalePlace to = ScalePlace::of_output(draft);
  const DType output = to.settle_output_dtype();
  const Reals settled = to.settled_scales();
  const ScaledShape x = scaled_shape(draft, draft.integer("axis"), count_of(settled));
  Quantization usual = per_tensor(draft, output, settled.empty() ? any_scale(draft) : settled[0]);
  // The only scaling that some activations take: the output's range spans 0 to 1.
  if (!is_float(input) && settled.empty() && draft.aim.attempt % 2 == 1)
    usual = bit_width(output) == 8 ? Quantization(0x1p-8, lowest_integer(output)) : Quantization(0x1p-15);
  const Quantization scaling = to.settle(
      output, along_axis(draft, scale_at(usual, 0), zero_point_at(usual, 0), x.channels(), x.axis, output));
  Quantization own(1);
  if (!is_float(input)) {
    const int narrowing = std::max(bit_width(input) - bit_width(output), 0);
    own = from.settle(
        input, per_tensor(draft, input, scale_at(scaling, 0) * any_multiplier(draft, -3 - narrowing, 3)));
  }
  draft.put(0, is_float(input) ? TensorType(input, x.shape) : from.typed(input, x.shape, own),
            [&](DType dtype, std::size_t at) {
              if (bit_width(dtype) <= 8) return any_stored(draft, dtype, x.shape, at);
              const std::size_t channel = channel_at(x.shape, x.axis, at);
              const Grid grid =
                  grid_of(output, scale_at(scaling, channel) / scale_at(own, 0),
                          zero_point_at(scaling, channel), static_cast<double>(zero_point_at(own, 0)));
              return tie_or_any(draft, dtype, grid);
            });
}

/// Accumulators, by scales that are attributes. Each has a default, so they are open only if none is given.
inline void make_requantization(Draft& draft) {
  const DType output = dtype_named(draft.text("output_dtype")).value_or(DType::int8);
  const auto& own = draft.pin(0).type.quantization;
  const bool is_open = !own && draft.is_unset("input_scale") && draft.is_unset("weight_scale") &&
                       draft.is_unset("output_scale");
  const auto scales_in = [&](std::string_view name) {
    const AttributeValue* value = draft.value(name);
    return value != nullptr ? Quantization(value->reals(), {}, {}) : own.value_or(Quantization(1));
  };
  std::size_t channels = 0;
  for (const char* name : {"input_scale", "weight_scale", "output_scale"})
    channels = std::max(channels, scales_in(name).scales().size());
  const ScaledShape x = scaled_shape(draft, own && own->axis() ? own->axis() : draft.integer("axis"),
                                     channels > 1 ? static_cast<std::int64_t>(channels) : 0);
  if (is_open) {
    const double multiplier =
        draft.aim.round == 0 ? 0.25 : any_multiplier(draft, draft.random.pick({-5, -12, -24}), 0);
    const bool is_composed = draft.aim.round % 2 == 1;
    const double input = is_composed ? any_scale(draft) : rounded_to(DType::float32, multiplier);
    const double weight = is_composed ? any_scale(draft) : 1;
    draft.set("input_scale", input);
    if (is_composed) draft.set("output_scale", rounded_to(DType::float32, input * weight / multiplier));
    if (is_composed && !x.axis) draft.set("weight_scale", weight);
    if (x.axis)
      draft.set("weight_scale",
                AttributeValue::list_of(along_axis(draft, weight, 0, x.channels(), 0, output).scales()));
    if (draft.rarely(2)) draft.set("output_zero_point", any_zero_point(draft, output));
  }
  const Quantization scales[] = {scales_in("input_scale"), scales_in("weight_scale"),
                                 scales_in("output_scale")};
  const std::int64_t zero_point = draft.integer("output_zero_point").value_or(0);
  draft.put(0, {draft.aim.dtype, x.shape}, [&](DType dtype, std::size_t at) {
    const std::size_t channel = channel_at(x.shape, x.axis, at);
    const double step =
        scale_at(scales[2], channel) / (scale_at(scales[0], channel) * scale_at(scales[1], channel));
    return tie_or_any(draft, dtype, grid_of(output, step, zero_point));
  });
}

/// A sum or a product of two quantized tensors.
inline void make_quantized_pair(Draft& draft) {
  Random& random = draft.random;
  const DType dtype = draft.aim.dtype;
  const Vector<std::size_t> operands = {0, draft.position("y|B")};
  const bool sweeps = draft.aim.round < 4 && may_sweep(draft, operands);
  const Shapes shapes = sweeps ? Shapes(2, Shape{sweep_length}) : broadcast_shapes(draft, operands);
  ScalePlace to = ScalePlace::of_output(draft);
  const Reals settled = to.settled_scales();
  // Some kernels only shift where all scales are powers of two, and the larger is the output's.
  const bool only_shifts = draft.aim.round > 0 && random.one_in(5);
  const double common = settled.empty() ? two_to(random.small(-12, 0)) : settled[0];
  const std::size_t finer = random.below(2);
  Reals scales;
  for (std::size_t operand = 0; operand < 2; ++operand) {
    ScalePlace place = ScalePlace::of_input(draft, operands[operand]);
    const bool follows = !settled.empty() && !random.one_in(3);
    double scale = follows ? settled[0] * any_multiplier(draft, -2, 0) : any_scale(draft);
    if (only_shifts) scale = common * two_to(operand == finer ? random.small(-3, 0) : 0);
    const Quantization scaling = place.settle(dtype, per_tensor(draft, dtype, scale));
    scales.push_back(scale_at(scaling, 0));
    const std::int64_t reach = random.pick({0, 0, 12, 60});
    draft.put(operands[operand], place.typed(dtype, shapes[operand], scaling),
              [&](DType own, std::size_t /*at*/) {
                return stored_value(random, own, zero_point_at(scaling, 0), reach);
              });
  }
  const double for_sum =
      std::max(scales[0], scales[1]) * random.pick({1.0, 2.0, any_multiplier(draft, -1, 1)});
  // Some kernels narrow the rescaled product to int16, which only a large multiplier overflows.
  const bool overflows = draft.aim.round % 8 == 7;
  const double for_product =
      scales[0] * scales[1] / any_multiplier(draft, overflows ? 2 : 1 - bit_width(dtype), overflows ? 5 : -1);
  const DType output = to.settle_output_dtype();
  to.settle(output, per_tensor(draft, output,
                               only_shifts        ? common
                               : random.one_in(2) ? for_sum
                                                  : for_product));
}

/// x, two ranges and the number of levels.
inline void make_fake_quantization(Draft& draft) {
  Random& random = draft.random;
  if (draft.integer("levels") < 2) draft.set("levels", random.pick({256, 256, 255, 2, 3, 16, 65536}));
  const std::int64_t steps = std::max<std::int64_t>(draft.integer("levels").value_or(2) - 1, 1);
  const bool several = draft.aim.round > 3 && draft.rarely(2);
  const ScaledShape x = scaled_shape(draft, several ? std::optional(random.between(-1, 1)) : std::nullopt);
  Shape shape = x.axis ? joined({x.channels()}, ones(x.shape.rank() - 1 - *x.axis)) : Shape();
  if (draft.aim.attempt % 4 == 1) shape = x.shape;
  const TensorType range = {declared_dtype(draft, vocabulary::accepts_scale, draft.aim.dtype), shape};
  const bool is_shared = random.one_in(2);
  Reals ends[2];
  for (std::size_t low = 1; low < 5; low += 2) {
    for (std::int64_t left = low == 1 || !is_shared ? std::max<std::int64_t>(x.channels(), 1) : 0; left > 0;
         --left) {
      const double step = is_float(range.dtype) ? any_scale(draft) : 1;
      const auto below =
          static_cast<double>(random.pick({std::int64_t{0}, (steps + 1) / 2, random.between(0, steps)}));
      const bool is_reversed = draft.rarely(12);
      ends[is_reversed].insert(ends[is_reversed].begin(), -below * step);
      ends[!is_reversed].insert(ends[!is_reversed].begin(), (static_cast<double>(steps) - below) * step);
    }
    draft.put_reals(low, range, ends[0]);
    draft.put_reals(low + 1, range, ends[1]);
  }
  const Quantization lows(reals_in(draft.trial.inputs[1]), {}, {});
  const Quantization highs(reals_in(draft.trial.inputs[2]), {}, {});
  draft.put(0, {draft.aim.dtype, x.shape}, [&](DType dtype, std::size_t at) {
    const std::size_t channel = shape == x.shape ? at : channel_at(x.shape, x.axis, at);
    const double low = scale_at(lows, channel);
    return tie_or_any(draft, dtype,
                      {(scale_at(highs, channel) - low) / static_cast<double>(steps), 0, steps, low});
  });
}

/// Paddle's scale is the end of the range, and not a step.
inline void make_binning(Draft& draft) {
  const std::int64_t axis = draft.integer("quant_axis").value_or(-1);
  const std::int64_t bits = std::clamp<std::int64_t>(draft.integer("bit_length").value_or(8), 2, 24);
  const std::int64_t last = std::max<std::int64_t>(draft.integer("qmax").value_or((1 << (bits - 1)) - 1), 1);
  const ScaledShape x = scaled_shape(draft, axis < 0 ? std::nullopt : std::optional(axis),
                                     element_count(draft.pinned_shape(1)).value_or(0));
  const double end = any_scale(draft) * static_cast<double>(last);
  const Quantization proposal = along_axis(draft, end, 0, x.channels(), 0, DType::float32);
  const TensorType list = {declared_dtype(draft, vocabulary::accepts_scale, draft.aim.dtype), {x.channels()}};
  const Quantization ends(reals_in(draft.put_reals(1, list, proposal.scales())), {}, {});
  draft.put_integers(2, list, {0});
  draft.put(0, {draft.aim.dtype, x.shape}, [&](DType dtype, std::size_t at) {
    if (!is_float(dtype) || draft.random.one_in(4)) return draw(draft.random, dtype, Mix::moderate);
    const double step = scale_at(ends, channel_at(x.shape, x.axis, at)) / static_cast<double>(last);
    return tie_or_any(draft, dtype, {step, -last - 1, last});
  });
}

/// The multiplier and the shift are inputs, as in TOSA.
inline void make_given_multiplier(Draft& draft) {
  const DType input = draft.aim.dtype;
  const bool per_channel = draft.integer("per_channel") == 1;
  const ScaledShape x = scaled_shape(draft, per_channel ? std::optional(-1) : std::nullopt,
                                     element_count(draft.pinned_shape(1)).value_or(0));
  const DType output = draft.dtype(4, declared_dtype(draft, vocabulary::produces, DType::int8));
  const DType word = draft.dtype(1, declared_dtype(draft, vocabulary::accepts_scale, DType::int32));
  const int point = std::clamp(bit_width(word), 8, 32) - 2;
  const int narrowing = std::clamp(bit_width(input) - bit_width(output), 0, 20);
  const Tensor& words = draft.put(1, {word, {x.channels()}}, [&](DType dtype, std::size_t /*at*/) {
    return element_of(dtype, any_multiplier(draft, point, point));
  });
  const Tensor& shifts = draft.put(2, {DType::int8, {x.channels()}}, [&](DType dtype, std::size_t /*at*/) {
    return whole_element(dtype, point + draft.random.small(0, narrowing + 4));
  });
  const auto zero_point = [&](std::size_t position, DType dtype) {
    const std::int64_t proposal = bit_width(dtype) == 8 ? any_zero_point(draft, dtype) : 0;
    return zero_point_at({{}, integers_in(draft.put_integers(position, {dtype, {1}}, {proposal})), {}}, 0);
  };
  const auto origin = static_cast<double>(zero_point(3, input));
  const std::int64_t output_zero_point = zero_point(4, output);
  const Quantization multipliers(reals_in(words), integers_in(shifts), {});
  draft.put(0, {input, x.shape}, [&](DType dtype, std::size_t at) {
    if (bit_width(dtype) == 8) return any_stored(draft, dtype, x.shape, at);
    const std::size_t channel = channel_at(x.shape, x.axis, at);
    const auto shift = static_cast<int>(std::clamp<std::int64_t>(zero_point_at(multipliers, channel), 0, 63));
    const DType range = bit_width(output) > 16 ? DType::int16 : output;
    return tie_or_any(
        draft, dtype,
        grid_of(range, two_to(shift) / scale_at(multipliers, channel), output_zero_point, origin));
  });
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
