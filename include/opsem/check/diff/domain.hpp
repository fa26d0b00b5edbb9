// The inputs that the caller and the graphs' declared types leave to be tried.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "opsem/check/diff/compare_replies.hpp"
#include "opsem/check/diff/pairing.hpp"
#include "opsem/op/families/pointwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// Nothing unless the operator is of a family in op/families/pointwise.hpp.
inline std::optional<Form> pointwise_form(const Operator& op) {
  const auto infer = op.binding().family->infer;
  if (infer == &Pointwise<Form::values>::infer) return Form::values;
  if (infer == &Pointwise<Form::bounded>::infer) return Form::bounded;
  if (infer == &Pointwise<Form::between>::infer) return Form::between;
  return infer == &Pointwise<Form::choice>::infer ? std::optional(Form::choice) : std::nullopt;
}

class Domain {
 public:
  Domain(const Pairing& pairing, const DiffOptions& options)
      : pairing_(pairing),
        filter_(options.filter),
        inputs_(options.inputs),
        names_(input_names(pairing.op(0))),
        main_(main_input(pairing.op(0))) {
    if (inputs_.types.empty()) take_declared_types();
    if (!type_of(main_).omitted()) inputs_.dtypes = inputs_.dtypes & set_of(type_of(main_).dtype);
    is_pointwise_ = pointwise_form(pairing.op(0)) || pointwise_form(pairing.op(1));
    has_one_type_ = is_pointwise_ && inputs_.dtypes != dtypes::all;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const TensorType type = type_of(index);
      const bool is_apart = type.weak || (!type.omitted() && inputs_.dtypes != set_of(type.dtype));
      if (is_apart && !is_condition(index)) has_one_type_ = false;
    }
  }

  std::size_t main() const { return main_; }
  const std::string& name_of_input(std::size_t index) const { return names_[index]; }
  DTypeSet dtypes() const { return inputs_.dtypes; }
  bool is_filtered() const { return static_cast<bool>(filter_); }
  bool is_condition(std::size_t index) const { return names_[index] == "condition"; }

  /// Every operand but a condition is a tensor of the main input's type.
  bool has_one_type() const { return has_one_type_; }

  bool is_fixed(std::size_t index) const { return has_tensor_at(inputs_.fixed, index); }

  /// As far as it is given.
  TensorType type_of(std::size_t index) const {
    if (is_fixed(index)) return inputs_.fixed[index].type();
    return index < inputs_.types.size() && is_given(inputs_.types[index])
               ? inputs_.types[index]
               : TensorType(DType::none, Shape::unranked());
  }

  /// Data, as opposed to a scale, an axis or what the other side takes as an attribute.
  bool is_operand(std::size_t index) const {
    if (index == main_) return true;
    const bool is_graph = graph_of(pairing_.op(0)) != nullptr && graph_of(pairing_.op(1)) != nullptr;
    const auto twin = pairing_.twin_of(0, index);
    return twin && (is_pointwise_ || is_graph || is_one_of(names_[index], "y|B"));
  }

  /// The most inputs that a trial has.
  std::size_t input_count() const {
    const bool is_listed = inputs_.types.size() >= pairing_.op(0).signature().required_inputs;
    return is_listed ? std::max(inputs_.types.size(), inputs_.fixed.size()) : names_.size();
  }

  const TrialOptions& options_for_a() const { return inputs_; }

  /// What to ask B's hard inputs for.
  TrialOptions options_for_b(DTypeSet dtypes) const {
    TrialOptions own = {dtypes, inputs_.seed + 1, inputs_.count, inputs_.vary_optional_attributes};
    own.mix_types = inputs_.mix_types;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const auto twin = pairing_.twin_of(0, index);
      if (twin && index < inputs_.types.size()) place(own.types, *twin, inputs_.types[index]);
      if (twin && is_fixed(index)) place(own.fixed, *twin, inputs_.fixed[index]);
    }
    return own;
  }

  bool admits(const Trial& trial) const {
    if (trial.inputs.size() <= main_ || trial.inputs.size() > input_count()) return false;
    const DType main = trial.inputs[main_].dtype();
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const Tensor tensor = index < trial.inputs.size() ? trial.inputs[index] : Tensor();
      if (is_fixed(index) ? !same_tensor(tensor, inputs_.fixed[index]) : !fits(tensor.type(), type_of(index)))
        return false;
      const bool is_apart = tensor.type().weak || (tensor.dtype() != main && !is_condition(index));
      if (has_one_type_ && is_operand(index) && !tensor.type().omitted() && is_apart) return false;
    }
    return contains(inputs_.dtypes, main) && (!filter_ || filter_(trial));
  }

  ShrinkOptions shrink_options() const {
    ShrinkOptions options;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      if (is_fixed(index)) options.held.push_back(index);
    }
    options.required_inputs = pairing_.op(0).signature().required_inputs;
    return options;
  }

 private:
  template <class Item>
  static void place(Vector<Item>& items, std::size_t index, const Item& item) {
    if (items.size() <= index) items.resize(index + 1);
    items[index] = item;
  }

  static bool is_given(const TensorType& type) { return !type.omitted() || type.shape.rank() > 0; }

  static bool fits(const TensorType& type, const TensorType& wanted) {
    if (!is_given(wanted)) return true;
    if (!wanted.omitted() && type.weak != wanted.weak) return false;
    return admit({{}, wanted}, type) && (!wanted.quantization || same_scaling(type, wanted));
  }

  /// A's prevail. A scale is left for the graph to add, unless both sides read it.
  void take_declared_types() {
    for (const std::size_t side : {1U, 0U}) {
      const Graph* graph = graph_of(pairing_.op(side));
      for (std::size_t index = 0; graph != nullptr && index < graph->inputs.size(); ++index) {
        TensorType type = graph->inputs[index].type;
        if (!pairing_.op(1 - side).signature().takes_quantized_inputs) type.quantization.reset();
        const auto of_a = side == 0 ? index : pairing_.twin_of(1, index);
        if (of_a && is_given(type)) place(inputs_.types, *of_a, type);
      }
    }
    for (std::size_t index = inputs_.types.size(); index > 0 && index < names_.size(); ++index) {
      if (pairing_.link_of(0, {Place::input, {}, index}) != nullptr) inputs_.types.resize(index + 1);
    }
  }

  const Pairing& pairing_;
  const TrialTest& filter_;
  TrialOptions inputs_;
  Names names_;
  std::size_t main_;
  bool is_pointwise_ = false;
  bool has_one_type_ = false;
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE
