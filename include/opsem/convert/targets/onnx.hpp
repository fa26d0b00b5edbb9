// The ONNX standard as a target. In int8, convolutions and matrix products become QLinear operators, and the
// rest stand between DequantizeLinear and QuantizeLinear. Activations are uint8, as ONNX's QLinearMatMul
// wraps an int8 result.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>

#include "opsem/convert/targets/top_reading.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx_target {

/// The value, its scale and its zero point.
inline Names with_scale(Rewriter& r, const std::string& value, const ElementType& type) {
  const auto zero_point = static_cast<double>(type.zero_point);
  return {value, r.add_constant("scale", tensor_of_reals(DType::float32, {}, {type.scale})),
          r.add_constant("zero_point", tensor_of_reals(type.dtype, {}, {zero_point}))};
}

inline std::string cast(Rewriter& r, const std::string& value, const ElementType& from,
                        const ElementType& to) {
  std::string real = value;
  const DType between = to.is_quantized() ? DType::float32 : to.dtype;
  if (from.is_quantized()) real = r.add("onnx.DequantizeLinear", with_scale(r, value, from));
  if (r.type_of(real).dtype != between) real = r.add("onnx.Cast", {real}, {{"to", between}});
  return to.is_quantized() ? r.add("onnx.QuantizeLinear", with_scale(r, real, to)) : real;
}

inline ElementType working_type(const Rewriter& r) {
  return {r.precision() == DType::int8 ? DType::float32 : r.precision()};
}

/// In int8, it has been through the integers even if the graph has it as a float too.
inline std::string real_input(Rewriter& r, std::size_t index) {
  if (!r.has_input(index) || r.precision() != DType::int8) return r.input(index);
  return cast(r, r.input(index), r.input_type(index), {});
}

inline std::string reshaped(Rewriter& r, const std::string& value, const Shape& shape) {
  if (r.type_of(value).shape == shape) return value;
  return r.add("onnx.Reshape", {value, r.add_constant("shape", vector_of_dims(DType::int64, shape))});
}

inline std::string clamped(Rewriter& r, const std::string& value, const ElementType& type) {
  const RealRange bounds = bounds_of(r);
  if (saturates_within(type, bounds)) return value;
  if (!type.is_quantized() && std::isinf(bounds.max)) return r.add("onnx.Relu", {value});
  const auto bound = [&](double real) {
    return std::isinf(real) ? "" : r.add_constant("bound", type, {}, {real});
  };
  return r.add("onnx.Clip", {value, bound(bounds.min), bound(bounds.max)});
}

inline void finish_stored(Rewriter& r, const std::string& value, const ElementType& type) {
  r.finish(reshaped(r, clamped(r, value, type), r.output_shape()), type);
}

inline void finish_real(Rewriter& r, const std::string& value) {
  const ElementType type = r.output_type();
  finish_stored(r, type.is_quantized() ? cast(r, value, {}, type) : value, type);
}

inline void lower_arithmetic(Rewriter& r) {
  const std::size_t left = left_input_of(r);
  finish_real(r, r.add("onnx." + arithmetic_of(r), {real_input(r, left), real_input(r, 1 - left)}));
}

inline void lower_relu(Rewriter& r) { finish_real(r, real_input(r, 0)); }
inline void lower_sigmoid(Rewriter& r) { finish_real(r, r.add("onnx.Sigmoid", {real_input(r, 0)})); }

inline void lower_silu(Rewriter& r) {
  const std::string x = real_input(r, 0);
  finish_real(r, r.add("onnx.Mul", {x, r.add("onnx.Sigmoid", {x})}));
}

inline void finish_qlinear(Rewriter& r, std::string_view op, const std::string& x,
                           const QuantizedWeights& weights, const std::string& stored_weights,
                           const Attributes& attributes) {
  const ElementType y = r.output_type();
  const Names output = with_scale(r, "", y);
  Names inputs = with_scale(r, x, r.input_type(0));
  inputs.insert(
      inputs.end(),
      {stored_weights, r.add_constant("weight_scales", vector_of_reals(DType::float32, weights.scales)),
       r.add_constant("weight_zero_points", vector_of_reals(DType::int8, Reals(weights.scales.size()))),
       output[1], output[2]});
  if (r.has_input(2)) inputs.push_back(r.add_constant("bias", vector_of_reals(DType::int32, weights.bias)));
  const std::string product = r.add(op, std::move(inputs), attributes);
  Reals multipliers = weights.bias_scales;
  for (double& multiplier : multipliers) multiplier = static_cast<float>(multiplier / y.scale);
  r.note("multiplier", AttributeValue::list_of(multipliers));
  finish_stored(r, product, y);
}

