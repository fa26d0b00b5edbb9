// Questions about a graph of Top operators: what a node is, and who writes and reads a value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "opsem/convert/lower/constants.hpp"
#include "opsem/graph/graph.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::string_view top_prefix = "tpu_mlir.top.";

/// `names` is `Add|Mul`, or empty for any.
inline bool is_top(const Node* node, std::string_view names = {}) {
  const std::string_view op = node != nullptr ? node->op.spelling().op : std::string_view();
  if (op.substr(0, top_prefix.size()) != top_prefix) return false;
  return names.empty() || is_one_of(op.substr(top_prefix.size()), names);
}

inline double real_attribute(const Node& node, std::string_view name, double absent = 0) {
  const AttributeValue* value = node.op.meaning().attribute(name);
  return value == nullptr || value->reals().empty() ? absent : value->reals()[0];
}

/// It points into the graph.
class GraphLinks {
 public:
  explicit GraphLinks(const Graph& graph) : outputs_(graph.outputs) {
    for (const Constant& constant : graph.constants) links_[constant.name].constant = &constant.value;
    for (const Node& node : graph.nodes) {
      for (const std::string& name : node.inputs) links_[name].readers.push_back(&node);
      for (const std::string& name : node.outputs) links_[name].producer = &node;
    }
  }

  // Null if the value is of another kind.
  const Node* producer(const std::string& name) const { return at(name).producer; }
  const Tensor* constant(const std::string& name) const { return at(name).constant; }

  /// A node that reads it twice is there twice.
  const Vector<const Node*>& readers(const std::string& name) const { return at(name).readers; }

  /// Being an output is a use too.
  std::size_t use_count(const std::string& name) const {
    return readers(name).size() +
           static_cast<std::size_t>(std::count(outputs_.begin(), outputs_.end(), name));
  }

 private:
  struct Links {
    const Node* producer = nullptr;
    const Tensor* constant = nullptr;
    Vector<const Node*> readers;
  };

  const Links& at(const std::string& name) const {
    const auto found = links_.find(name);
    return found != links_.end() ? found->second : none_;
  }

  Names outputs_;
  std::map<std::string, Links> links_;
  Links none_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
