// Scales and zero points, wherever an operator keeps them: on a tensor, in inputs of their own, or in
// attributes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/inputs/attributes.hpp"
#include "opsem/check/inputs/shapes.hpp"
#include "opsem/op/families/scaling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// A power of two makes ties exact. With the others, dividing and multiplying by the reciprocal differ.
inline double any_scale(Draft& draft) {
  Random& random = draft.random;
  if (draft.aim.round == 0 || random.one_in(4)) return two_to(random.small(draft.is_plain() ? -3 : -12, 1));
  if (random.one_in(2)) return rounded_to(DType::float32, any_magnitude(random, -9, 2));
  return rounded_to(DType::float32,
                    random.pick({0.1, 0.3, 0.007, 0.02, 1.0 / 255, 1.0 / 127, 6.0 / 255, 3.0, 7.0}));
}

/// From accumulators to the output. Rounding twice shows at large ones, and a short mantissa at small ones.
inline double any_multiplier(Draft& draft, int lowest_exponent, int highest_exponent) {
  Random& random = draft.random;
  if (!random.one_in(3)) return any_magnitude(random, lowest_exponent, highest_exponent);
  const double mantissa = random.pick({1.0, 1.0, 1.0, 1.5, 1.25, 0x1.fffffep0});
  return mantissa * two_to(random.small(lowest_exponent, highest_exponent));
}

/// An odd one shows whether it is added before rounding or after.
inline std::int64_t any_zero_point(Draft& draft, DType dtype) {
  Random& random = draft.random;
  const bool is_wide = bit_width(dtype) > 8;
  if (!is_integer(dtype) || (is_wide && !draft.rarely(4))) return 0;
  const std::int64_t low =
      is_wide ? std::max<std::int64_t>(lowest_integer(dtype), -300) : lowest_integer(dtype);
  const std::int64_t high = is_wide ? 300 : static_cast<std::int64_t>(highest_integer(dtype));
  const std::int64_t middle = (low + high + 1) / 2;
  if (draft.rarely(4)) return random.pick({low, high, random.between(low, high)});
  return random.one_in(3) ? middle : middle + random.between(-5, 5);
}

/// The same zero point for every channel, or now and then one each. Scales stay within a factor of two.
inline Quantization along_axis(Draft& draft, double scale, std::int64_t zero_point, std::int64_t channels,
                               std::optional<std::int64_t> axis, DType dtype) {
  const bool zero_points_differ = draft.rarely(zero_point == 0 ? 8 : 2);
  Reals scales;
  Integers zero_points;
  for (std::int64_t channel = 0; channel < std::min(channels, most_elements); ++channel) {
    const double factor = channel == 0 ? 1 : any_multiplier(draft, -1, 0);
    scales.push_back(rounded_to(DType::float32, scale * factor));
    zero_points.push_back(zero_points_differ ? any_zero_point(draft, dtype) : zero_point);
  }
  return {scales, zero_points, axis};
}

inline double scale_at(const Quantization& scaling, std::size_t channel) {
  return scaling.scales().empty() ? 1 : scaling.scales()[channel % scaling.scales().size()];
}

inline std::int64_t zero_point_at(const Quantization& scaling, std::size_t channel) {
  const Span<std::int64_t> points = scaling.zero_points();
  return points.empty() ? 0 : bounded(points[channel % points.size()]);
}

/// The index along `axis` of the element at a row-major position.
inline std::size_t channel_at(const Shape& shape, std::optional<int> axis, std::size_t position) {
  if (!axis) return 0;
  for (int inner = shape.rank() - 1; inner > *axis; --inner)
    position /= static_cast<std::size_t>(shape[inner]);
  return position % static_cast<std::size_t>(shape[*axis]);
}

/// The inputs that round to each value of `output`.
inline Grid grid_of(DType output, double step, std::int64_t zero_point, double origin = 0) {
  if (!is_integer(output))
    return {step, -480, 480, origin, bit_width(output) == 8 && is_float(output) ? output : DType::none};
  const auto highest = static_cast<std::int64_t>(std::min<Element>(highest_integer(output), INT32_MAX));
  return {step, std::max<std::int64_t>(lowest_integer(output), INT32_MIN) - zero_point, highest - zero_point,
          origin};
}

/// Mostly next to a tie, and else any value, as far as caution allows.
inline Element tie_or_any(Draft& draft, DType dtype, const Grid& grid) {
  if (draft.aim.caution == Caution::tame_values) return draw(draft.random, dtype, Mix::positive);
  const bool is_bold = draft.aim.caution == Caution::none && draft.aim.round % 2 == 1;
  if (is_bold && draft.random.one_in(4))
    return draw(draft.random, dtype, draft.random.pick({Mix::hard, Mix::any}));
  return near_tie(draft.random, dtype, grid);
}

/// Where one operand's scale and zero point are.
class ScalePlace {
 public:
  static ScalePlace of_input(Draft& draft, std::size_t input) {
    const std::string name(name_at(draft.op.signature(), input));
    return {draft, input, draft.position(name + "_scale"), draft.position(name + "_zero_point")};
  }

