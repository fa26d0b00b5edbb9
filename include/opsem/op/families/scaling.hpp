// Scales and zero points that tensors carry, and those that attributes give to the output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/tensor.hpp"
#include "opsem/op/constants.hpp"
#include "opsem/op/families/scheme.hpp"
#include "opsem/op/family.hpp"
#include "opsem/rules/broadcast.hpp"
#include "opsem/rules/quantized_activation.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class Scales : std::uint8_t { positive, any, any_with_finite_ratio };

constexpr Setting setting_of(Scales scales) {
  return listed_option("scales", scales,
                       {"must be positive and finite", "any",
                        "any; unless their ratio is finite, every element is unspecified"});
}

enum class ChannelLists : std::uint8_t { one_or_each, each };

constexpr Setting setting_of(ChannelLists lists) {
  return option("scale lists", lists,
                lists == ChannelLists::each ? "one entry a channel, on an axis that is not negative"
                                            : "one entry, or one a channel");
}

enum class OutputZeroPoint : std::uint8_t { must_fit, wrapped, wrapped_to_int16, any };

constexpr Setting setting_of(OutputZeroPoint zero_point) {
  return listed_option("output zero point", zero_point,
                       {"must fit the type", "wraps to the type", "wraps to int16", "any int32"});
}

constexpr Setting setting_of(Activation activation) {
  return listed_option("activation", activation, {"none", "at least 0", "from 0 to 6", "from -1 to 1"});
}

constexpr Setting setting_of(ActivationBound bound) {
  return option("activation bounds", bound,
                bound == ActivationBound::half_away ? "rounded with ties away, plus the zero point"
                                                    : "rounded with ties to even, zero point included");
}

}  // namespace detail::choices

namespace vocabulary {

constexpr detail::Setting accepts_scale(DTypeSet types) { return detail::type_setting("scale types", types); }

/// Without `output_dtype`, the output has the first input's type.
inline constexpr auto output_attributes = group(optional_attribute("output_scale", AttributeType::reals),
                                                attribute("output_zero_point", AttributeType::integers, "0"),
                                                optional_attribute("output_dtype", AttributeType::dtype));

}  // namespace vocabulary

namespace detail {

inline bool may_equal(std::int64_t a, std::int64_t b) { return unify_dims(a, b).has_value(); }
inline bool may_equal(const Shape& a, const Shape& b) { return static_cast<bool>(broadcast_none(a, b)); }
inline bool may_be_single(const Shape& shape) {
  return may_equal(shape, Shape()) || may_equal(shape, Shape{1});
}

/// A tensor without a scale has scale 1 and zero point 0.
inline Quantization scaling_of(const TensorType& type) { return type.quantization.value_or(Quantization(1)); }

/// Of a tensor that has passed `check_scaling` with one scale.
inline Affine affine_of(const TensorType& type) {
  const Quantization scaling = scaling_of(type);
  return {cast<float>(scaling.scales()[0]), cast<std::int32_t>(scaling.zero_points()[0])};
}

inline bool has_nonzero_zero_point(const TensorType& type) {
  const Quantization scaling = scaling_of(type);
  for (const std::int64_t zero_point : scaling.zero_points()) {
    if (zero_point != 0) return true;
  }
  return false;
}

inline Situation channel_situation(const TensorType& type) {
  const Quantization scaling = scaling_of(type);
  return (scaling.scales().size() == 1 ? Situation::one_scale : Situation::several_scales) |
         situation_if(scaling.axis().has_value(), Situation::scales_have_axis);
}

/// The axis that the scales lie along, once checked.
inline int channel_axis_of(const TensorType& type) {
  const Quantization scaling = scaling_of(type);
  const std::int64_t axis =
      scaling.scales().size() == 1 && scaling.zero_points().size() == 1 ? 0 : scaling.axis().value_or(0);
  return static_cast<int>(axis < 0 ? axis + type.shape.rank() : axis);
}

inline Status check_channel_lists(const Meaning& meaning, const TensorType& type, bool may_be_per_channel) {
  const Quantization scaling = scaling_of(type);
  const auto scales = static_cast<std::int64_t>(scaling.scales().size());
  const auto zero_points = static_cast<std::int64_t>(scaling.zero_points().size());
  const bool each = scaling.axis() && meaning.option<ChannelLists>({}) == ChannelLists::each;
  if (scales == 1 && zero_points == 1 && !each) return {};
  if (!may_be_per_channel)
    return refused(Refusal::dtype, "it takes one scale and one zero point, not a list along an axis");
  if (!scaling.axis()) return refused(Refusal::attribute, "a list of scales or zero points needs an axis");
  std::int64_t channels = scales;
  if (type.shape.has_rank()) {
    const std::int64_t given = scaling.axis().value_or(0);
    if (each && given < 0) return refused(Refusal::attribute, "the axis ", given, " is negative");
    const auto axis = resolve_axis(given, type.shape);
    if (!axis) return axis.status();
    if (type.shape[*axis] != unknown_dim) channels = type.shape[*axis];
  }
  if (scales == channels && (zero_points == channels || (zero_points == 1 && !each))) return {};
  return refused(Refusal::shape, "it has ", scales, " scales and ", zero_points, " zero points for ",
                 channels, " channels")
      .and_also(refused(Refusal::value, ""));
}

/// `role` is "x", or "the output". A fault counts as an attribute's and as a value's, as frameworks differ
/// there.
inline Status check_scaling(const Meaning& meaning, const TensorType& type, std::string_view role,
                            bool may_be_per_channel = false, DType zero_point_type = DType::none) {
  const Quantization scaling = scaling_of(type);
  if (const Status status = check_channel_lists(meaning, type, may_be_per_channel); !status)
    return status.within(role);
  const auto fault = [&](const auto&... parts) {
    return refused(Refusal::attribute, role, ": ", parts...).and_also(refused(Refusal::value, ""));
  };
  for (const double scale : scaling.scales()) {
    if (meaning.option<Scales>({}) == Scales::positive && !is_usable_scale(cast<float>(scale))) {
      return fault("a scale must be positive and finite in float32, and one is ", scale);
    }
  }
  if (zero_point_type == DType::none) zero_point_type = is_integer(type.dtype) ? type.dtype : DType::int32;
  for (const std::int64_t zero_point : scaling.zero_points()) {
    if (!fits(zero_point, zero_point_type))
      return fault("the zero point ", zero_point, " does not fit ", zero_point_type);
  }
  return {};
}

/// As `output_attributes` describe it, and not yet checked.
inline TensorType declared_output(const Meaning& meaning, DType input, const Shape& shape) {
  TensorType output(meaning.dtype("output_dtype").value_or(input), shape);
  if (const AttributeValue* scales = meaning.attribute("output_scale")) {
    const bool has_axis = meaning.attribute("axis") != nullptr;
    output.quantization.emplace(scales->reals(), meaning.attribute("output_zero_point")->integers(),
                                has_axis ? std::optional(meaning.integer("axis", 0)) : std::nullopt);
  }
  return output;
}

/// What can be said of the first input and the output before either is checked.
inline Context scaled_context(const TensorType& input, const TensorType& output) {
  return {input.dtype, output.dtype,
          situation_if(!input.quantization, Situation::unquantized) |
              situation_if(has_nonzero_zero_point(input), Situation::input_zero_point) |
              situation_if(has_nonzero_zero_point(input) || has_nonzero_zero_point(output),
                           Situation::nonzero_zero_point)};
}

/// The gates, then the types and the scales of the first input and the output.
inline Status check_scaled_call(const Meaning& meaning, const Context& context, const TensorType& input,
                                const TensorType& output, bool output_per_channel = false) {
  Status status = meaning.check_gates(context);
  if (status) status = check_type(input.dtype, meaning.types(vocabulary::accepts, context), "the input");
  if (status) status = check_type(output.dtype, meaning.types(vocabulary::produces, context), "the output");
  if (status && !output.quantization)
    status = refused(Refusal::attribute, "the attribute output_scale is required");
  if (status) status = check_scaling(meaning, input, "the input");
  const bool must_fit = meaning.option<OutputZeroPoint>(context) == OutputZeroPoint::must_fit;
  return status ? check_scaling(meaning, output, "the output", output_per_channel,
                                must_fit ? DType::none : DType::int32)
                : status;
}

/// The range of an output, before its scale and zero point are known.
struct Clamp {
  Clamp() = default;
  Clamp(const Meaning& meaning, const Context& context)
      : dtype(is_float(context.output) ? DType::int32 : context.output),
        zero_point(meaning.option<OutputZeroPoint>(context)),
        activation(meaning.option<Activation>(context)),
        bound(meaning.option<ActivationBound>(context)) {}

  OutputRange range(Affine output) const {
    if (zero_point == OutputZeroPoint::wrapped_to_int16)
      output.zero_point = cast<std::int16_t>(output.zero_point);
    if (zero_point == OutputZeroPoint::wrapped) output.zero_point = wrap_to(dtype, output.zero_point);
    return activation_range(activation, full_range(dtype, output.zero_point), output.scale, bound);
  }

  DType dtype = DType::int32;
  OutputZeroPoint zero_point = {};
  Activation activation = {};
  ActivationBound bound = {};
};

/// A list as a 1-d tensor.
template <class T, class Given>
Tensor tensor_of(Span<Given> values) {
  Tensor tensor = Tensor::zeros({dtype_of<T>, {static_cast<std::int64_t>(values.size())}}).value();
  for (std::size_t index = 0; index < values.size(); ++index)
    store_element(tensor.data(), index, cast<T>(values[index]));
  return tensor;
}

}  // namespace detail

OPSEM_END_NAMESPACE
