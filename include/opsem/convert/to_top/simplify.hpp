// The passes before and after the mapping: folding constants, and fusing a node into the one before it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "opsem/convert/lower/draft.hpp"
#include "opsem/convert/lower/top_nodes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// So a transposed or scaled weight is a weight. A node that fails is left for the run to report.
inline void fold_constants(Graph& graph) {
  NamedTensors known = {{"", Tensor()}};
  for (const Constant& constant : graph.constants) known[constant.name] = constant.value;
  const auto is_known = [&](const std::string& name) { return known.count(name) != 0; };
  const auto folds = [&](const Node& node) {
    const bool gives_output =
        std::find_first_of(node.outputs.begin(), node.outputs.end(), graph.outputs.begin(),
                           graph.outputs.end()) != node.outputs.end();
    if (gives_output || !std::all_of(node.inputs.begin(), node.inputs.end(), is_known)) return false;
    Tensors inputs;
    for (const std::string& name : node.inputs) inputs.push_back(known[name]);
    const auto outputs = node.op.evaluate(inputs);
    for (std::size_t index = 0; outputs && index < node.outputs.size(); ++index) {
      known[node.outputs[index]] = (*outputs)[index];
      graph.constants.push_back({node.outputs[index], (*outputs)[index]});
    }
    return static_cast<bool>(outputs);
  };
  Vector<Node> kept;
  for (const Node& node : graph.nodes) {
    if (!folds(node)) kept.push_back(node);
  }
  graph.nodes = std::move(kept);
}

inline std::optional<Node> with_relu(const Node& first, const Node& relu) {
  if (!is_top(&relu, "Relu") || !is_top(&first, "Add|Sub|Mul|Conv|MatMul|AvgPool|MaxPool")) return {};
  double limit = real_attribute(relu, "relu_limit");
  const double earlier = real_attribute(first, "do_relu") != 0 ? real_attribute(first, "relu_limit") : 0;
  if (earlier > 0 && (limit <= 0 || earlier < limit)) limit = earlier;
  const auto op = first.op.with({{"do_relu", true}, {"relu_limit", limit > 0 ? limit : AttributeValue()}});
  if (!op) return {};
  return Node{*op, first.inputs, relu.outputs};
}

inline std::optional<Node> with_bias(const Node& product, const Node& sum, const GraphLinks& links) {
  if (!is_top(&product, "MatMul") || product.inputs.size() > 2 || real_attribute(product, "do_relu") != 0)
    return {};
  if (!is_top(&sum, "Add") || sum.inputs.size() != 2 || real_attribute(sum, "do_relu") != 0) return {};
  const std::string& other = sum.inputs[sum.inputs[0] == product.outputs[0] ? 1 : 0];
  const Tensor* right = links.constant(product.inputs[1]);
  const Tensor* bias = links.constant(other);
  if (right == nullptr || bias == nullptr || right->shape().rank() != 2) return {};
  const Shape row = {right->shape()[real_attribute(product, "right_transpose") != 0 ? 0 : 1]};
  if (bias->shape() != row || sum.op.meaning().attribute("coeff") != nullptr) return {};
  return Node{product.op, {product.inputs[0], product.inputs[1], other}, sum.outputs};
}

inline std::optional<Node> as_silu(const Node& sigmoid, const Node& product, FindOperator find) {
  if (!is_top(&sigmoid, "Sigmoid") || !is_top(&product, "Mul") || real_attribute(product, "do_relu") != 0)
    return {};
  if (std::count(product.inputs.begin(), product.inputs.end(), sigmoid.inputs[0]) == 0) return {};
  const auto op = find("tpu_mlir.top.SiLU", {});
  if (!op) return {};
  return Node{*op, sigmoid.inputs, product.outputs};
}

/// The fused node takes the later one's place and name.
inline bool fuse_at(Graph& graph, const GraphLinks& links, std::size_t index, FindOperator find) {
  Node& node = graph.nodes[index];
  for (const std::string& name : node.inputs) {
    const Node* first = links.producer(name);
    if (first == nullptr || links.use_count(name) != 1) continue;
    auto fused = with_relu(*first, node);
    if (!fused) fused = with_bias(*first, node, links);
    if (!fused) fused = as_silu(*first, node, find);
    if (!fused) continue;
    node = std::move(*fused);
    graph.nodes.erase(graph.nodes.begin() + (first - graph.nodes.data()));
    return true;
  }
  return false;
}

inline void fuse_neighbours(Graph& graph, FindOperator find) {
  GraphLinks links(graph);
  for (std::size_t index = 0; index < graph.nodes.size();) {
    if (fuse_at(graph, links, index, find)) {
      links = GraphLinks(graph);
    } else {
      ++index;
    }
  }
}

}  // namespace detail
OPSEM_END_NAMESPACE
