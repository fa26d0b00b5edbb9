// A recipe in the making: nodes in a target's spelling, not yet tied to a release or a backend.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/inputs/elements.hpp"
#include "opsem/convert/recipes/target.hpp"
#include "opsem/core/tensor_text.hpp"
#include "opsem/graph/graph.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// A tensor of the sketch. An empty name is an omitted input.
struct Value {
  std::string name;
  DType dtype = DType::none;
};

using Values = Vector<Value>;

/// A node that is asked for twice is made once, and what no output needs is dropped at the end.
class Sketch {
 public:
  /// `types` are the inputs that it will hold for, and `words` their names.
  Sketch(const MapTarget& target, std::string_view words, TensorTypes types)
      : target_(&target), types_(std::move(types)) {
    for_each_word(words, [&](std::string_view word) {
      if (inputs_.size() < types_.size())
        inputs_.push_back({std::string(word), types_[inputs_.size()].dtype});
    });
  }

  /// A finished one, from a graph of the target's operators.
  Sketch(const MapTarget& target, const Graph& graph)
      : target_(&target), constants_(graph.constants), outputs_(graph.outputs) {
    for (const auto& [name, type] : graph.inputs) {
      inputs_.push_back({name, type.dtype});
      types_.push_back(type);
    }
    for (const auto& [op, inputs, outputs] : graph.nodes) {
      const std::string& name = op.spelling().op;
      steps_.push_back(
          {{name.substr(name.find('.') + 1), {}, {}, op.spelling().attributes}, inputs, outputs});
    }
  }

  bool is_onnx() const { return target_->dialect == Dialect::onnx; }
  const MapTarget& target() const { return *target_; }
  const TensorTypes& types() const { return types_; }
  const Value& input(std::size_t index) const { return inputs_[index]; }
  std::size_t size() const { return steps_.size(); }

  /// A float is rounded to the type, and an integer saturated.
  Value constant(const std::string& name, const TensorType& type, Span<double> numbers) {
    hard::Elements elements;
    for (const double number : numbers) elements.push_back(hard::element_of(type.dtype, number));
    const Tensor tensor = hard::tensor_of(type, elements);
    for (const auto& [known, value] : constants_) {
      if (known != name) continue;
      if (to_string(value.type()) == to_string(type) && to_string(value) == to_string(tensor))
        return {name, type.dtype};
      return constant(name + "'", type, numbers);
    }
    constants_.push_back({name, tensor});
    return {name, type.dtype};
  }

  Value list(const std::string& name, Span<std::int64_t> entries) {
    const Vector<double> numbers(entries.begin(), entries.end());
    return constant(name, {DType::int64, {static_cast<std::int64_t>(entries.size())}}, numbers);
  }

  /// The operator under its own name. Output `n` is the result's name and `n` marks.
  Value raw_node(const std::string& op, const Values& operands, const Attributes& attributes, DType result,
                 std::size_t outputs = 1) {
    Step step = {{op, {}, {}, attributes}, {}, {}};
    for (const Value& operand : operands) step.inputs.push_back(operand.name);
    for (const Step& known : steps_) {
      if (known.inputs == step.inputs && to_string(known.op) == to_string(step.op))
        return {known.outputs[0], result};
    }
    while (step.outputs.size() < outputs)
      step.outputs.push_back(concat('%', steps_.size(), std::string(step.outputs.size(), '\'')));
    steps_.push_back(std::move(step));
    return {steps_.back().outputs[0], result};
  }

  static Value second_output(const Value& first, DType dtype) { return {first.name + "'", dtype}; }

  /// The operator that the target has for a word of `spellings`.
  Value node(std::string_view word, const Values& operands, const Attributes& attributes = {}) {
    OperatorName op = {std::string(word), {}, {}, {}};
    for (const Spelling& spelling : spellings) {
      if (spelling.word == word) op = *parse_operator_name(is_onnx() ? spelling.onnx : spelling.openvino);
    }
    for (const Attribute& given : attributes) {
      const auto known = std::find_if(op.attributes.begin(), op.attributes.end(),
                                      [&](const Attribute& other) { return other.name == given.name; });
      if (known != op.attributes.end()) known->value = given.value;
      if (known == op.attributes.end()) op.attributes.push_back(given);
    }
    const std::size_t typed = is_one_of(word, "Where|QuantizeLinear") ? 2
                              : word == "DequantizeLinear"            ? 1
                                                                      : 0;
    const bool compares = is_one_of(word, "Equal|Less|AtMost");
    return raw_node(op.op, operands, op.attributes, compares ? DType::bool_ : operands[typed].dtype);
  }

