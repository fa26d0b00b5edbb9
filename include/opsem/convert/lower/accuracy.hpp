// How far a lowered graph's values lie from the float graph's.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>

#include "opsem/convert/lower/engine.hpp"

OPSEM_BEGIN_NAMESPACE

/// Sums over any number of elements and samples. A NaN on either side makes every figure NaN.
class Accuracy {
 public:
  /// Equal infinities agree, and count for nothing.
  void add(double wanted, double got) {
    ++count_;
    if (wanted == got && std::isinf(got)) return;
    const double difference = std::abs(wanted - got);
    signal_ += wanted * wanted;
    power_ += got * got;
    product_ += wanted * got;
    noise_ += difference * difference;
    if (difference > largest_ || std::isnan(difference)) largest_ = difference;
  }

  std::size_t count() const { return count_; }

  /// 1 if they are equal, and 0 if only one of them is all zeros.
  double cosine() const {
    if (noise_ == 0) return 1;
    return signal_ * power_ == 0 ? 0 * noise_ : product_ / (std::sqrt(signal_) * std::sqrt(power_));
  }

  /// The float result's power over that of the difference, in decibels. Infinite if they are equal.
  double sqnr() const { return noise_ == 0 ? HUGE_VAL : 10 * std::log10(signal_ / noise_); }

  double largest_difference() const { return largest_; }

 private:
  std::size_t count_ = 0;
  double signal_ = 0;
  double power_ = 0;
  double product_ = 0;
  double noise_ = 0;
  double largest_ = 0;
};

/// One for each node of a lowered graph. That of a step with no counterpart in float stays empty.
using Accuracies = detail::Vector<Accuracy>;

/// A sample for the float graph, as the lowered one takes it. It changes only under `lowers_inputs`.
inline Result<Tensors> lowered_inputs(const Lowered& lowered, Span<Tensor> sample) {
  if (const Status status = detail::check_input_count(lowered.graph, sample.size()); !status) return status;
  Tensors inputs(sample.begin(), sample.end());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const ElementType& type = lowered.input_types[index];
    if (type.dtype == inputs[index].dtype()) continue;
    const auto tensor = detail::stored_as(type, inputs[index].shape(), reals_of(inputs[index]), false);
    if (!tensor) return tensor.status();
    inputs[index] = *tensor;
  }
  return inputs;
}

/// Runs `graph` and its lowering on one sample, and adds each node's error to `accuracies`. Errors build up
/// from node to node, as they do on the device. Returns the lowered graph's outputs.
inline Result<Tensors> measure_accuracy(const Graph& graph, const Lowered& lowered, Span<Tensor> sample,
                                        Accuracies& accuracies) {
  const auto exact = evaluate_values(graph, sample);
  if (!exact.status().has_outputs()) return exact.status();
  const auto inputs = lowered_inputs(lowered, sample);
  const auto result = inputs ? evaluate_values(lowered.graph, *inputs) : inputs.status();
  if (!result.status().has_outputs()) return result.status();
  const NamedTensors& floats = exact.value_even_if_unspecified();
  const NamedTensors& values = result.value_even_if_unspecified();

  accuracies.resize(lowered.origins.size());
  for (std::size_t node = 0; node < accuracies.size(); ++node) {
    const auto& [source, type, channels, notes] = lowered.origins[node];
    const auto counterpart = floats.find(source);
    if (counterpart == floats.end()) continue;
    const Shape& shape = counterpart->second.shape();
    Reals wanted = reals_of(counterpart->second);
    if (channels == Channels::last)
      wanted = detail::permuted(wanted, shape, detail::channel_order(shape.rank(), channels));
    const Reals stored = reals_of(values.at(lowered.graph.nodes[node].outputs[0]));
    if (stored.size() != wanted.size()) return invalid("the graph is not the one that was lowered");
    for (std::size_t at = 0; at < stored.size(); ++at)
      accuracies[node].add(wanted[at], (stored[at] - static_cast<double>(type.zero_point)) * type.scale);
  }
  Tensors outputs;
  for (const std::string& name : lowered.graph.outputs) outputs.push_back(values.at(name));
  return {std::move(outputs), result.status()};
}

OPSEM_END_NAMESPACE
