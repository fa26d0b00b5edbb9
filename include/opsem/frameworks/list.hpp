// A list of declarations, as a type. The catalog is made of one for each framework.
#pragma once

#include <type_traits>

#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <const auto&... Declared>
struct DeclarationList {
  using Rules = RuleUnion<typename std::decay_t<decltype(Declared)>::Rules...>;

  template <LoopSource Loops>
  static Span<Binding> bindings() {
    static constexpr Binding all[] = {{Declared.located().declaration,
                                       &hooks_of<typename std::decay_t<decltype(Declared)>::Family>,
                                       Loops}...};
    return {all, sizeof...(Declared)};
  }
};

template <class... List>
struct DeclarationLists {
  using Rules = RuleUnion<typename List::Rules...>;

  template <LoopSource Loops>
  static Span<Binding> bindings() {
    static const Vector<Binding> all = [] {
      Vector<Binding> joined;
      for (const Span<Binding> part : {List::template bindings<Loops>()...})
        joined.insert(joined.end(), part.begin(), part.end());
      return joined;
    }();
    return all;
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE
