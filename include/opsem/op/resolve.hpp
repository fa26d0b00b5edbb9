// From a declaration and what the caller asked for to a Meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/op/coerce.hpp"
#include "opsem/op/declaration.hpp"
#include "opsem/op/meaning.hpp"
#include "opsem/op/name.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr Setting opset_attribute = attribute_setting("opset", AttributeType::integer, no_default);

inline std::string full_name(const Declaration& declaration) {
  return concat(declaration.framework.name, '.', declaration.op);
}

/// An operator without releases has the one version 0.0.
inline Version version_of(const Setting& evidence) {
  return parse_version(evidence.word).value_or(Version{});
}

inline std::string_view newest_release(Span<Term> terms) {
  const Setting* newest = nullptr;
  for (const auto& [condition, setting] : terms) {
    if (setting.kind != Setting::Kind::evidence) continue;
    if (newest == nullptr || version_of(*newest) < version_of(setting)) newest = &setting;
  }
  return newest != nullptr ? newest->word : std::string_view();
}

/// The evidence at the release itself; failing that the known release before it, or else the oldest.
inline Provenance find_provenance(const Meaning& meaning, int newest_opset) {
  const Setting* nearest = nullptr;
  for (const auto& [condition, setting] : meaning.terms) {
    if (setting.kind != Setting::Kind::evidence) continue;
    const Version candidate = version_of(setting);
    const Version best = nearest != nullptr ? version_of(*nearest) : after_all_versions;
    const bool closer =
        meaning.release < best ? candidate < best : !(candidate < best || meaning.release < candidate);
    if (closer) nearest = &setting;
  }
  if (nearest == nullptr) return {};
  if (!(version_of(*nearest) == meaning.release) || meaning.opset > newest_opset)
    return {Evidence::assumed, nearest->word, {}};
  return {static_cast<Evidence>(nearest->value), nearest->word, nearest->text};
}

class Resolver {
 public:
  Resolver(const Framework& framework, Span<Term> terms, Meaning& meaning)
      : framework_(framework), terms_(terms), meaning_(meaning) {}

  Status set_release(std::string_view release) {
    const std::string_view newest = newest_release(terms_);
    if (release.empty()) release = newest;
    if (release.empty()) return {};
    if (newest.empty()) return unsupported("it has no releases");
    const auto version = parse_version(release);
    if (!version) return invalid(Quoted{release}, " is not a release: write major.minor, as in ", newest);
    meaning_.release = *version;
    meaning_.name += concat('@', release.substr(0, 32));
    return {};
  }

  Status set_backend(std::string_view backend) {
    const std::string_view known = framework_.backends;
    const std::string_view reference = known.substr(0, known.find('|'));
    meaning_.backend = reference;
    if (backend.empty() || backend == reference) return {};
    for_each_word(known, [&](std::string_view word) {
      if (word == backend) meaning_.backend = word;
    });
    if (meaning_.backend != backend) {
      return unsupported("opsem knows no backend ", Quoted{backend}, known.empty() ? "" : "; it knows ",
                         list_words(known));
    }
    meaning_.name += concat('/', backend);
    return {};
  }

  /// The opset comes first, since it decides which other attributes exist.
  Status set_opset(Span<Attribute> given) {
    meaning_.opset = framework_.newest_opset;
    for (const auto& [name, value] : given) {
      if (!is_opset(name) || !value.has_value()) continue;
      const auto opset = coerce(value, opset_attribute);
      if (!opset) return opset.status();
      const std::int64_t number = opset->integers()[0];
      if (number < 1 || number >= after_all_opsets)
        return refused(Refusal::attribute, "there is no opset ", number);
      meaning_.opset = static_cast<int>(number);
    }
    if (meaning_.opset > 0) meaning_.attributes.emplace_back(opset_attribute.aspect, meaning_.opset);
    return {};
  }

