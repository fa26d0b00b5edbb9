// The words that declarations are written in, as far as every family of operators shares them.
//
// Each word makes terms, or narrows the terms inside it to a condition; they nest:
//
//   since("2.5", on(integers, FloorDiv{}, refuses(Hazard::zero_divisor)))
//
// Where two terms answer the same question and both apply, the later one wins.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string_view>
#include <type_traits>

#include "opsem/core/status.hpp"
#include "opsem/op/term.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Carries the rules that it names in its type, so that a typed call instantiates those loops only.
template <class RuleTags, std::size_t Count>
struct Terms {
  using Rules = RuleTags;
  static constexpr std::size_t count = Count;

  Term terms[Count > 0 ? Count : 1];  // a std::array would be one more template for each Count
};

template <class Rules, std::size_t Count>
constexpr const Terms<Rules, Count>& as_terms(const Terms<Rules, Count>& terms) {
  return terms;
}

constexpr Terms<RuleList<>, 1> as_terms(const Setting& setting) { return {{Term{{}, setting}}}; }

/// An enum becomes an option through the `setting_of` that stands beside the family that reads it.
template <class Enum, std::enable_if_t<std::is_enum_v<Enum>, int> = 0>
constexpr Terms<RuleList<>, 1> as_terms(Enum value) {
  return as_terms(setting_of(Chosen<Enum>{value}));
}

template <class Rule, std::enable_if_t<std::is_base_of_v<rules::Rule, Rule>, int> = 0>
constexpr Terms<RuleList<Rule>, 1> as_terms(Rule /*rule*/) {
  return {{Term{{},
                {Setting::Kind::rule,
                 Rule::aspect,
                 Rule::name,
                 Rule::summary,
                 0,
                 {},
                 nullptr,
                 nullptr,
                 &facts_of<Rule>}}}};
}

/// Not constexpr: reaching it stops the compilation of a declaration, at a line that gives the reason.
[[noreturn]] inline void malformed_declaration(const char* /*reason*/) { std::abort(); }

constexpr Version declared_version(std::string_view text) {
  const auto version = parse_version(text);
  if (!version) malformed_declaration("a release is written major.minor");
  return *version;
}

constexpr Condition both(Condition a, const Condition& b) {
  if (a.since < b.since) a.since = b.since;
  if (b.before < a.before) a.before = b.before;
  if (a.since_opset < b.since_opset) a.since_opset = b.since_opset;
  if (b.before_opset < a.before_opset) a.before_opset = b.before_opset;
  if (a.backends.empty()) a.backends = b.backends;
  if (!b.attributes[0].name.empty()) {
    if (!a.attributes[1].name.empty()) malformed_declaration("when() nests at most twice");
    a.attributes[1] = a.attributes[0];
    a.attributes[0] = b.attributes[0];
  }
  a.inputs = a.inputs & b.inputs;
  a.outputs = a.outputs & b.outputs;
  a.situation = a.situation | b.situation;
  return a;
}

constexpr void append(Term*& next, const Term* terms, std::size_t count, const Condition& condition) {
  for (std::size_t index = 0; index < count; ++index)
    *next++ = {both(terms[index].condition, condition), terms[index].setting};
}

/// The catalog has over a thousand instances of this, so it does as little as it can itself.
template <class... Groups>
constexpr auto join(const Condition& condition, const Groups&... groups) {
  Terms<RuleUnion<typename Groups::Rules...>, (Groups::count + ...)> joined = {};
  Term* next = joined.terms;
  (detail::append(next, groups.terms, Groups::count, condition), ...);
  return joined;
}

template <class Field>
constexpr Condition provided(Field Condition::*field, Field value) {
  Condition condition;
  condition.*field = value;
  return condition;
}

/// What a framework does on meeting a hazard.
enum class Response : std::uint8_t { defined, refused, unspecified };

constexpr Setting attribute_setting(std::string_view name, AttributeType type, std::string_view fallback,
                                    std::string_view choices = {}) {
  return {Setting::Kind::attribute, name, fallback, choices, static_cast<std::uint32_t>(type)};
}

}  // namespace detail

namespace vocabulary {

// NOLINTBEGIN(google-build-using-namespace): one directive should bring in all that a declaration says
using namespace detail::choices;
using namespace dtypes;
using namespace rules;
// NOLINTEND(google-build-using-namespace)

// Conditions

/// No condition: terms that several declarations share.
template <class... Parts>
constexpr auto group(const Parts&... parts) {
  return detail::join({}, detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto since(std::string_view release, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::since, detail::declared_version(release)),
                      detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto before(std::string_view release, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::before, detail::declared_version(release)),
                      detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto since_opset(int opset, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::since_opset, opset), detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto before_opset(int opset, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::before_opset, opset), detail::as_terms(parts)...);
}

/// `names` is one backend, or several as `a|b`.
template <class... Parts>
constexpr auto backend(std::string_view names, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::backends, names), detail::as_terms(parts)...);
}

