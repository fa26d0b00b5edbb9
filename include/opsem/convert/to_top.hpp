// Maps operators of ONNX, PyTorch and Caffe to one framework-level form: TPU-MLIR's Top dialect, in float32.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/engine.hpp"
#include "opsem/convert/to_top/elementwise.hpp"
#include "opsem/convert/to_top/products.hpp"
#include "opsem/convert/to_top/simplify.hpp"
#include "opsem/convert/to_top/windows.hpp"
#include "opsem/frameworks/catalog.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline void keep_node(Rewriter& r) { r.keep(); }

inline Target top_target() {
  Target top = {"tpu_mlir.top", dtypes::float32, DType::float32, {}, {}};
  const auto add = [&](std::string_view op, void (*map)(Rewriter&)) {
    const auto on_float32 = [map](Rewriter& r) {
      for (std::size_t index = 0; index < r.input_count(); ++index) {
        const DType dtype = r.source_type(index).dtype;
        if (r.has_input(index) && dtype != DType::float32 && !r.is_constant(index))
          return r.fall_back(concat("it needs float32 inputs, and input ", index, " is ", dtype));
      }
      map(r);
    };
    top.patterns.push_back({std::string(op), dtypes::float32, on_float32});
  };
  for (const auto& mappings : {top_elementwise_mappings(), top_product_mappings(), top_window_mappings()}) {
    for (const TopMapping& mapping : mappings) {
      for_each_word(mapping.ops, [&](std::string_view op) {
        add(op, mapping.map);
        if (op.substr(0, 5) == "onnx.") add(concat("onnxruntime", op.substr(4)), mapping.map);
      });
    }
  }
  return top;
}

inline Result<Graph> map_to_top(Graph graph, Target top, FindOperator find) {
  if (const Status status = infer_values(graph).status(); !status) return status;
  fold_constants(graph);
  for (const Node& node : graph.nodes) {
    if (is_top(&node)) top.patterns.push_back({node.op.spelling().op, dtypes::float32, keep_node});
  }
  auto mapped = apply_patterns(graph, top, {}, {}, find);
  if (!mapped) return mapped.status();
  fuse_neighbours(mapped->graph, find);
  return std::move(mapped->graph);
}

inline Result<Graph> graph_of_one_node(const Operator& op, Span<TensorType> inputs) {
  if (const Status status = op.infer(inputs).status(); !status) return status;
  Graph graph = {{}, {}, {{op, {}, {"output"}}}, {"output"}};
  Names names;
  for_each_word(op.signature().inputs, [&](std::string_view name) { names.emplace_back(name); });
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const TensorType& type = inputs[index];
    graph.nodes[0].inputs.push_back(type.omitted() ? "" : names[index]);
    if (type.omitted()) continue;
    if (const auto values = constant_values<double>(type); values && type.constant) {
      auto tensor = tensor_of_reals(type.dtype, type.shape, *values);
      if (tensor && type.weak) tensor = Tensor(weak(values->front()));
      if (!tensor) return tensor.status();
      graph.constants.push_back({names[index], *tensor});
    } else {
      graph.inputs.push_back({names[index], type});
    }
  }
  return graph;
}

}  // namespace detail

/// The inputs need a dtype, and those of windows, products and reshapes a static shape too. Whatever follows
/// from constants is folded, and a bias, a ReLU or a SiLU is fused where TPU-MLIR fuses it. Values keep their
/// names.
template <class Deferred = void>
Result<Graph> to_top(const Graph& graph) {
  return detail::map_to_top(graph, detail::top_target(), &find<Deferred>);
}

/// The graph has an input for each of `inputs` that is neither omitted nor a constant.
template <class Deferred = void>
Result<Graph> to_top(const Operator& op, Span<TensorType> inputs) {
  const auto graph = detail::graph_of_one_node(op, inputs);
  if (graph && op.infer(inputs)->size() > 1)
    return unsupported(op.name(), ": Top gives only its first output");
  return graph ? to_top<Deferred>(*graph) : graph;
}

OPSEM_END_NAMESPACE