inline void lower_conv(Rewriter& r) {
  Attributes attributes = windows_of(r).attributes();
  for (const Attribute& attribute : r.attributes("dilations|group")) attributes.push_back(attribute);
  if (r.precision() != DType::int8)
    return finish_real(r, r.add("onnx.Conv", {r.input(0), r.input(1), r.input(2)}, attributes));
  if (!has_constant_weights(r)) return r.fall_back("its weights are not constant");
  const QuantizedWeights weights(r, 0, r.input_type(0).scale);
  const std::string filter =
      r.add_constant("weights", tensor_of_reals(DType::int8, r.shape(1), weights.weights));
  finish_qlinear(r, "onnx.QLinearConv", r.input(0), weights, filter, attributes);
}

inline std::string right_matrix(Rewriter& r, const std::string& value) {
  if (!r.flag("right_transpose")) return value;
  return r.add("onnx.Transpose", {value},
               {{"perm", AttributeValue::list_of(last_two_swapped(r.shape(1).rank()))}});
}

inline std::string dequantized(Rewriter& r, const std::string& value, const Reals& scales, int axis) {
  return r.add("onnx.DequantizeLinear",
               {value, r.add_constant("scales", vector_of_reals(DType::float32, scales))}, {{"axis", axis}});
}

/// QLinearMatMul takes no bias.
inline void lower_matmul(Rewriter& r) {
  std::string right;
  std::string bias;
  if (r.precision() == DType::int8 && has_constant_weights(r) && r.shape(1).rank() == 2) {
    const QuantizedWeights weights(r, column_axis_of(r), r.input_type(0).scale);
    right =
        right_matrix(r, r.add_constant("weights", tensor_of_reals(DType::int8, r.shape(1), weights.weights)));
    if (!r.has_input(2))
      return finish_qlinear(r, "onnx.QLinearMatMul", reshaped(r, r.input(0), left_matrix_of(r)), weights,
                            right, {});
    right = dequantized(r, right, weights.scales, 1);
    bias = dequantized(r, r.add_constant("bias", vector_of_reals(DType::int32, weights.bias)),
                       weights.bias_scales, 0);
  } else {
    right = right_matrix(r, real_input(r, 1));
    bias = r.input(2, working_type(r));
  }
  const std::string product = r.add("onnx.MatMul", {reshaped(r, real_input(r, 0), left_matrix_of(r)), right});
  finish_real(r, r.has_input(2) ? r.add("onnx.Add", {product, bias}) : product);
}

inline void lower_average_pool(Rewriter& r) {
  const PaddedWindows windows = windows_of(r);
  if (is_global(windows)) return finish_real(r, r.add("onnx.GlobalAveragePool", {real_input(r, 0)}));
  Attributes attributes = windows.attributes();
  attributes.emplace_back("count_include_pad", r.flag("count_include_pad") ? 1 : 0);
  finish_real(r, r.add("onnx.AveragePool", {real_input(r, 0)}, attributes));
}

inline void lower_max_pool(Rewriter& r) {
  finish_stored(r, r.add("onnx.MaxPool", {r.input(0)}, windows_of(r).attributes()), r.input_type(0));
}

inline void lower_reshape(Rewriter& r) {
  const ElementType type = r.computed_type(0);
  const std::string shape = r.add_constant("shape", vector_of_dims(DType::int64, r.output_shape()));
  r.finish(r.add("onnx.Reshape", {r.input(0, type), shape}), type);
}

inline void lower_permute(Rewriter& r) {
  const ElementType type = r.computed_type(0);
  r.finish(r.add("onnx.Transpose", {r.input(0, type)}, {{"perm", r.attribute("order")}}), type);
}

/// As in ONNX Runtime's quantizer, an operator of ONNX's that has no pattern stays in float32.
inline bool is_onnx(const Node& node) {
  const std::string& op = node.op.spelling().op;
  return is_one_of(op.substr(0, op.find('.')), "onnx|onnxruntime");
}

}  // namespace detail::onnx_target

namespace targets {

inline Target onnx() {
  using namespace detail::onnx_target;
  constexpr DTypeSet floats = dtypes::float32 | dtypes::half_floats;
  constexpr DTypeSet all = floats | dtypes::int8;
  Target target = {"onnx", all, DType::float32, detail::onnx_target::cast, {}};
  target.patterns = detail::top_patterns({{"Add|Sub|Mul", all, lower_arithmetic},
                                          {"Div", floats, lower_arithmetic},
                                          {"Relu", all, lower_relu},
                                          {"SiLU", all, lower_silu},
                                          {"Sigmoid", all, lower_sigmoid},
                                          {"Conv", all, lower_conv},
                                          {"MatMul", all, lower_matmul},
                                          {"AvgPool", all, lower_average_pool},
                                          {"MaxPool", all, lower_max_pool},
                                          {"Reshape", all, lower_reshape},
                                          {"Permute", all, lower_permute}});
  target.keeps = is_onnx;
  target.quantized_type = [](const RealRange& range, bool asymmetric) {
    return detail::byte_type(DType::uint8, range, asymmetric);
  };
  target.is_asymmetric_by_default = true;
  target.tensors_carry_scales = false;
  return target;
}

}  // namespace targets
OPSEM_END_NAMESPACE
