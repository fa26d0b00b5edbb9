// What TPU-MLIR makes of arithmetic with a constant operand, before it lowers it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/convert/to_top/mapping.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir_patterns {

inline double coefficient(const Rewriter& r, std::size_t index) {
  const AttributeValue list = r.attribute("coeff");
  return index < list.reals().size() ? list.reals()[index] : 1;
}

inline bool has_coefficients(const Rewriter& r) { return coefficient(r, 0) != 1 || coefficient(r, 1) != 1; }

/// y, if it is a constant of one element. The tool has operators that take it as an attribute.
inline std::optional<double> single_constant(const Rewriter& r) {
  const bool is_single = r.is_constant(1) && element_count(r.shape(1)) == 1 && !r.is_constant(0);
  if (!is_single || r.shape(0) != r.output_shape() || has_coefficients(r)) return std::nullopt;
  return r.values(1)[0];
}

/// The tool's MulConst loses a fused ReLU, or its limit. opsem keeps such a node a Mul.
inline std::optional<double> single_factor(const Rewriter& r) {
  return r.flag("do_relu") ? std::nullopt : single_constant(r);
}

inline bool is_by_channel(const Shape& x, const Shape& constant) {
  if (x.rank() < 2 || constant.rank() > x.rank()) return false;
  const Shape wide = widened(constant, x.rank());
  return x[1] > 1 && wide[1] == x[1] && element_count(wide) == x[1] && wide != x;
}

/// The constant goes second. One with a value for each channel makes the node a depthwise convolution.
inline void finish_with_constant(Rewriter& r, std::string_view op, std::size_t constant,
                                 const Reals& values) {
  const Shape shape = r.shape(1 - constant);
  const std::string x = top_input(r, 1 - constant);
  const bool adds = op == "Add";
  Attributes attributes = r.attributes("do_relu|relu_limit");
  if (!is_by_channel(shape, r.shape(constant)) || !(shape.rank() == 4 || (adds && shape.rank() == 3)))
    return r.finish(
        add_top(r, op, {x, r.add_constant("constant", {}, r.shape(constant), values)}, attributes));

  const std::int64_t channels = shape[1];
  const Shape filter = shape.rank() == 4 ? Shape{channels, 1, 1, 1} : Shape{channels, 1, 1};
  const auto each_axis = [&](std::size_t count, std::int64_t value) {
    return AttributeValue::list_of(
        Vector<std::int64_t>(count * static_cast<std::size_t>(shape.rank() - 2), value));
  };
  attributes.emplace_back("group", channels);
  attributes.emplace_back("kernel_shape", each_axis(1, 1));
  attributes.emplace_back("strides", each_axis(1, 1));
  attributes.emplace_back("pads", each_axis(2, 0));
  const Names operands = {x, r.add_constant("filter", {}, filter, adds ? Reals(values.size(), 1) : values),
                          r.add_constant("bias", {}, {channels}, adds ? values : Reals(values.size()))};
  r.finish(add_top(r, "Conv", operands, attributes));
}

inline void commute(Rewriter& r, std::string_view op) {
  if (r.is_constant(0) == r.is_constant(1) || has_coefficients(r)) return r.keep();
  const std::size_t constant = r.is_constant(0) ? 0 : 1;
  finish_with_constant(r, op, constant, r.values(constant));
}

/// Some of the tool's lowerings ignore is_reverse, so opsem swaps the operands instead.
inline void unreverse(Rewriter& r, std::string_view op) {
  if (!r.flag("is_reverse")) return r.keep();
  r.finish(add_top(r, op, {top_input(r, 1), top_input(r, 0)}, r.attributes("do_relu|relu_limit")));
}

inline void divide_by_reciprocal(Rewriter& r) {
  const std::size_t divisor = r.flag("is_reverse") ? 0 : 1;
  if (!r.is_constant(divisor) || r.is_constant(1 - divisor)) return unreverse(r, "Div");
  Reals values = r.values(divisor);
  for (double& value : values) value = 1 / cast<float>(value);
  finish_with_constant(r, "Mul", divisor, values);
}

inline Patterns constant_operand_rewrites() {
  return {{"tpu_mlir.top.Add", dtypes::float32, [](Rewriter& r) { commute(r, "Add"); }},
          {"tpu_mlir.top.Mul", dtypes::float32, [](Rewriter& r) { commute(r, "Mul"); }},
          {"tpu_mlir.top.Div", dtypes::float32, divide_by_reciprocal},
          {"tpu_mlir.top.Sub", dtypes::float32, [](Rewriter& r) { unreverse(r, "Sub"); }}};
}

}  // namespace detail::tpu_mlir_patterns
OPSEM_END_NAMESPACE
