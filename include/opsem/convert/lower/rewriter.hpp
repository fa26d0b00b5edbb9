// What a pattern sees of one node, and how it writes the nodes that replace it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/job.hpp"
#include "opsem/convert/lower/top_nodes.hpp"

OPSEM_BEGIN_NAMESPACE

/// A pattern ends with `finish`, `fall_back` or `fail`. It need check nothing on the way: the first failure
/// is kept, and later calls do nothing and return harmless values.
class Rewriter {
 public:
  Rewriter(detail::LoweringJob& job, const Node& node, DType precision)
      : job_(job), node_(node), precision_(precision), stem_(node.outputs[0]) {}

  const Target& target() const { return job_.target; }
  DType precision() const { return precision_; }
  bool is_asymmetric() const { return job_.asymmetric; }

  // The float node.

  const Node& node() const { return node_; }

  /// With defaults. One that is absent has no value, and passing it on leaves the new node's default.
  AttributeValue attribute(std::string_view name) const {
    const AttributeValue* value = node_.op.meaning().attribute(name);
    return value != nullptr ? *value : AttributeValue();
  }
  double real(std::string_view name, double absent = 0) const {
    return detail::real_attribute(node_, name, absent);
  }
  bool flag(std::string_view name) const { return real(name) != 0; }

  /// Those of `names`, written `a|b|c`, that it has.
  Attributes attributes(std::string_view names) const {
    Attributes found;
    for (const Attribute& candidate : node_.op.attributes()) {
      if (detail::is_one_of(candidate.name, names)) found.push_back(candidate);
    }
    return found;
  }

  std::size_t input_count() const { return node_.inputs.size(); }
  bool has_input(std::size_t index) const { return !source(index).empty(); }
  TensorType source_type(std::size_t index) const { return job_.source_type(source(index)); }
  Shape shape(std::size_t index) const { return source_type(index).shape; }
  Shape output_shape() const { return job_.source_type(node_.outputs[0]).shape; }

  bool is_constant(std::size_t index) const { return job_.constants.count(source(index)) != 0; }

  /// Of a constant, in row-major order. Empty for any other input.
  Reals values(std::size_t index) const {
    return is_constant(index) ? reals_of(job_.constants.at(source(index))) : Reals();
  }

  /// As calibrated and then adjusted by the target. A constant's is that of its values.
  RealRange range(std::size_t index) { return range_named(source(index)); }
  RealRange output_range() { return range_named(node_.outputs[0]); }

  /// Before the target tied it to another's.
  RealRange untied_range(const std::string& name) {
    const RealRange tied = range_named(name);
    const auto found = job_.untied_ranges.find(name);
    return found != job_.untied_ranges.end() ? found->second : tied;
  }

  /// At this precision. In int8, an input that is already quantized stays as it is.
  ElementType input_type(std::size_t index) {
    const detail::ValueForm* form = job_.computed_form(source(index));
    const bool stays = precision_ == DType::int8 && form != nullptr && form->type.is_quantized();
    return stays ? form->type : type_named(source(index));
  }
  ElementType output_type() { return type_named(node_.outputs[0]); }

  /// How the input was computed. A pattern that follows these saves a cast, or two transposes.
  ElementType computed_type(std::size_t index) const {
    const detail::ValueForm* form = job_.computed_form(source(index));
    return form != nullptr ? form->type : ElementType{source_type(index).dtype};
  }
  Channels channels(std::size_t index) const {
    const detail::ValueForm* form = job_.computed_form(source(index));
    return form != nullptr ? form->channels : Channels::first;
  }

  // The lowered graph, whose values are known by name.

  /// The input in that type. Casts and transposes are added where needed, and shared among all who ask. A
  /// constant is rounded to nearest instead. An omitted input has the empty name.
  std::string input(std::size_t index, const ElementType& type, Channels channels = Channels::first) {
    return has_input(index) ? value_as(source(index), type, channels) : std::string();
  }
  std::string input(std::size_t index) { return has_input(index) ? input(index, input_type(index)) : ""; }

  TensorType type_of(const std::string& value) const { return job_.draft.type_of(value); }
  bool is_graph_input(const std::string& value) const {
    const auto& inputs = job_.draft.graph.inputs;
    return std::any_of(inputs.begin(), inputs.end(), [&](const GraphInput& in) { return in.name == value; });
  }

  /// `role`, such as "bias", goes into its name.
  std::string add_constant(std::string_view role, const Result<Tensor>& value) {
    if (!value) fail(value.status().within("its ", role));
    return is_stopped() ? "" : job_.draft.add_constant(detail::concat(stem_, '_', role), *value);
  }

  /// Real numbers, rounded to the nearest that the type has.
  std::string add_constant(std::string_view role, const ElementType& type, const Shape& shape, Reals values) {
    return add_constant(role,
                        detail::stored_as(type, shape, std::move(values), target().tensors_carry_scales));
  }

  /// Returns the name of its first output.
  std::string add(const Result<Operator>& op, Names inputs) {
    const Names outputs = add_node(op, std::move(inputs), 1);
    return outputs.empty() ? "" : outputs[0];
  }
  std::string add(std::string_view op, Names inputs, Span<Attribute> attributes = {}) {
    return is_stopped() ? "" : add(job_.find(op, attributes), std::move(inputs));
  }

  /// For the report, on the node that this pattern added last: "multiplier", "shift".
  void note(std::string_view name, AttributeValue value) {
    if (NodeOrigin* origin = is_stopped() ? nullptr : job_.draft.origin_of(last_added_))
      origin->notes.emplace_back(name, std::move(value));
  }