  static ScalePlace of_output(Draft& draft) {
    return {draft, no_input, draft.position("y_scale|C_scale|scale"),
            draft.position("y_zero_point|C_zero_point|zero_point")};
  }

  std::size_t scale_input() const { return scale_; }
  bool is_on_tensor() const { return data_ != no_input && scale_ == no_input && zero_point_ == no_input; }

  /// Those that the caller gave, or a default; empty if they are open.
  Reals settled_scales() const {
    if (scale_ != no_input) return reals_in(draft_.pin(scale_).fixed);
    if (data_ == no_input) {
      const AttributeValue* value = draft_.value("output_scale");
      return value != nullptr ? Reals(value->reals().begin(), value->reals().end()) : Reals();
    }
    const auto& own = draft_.pin(data_).type.quantization;
    if (own) return {own->scales().begin(), own->scales().end()};
    return draft_.is_fixed(data_) ? Reals{1} : Reals();
  }

  /// The output's element type, by its zero point or its attribute. By default it is the input's.
  DType settle_output_dtype() {
    const DType input = draft_.aim.dtype;
    const auto named = dtype_named(draft_.text("output_dtype"));
    const DType usual =
        named.value_or(is_float(input) ? draft_.random.pick({DType::int8, DType::uint8}) : input);
    if (zero_point_ != no_input) {
      if (!draft_.includes(zero_point_, true)) return named.value_or(DType::uint8);
      return draft_.dtype(zero_point_, named ? *named : declared_dtype(draft_, vocabulary::produces, usual));
    }
    const DTypeSet produced = draft_.meaning.types(vocabulary::produces, {input});
    if (named || produced == DTypeSet{} || contains(produced, input)) return named.value_or(input);
    const DType chosen = declared_dtype(draft_, vocabulary::produces, usual);
    draft_.set("output_dtype", chosen);
    return chosen;
  }

  /// Returns what holds in the end. `shape` and `scale_dtype` are for inputs; the shape is 0-d or a list.
  Quantization settle(DType dtype, const Quantization& proposal, DType scale_dtype = DType::float32,
                      std::optional<Shape> shape = std::nullopt) {
    if (is_on_tensor()) {
      return draft_.pin(data_).type.quantization.value_or(draft_.is_fixed(data_) ? Quantization(1)
                                                                                 : proposal);
    }
    if (scale_ == no_input && zero_point_ == no_input) return settle_attributes(proposal);
    if (!shape)
      shape = proposal.axis() ? Shape{static_cast<std::int64_t>(proposal.scales().size())} : Shape();
    Reals scales = {1};
    Integers zero_points = {0};
    if (draft_.pinned_shape(zero_point_).is_static()) shape = draft_.pinned_shape(zero_point_);
    if (scale_ != no_input) {
      const Tensor& made = draft_.put_reals(scale_, {scale_dtype, *shape}, proposal.scales());
      scales = reals_in(made);
      shape = made.shape();
    }
    const bool may_go = data_ != no_input || dtype == DType::uint8;
    if (draft_.includes(zero_point_, !may_go || !draft_.rarely(6)))
      zero_points = integers_in(draft_.put_integers(zero_point_, {dtype, *shape}, proposal.zero_points()));
    return {scales, zero_points, proposal.axis()};
  }

  /// The type of the operand itself.
  TensorType typed(DType dtype, const Shape& shape, const Quantization& scaling) const {
    return {dtype, shape, is_on_tensor() ? std::optional(scaling) : std::nullopt};
  }

 private:
  ScalePlace(Draft& draft, std::size_t data, std::size_t scale, std::size_t zero_point)
      : draft_(draft), data_(data), scale_(scale), zero_point_(zero_point) {}

  /// The zero point is open if the scale is.
  Quantization settle_attributes(const Quantization& proposal) {
    const bool is_open = draft_.value("output_scale") == nullptr;
    const bool is_list = proposal.axis().has_value();
    if (is_open || draft_.varies("output_scale"))
      draft_.set("output_scale",
                 is_list ? AttributeValue::list_of(proposal.scales()) : scale_at(proposal, 0));
    if (is_open || draft_.varies("output_zero_point")) {
      draft_.set("output_zero_point",
                 is_list ? AttributeValue::list_of(proposal.zero_points()) : zero_point_at(proposal, 0));
    }
    return {settled_scales(), settled_list(draft_, "output_zero_point").value_or(Integers{0}),
            proposal.axis()};
  }

  Draft& draft_;
  std::size_t data_;  ///< no_input for the output
  std::size_t scale_;
  std::size_t zero_point_;
};

/// One scale, as float32 holds it, and a zero point that suits the type.
inline Quantization per_tensor(Draft& draft, DType dtype, double scale) {
  return {rounded_to(DType::float32, scale), any_zero_point(draft, dtype)};
}

/// Over the whole range of an integer type, or near its zero point.
inline Element stored_value(Random& random, DType dtype, std::int64_t zero_point, std::int64_t reach) {
  if (reach > 0 || is_float(dtype)) return whole_element(dtype, zero_point + random.between(-reach, reach));
  return random.one_in(6) ? draw(random, dtype, Mix::hard) : wrapped(dtype, random.bits());
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
