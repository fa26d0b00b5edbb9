// Lowers a float graph to a target and a precision.
#pragma once

#include "opsem/convert/lower/engine.hpp"
#include "opsem/frameworks/catalog.hpp"

OPSEM_BEGIN_NAMESPACE

template <class Deferred = void>
Result<Lowered> lower(const Graph& graph, const Target& target, const LowerOptions& options) {
  return detail::apply_patterns(graph, target, options, &find<Deferred>);
}

OPSEM_END_NAMESPACE