  Status set_attributes(Span<Attribute> given) {
    for (const Attribute& attribute : given) {
      for (const Attribute* earlier = given.begin(); earlier != &attribute; ++earlier) {
        if (earlier->name == attribute.name)
          return invalid("the attribute ", Quoted{attribute.name}, " is given twice");
      }
      if (is_opset(attribute.name)) continue;
      const auto declared = find_attribute(attribute.name);
      if (!declared) return declared.status();
      if (!attribute.value.has_value()) continue;
      if (const Status status = set(*declared, attribute.value); !status) return status;
    }
    for (const auto& [condition, setting] : terms_) {
      if (setting.kind != Setting::Kind::attribute || !meaning_.is_at(condition)) continue;
      if (meaning_.attribute(setting.aspect) != nullptr) continue;
      if (const Status status = set_default(*find_attribute(setting.aspect)); !status) return status;
    }
    return {};
  }

 private:
  bool is_opset(std::string_view name) const {
    return framework_.newest_opset > 0 && name == opset_attribute.aspect;
  }

  Result<Setting> find_attribute(std::string_view name) const {
    const Setting* found = nullptr;
    bool exists_elsewhere = false;
    for (const auto& [condition, setting] : terms_) {
      if (setting.kind != Setting::Kind::attribute || setting.aspect != name) continue;
      if (meaning_.is_at(condition)) found = &setting;
      exists_elsewhere = true;
    }
    if (found != nullptr) return *found;
    if (!exists_elsewhere) return unknown_attribute(name);
    const std::string here = meaning_.opset > 0 ? concat("opset ", meaning_.opset) : "this release";
    return refused(Refusal::attribute, "the attribute ", name, " does not exist at ", here);
  }

  Status unknown_attribute(std::string_view name) const {
    Suggester suggester(name);
    std::string known;
    const auto consider = [&](std::string_view candidate) {
      suggester.consider(candidate);
      append_item(known, candidate);
    };
    if (meaning_.opset > 0) consider(opset_attribute.aspect);
    for (const auto& [condition, setting] : terms_) {
      if (setting.kind == Setting::Kind::attribute && meaning_.is_at(condition)) consider(setting.aspect);
    }
    return unsupported("unknown attribute ", Quoted{name}, " (it has ", known.empty() ? "none" : known, ')',
                       suggester.hint());
  }

  Status set(const Setting& attribute, const AttributeValue& given) {
    const auto value = coerce(given, attribute);
    if (value) meaning_.attributes.emplace_back(attribute.aspect, *value);
    return value.status();
  }

  Status set_default(const Setting& attribute) {
    if (attribute.word == must_be_given || attribute.word == no_default) return {};
    Scanner scanner(attribute.word);
    const auto fallback = scan_attribute_value(scanner);
    return fallback ? set(attribute, *fallback) : fallback.status();
  }

  const Framework& framework_;
  Span<Term> terms_;
  Meaning& meaning_;
};

/// Leaves required attributes unchecked, so that an operator can be explained without them.
inline Result<Meaning> resolve(const Declaration& declaration, std::string_view release,
                               std::string_view backend, Span<Attribute> attributes) {
  Meaning meaning;
  meaning.name = full_name(declaration);
  const Vector<Term> terms = declaration.terms();
  Resolver resolver(declaration.framework, terms, meaning);
  Status status = resolver.set_release(release);
  if (status) status = resolver.set_backend(backend);
  if (status) status = resolver.set_opset(attributes);
  if (status) status = resolver.set_attributes(attributes);
  if (!status) return status.within(meaning.name);

  for (const Term& term : terms) {
    if (meaning.is_at(term.condition)) meaning.terms.push_back(term);
  }
  if (status = meaning.check_gates({}); !status) return status.within(meaning.name);
  meaning.provenance = find_provenance(meaning, declaration.framework.newest_opset);
  return meaning;
}

inline Status check_required_attributes(const Meaning& meaning) {
  for (const auto& [condition, setting] : meaning.terms) {
    const bool required = setting.kind == Setting::Kind::attribute && setting.word == must_be_given;
    if (required && meaning.attribute(setting.aspect) == nullptr) {
      return refused(Refusal::attribute, "the attribute ", setting.aspect,
                     " is required: ", describe_attribute_type(setting));
    }
  }
  return {};
}

}  // namespace detail
OPSEM_END_NAMESPACE
