// A declaration at one release, backend and set of attributes: the terms that are left, and how to ask them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/core/status.hpp"
#include "opsem/core/vector.hpp"
#include "opsem/op/attribute.hpp"
#include "opsem/op/term.hpp"
#include "opsem/op/vocabulary.hpp"

OPSEM_BEGIN_NAMESPACE

/// How opsem knows what an operator computes at the release that was asked for.
struct Provenance {
  Evidence evidence = Evidence::assumed;
  std::string_view release;  ///< that was recorded or read; if assumed, that it is taken to be like
  std::string_view source;   ///< if read
};

namespace detail {

/// What is known of the operands so far.
struct Context {
  DType input = DType::none;
  DType output = DType::none;
  Situation situation = Situation::none;

  bool meets(const Condition& condition) const {
    return contains(condition.inputs, input) && contains(condition.outputs, output) &&
           includes(situation, condition.situation);
  }
};

struct Meaning {
  /// The last term on `aspect` that applies, or null.
  const Setting* find(std::string_view aspect, const Context& context) const {
    for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
      const bool answers = term->setting.kind != Setting::Kind::attribute && term->setting.aspect == aspect;
      if (answers && context.meets(term->condition)) return &term->setting;
    }
    return nullptr;
  }

  template <class Enum>
  Enum option(const Context& context, Enum fallback = {}) const {
    const Setting* setting = find(setting_of(Chosen<Enum>{fallback}).aspect, context);
    return setting != nullptr ? static_cast<Enum>(setting->value) : fallback;
  }

  /// `word` is the vocabulary's function for the aspect, such as `accepts`.
  DTypeSet types(Setting (*word)(DTypeSet), const Context& context = {}) const {
    const Setting* setting = find(word({}).aspect, context);
    return setting != nullptr ? DTypeSet{setting->value} : DTypeSet{};
  }

  std::optional<DType> type(Setting (*word)(DType), const Context& context) const {
    const Setting* setting = find(word(DType::none).aspect, context);
    std::optional<DType> only;
    if (setting != nullptr) for_each_dtype(DTypeSet{setting->value}, [&](DType dtype) { only = dtype; });
    return only;
  }

  Hazard hazards(Response response, const Context& context) const {
    Hazard found = Hazard::none;
    for (const auto& [hazard, aspect] : named_hazards) {
      const Setting* setting = find(aspect, context);
      found =
          found | hazard_if(setting != nullptr && static_cast<Response>(setting->value) == response, hazard);
    }
    return found;
  }

  /// Fails if a `rejected` or an `unknown` applies.
  Status check_gates(const Context& context) const {
    Status status;
    for (const auto& [condition, setting] : terms) {
      if (setting.kind != Setting::Kind::gate || !context.meets(condition)) continue;
      const auto refusal = static_cast<Refusal>(setting.value);
      status = status.and_also(refusal == Refusal::none ? unsupported(setting.text)
                                                        : refused(refusal, setting.text));
    }
    return status;
  }

  /// Null if it was not given and has no default, or does not exist at this release.
  const AttributeValue* attribute(std::string_view key) const {
    for (const Attribute& candidate : attributes) {
      if (candidate.name == key) return &candidate.value;
    }
    return nullptr;
  }

  std::int64_t integer(std::string_view key, std::int64_t fallback) const {
    const AttributeValue* value = attribute(key);
    return value != nullptr ? value->integers()[0] : fallback;
  }

  std::optional<DType> dtype(std::string_view key) const {
    const AttributeValue* value = attribute(key);
    return value != nullptr ? dtype_named(value->text()) : std::nullopt;
  }

  /// Whether the part of a condition that the operands have no say in holds here.
  bool is_at(const Condition& condition) const {
    if (release < condition.since || !(release < condition.before)) return false;
    if (opset < condition.since_opset || opset >= condition.before_opset) return false;
    if (!condition.backends.empty() && !is_one_of(backend, condition.backends)) return false;
    for (const AttributeTest& test : condition.attributes) {
      if (test.name.empty()) continue;
      const AttributeValue* value = attribute(test.name);
      const std::string text = value != nullptr ? to_string(*value) : std::string(no_default);
      if (is_one_of(text, test.values) == test.negated) return false;
    }
    return true;
  }

  /// Only the terms that ask for `fact`, as if it held.
  Meaning under(Situation fact) const {
    Meaning narrowed = {name, release, backend, opset, provenance, attributes, {}, definition};
    for (Term term : terms) {
      if (!includes(term.condition.situation, fact)) continue;
      term.condition.situation = term.condition.situation.without(fact);
      narrowed.terms.push_back(term);
    }
    return narrowed;
  }

  std::string name;  ///< `paddle.floor_divide@2.4`
  Version release;
  std::string_view backend;
  int opset = 0;
  Provenance provenance;
  Attributes attributes;  ///< with the defaults filled in
  Vector<Term> terms;     ///< those that hold here

  /// What terms cannot hold, for the family that knows its type: a graph's nodes.
  std::shared_ptr<const void> definition;
};

/// `role` is "x", or "the output".
inline Status check_type(DType dtype, DTypeSet accepted, std::string_view role) {
  if (contains(accepted, dtype)) return {};
  return refused(Refusal::dtype, role, " cannot be ", dtype, "; accepted: ", accepted);
}

}  // namespace detail

OPSEM_END_NAMESPACE
