// The calibration of a graph's Top form. One operator may map to several, and a table that was made for the
// graph has no entries for the steps between them.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "opsem/convert/calibrate.hpp"
#include "opsem/convert/lower/engine.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Result<Calibration> sampled_calibration(const Graph& top, const LowerOptions& options) {
  Calibration calibration;
  const std::size_t total = options.samples.size();
  for (std::size_t index = 0; index < total; ++index) {
    if (options.progress) options.progress(index, total);
    const Status status = calibrate(top, options.samples[index], calibration);
    if (!status) return invalid("sample ", index + 1, ": ", status.message());
  }
  if (options.progress) options.progress(total, total);
  return calibration;
}

/// Both sides of a Reshape or a Permute hold the same numbers, so an entry for either serves both.
inline void copy_across_layouts(const Graph& top, Calibration& calibration) {
  const auto copy = [&](const Node& node, const std::string& from, const std::string& to) {
    if (is_top(&node, "Reshape|Permute") && calibration.count(from) != 0)
      calibration.emplace(to, calibration.at(from));
  };
  for (auto node = top.nodes.rbegin(); node != top.nodes.rend(); ++node)
    copy(*node, node->outputs[0], node->inputs[0]);
  for (const Node& node : top.nodes) copy(node, node.inputs[0], node.outputs[0]);
}

class AddedSteps {
 public:
  AddedSteps(const Graph& source, const Graph& top) : top_(top) {
    for (const Node& node : top.nodes) names_.insert(node.outputs.begin(), node.outputs.end());
    for (const Node& node : source.nodes) {
      for (const std::string& name : node.outputs) names_.erase(name);
    }
  }

  /// Null if each has an entry.
  const Node* first_missing(const Calibration& calibration) const {
    for (const Node& node : top_.nodes) {
      if (has(node.outputs[0]) && calibration.count(node.outputs[0]) == 0) return &node;
    }
    return nullptr;
  }

  void copy_from(const Calibration& other, Calibration& calibration) const {
    for (const auto& entry : other) {
      if (has(entry.first)) calibration.insert(entry);
    }
  }

  /// A step may be all zeros where the operator is not, as half of a leaky ReLU is on positive inputs. Any
  /// scale stores those, so it takes its operand's.
  void widen_zeros(Calibration& calibration) const {
    for (const Node& node : top_.nodes) {
      const auto entry = calibration.find(node.outputs[0]);
      if (!has(node.outputs[0]) || entry == calibration.end()) continue;
      const auto operand = calibration.find(node.inputs[0]);
      if (entry->second.min != 0 || entry->second.max != 0 || operand == calibration.end()) continue;
      const double reach = operand->second.threshold;
      entry->second = {reach, -reach, reach};
    }
  }

 private:
  bool has(const std::string& name) const { return names_.count(name) != 0; }

  const Graph& top_;
  std::set<std::string> names_;
};

inline Result<Calibration> calibration_for(const Graph& source, const Graph& top,
                                           const LowerOptions& options) {
  Calibration calibration = options.calibration;
  if (options.precision != DType::int8) return calibration;
  const bool has_table = !calibration.empty();
  const AddedSteps steps(source, top);
  copy_across_layouts(top, calibration);
  const Node* missing = steps.first_missing(calibration);
  if (has_table && missing != nullptr && options.samples.empty())
    return invalid(label_of(*missing),
                   ": int8 needs a calibration entry for this step of the mapping to Top, or samples");
  if (!has_table || missing != nullptr) {
    const auto sampled = sampled_calibration(top, options);
    if (!sampled) return sampled.status();
    if (!has_table) calibration = *sampled;
    steps.copy_from(*sampled, calibration);
  }
  steps.widen_zeros(calibration);
  return calibration;
}

}  // namespace detail
OPSEM_END_NAMESPACE