/// `values` is as in an operator's name, or several as `a|b`.
template <class... Parts>
constexpr auto when(std::string_view attribute, std::string_view values, const Parts&... parts) {
  detail::Condition condition;
  condition.attributes[0] = {attribute, values};
  return detail::join(condition, detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto unless(std::string_view attribute, std::string_view values, const Parts&... parts) {
  detail::Condition condition;
  condition.attributes[0] = {attribute, values, true};
  return detail::join(condition, detail::as_terms(parts)...);
}

/// By the type that a rule reads.
template <class... Parts>
constexpr auto on(DTypeSet types, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::inputs, types), detail::as_terms(parts)...);
}

/// By the type that a rule writes.
template <class... Parts>
constexpr auto to(DTypeSet types, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::outputs, types), detail::as_terms(parts)...);
}

template <class... Parts>
constexpr auto given(Situation situation, const Parts&... parts) {
  return detail::join(detail::provided(&detail::Condition::situation, situation), detail::as_terms(parts)...);
}

// Attributes. A default is written as in an operator's name.

constexpr auto attribute(std::string_view name, AttributeType type, std::string_view fallback) {
  return detail::attribute_setting(name, type, fallback);
}
constexpr auto optional_attribute(std::string_view name, AttributeType type) {
  return detail::attribute_setting(name, type, detail::no_default);
}
constexpr auto required_attribute(std::string_view name, AttributeType type) {
  return detail::attribute_setting(name, type, detail::must_be_given);
}

/// One of the words `a|b|c`. The default may also be "None" or "required".
constexpr auto choice(std::string_view name, std::string_view words, std::string_view fallback) {
  return detail::attribute_setting(name, AttributeType::choice, fallback, words);
}

/// Integers, or one of the words `a|b`, as a padding may be.
constexpr auto integers_or(std::string_view name, std::string_view words, std::string_view fallback) {
  return detail::attribute_setting(name, AttributeType::integers_or_word, fallback, words);
}

// Types

/// The types that there is a kernel for. The framework refuses the others.
constexpr auto accepts(DTypeSet types) { return detail::type_setting("types", types); }
constexpr auto produces(DTypeSet types) { return detail::type_setting("output types", types); }

// Hazards. Unless a declaration says otherwise, the rule's own value stands.

constexpr auto defines(Hazard hazard) {
  return detail::option(name_of(hazard), detail::Response::defined, "gives the rule's value");
}
constexpr auto refuses(Hazard hazard) {
  return detail::option(name_of(hazard), detail::Response::refused, "refused");
}
constexpr auto leaves_unspecified(Hazard hazard) {
  return detail::option(name_of(hazard), detail::Response::unspecified, "unspecified");
}

// No answer

/// The framework refuses, whatever the values are.
constexpr detail::Setting rejected(Refusal refusal, std::string_view reason) {
  return {detail::Setting::Kind::gate, "refused", {}, reason, static_cast<std::uint32_t>(refusal)};
}

/// The framework crashes or reads stray memory, whatever the values are.
constexpr detail::Setting all_unspecified(std::string_view reason) {
  return {detail::Setting::Kind::option, "every element unspecified", {}, reason};
}

/// opsem answers `unsupported`.
constexpr detail::Setting unknown(std::string_view reason) {
  return {detail::Setting::Kind::gate, "unsupported", {}, reason, static_cast<std::uint32_t>(Refusal::none)};
}

// Evidence. A test compares `recorded` with the cases in tests/cases.

constexpr detail::Setting recorded(std::string_view release) {
  return {detail::Setting::Kind::evidence,
          "evidence",
          release,
          {},
          static_cast<std::uint32_t>(Evidence::recorded)};
}
constexpr detail::Setting read_in(std::string_view release, std::string_view source) {
  return {detail::Setting::Kind::evidence, "evidence", release, source,
          static_cast<std::uint32_t>(Evidence::read)};
}

/// One line on a behaviour that a reader would take for a mistake in the declaration.
constexpr detail::Setting quirk(std::string_view remark) {
  return {detail::Setting::Kind::quirk, "quirk", {}, remark};
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE
