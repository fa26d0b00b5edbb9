// The lowered graph while it grows: fresh names, checked nodes, and the forms that each float value has
// taken.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/target.hpp"
#include "opsem/graph/values.hpp"

OPSEM_BEGIN_NAMESPACE

/// What is known about a node of a lowered graph, beyond its operator.
struct NodeOrigin {
  /// The value of the float graph that its output stands for. Empty for a step on the way to one.
  std::string source;
  ElementType type;
  Channels channels = Channels::first;
  Attributes notes;  ///< multipliers and shifts, and `fallback` with its reason
};

namespace detail {

using FindOperator = Result<Operator> (*)(std::string_view name, Span<Attribute> attributes);

/// One way in which the lowered graph holds a value of the float graph.
struct ValueForm {
  std::string name;
  ElementType type;
  Channels channels = Channels::first;
};

class Draft {
 public:
  /// No fresh name will be one of `reserved`.
  explicit Draft(const NamedTypes& reserved) {
    for (const auto& entry : reserved) taken_.insert(entry.first);
  }

  void add_input(const std::string& name, const TensorType& type) {
    graph.inputs.push_back({name, type});
    types_[name] = type;
  }

  std::string add_constant(const std::string& stem, const Tensor& value) {
    std::string name = fresh(stem);
    graph.constants.push_back({name, value});
    types_[name] = value.constant_type();
    return name;
  }

  /// Inference checks it at once. Its outputs get fresh names, which end in the operator's name, or in the
  /// type if it only converts a value.
  Result<Names> add_node(const std::string& stem, const Operator& op, Names inputs, std::size_t output_count,
                         bool is_cast) {
    while (!inputs.empty() && inputs.back().empty()) inputs.pop_back();
    TensorTypes given;
    for (const std::string& name : inputs) {
      if (!name.empty() && type_of(name).omitted())
        return invalid("the value ", Quoted{name}, " is undefined");
      given.push_back(type_of(name));
    }
    const auto inferred = op.infer(given);
    if (!inferred) return inferred.status();
    const std::string_view full_name = op.spelling().op;
    Names outputs;
    for (std::size_t index = 0; index < std::min(output_count, inferred->size()); ++index) {
      const std::string_view ending =
          is_cast ? name_of((*inferred)[index].dtype) : full_name.substr(full_name.rfind('.') + 1);
      outputs.push_back(fresh(concat(stem, '_', ending)));
      types_[outputs.back()] = (*inferred)[index];
      types_[outputs.back()].constant.reset();
    }
    graph.nodes.push_back({op, std::move(inputs), outputs});
    origins.push_back({{}, element_type_of(outputs[0], {}), Channels::first, {}});
    return outputs;
  }

  /// Omitted if there is no such value.
  TensorType type_of(const std::string& name) const {
    const auto found = types_.find(name);
    return found != types_.end() ? found->second : TensorType();
  }

  /// An integer that carries no scale has that of `assumed`.
  ElementType element_type_of(const std::string& name, const ElementType& assumed) const {
    const TensorType type = type_of(name);
    if (!is_integer(type.dtype)) return {type.dtype};
    if (!type.quantization) return {type.dtype, assumed.scale, assumed.zero_point};
    const Span<std::int64_t> zero_points = type.quantization->zero_points();
    return {type.dtype, type.quantization->scales()[0], zero_points.empty() ? 0 : zero_points[0]};
  }

  void add_form(const std::string& source, const ValueForm& form) {
    forms[source].push_back(form);
    NodeOrigin* origin = origin_of(form.name);
    if (origin != nullptr && origin->source.empty())
      *origin = {source, form.type, form.channels, std::move(origin->notes)};
  }

  /// Null for an input or a constant.
  NodeOrigin* origin_of(const std::string& name) {
    for (std::size_t index = graph.nodes.size(); index-- > 0;) {
      if (graph.nodes[index].outputs[0] == name) return &origins[index];
    }
    return nullptr;
  }

  /// Drops what the outputs do not need, such as the work of a pattern that fell back.
  void prune() {
    std::set<std::string> needed(graph.outputs.begin(), graph.outputs.end());
    const auto is_needed = [&](const std::string& name) { return needed.count(name) != 0; };
    for (auto index = static_cast<std::ptrdiff_t>(graph.nodes.size()); index-- > 0;) {
      const auto node = graph.nodes.begin() + index;
      if (std::any_of(node->outputs.begin(), node->outputs.end(), is_needed)) {
        needed.insert(node->inputs.begin(), node->inputs.end());
      } else {
        graph.nodes.erase(node);
        origins.erase(origins.begin() + index);
      }
    }
    const auto is_unused = [&](const Constant& constant) { return !is_needed(constant.name); };
    graph.constants.erase(std::remove_if(graph.constants.begin(), graph.constants.end(), is_unused),
                          graph.constants.end());
  }

  /// The last step, as the types and forms keep the old names.
  void rename(const std::map<std::string, std::string>& new_names) {
    const auto change = [&](std::string& name) {
      if (const auto found = new_names.find(name); found != new_names.end()) name = found->second;
    };
    for (Constant& constant : graph.constants) change(constant.name);
    for (Node& node : graph.nodes) {
      std::for_each(node.inputs.begin(), node.inputs.end(), change);
      std::for_each(node.outputs.begin(), node.outputs.end(), change);
    }
    std::for_each(graph.outputs.begin(), graph.outputs.end(), change);
  }

  Graph graph;
  Vector<NodeOrigin> origins;                      ///< one for each node
  std::map<std::string, Vector<ValueForm>> forms;  ///< the first of each is the one that was computed

 private:
  std::string fresh(const std::string& stem) {
    std::string name = stem;
    for (int number = 2; !taken_.insert(name).second; ++number) name = concat(stem, '_', number);
    return name;
  }

  std::set<std::string> taken_;
  NamedTypes types_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
