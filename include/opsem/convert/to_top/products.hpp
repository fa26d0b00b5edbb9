// Matrix products, as Top's MatMul.
#pragma once

#include <cstddef>
#include <string>

#include "opsem/convert/to_top/mapping.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// alpha * left * right + beta * addend, by the inputs' indices.
struct ProductOperands {
  std::size_t left = 0;
  std::size_t right = 1;
  std::size_t addend = 2;
  bool transposes_left = false;
  bool transposes_right = false;
};

inline Reals scaled(Reals values, double factor) {
  for (double& value : values) value *= static_cast<float>(factor);
  return values;
}

inline std::string top_matrix(Rewriter& r, std::size_t index, bool transposes, double factor) {
  const Shape order = {1, 0};
  const Shape shape = r.shape(index);
  if (r.is_constant(index) && (transposes || factor != 1)) {
    const Reals values = scaled(r.values(index), factor);
    if (!transposes) return r.add_constant("weights", {}, shape, values);
    return r.add_constant("weights", {}, permuted(shape, order), permuted(values, shape, order));
  }
  const std::string value = top_scaled(r, top_input(r, index), factor);
  return transposes ? add_top(r, "Permute", {value}, {{"order", {1, 0}}}) : value;
}

/// Top's MatMul does not stretch a batch axis, so a product with ones does.
inline std::string top_batches(Rewriter& r, const std::string& value, const Shape& batches) {
  const Shape shape = widened(r.type_of(value).shape, batches.rank() + 2);
  std::string matrices = top_reshaped(r, value, shape);
  if (part_of(shape, 0, batches.rank()) == batches) return matrices;
  Shape ones = batches;
  while (ones.rank() < shape.rank()) ones.push_back(1);
  const auto count = static_cast<std::size_t>(element_count(ones).value_or(0));
  return add_top(r, "Mul", {matrices, r.add_constant("ones", {}, ones, Reals(count, 1))});
}

inline void product_to_top(Rewriter& r, const ProductOperands& at) {
  if (!has_static_shapes(r)) return;
  const Shape right_shape = r.shape(at.right);
  const bool is_column = right_shape.rank() == 1;
  const int rank = std::max({2, r.shape(at.left).rank(), right_shape.rank()});
  const Shape batches = part_of(r.output_shape(), 0, rank - 2);
  const std::string left = top_batches(r, top_matrix(r, at.left, at.transposes_left, 1), batches);
  std::string right = is_column ? top_input_as(r, at.right, {right_shape[0], 1})
                                : top_matrix(r, at.right, at.transposes_right, r.real("alpha", 1));
  if (right_shape.rank() > 2) right = top_batches(r, right, batches);
  if (r.is_stopped()) return;

  const Shape matrix = r.type_of(right).shape;
  const Shape row = {matrix[matrix.rank() - 1]};
  const double beta = r.has_input(at.addend) ? r.real("beta", 1) : 0;
  const bool is_bias = beta != 0 && !is_column && widened(r.shape(at.addend), rank) == widened(row, rank);
  std::string bias;
  if (is_bias && r.is_constant(at.addend) && beta != 1) {
    bias = r.add_constant("bias", {}, row, scaled(r.values(at.addend), beta));
  } else if (is_bias) {
    bias = top_scaled(r, top_input_as(r, at.addend, row), beta);
  }
  std::string product = add_top(r, "MatMul", {left, right, bias}, {{"keep_dims", true}});
  product = top_reshaped(r, product, r.output_shape());
  if (beta != 0 && !is_bias) product = add_top(r, "Add", {product, top_matrix(r, at.addend, false, beta)});
  r.finish(product);
}

inline void matmul_to_top(Rewriter& r) { product_to_top(r, {}); }
inline void gemm_to_top(Rewriter& r) { product_to_top(r, {0, 1, 2, r.flag("transA"), r.flag("transB")}); }
inline void addmm_to_top(Rewriter& r) { product_to_top(r, {1, 2, 0}); }
inline void linear_to_top(Rewriter& r) { product_to_top(r, {0, 1, 2, false, true}); }

inline TopMappings top_product_mappings() {
  return {{"onnx.MatMul|torch.matmul|torch.mm|torch.bmm", matmul_to_top},
          {"onnx.Gemm", gemm_to_top},
          {"torch.addmm", addmm_to_top},
          {"torch.nn.functional.linear", linear_to_top}};
}

}  // namespace detail
OPSEM_END_NAMESPACE