  Value cast(const Value& value, DType dtype) { return value.dtype == dtype ? value : copy(value, dtype); }

  /// Puts `count` 1s into the shape, from `axis` on.
  Value unsqueeze(const Value& value, int axis, int count) {
    if (count <= 0) return value;
    Vector<std::int64_t> axes;
    for (int offset = 0; offset < count; ++offset) axes.push_back(axis + offset);
    if (is_onnx() && target_->opset < 13)
      return node("Unsqueeze", {value}, {{"axes", AttributeValue::list_of(axes)}});
    return node("Unsqueeze", {value, list("new_axes", axes)});
  }

  Value gather(const Value& value, const Value& indices, int axis) {
    if (is_onnx()) return node("Gather", {value, indices}, {{"axis", axis}});
    return node("Gather", {value, indices, constant(concat(axis), {DType::int64, {}}, {1.0 * axis})});
  }

  /// Drops axis 0, and keeps its first index.
  Value first_of(const Value& value) { return gather(value, constant("0", {DType::int64, {}}, {0}), 0); }

  Value move_axis(const Value& value, int rank, int from, int to) {
    Vector<std::int64_t> order;
    for (int axis = 0; axis < rank; ++axis) {
      if (axis != from) order.push_back(axis);
    }
    order.insert(order.begin() + to, from);
    if (is_onnx()) return node("Transpose", {value}, {{"perm", AttributeValue::list_of(order)}});
    return node("Transpose", {value, list("order", order)});
  }

  Value reverse_axes(const Value& value) {
    return is_onnx() ? node("Transpose", {value}) : node("Transpose", {value, list("reversed", {})});
  }

  /// Drops what the results do not need, and numbers the values that are left.
  void finish(Values results) {
    std::map<std::string, std::string> renamed;
    std::set<std::string> needed;
    for (Value& result : results) {
      if (result.name[0] != '%') result = copy(result, result.dtype);  // an output must come from a node
      outputs_.push_back(outputs_.empty() ? "result" : "indices");
      renamed[result.name] = outputs_.back();
      needed.insert(result.name);
    }
    for (std::size_t index = steps_.size(); index-- > 0;) {
      const Step& step = steps_[index];
      if (needed.count(step.outputs.front()) + needed.count(step.outputs.back()) > 0) {
        needed.insert(step.inputs.begin(), step.inputs.end());
      } else {
        steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
    constants_.erase(std::remove_if(constants_.begin(), constants_.end(),
                                    [&](const Constant& each) { return needed.count(each.name) == 0; }),
                     constants_.end());
    int count = 0;
    for (Step& step : steps_) {
      for (std::string& name : step.inputs) name = renamed.count(name) > 0 ? renamed[name] : name;
      for (std::string& name : step.outputs)
        name = renamed.count(name) > 0 ? renamed[name] : renamed[name] = concat('t', ++count);
    }
  }

  /// Equal for sketches that differ only in the type of their first input, and for no others of one source.
  std::string outline() const {
    std::string text;
    for (const Step& step : steps_) {
      text += step.op.op;
      for (const Attribute& attribute : step.op.attributes) {
        const bool is_own_type = attribute.value.text() == name_of(types_[0].dtype);
        text += concat(' ', attribute.name, '=', is_own_type ? std::string("T") : to_string(attribute.value));
      }
      for (const std::string& name : step.inputs) text += concat(' ', name);
    }
    return text;
  }

  /// Fails if the runtime lacks an operator or an attribute.
  Result<Graph> graph(const Runtime& runtime) const {
    Graph graph = {{}, constants_, {}, outputs_};
    for (std::size_t index = 0; index < inputs_.size(); ++index)
      graph.inputs.push_back({inputs_[index].name, types_[index]});
    for (const Step& step : steps_) {
      const auto op = runtime.find(step.op.op, step.op.attributes);
      if (!op) return op.status();
      graph.nodes.push_back({*op, step.inputs, step.outputs});
    }
    return graph;
  }

 private:
  struct Step {
    OperatorName op;
    Names inputs;
    Names outputs;
  };

  Value copy(const Value& value, DType dtype) {
    return raw_node(is_onnx() ? "Cast" : "Convert", {value}, {{is_onnx() ? "to" : "destination_type", dtype}},
                    dtype);
  }

  const MapTarget* target_;
  TensorTypes types_;
  Values inputs_;
  Vector<Constant> constants_;
  Vector<Step> steps_;
  Names outputs_;
};

using Sketches = Vector<Sketch>;

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
