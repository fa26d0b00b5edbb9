// The catalog. Compiled with baseline flags.
#include "opsem/frameworks/catalog.hpp"

#include <type_traits>

#include "opsem/frameworks/declarations.hpp"

#include "rules.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Rule, class Tags>
struct Listed {
  static_assert(Rule::inputs == DTypeSet{} || std::is_base_of_v<Tag<Rule>, Tags>,
                "add this rule to rules.hpp");
};

template <class Declared, class Known>
struct AllListed;

template <class... Declared, class... Known>
struct AllListed<RuleList<Declared...>, RuleList<Known...>> : Listed<Declared, RuleTags<Known...>>... {};

template struct AllListed<AllDeclarations::Rules, listed::Rules>;

Span<Binding> library_catalog() { return AllDeclarations::bindings<&compiled::find_loop>(); }

}  // namespace detail
OPSEM_END_NAMESPACE
