// Puts a declaration into words.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

/// One thing that a declaration says.
struct Statement {
  std::string aspect;     ///< `arithmetic`
  std::string text;       ///< `floor_div: the quotient rounded down, as in Python`
  std::string when;       ///< `on integers`; empty for always
  std::string rule = {};  ///< `floor_div`, if it names one
};

using Statements = detail::Vector<Statement>;

struct Explanation {
  std::string name;
  std::string backend;
  Provenance provenance;
  std::string inputs;
  Statements attributes;
  Statements rules;      ///< what holds at this release and with these attributes
  Statements elsewhere;  ///< what holds only at others
  detail::Vector<Provenance> releases;
};

namespace detail {

inline std::string describe_types(DTypeSet types) {
  struct Group {
    DTypeSet members;
    std::string_view name;
  };
  std::string list;
  for (const auto& [members, name] :
       {Group{dtypes::all, "all types"}, Group{dtypes::integers, "integers"},
        Group{dtypes::signed_integers, "signed integers"},
        Group{dtypes::unsigned_integers, "unsigned integers"}, Group{dtypes::floats, "floats"}}) {
    if ((types & members) != members) continue;
    append_item(list, name);
    types = types - members;
  }
  if ((types & dtypes::all) != DTypeSet{} || list.empty()) append_item(list, types);
  return list;
}

inline std::string describe_coordinates(const Condition& condition) {
  std::string list;
  if (Version{} < condition.since)
    append_item(list, "since ", condition.since.major, '.', condition.since.minor);
  if (condition.before < after_all_versions)
    append_item(list, "before ", condition.before.major, '.', condition.before.minor);
  if (condition.since_opset > 0) append_item(list, "since opset ", condition.since_opset);
  if (condition.before_opset < after_all_opsets) append_item(list, "before opset ", condition.before_opset);
  if (!condition.backends.empty()) append_item(list, "backend ", condition.backends);
  for (const auto& [name, values, negated] : condition.attributes) {
    if (!name.empty()) append_item(list, name, negated ? "!=" : "=", values);
  }
  return list;
}

inline Statement describe(const Setting& setting, const Condition& condition, std::string when) {
  if (condition.inputs != any_type) append_item(when, "on ", describe_types(condition.inputs));
  if (condition.outputs != any_type) append_item(when, "to ", describe_types(condition.outputs));
  for (const auto& [situation, name] : named_situations) {
    if (includes(condition.situation, situation)) append_item(when, "where ", name);
  }
  condition.situation.for_each_own_text([&](std::string_view name) { append_item(when, "where ", name); });
  std::string text = setting.describe != nullptr ? setting.describe(setting) : std::string(setting.text);
  if (setting.kind == Setting::Kind::rule) text = concat(setting.word, ": ", setting.text);
  if (setting.kind == Setting::Kind::types) text = describe_types(DTypeSet{setting.value});
  if (setting.kind == Setting::Kind::attribute) {
    const bool has_default = setting.word != must_be_given && setting.word != no_default;
    text = concat(describe_attribute_type(setting), has_default ? "; default " : "; ",
                  setting.word == no_default ? "optional" : setting.word);
  }
  return {std::string(setting.aspect), text, when,
          setting.kind == Setting::Kind::rule ? std::string(setting.word) : ""};
}

/// A term's condition, less the types that later terms on its aspect take over.
inline Condition effective_condition(Span<Term> terms, std::size_t index) {
  Condition own = terms[index].condition;
  const Setting& setting = terms[index].setting;
  if (setting.kind == Setting::Kind::quirk || setting.kind == Setting::Kind::gate) return own;
  if (setting.rule != nullptr && any(setting.rule->hazard)) return own;  // tests add up
  for (std::size_t later = index + 1; later < terms.size(); ++later) {
    const Condition& other = terms[later].condition;
    if (terms[later].setting.aspect != setting.aspect || !includes(own.situation, other.situation)) continue;
    if (own.outputs - other.outputs == DTypeSet{}) {
      own.inputs = own.inputs - other.inputs;
    } else if (own.inputs - other.inputs == DTypeSet{}) {
      own.outputs = own.outputs - other.outputs;
    }
  }
  return own;
}

/// Keeps the statements on one aspect together.
inline void insert_by_aspect(Statements& statements, const Statement& statement) {
  auto place = statements.end();
  for (auto at = statements.begin(); at != statements.end(); ++at) {
    if (at->aspect == statement.aspect) place = at + 1;
  }
  statements.insert(place, statement);
}

inline Explanation explain(const Binding& binding, const Meaning& meaning) {
  Explanation result = {meaning.name,
                        std::string(meaning.backend),
                        meaning.provenance,
                        list_words(binding.family->signature.inputs),
                        {},
                        {},
                        {},
                        {}};
  if (meaning.opset > 0)
    result.attributes.push_back({"opset", concat("an integer; here ", meaning.opset), {}});
  for (std::size_t index = 0; index < meaning.terms.size(); ++index) {
    const Setting& setting = meaning.terms[index].setting;
    const Condition condition = effective_condition(meaning.terms, index);
    const bool applies =
        (condition.inputs & dtypes::all) != DTypeSet{} && (condition.outputs & dtypes::all) != DTypeSet{};
    if (setting.kind == Setting::Kind::evidence || !applies) continue;
    insert_by_aspect(setting.kind == Setting::Kind::attribute ? result.attributes : result.rules,
                     describe(setting, condition, {}));
  }
  for (const auto& [condition, setting] : binding.declaration.terms()) {
    if (setting.kind == Setting::Kind::evidence) {
      if (meaning.is_at(condition))
        result.releases.push_back({static_cast<Evidence>(setting.value), setting.word, setting.text});
    } else if (!meaning.is_at(condition)) {
      insert_by_aspect(result.elsewhere, describe(setting, condition, describe_coordinates(condition)));
    }
  }
  return result;
}

}  // namespace detail

OPSEM_END_NAMESPACE
