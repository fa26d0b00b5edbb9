// The catalog. Compiled with baseline flags.
#include "opsem/frameworks/catalog.hpp"

#include <array>
#include <type_traits>

#include "opsem/frameworks/declarations.hpp"

#include "rules.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Rule, class Tags>
struct Listed {
  static_assert(Rule::inputs == DTypeSet{} || std::is_base_of_v<Tag<Rule>, Tags>,
                "add this rule to rules.hpp");
};

template <class... Declared, class... Known>
constexpr auto all_listed(RuleList<Declared...> /*declared*/, RuleList<Known...> /*listed*/) {
  return std::array{sizeof(Listed<Declared, RuleTags<Known...>>)...};
}

static_assert(!all_listed(AllDeclarations::Rules{}, listed::Rules{}).empty());

}  // namespace

Span<Binding> library_catalog() { return AllDeclarations::bindings<&compiled::find_loop>(); }

}  // namespace detail
OPSEM_END_NAMESPACE
