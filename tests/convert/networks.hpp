// Small float graphs with seeded weights and samples.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>

#include "opsem/check/inputs/random.hpp"
#include "opsem/convert/lower.hpp"

namespace opsem::test {

/// The last node's result is the output.
struct FloatModel {
  Tensor drawn(const Shape& shape, double magnitude) {
    Reals values(static_cast<std::size_t>(*element_count(shape)));
    for (double& value : values) value = magnitude * (static_cast<double>(random.bits() >> 11) * 0x1p-52 - 1);
    return *tensor_of_reals(DType::float32, shape, values);
  }

  std::string input(const std::string& name, const Shape& shape) {
    graph.inputs.push_back({name, {DType::float32, shape}});
    sample.push_back(drawn(shape, 1));
    return name;
  }

  std::string constant(const Tensor& value) {
    graph.constants.push_back({detail::concat('w', graph.constants.size()), value});
    return graph.constants.back().name;
  }
  std::string weights(const Shape& shape, double magnitude = 0.5) {
    return constant(drawn(shape, magnitude));
  }

  std::string node(const std::string& name, const Operator& op, Names inputs) {
    graph.nodes.push_back({op, std::move(inputs), {name}});
    graph.outputs = {name};
    return name;
  }
  std::string node(const std::string& name, const std::string& op, Names inputs) {
    return node(name, *find(op), std::move(inputs));
  }

  LowerOptions options(DType precision) const { return {precision, {}, {sample}}; }

  Graph graph;
  Tensors sample;
  detail::hard::Random random{7};
};

inline Tensor output_of(const Graph& graph, const Tensors& sample) {
  return evaluate_values(graph, sample).value_even_if_unspecified().at(graph.outputs[0]);
}

/// Written out here, so that it checks the library's.
inline double cosine(const Tensor& a, const Tensor& b) {
  double sums[3] = {};
  for (std::size_t at = 0; at < a.size() && a.shape() == b.shape(); ++at) {
    const double x = a.at<float>(at);
    const double y = b.at<float>(at);
    sums[0] += x * y;
    sums[1] += x * x;
    sums[2] += y * y;
  }
  return sums[0] / std::sqrt(sums[1] * sums[2]);
}

/// The norm of the difference over that of `want`. Unlike the cosine, it shows a wrong scale.
inline double distance_between(const Tensor& got, const Tensor& want) {
  double noise = 0;
  double signal = 0;
  for (std::size_t at = 0; at < got.size() && got.shape() == want.shape(); ++at) {
    noise += std::pow(got.at<float>(at) - want.at<float>(at), 2);
    signal += std::pow(want.at<float>(at), 2);
  }
  return std::sqrt(noise / signal);
}

/// `Conv Add`, without the frameworks and dialects.
inline std::string operators_of(const Graph& graph) {
  std::string text;
  for (const Node& node : graph.nodes) {
    const std::string& op = node.op.spelling().op;
    text += (text.empty() ? "" : " ") + op.substr(op.rfind('.') + 1);
  }
  return text;
}

}  // namespace opsem::test
