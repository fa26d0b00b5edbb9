// A framework's operator as plain data. It names its family and its rules by tag, and holds no kernel.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "opsem/core/span.hpp"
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
  Span<detail::Term> terms;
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
  constexpr Located<Family, Rules> located() const {
    return {{framework, op, {terms.data(), Count}}, {}, {}};
  }

  Framework framework;
  std::string_view op;
  std::array<detail::Term, Count> terms;
};

namespace vocabulary {

/// The family decides the operator's inputs, its outputs and the questions that the parts answer.
template <class Family, class... Parts>
constexpr auto declare(const Framework& framework, std::string_view op, const Parts&... parts) {
  const auto joined = group(Family::defaults, parts...);
  using Joined = decltype(joined);
  return Declared<Family, typename Joined::Rules, Joined::count>{framework, op, joined.terms};
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE
