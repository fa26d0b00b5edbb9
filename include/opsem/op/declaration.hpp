// A framework's operator as plain data. It names its family and its rules by tag, and holds no kernel.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "opsem/core/span.hpp"
#include "opsem/core/vector.hpp"
#include "opsem/op/vocabulary.hpp"

OPSEM_BEGIN_NAMESPACE

struct Framework {
  std::string_view name;
  std::string_view backends = {};  ///< `a|b`, the reference path first
  int newest_opset = 0;            ///< if it has opsets, each operator takes the attribute `opset`
};

/// A declaration, without the types that tell which loops it needs.
struct Declaration {
  Framework framework;
  std::string_view op;
  Span<detail::Term> parts;

  /// With the shared groups written out.
  detail::Vector<detail::Term> terms() const {
    detail::Vector<detail::Term> all;
    for (const detail::Term& part : parts) {
      const bool is_shared = part.setting.kind == detail::Setting::Kind::shared;
      const Span<detail::Term> own(is_shared ? part.setting.shared : &part,
                                   is_shared ? part.setting.value : 1);
      for (const detail::Term& term : own) all.push_back(term);
    }
    return all;
  }
};

/// A declaration at a release and a backend. Both may be empty, for the defaults. It borrows all three.
template <class FamilyTag, class RuleTags>
struct Located {
  using Family = FamilyTag;
  using Rules = RuleTags;

  constexpr Located at(std::string_view other_release) const { return {declaration, other_release, backend}; }
  constexpr Located on(std::string_view other_backend) const { return {declaration, release, other_backend}; }
  constexpr Located located() const { return *this; }

  Declaration declaration;
  std::string_view release;
  std::string_view backend;
};

template <class FamilyTag, class RuleTags, std::size_t Count>
struct Declared {
  using Family = FamilyTag;
  using Rules = RuleTags;

  constexpr Located<Family, Rules> at(std::string_view release) const { return located().at(release); }
  constexpr Located<Family, Rules> on(std::string_view backend) const { return located().on(backend); }
  constexpr Located<Family, Rules> located() const { return {{framework, op, {parts.terms, Count}}, {}, {}}; }

  Framework framework;
  std::string_view op;
  detail::Terms<Rules, Count> parts;
};

namespace detail {

/// Copying the groups that many declarations share would take most of the catalog's time to compile.
template <class Rules, std::size_t Count>
constexpr Terms<Rules, 1> refer_to(const Terms<Rules, Count>& named) {
  return {{Term{{}, {Setting::Kind::shared, {}, {}, {}, Count, {}, nullptr, named.terms}}}};
}

template <class Part>
constexpr auto refer_to(const Part&& temporary) {
  return as_terms(temporary);
}

template <class Part>
constexpr auto refer_to(const Part& part) {
  return as_terms(part);
}

}  // namespace detail

namespace vocabulary {

/// The family decides the operator's inputs, its outputs and the questions that the parts answer. A named
/// group among them is borrowed, so it must be a constant at namespace scope.
template <class Family, class... Parts>
constexpr auto declare(const Framework& framework, std::string_view op, Parts&&... parts) {
  const auto joined =
      detail::join({}, detail::refer_to(Family::defaults), detail::refer_to(std::forward<Parts>(parts))...);
  using Joined = decltype(joined);
  return Declared<Family, typename Joined::Rules, Joined::count>{framework, op, joined};
}

}  // namespace vocabulary

namespace detail {

template <class Family, class Shared>
struct Declarer {
  template <class... Parts>
  constexpr auto operator()(std::string_view op, Parts&&... parts) const {
    return vocabulary::declare<Family>(framework, op, *shared, std::forward<Parts>(parts)...);
  }

  Framework framework;
  const Shared* shared;
};

}  // namespace detail

namespace vocabulary {

/// For many operators of one family: `declarer<Family>(framework, shared)(op, parts...)`. It borrows
/// `shared`.
template <class Family, class Shared>
constexpr auto declarer(const Framework& framework, const Shared& shared) {
  return detail::Declarer<Family, Shared>{framework, &shared};
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE
