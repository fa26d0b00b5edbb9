// TFLite as a target, as its converter quantizes: int8 activations with a zero point, and weights with a
// scale for each channel. Inside, the channels of an image come last.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/convert/targets/tflite_layers.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite_target {

/// Last, if an operand has them there and every other can follow.
inline Channels elementwise_channels(const Rewriter& r) {
  Channels channels = Channels::first;
  for (std::size_t index = 0; index < r.input_count(); ++index) {
    const int rank = r.shape(index).rank();
    if (!r.is_constant(index) && rank != 0 && rank != r.output_shape().rank()) return Channels::first;
    if (r.channels(index) == Channels::last) channels = Channels::last;
  }
  return channels;
}

inline std::string operand(Rewriter& r, std::size_t index, Channels channels) {
  if (!r.is_constant(index)) return input(r, index, channels);
  const int rank = r.output_shape().rank();
  const Shape order = channels == Channels::last ? channel_order(rank, channels) : same_order(rank);
  return rearranged_input(r, index, widened(r.shape(index), rank), order);
}

/// A sum rescales each operand, shifted left by 20 bits, and then the result.
inline void note_arithmetic(Rewriter& r, const Names& operands, bool is_product) {
  if (r.is_stopped()) return;
  const double a = r.type_of(operands[0]).quantization->scales()[0];
  const double b = r.type_of(operands[1]).quantization->scales()[0];
  const double y = r.output_type().scale;
  const double common = 2 * std::max(a, b);
  const float product = static_cast<float>(a) * static_cast<float>(b) / static_cast<float>(y);
  note_multipliers(r, is_product ? Reals{product} : Reals{a / common, b / common, common / (0x1p20 * y)});
}

inline void lower_arithmetic(Rewriter& r) {
  std::string op = arithmetic_of(r);
  for (char& letter : op) letter = static_cast<char>(std::toupper(letter));
  const Channels channels = elementwise_channels(r);
  const std::size_t left = left_input_of(r);
  const Names terms = {operand(r, left, channels), operand(r, 1 - left, channels)};
  const std::string result = add_activated(r, "tflite." + op, terms, {}, output_type(r));
  if (is_int8(r)) note_arithmetic(r, terms, op == "MUL");
  r.finish(result, channels);
}

/// In int8, the clamp is the saturation of a change of scale.
inline void lower_relu(Rewriter& r) {
  const std::string x = input(r, 0, r.channels(0));
  if (!is_int8(r)) return r.finish(clamped(r, x), r.channels(0));
  if (!saturates_within(r.output_type(), bounds_of(r)))
    return r.fall_back("its bounds lie inside its type's range");
  const std::string y = cast(r, x, r.input_type(0), r.output_type());
  note_multipliers(r, {r.input_type(0).scale / r.output_type().scale});
  r.finish(y, r.channels(0));
}

inline std::string logistic(Rewriter& r) {
  const Attributes fixed = is_int8(r) ? with_output_type({}, {DType::int8, 0x1p-8, -128}) : Attributes();
  return r.add("tflite.LOGISTIC", {input(r, 0, r.channels(0))}, fixed);
}

inline void lower_sigmoid(Rewriter& r) { r.finish(logistic(r), r.channels(0)); }

inline void lower_silu(Rewriter& r) {
  const Names factors = {input(r, 0, r.channels(0)), logistic(r)};
  const std::string product = add_activated(r, "tflite.MUL", factors, {}, output_type(r));
  if (is_int8(r)) note_arithmetic(r, factors, true);
  r.finish(product, r.channels(0));
}

inline void lower_reshape(Rewriter& r) {
  r.finish(reshape(r, r.input(0, r.computed_type(0)), r.output_shape()));
}

inline void lower_permute(Rewriter& r) {
  const AttributeValue order = r.attribute("order");
  r.finish(transpose(r, r.input(0, r.computed_type(0)), Shape::of(order.integers())));
}

}  // namespace detail::tflite_target

namespace targets {

inline Target tflite() {
  using namespace detail::tflite_target;
  constexpr DTypeSet floats = dtypes::float32 | dtypes::float16;
  constexpr DTypeSet all = floats | dtypes::int8;
  Target target = {"tflite", all, DType::float32, detail::tflite_target::cast, {}};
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
  target.quantized_type = [](const RealRange& range, bool asymmetric) {
    return detail::byte_type(DType::int8, range, asymmetric);
  };
  target.transpose = transpose;
  target.is_asymmetric_by_default = true;
  return target;
}

}  // namespace targets
OPSEM_END_NAMESPACE
