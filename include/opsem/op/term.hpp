// The data that a declaration consists of. A term says one thing, and when it holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "opsem/core/dtype.hpp"
#include "opsem/op/situation.hpp"
#include "opsem/op/version.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE

/// How opsem knows a meaning.
enum class Evidence : std::uint8_t {
  recorded,  ///< the tests replay results of that real release
  read,      ///< from a named source file or standard
  assumed,   ///< a release beyond those known, taken to be like the nearest
};

constexpr std::string_view name_of(Evidence evidence) {
  constexpr std::string_view names[] = {"recorded", "read", "assumed"};
  return names[static_cast<std::size_t>(evidence)];
}

enum class AttributeType : std::uint8_t {
  boolean,
  integer,
  real,
  scalar,
  integers,
  reals,
  choice,
  dtype,
  integers_or_word
};

namespace detail {

/// Matches also before the type is known.
inline constexpr DTypeSet any_type = dtypes::all | set_of(DType::none);
inline constexpr int after_all_opsets = std::numeric_limits<int>::max();

/// Calls `visit(word)` for each word of `a|b|c`.
template <class Visit>
constexpr void for_each_word(std::string_view words, Visit&& visit) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find('|'));
    visit(word);
    words.remove_prefix(word.size() < words.size() ? word.size() + 1 : word.size());
  }
}

constexpr bool is_one_of(std::string_view wanted, std::string_view words) {
  bool found = false;
  for_each_word(words, [&](std::string_view word) { found = found || word == wanted; });
  return found;
}

struct AttributeTest {
  std::string_view name;
  std::string_view values;  ///< `a|b`
  bool negated = false;
};

/// All of it must hold.
struct Condition {
  // Settled when the operator is found.
  Version since = {};
  Version before = after_all_versions;
  int since_opset = 0;
  int before_opset = after_all_opsets;
  std::string_view backends = {};
  AttributeTest attributes[2] = {};

  // Settled by the operands.
  DTypeSet inputs = any_type;
  DTypeSet outputs = any_type;
  Situation situation = Situation::none;
};

struct Term;

/// A rule's tag, as data.
struct RuleFacts {
  std::string_view name;
  DTypeSet inputs;
  DTypeSet outputs;
  std::size_t operands;
  DType second;
  Hazard hazard;
};

template <class Rule>
inline constexpr RuleFacts facts_of = {Rule::name,     Rule::inputs, Rule::outputs,
                                       Rule::operands, Rule::second, Rule::hazard};

struct Setting {
  enum class Kind : std::uint8_t {
    option,     ///< `value` is an enumerator, which `text` describes
    rule,       ///< `word` is its name and `text` its summary
    types,      ///< `value` is a DTypeSet
    attribute,  ///< `aspect` is its name, `value` its AttributeType, `word` its default, `text` its choices
    gate,  ///< there is no answer, for the reason in `text`; `value` is the Refusal, or none for unsupported
    evidence,  ///< `word` is the release, `value` the Evidence and `text` the source
    quirk,     ///< a remark, in `text`
    shared,    ///< stands for the `value` terms at `shared`
  };

  Kind kind = Kind::quirk;
  std::string_view aspect = {};  ///< the question that it answers: the last answer that applies wins
  std::string_view word = {};
  std::string_view text = {};
  std::uint32_t value = 0;
  double bounds[2] = {};
  std::string (*describe)(const Setting&) = nullptr;  ///< for an option that `text` cannot hold
  const Term* shared = nullptr;
  const RuleFacts* rule = nullptr;
};

struct Term {
  Condition condition;
  Setting setting;
};

/// The defaults that are not values.
inline constexpr std::string_view must_be_given = "required";
inline constexpr std::string_view no_default = "None";

template <class Enum>
constexpr Setting option(std::string_view aspect, Enum value, std::string_view text) {
  return {Setting::Kind::option, aspect, {}, text, static_cast<std::uint32_t>(value)};
}

/// `texts` describes each enumerator, in order.
template <class Enum, std::size_t Count>
constexpr Setting listed_option(std::string_view aspect, Enum value, const char* const (&texts)[Count]) {
  return option(aspect, value, texts[static_cast<std::size_t>(value)]);
}

/// The enums by which a declaration answers its family's questions. Each has a `setting_of` here.
namespace choices {

/// Lets a template find a `setting_of` that is declared after it, even for an enum of another namespace.
template <class Enum>
struct Chosen {
  constexpr operator Enum() const { return value; }
  Enum value;
};

}  // namespace choices

using namespace choices;

constexpr Setting type_setting(std::string_view aspect, DTypeSet types) {
  return {Setting::Kind::types, aspect, {}, {}, static_cast<std::uint32_t>(types)};
}

}  // namespace detail

namespace families {
using namespace detail::choices;
}  // namespace families

OPSEM_END_NAMESPACE
