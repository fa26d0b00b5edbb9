// How the tflite target holds values: int8 or float32, with the channels of an image last.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/targets/top_reading.hpp"
#include "opsem/rules/requantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite_target {

inline bool is_int8(const Rewriter& r) { return r.precision() == DType::int8; }

inline std::string cast(Rewriter& r, const std::string& value, const ElementType& from,
                        const ElementType& to) {
  if (to.is_quantized()) return r.add("tflite.QUANTIZE", {value}, with_output_type({}, to));
  if (from.is_quantized()) return r.add("tflite.DEQUANTIZE", {value});
  return r.add("tflite.CAST", {value}, {{"out_data_type", to.dtype}});
}

inline std::string transpose(Rewriter& r, const std::string& value, const Shape& order) {
  return r.add("tflite.TRANSPOSE", {value, r.add_constant("order", vector_of_dims(DType::int32, order))});
}

inline std::string reshape(Rewriter& r, const std::string& value, const Shape& shape) {
  return r.add("tflite.RESHAPE", {value, r.add_constant("shape", vector_of_dims(DType::int32, shape))});
}

inline std::string reshaped(Rewriter& r, const std::string& value, const Shape& shape) {
  return r.type_of(value).shape == shape ? value : reshape(r, value, shape);
}

/// In float16, TFLite stores the weights so and still computes in float32.
inline ElementType input_type(Rewriter& r, std::size_t index) {
  return is_int8(r) ? r.input_type(index) : ElementType();
}
inline ElementType output_type(Rewriter& r) { return is_int8(r) ? r.output_type() : ElementType(); }

inline std::string input(Rewriter& r, std::size_t index, Channels channels = Channels::first) {
  return r.has_input(index) ? r.input(index, input_type(r, index), channels) : "";
}

/// An input that is seen in `shape`, and whose axes are then put in `order`. A constant stays one.
inline std::string rearranged_input(Rewriter& r, std::size_t index, const Shape& shape, const Shape& order) {
  if (!r.is_constant(index)) {
    const std::string value = reshaped(r, input(r, index), shape);
    return std::is_sorted(order.begin(), order.end()) ? value : transpose(r, value, order);
  }
  const ElementType stored = r.input_type(index);
  const std::string constant =
      r.add_constant("constant", stored, permuted(shape, order), permuted(r.values(index), shape, order));
  return stored.dtype == DType::float16 ? cast(r, constant, stored, {}) : constant;
}

inline Shape same_order(int rank) {
  Shape order;
  for (int axis = 0; axis < rank; ++axis) order.push_back(axis);
  return order;
}

/// The fused activation that clamps a result of this type as the node does, if there is one.
inline std::optional<std::string_view> activation_for(const Rewriter& r, const ElementType& type) {
  const RealRange bounds = bounds_of(r);
  if (bounds.min != 0) return "NONE";
  if (bounds.max == 6) return "RELU6";
  if (saturates_within(type, {unbounded.min, bounds.max})) return "RELU";
  return std::nullopt;
}

/// Of a float.
inline std::string clamped(Rewriter& r, const std::string& value) {
  const auto activation = activation_for(r, {});
  if (activation) return activation == "NONE" ? value : r.add(concat("tflite.", *activation), {value});
  return r.add("tflite.MINIMUM",
               {r.add("tflite.RELU", {value}), r.add_constant("limit", {}, {}, {bounds_of(r).max})});
}

/// Adds the operator that gives the node's result, with the node's clamp.
inline std::string add_activated(Rewriter& r, std::string_view op, Names inputs, Attributes attributes,
                                 const ElementType& type) {
  const auto activation = activation_for(r, type);
  if (!activation && is_int8(r)) r.fall_back("no fused activation has its bounds");
  attributes.emplace_back("fused_activation_function", activation.value_or("NONE"));
  const std::string value =
      r.add(op, std::move(inputs), is_int8(r) ? with_output_type(attributes, type) : attributes);
  return activation ? value : clamped(r, value);
}

/// As the reference kernels derive them.
inline void note_multipliers(Rewriter& r, const Reals& reals) {
  AttributeValue mantissas = AttributeValue::empty_list();
  AttributeValue shifts = AttributeValue::empty_list();
  for (const double real : reals) {
    const Multiplier multiplier = encode_multiplier(MultiplierFormat::q31, real).value_or(Multiplier());
    mantissas.append(multiplier.mantissa);
    shifts.append(multiplier.shift);
  }
  r.note("multiplier", mantissas);
  r.note("shift", shifts);
}

}  // namespace detail::tflite_target
OPSEM_END_NAMESPACE
