// The catalog. Compiled with baseline flags.
#include "opsem/frameworks/catalog.hpp"

#include "opsem/frameworks/declarations.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

Span<Binding> library_catalog() { return AllDeclarations::bindings<&compiled::find_loop>(); }

}  // namespace detail
OPSEM_END_NAMESPACE
