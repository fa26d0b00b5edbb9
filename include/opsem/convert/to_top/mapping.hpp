// What the mappings to Top share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/rewriter.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// `ops` is `onnx.Add|torch.add`. What is said of onnx holds for onnxruntime too.
struct TopMapping {
  std::string_view ops;
  void (*map)(Rewriter&);
};

using TopMappings = Vector<TopMapping>;

inline std::string add_top(Rewriter& r, std::string_view op, Names inputs, Span<Attribute> attributes = {}) {
  return r.add(concat(top_prefix, op), std::move(inputs), attributes);
}

/// A Python scalar too becomes float32.
inline std::string top_input(Rewriter& r, std::size_t index) { return r.input(index, {DType::float32}); }

inline std::string top_scaled(Rewriter& r, const std::string& value, double factor) {
  return factor == 1 ? value : add_top(r, "Mul", {value, r.add_constant("factor", {}, {}, {factor})});
}

inline std::string top_reshaped(Rewriter& r, const std::string& value, const Shape& shape) {
  if (r.type_of(value).shape == shape) return value;
  if (!shape.is_static() || element_count(shape) == 0)
    r.fall_back("it needs a static shape that is not empty");
  return add_top(r, "Reshape", {value}, {{"shape", AttributeValue::list_of(shape)}});
}

/// A constant stays one.
inline std::string top_input_as(Rewriter& r, std::size_t index, const Shape& shape) {
  if (!r.is_constant(index) || r.shape(index) == shape) return top_reshaped(r, top_input(r, index), shape);
  return r.add_constant("constant", {}, shape, r.values(index));
}

/// The value that `value` is in the float graph's shape is the node's result.
inline void finish_in_shape(Rewriter& r, const std::string& value) {
  r.finish(r.output_shape().is_static() ? top_reshaped(r, value, r.output_shape()) : value);
}

inline bool has_static_shapes(Rewriter& r) {
  bool is_static = element_count(r.output_shape()).value_or(0) > 0;
  for (std::size_t index = 0; index < r.input_count(); ++index)
    is_static = is_static && (!r.has_input(index) || element_count(r.shape(index)).value_or(0) > 0);
  if (!is_static) r.fall_back("it needs static shapes that are not empty");
  return is_static;
}

}  // namespace detail
OPSEM_END_NAMESPACE
