// The ranges that TPU-MLIR quantizes over. It starts from the calibration table, and then ties values
// together where a chip's kernel cannot rescale, or cannot change the sign of its type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/convert/lower/target.hpp"
#include "opsem/convert/lower/top_nodes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class TpuMlirRanges {
 public:
  static RealRanges on_bm1684x(const Graph& top, const Calibration& calibration, bool asymmetric) {
    return TpuMlirRanges(top, false).run(calibration, asymmetric);
  }
  static RealRanges on_cv18xx(const Graph& top, const Calibration& calibration, bool asymmetric) {
    return TpuMlirRanges(top, true).run(calibration, asymmetric);
  }
  static RealRanges untied(const Graph& top, const Calibration& calibration, bool asymmetric) {
    TpuMlirRanges all(top, false);
    all.import_table(calibration, asymmetric);
    return all.ranges_;
  }

 private:
  using Rule = void (TpuMlirRanges::*)(const Node&);

  TpuMlirRanges(const Graph& top, bool is_cv18xx) : top_(top), links_(top), is_cv18xx_(is_cv18xx) {}

  void import_table(const Calibration& calibration, bool asymmetric) {
    for (const auto& [name, entry] : calibration) {
      if (links_.constant(name) != nullptr) continue;
      RealRange range = imported(links_.producer(name), entry, asymmetric);
      if (is_cv18xx_) range.min = -range.max;
      ranges_[name] = range;
    }
  }

  RealRanges run(const Calibration& calibration, bool asymmetric) {
    import_table(calibration, asymmetric);
    settle(&TpuMlirRanges::pass_through_layout);
    settle(&TpuMlirRanges::keep_sign);
    if (!is_cv18xx_) settle(&TpuMlirRanges::keep_sign_of_product);
    settle(&TpuMlirRanges::pass_backward);
    if (!is_cv18xx_) settle(&TpuMlirRanges::pass_from_sum_to_products);
    settle(&TpuMlirRanges::pass_forward);
    settle(&TpuMlirRanges::keep_sign);
    return ranges_;
  }

  RealRange imported(const Node* node, const CalibrationEntry& entry, bool asymmetric) const {
    RealRange range = range_as_calibrated(entry, asymmetric && !(is_top(node, "Sub") || is_product(node)));
    if (node == nullptr) return range;
    if (is_top(node, "Sigmoid")) return {0, 1};
    if (is_top(node, "Sub")) return {entry.min < 0 ? range.min : -1e-5, range.max};
    if (real_attribute(*node, "do_relu") != 0 || (is_product(node) && is_surely_positive(*node)))
      range.min = 0;
    return range;
  }

  /// Of a Mul that `single_factor` lowers. To the tool, that is another operator.
  std::optional<double> factor_of(const Node* node) const {
    const bool may_scale = is_top(node, "Mul") && real_attribute(*node, "do_relu") == 0;
    const Tensor* constant = may_scale ? links_.constant(node->inputs.back()) : nullptr;
    if (constant == nullptr || constant->size() != 1) return std::nullopt;
    return reals_of(*constant)[0];
  }

  bool is_product(const Node* node) const { return is_top(node, "Mul") && !factor_of(node); }

  bool is_surely_positive(const Node& product) const {
    const Names& factors = product.inputs;
    const auto is_first = [&](const std::string& name) { return name == factors[0]; };
    const auto is_positive = [&](const std::string& name) {
      return is_top(links_.producer(name), "Sigmoid|Relu");
    };
    return std::all_of(factors.begin(), factors.end(), is_first) ||
           std::all_of(factors.begin(), factors.end(), is_positive);
  }

  /// As MLIR's greedy driver does: from the last node to the first, until nothing changes.
  void settle(Rule rule) {
    has_changed_ = true;
    for (std::size_t round = 0; has_changed_ && round <= top_.nodes.size(); ++round) {
      has_changed_ = false;
      for (auto node = top_.nodes.rbegin(); node != top_.nodes.rend(); ++node) {
        if (has_range(node->outputs[0])) (this->*rule)(*node);
      }
    }
  }

  bool has_range(const std::string& name) const { return ranges_.count(name) != 0; }
  bool is_signed(const std::string& name) const { return ranges_.at(name).min < 0; }

  bool set(const std::string& name, RealRange range) {
    RealRange& old = ranges_[name];
    const bool differs = old.min != range.min || old.max != range.max;
    old = range;
    has_changed_ = has_changed_ || differs;
    return differs;
  }

  /// Its readers that are one of `followers` take the new range too.
  void set_output(const Node& node, RealRange range, std::string_view followers = "Reshape|Permute") {
    if (!set(node.outputs[0], range)) return;
    for (const Node* reader : links_.readers(node.outputs[0])) {
      if (is_top(reader, followers)) set(reader->outputs[0], range);
    }
  }

  void set_input(const std::string& name, RealRange range) {
    const Node* producer = links_.producer(name);
    if (set(name, range) && is_top(producer, "Reshape|Permute")) set(producer->inputs[0], range);
  }

  /// Just enough of a negative end to make the type int8.
  RealRange made_signed(const Node& node) const {
    const double max = ranges_.at(node.outputs[0]).max;
    return {static_cast<float>(-0.1 * max), max};
  }

  void pass_through_layout(const Node& node) {
    if (is_top(&node, "Reshape|Permute") && has_range(node.inputs[0]))
      set_output(node, ranges_.at(node.inputs[0]));
  }

  void keep_sign(const Node& node) {
    if (!is_top(&node, "AvgPool|MaxPool|Add")) return;
    if (!std::all_of(node.inputs.begin(), node.inputs.end(),
                     [&](const auto& name) { return has_range(name); }))
      return;
    const RealRange output = ranges_.at(node.outputs[0]);
    const bool has_signed_input = is_signed(node.inputs[0]);
    if (is_top(&node, "Add")) {
      if (output.min < 0 && !has_negative_term(node)) set_output(node, {0, output.max});
    } else if (has_signed_input != (output.min < 0)) {
      set_output(node, has_signed_input ? made_signed(node) : RealRange{0, output.max},
                 "Reshape|Permute|AvgPool|MaxPool");
    }
  }

  bool has_negative_term(const Node& sum) const {
    const AttributeValue* listed = sum.op.meaning().attribute("coeff");
    for (std::size_t index = 0; index < sum.inputs.size(); ++index) {
      const double weight = listed != nullptr && index < listed->reals().size() ? listed->reals()[index] : 1;
      const RealRange& term = ranges_.at(sum.inputs[index]);
      if (term.min * weight < 0 || term.max * weight < 0) return true;
    }
    return false;
  }

  void keep_sign_of_product(const Node& node) {
    if (!is_product(&node) || node.inputs.size() != 2 || is_signed(node.outputs[0])) return;
    const auto has_sign = [&](const std::string& name) {
      const Tensor* constant = links_.constant(name);
      if (constant != nullptr) return constant->size() == 1 && reals_of(*constant)[0] < 0;
      return has_range(name) && is_signed(name);
    };
    if (has_sign(node.inputs[0]) && has_sign(node.inputs[1])) set_output(node, made_signed(node));
  }

  bool is_only_for_one(const std::string& name) const {
    return has_range(name) && links_.use_count(name) == 1;
  }

  void pass_backward(const Node& node) {
    if (is_top(&node, "Relu|MaxPool") && is_only_for_one(node.inputs[0]))
      set_input(node.inputs[0], ranges_.at(node.outputs[0]));
  }

  void pass_from_sum_to_products(const Node& node) {
    const auto is_own_product = [&](const std::string& name) {
      return is_only_for_one(name) && is_product(links_.producer(name));
    };
    if (!is_top(&node, "Add") || !std::all_of(node.inputs.begin(), node.inputs.end(), is_own_product)) return;
    for (const std::string& name : node.inputs) set_input(name, ranges_.at(node.outputs[0]));
  }

  void pass_forward(const Node& node) {
    const std::optional<double> factor = factor_of(&node);
    if (!(factor || is_top(&node, "Relu|MaxPool|Reshape|Permute")) || !has_range(node.inputs[0])) return;
    const RealRange& x = ranges_.at(node.inputs[0]);
    const double by = factor.value_or(0) != 0 ? factor.value_or(0) : 1;
    set_output(node, by > 0 ? RealRange{x.min * by, x.max * by} : RealRange{x.max * by, x.min * by});
  }

  const Graph& top_;
  GraphLinks links_;
  bool is_cv18xx_;
  bool has_changed_ = false;
  RealRanges ranges_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
