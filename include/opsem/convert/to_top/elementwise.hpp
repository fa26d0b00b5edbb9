// Arithmetic, activations and changes of shape, as Top operators.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/convert/to_top/mapping.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Caffe, and ONNX before opset 7, lay an operand against x from an axis. Top lays it against the last axes.
inline std::string top_operand(Rewriter& r, std::size_t index) {
  Shape shape = r.shape(index);
  if (index == 0 || !r.attribute("axis").has_value() || element_count(shape) == 1) return top_input(r, index);
  if (!shape.has_rank() || !r.shape(0).has_rank()) r.fall_back("with an axis, it needs the inputs' ranks");
  const auto axis = static_cast<int>(std::clamp<double>(r.real("axis"), -max_rank, max_rank));
  const int rank = r.shape(0).rank();
  while (shape.rank() < rank - (axis < 0 ? axis + rank : axis)) shape.push_back(1);
  return top_input_as(r, index, shape);
}

/// Top's operators take two operands, and its interpreter ignores Add's `coeff`.
inline void arithmetic_to_top(Rewriter& r, std::string_view op, Span<double> weights = {}) {
  std::string result;
  for (std::size_t index = 0; index < r.input_count(); ++index) {
    if (!r.has_input(index)) continue;
    const std::string term =
        top_scaled(r, top_operand(r, index), index < weights.size() ? weights[index] : 1);
    result = result.empty() ? term : add_top(r, op, {result, term});
  }
  r.finish(result);
}

inline void add_to_top(Rewriter& r) { arithmetic_to_top(r, "Add", {1, r.real("alpha", 1)}); }
inline void subtract_to_top(Rewriter& r) { arithmetic_to_top(r, "Sub", {1, r.real("alpha", 1)}); }
inline void multiply_to_top(Rewriter& r) { arithmetic_to_top(r, "Mul"); }

inline void divide_to_top(Rewriter& r) {
  if (r.attribute("rounding_mode").has_value()) return r.fall_back("Top's Div does not round");
  arithmetic_to_top(r, "Div");
}

inline void eltwise_to_top(Rewriter& r) {
  const AttributeValue operation = r.attribute("operation");
  const AttributeValue coeff = r.attribute("coeff");
  if (operation.text() == "MAX") return r.fall_back("it needs the operation SUM or PROD");
  arithmetic_to_top(r, operation.text() == "SUM" ? "Add" : "Mul", coeff.reals());
}

inline void scale_to_top(Rewriter& r) {
  if (!r.has_input(2)) return multiply_to_top(r);
  const std::string product = add_top(r, "Mul", {top_input(r, 0), top_operand(r, 1)});
  r.finish(add_top(r, "Add", {product, top_operand(r, 2)}));
}

inline std::string top_relu(Rewriter& r, const std::string& value, double limit = HUGE_VAL) {
  return add_top(r, "Relu", {value}, {{"relu_limit", std::isinf(limit) ? AttributeValue() : limit}});
}

/// The part of x above zero, less the part of -x above zero: one of the two is zero, so nothing is rounded.
/// In int8 a chip clamps only by saturating, so each limit is fused into a product, which has a range of its
/// own.
inline void bounds_to_top(Rewriter& r, double min, double max) {
  if (!(min <= 0 && max > 0)) return r.fall_back("it needs a lower bound up to 0 and an upper bound above 0");
  const std::string x = top_input(r, 0);
  if (min == 0) return r.finish(top_relu(r, x, max));
  const auto part = [&](double sign, double limit) {
    return top_relu(r, add_top(r, "Mul", {x, r.add_constant("sign", {}, {}, {sign})}), limit);
  };
  r.finish(add_top(r, "Sub", {part(1, max), part(-1, -min)}));
}

inline void relu_to_top(Rewriter& r) { bounds_to_top(r, 0, HUGE_VAL); }
inline void relu6_to_top(Rewriter& r) { bounds_to_top(r, 0, 6); }
inline void hardtanh_to_top(Rewriter& r) { bounds_to_top(r, r.real("min_val"), r.real("max_val")); }

inline void clip_to_top(Rewriter& r) {
  double bounds[] = {r.real("min", -HUGE_VAL), r.real("max", HUGE_VAL)};
  for (const std::size_t index : {1U, 2U}) {
    if (!r.has_input(index)) continue;
    if (!r.is_constant(index) || element_count(r.shape(index)) != 1)
      return r.fall_back("it needs bounds that are constant numbers");
    bounds[index - 1] = static_cast<float>(r.values(index)[0]);
  }
  bounds_to_top(r, bounds[0], bounds[1]);
}

inline void leaky_relu_to_top(Rewriter& r) {
  const double slope = r.real("negative_slope", r.real("alpha"));
  if (slope == 0) return relu_to_top(r);
  const std::string x = top_input(r, 0);
  const std::string above = top_relu(r, x);
  r.finish(add_top(r, "Add", {above, top_scaled(r, top_relu(r, top_scaled(r, x, -1)), -slope)}));
}

inline void sigmoid_to_top(Rewriter& r) { r.finish(add_top(r, "Sigmoid", {top_input(r, 0)})); }

/// Even one that changes nothing is a node, as an output must come from one.
inline void reshape_to_top(Rewriter& r) {
  if (!has_static_shapes(r)) return;
  r.finish(add_top(r, "Reshape", {top_input(r, 0)}, {{"shape", AttributeValue::list_of(r.output_shape())}}));
}

inline void transpose_to_top(Rewriter& r) {
  if (!r.shape(0).has_rank()) return r.fall_back("it needs the input's rank");
  const auto call = analyse_rearrangement(transpose_steps, r.node().op.meaning(), {r.source_type(0)});
  if (!call) return r.fail(call.status());
  Shape order = Shape::of(call->order);
  for (int axis = 0; axis < order.rank(); ++axis) order[axis] += order[axis] < 0 ? order.rank() : 0;
  r.finish(add_top(r, "Permute", {top_input(r, 0)}, {{"order", AttributeValue::list_of(order)}}));
}

inline TopMappings top_elementwise_mappings() {
  return {{"onnx.Add|torch.add|caffe.Bias", add_to_top},
          {"onnx.Sub|torch.sub", subtract_to_top},
          {"onnx.Mul|torch.mul", multiply_to_top},
          {"onnx.Div|torch.div|torch.true_divide", divide_to_top},
          {"caffe.Eltwise", eltwise_to_top},
          {"caffe.Scale", scale_to_top},
          {"onnx.Relu|torch.relu", relu_to_top},
          {"torch.nn.functional.relu6", relu6_to_top},
          {"torch.nn.functional.hardtanh", hardtanh_to_top},
          {"onnx.Clip|torch.clamp", clip_to_top},
          {"onnx.LeakyRelu|torch.nn.functional.leaky_relu|caffe.ReLU", leaky_relu_to_top},
          {"onnx.Sigmoid|torch.sigmoid|caffe.Sigmoid", sigmoid_to_top},
          {"onnx.Reshape|onnx.Unsqueeze|torch.reshape|torch.unsqueeze", reshape_to_top},
          {"onnx.Transpose|torch.permute|torch.transpose", transpose_to_top}};
}

}  // namespace detail
OPSEM_END_NAMESPACE