  /// `value` is the node's result. If it is an integer that carries no scale, its type is `type`, or else
  /// `output_type()`.
  void finish(const std::string& value, Channels channels = Channels::first) {
    const TensorType type = type_of(value);
    finish(value, is_integer(type.dtype) && !type.quantization ? output_type() : ElementType(), channels);
  }
  void finish(const std::string& value, const ElementType& type, Channels channels = Channels::first) {
    if (node_.outputs.size() > 1) fail(unsupported("only its first output can be lowered"));
    finish_output(0, {value, job_.draft.element_type_of(value, type),
                      output_shape().rank() < 3 ? Channels::first : channels});
  }

  /// Finishes with the node as it is, on inputs of the types that they have in the float graph.
  void keep() {
    Names inputs;
    for (std::size_t index = 0; index < input_count(); ++index)
      inputs.push_back(input(index, {source_type(index).dtype}));
    const Names outputs = add_node(node_.op, std::move(inputs), node_.outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index)
      finish_output(index, {outputs[index], job_.draft.element_type_of(outputs[index], {})});
  }

  /// Gives up on this precision: the node is lowered again, by default at the target's fallback.
  void fall_back(std::string_view reason, DType precision = DType::none) {
    if (is_stopped()) return;
    outcome_.fallback = precision != DType::none ? precision : target().fallback;
    outcome_.reason = reason;
  }

  void fail(const Status& status) {
    if (!is_stopped()) outcome_.status = status;
  }

  /// It has finished, failed or fallen back.
  bool is_stopped() const {
    return outcome_.is_finished || !outcome_.status || outcome_.fallback != DType::none;
  }

  // For opsem's own layers.
  const detail::PatternOutcome& outcome() const { return outcome_; }

  std::string value_as(const std::string& name, const ElementType& type, Channels channels) {
    if (is_stopped()) return "";
    if (job_.source_type(name).shape.rank() < 3) channels = Channels::first;
    const auto& forms = job_.draft.forms[name];
    const auto is_typed = [&](const detail::ValueForm& form) { return form.type == type; };
    for (const detail::ValueForm& form : forms) {
      if (is_typed(form) && form.channels == channels) return form.name;
    }
    Rewriter helper(job_, node_, precision_);
    helper.stem_ = name;
    const auto typed = std::find_if(forms.begin(), forms.end(), is_typed);
    detail::ValueForm form = typed != forms.end() ? *typed : helper.converted(name, type);
    if (form.channels != channels) form = helper.transposed(name, form, channels);
    if (helper.is_stopped()) outcome_ = helper.outcome_;
    return form.name;
  }

 private:
  std::string source(std::size_t index) const { return index < input_count() ? node_.inputs[index] : ""; }

  RealRange range_named(const std::string& name) {
    const Result<RealRange> range = job_.range_of(name);
    if (!range) fail(range.status());
    return range ? *range : RealRange{-1, 1};
  }

  ElementType type_named(const std::string& name) {
    const DType dtype = job_.source_type(name).dtype;
    if (!is_float(dtype)) return {dtype};
    if (precision_ != DType::int8) return {precision_};
    return target().quantized_type(range_named(name), is_asymmetric());
  }

  Names add_node(const Result<Operator>& op, Names inputs, std::size_t output_count) {
    if (is_stopped()) return {};
    const auto outputs =
        op ? job_.draft.add_node(stem_, *op, std::move(inputs), output_count, is_casting_) : op.status();
    if (outputs) last_added_ = outputs->front();
    fail(outputs.status());
    return outputs ? *outputs : Names();
  }

  void finish_output(std::size_t index, const detail::ValueForm& form) {
    if (!is_stopped()) fail(job_.check_result(node_.outputs[index], form));
    if (is_stopped()) return;
    job_.draft.add_form(node_.outputs[index], form);
    outcome_.is_finished = index + 1 == node_.outputs.size();
  }

  detail::ValueForm recorded(const std::string& name, const detail::ValueForm& form) {
    if (!is_stopped()) fail(job_.check_result(name, form));
    if (!is_stopped()) job_.draft.add_form(name, form);
    return form;
  }

  detail::ValueForm converted(const std::string& name, const ElementType& type) {
    if (job_.constants.count(name) != 0) {
      const Tensor& given = job_.constants.at(name);
      const std::string_view role = name_of(type.dtype);
      const bool stays = type == ElementType{given.dtype()};
      return recorded(
          name, {stays ? add_constant(role, given) : add_constant(role, type, given.shape(), reals_of(given)),
                 type});
    }
    detail::ValueForm from = *job_.computed_form(name);
    if (!target().cast)
      fail(unsupported(target().name, " has no cast from ", from.type.dtype, " to ", type.dtype));
    if (is_stopped()) return from;
    is_casting_ = true;
    const std::string result = target().cast(*this, from.name, from.type, type);
    is_casting_ = false;
    return recorded(name, {result, type, from.channels});
  }

  detail::ValueForm transposed(const std::string& name, const detail::ValueForm& form, Channels channels) {
    if (!target().transpose) fail(unsupported(target().name, " has no transpose"));
    if (is_stopped()) return form;
    const Shape order = detail::channel_order(job_.source_type(name).shape.rank(), channels);
    return recorded(name, {target().transpose(*this, form.name, order), form.type, channels});
  }

  detail::LoweringJob& job_;
  const Node& node_;
  DType precision_;
  std::string stem_;
  std::string last_added_;
  bool is_casting_ = false;
  detail::PatternOutcome outcome_;
};

OPSEM_END_NAMESPACE
