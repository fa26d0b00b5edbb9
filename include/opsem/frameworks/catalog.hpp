// The run-time way in: operators by name.
//
// Header-only, a translation unit that calls one of these compiles every loop of the catalog, which is why
// they are templates. Linking opsem::compiled spares that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/core/suggest.hpp"
#include "opsem/frameworks/compiled.hpp"
#include "opsem/op/explain.hpp"
#include "opsem/op/operator.hpp"

// The library holds the catalog as compiled with baseline flags. Other flags mean other types, so such a unit
// binds the declarations itself, and takes only the loops from the library.
#if defined(OPSEM_COMPILED) && defined(OPSEM_ISA_IS_BASELINE)
#define OPSEM_CATALOG_IN_LIBRARY
#else
#include "opsem/frameworks/declarations.hpp"
#endif

OPSEM_BEGIN_NAMESPACE
namespace detail {

Span<Binding> library_catalog();

template <class Deferred>
Span<Binding> catalog() {
#ifdef OPSEM_CATALOG_IN_LIBRARY
  return library_catalog();
#else
  using List = typename std::conditional_t<true, Tag<AllDeclarations>, Deferred>::type;
#ifdef OPSEM_COMPILED
  return List::template bindings<&compiled::find_loop>();
#else
  return List::template bindings<&find_loop<typename List::Rules, dtypes::all>>();
#endif
#endif
}

inline Result<Binding> find_binding(Span<Binding> bindings, std::string_view op) {
  for (const Binding& binding : bindings) {
    const auto& [framework, name, parts] = binding.declaration;
    const std::size_t dot = framework.name.size();
    if (op.size() > dot && op[dot] == '.' && op.substr(0, dot) == framework.name &&
        op.substr(dot + 1) == name)
      return binding;
  }
  Suggester suggester(op);
  for (const Binding& binding : bindings) suggester.consider(full_name(binding.declaration));
  return unsupported("opsem knows no operator ", Quoted{op}, suggester.hint());
}

}  // namespace detail

template <class Deferred = void>
Result<Operator> find(const OperatorName& name) {
  const auto binding = detail::find_binding(detail::catalog<Deferred>(), name.op);
  return binding ? Operator::from(*binding, name.release, name.backend, name.attributes) : binding.status();
}

/// `find("paddle.elementwise_floordiv@2.4", {{"axis", 1}})`. Attributes may stand in the name too.
template <class Deferred = void>
Result<Operator> find(std::string_view name, Span<Attribute> attributes = {}) {
  auto parsed = parse_operator_name(name);
  if (!parsed) return parsed.status();
  parsed->attributes.insert(parsed->attributes.end(), attributes.begin(), attributes.end());
  return find<Deferred>(*parsed);
}

/// Leaves required attributes open, such as scales and window sizes, for `diff` and the hard inputs to vary.
template <class Deferred = void>
Result<Operator> find_open(std::string_view text) {
  const auto name = parse_operator_name(text);
  const auto binding = name ? detail::find_binding(detail::catalog<Deferred>(), name->op) : name.status();
  if (!binding) return binding.status();
  return Operator::open_from(*binding, name->release, name->backend, name->attributes);
}

/// Unlike `find`, it does without the required attributes.
template <class Deferred = void>
Result<Explanation> explain(std::string_view name) {
  const auto op = find_open<Deferred>(name);
  return op ? Result<Explanation>(detail::explain(op->binding(), op->meaning())) : op.status();
}

/// `framework.Op`, in alphabetical order.
template <class Deferred = void>
detail::Vector<std::string> operator_names() {
  detail::Vector<std::string> names;
  for (const detail::Binding& binding : detail::catalog<Deferred>())
    names.push_back(detail::full_name(binding.declaration));
  std::sort(names.begin(), names.end());
  return names;
}

/// The instruction set that operators from `find` run on.
inline const char* catalog_isa() {
#ifdef OPSEM_COMPILED
  return compiled::isa();
#else
  return detail::simd::path_name;
#endif
}

OPSEM_END_NAMESPACE
