// The innermost loop: the only part of an elementwise operator that is a template over rule and element type.
#pragma once

#include <cstddef>
#include <string_view>

#include "opsem/core/element.hpp"
#include "opsem/rules/rule.hpp"

namespace opsem {

inline constexpr std::size_t max_loop_inputs = 5;

/// A repeated input holds this many copies, so that a whole vector can be loaded from it.
inline constexpr std::size_t repeated_copies = 16;

struct LoopInput {
  const void* data = nullptr;
  std::size_t step = 1;  ///< 1 for consecutive elements, 0 for one value repeated
};

struct LoopArgs {
  LoopInput inputs[max_loop_inputs];
  void* output = nullptr;  ///< may be exactly an input
  std::size_t count = 0;
  void* state = nullptr;      ///< what the rule needs beside its operands
  Hazard* hazards = nullptr;  ///< if given, receives each element's hazards
};

/// Returns all the hazards that it met.
using Loop = Hazard (*)(const LoopArgs& args);

struct LoopKey {
  std::string_view rule;
  DType input;
  DType output;
};

/// Returns null for a loop that it does not have.
using LoopSource = Loop (*)(const LoopKey& key);

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Specialised for each kind of rule, with `template <class In, class Out> static Hazard loop(const
/// LoopArgs&)`.
template <class Rule, class = void>
struct Kernel;

template <class Rule, class Kind>
using IfKind = std::enable_if_t<std::is_base_of_v<Kind, Rule>>;

template <class T>
OPSEM_INLINE const void* address_of(const LoopInput& input, std::size_t index) {
  return static_cast<const char*>(input.data) + index * input.step * sizeof(T);
}

template <class T>
OPSEM_INLINE void* address_of(void* output, std::size_t index) {
  return static_cast<char*>(output) + index * sizeof(T);
}

template <class T>
OPSEM_INLINE T read(const LoopInput& input, std::size_t index) {
  return load_element<T>(address_of<T>(input, index));
}

/// `element(args, index)` computes one element by the scalar rule, and returns its hazards.
template <class Element>
OPSEM_NOINLINE OPSEM_FLATTEN Hazard scalar_loop(const LoopArgs& shared, std::size_t begin, std::size_t end,
                                                Element element) {
  const LoopArgs args = shared;  // a local copy cannot alias the output, so it stays in registers
  Hazard met = Hazard::none;
  for (std::size_t index = begin; index < end; ++index) {
    const Hazard hazards = element(args, index);
    if (args.hazards != nullptr) args.hazards[index] = hazards;
    met = met | hazards;
  }
  return met;
}

/// `batch(args, index)` computes `Width` elements, or writes nothing and returns false if one of them is a
/// hazard or beyond its reach. Those batches, and the tail, go to the scalar rule.
template <std::size_t Width, class Batch, class Element>
OPSEM_NOINLINE OPSEM_FLATTEN Hazard vector_loop(const LoopArgs& shared, Batch batch, Element element) {
  if (shared.hazards != nullptr) return scalar_loop(shared, 0, shared.count, element);
  const LoopArgs args = shared;
  Hazard met = Hazard::none;
  for (std::size_t index = 0; index < args.count;) {
    while (index + Width <= args.count && batch(args, index)) index += Width;
    if (index == args.count) break;
    const std::size_t end = index + Width < args.count ? index + Width : args.count;
    met = met | scalar_loop(shared, index, end, element);
    index = end;
  }
  return met;
}

template <class Rule, DTypeSet Types>
Loop find_loop_of_rule(const LoopKey& key) {
  Loop loop = nullptr;
  visit_dtype<Rule::inputs & Types>(key.input, [&](auto input) {
    using In = typename decltype(input)::type;
    constexpr DTypeSet outputs = Rule::outputs == DTypeSet{} ? set_of(dtype_of<In>) : Rule::outputs;
    visit_dtype<outputs & Types>(key.output, [&](auto output) {
      loop = &Kernel<Rule>::template loop<In, typename decltype(output)::type>;
    });
  });
  return loop;
}

template <DTypeSet Types, class... Rule>
Loop find_loop_among(RuleList<Rule...> /*rules*/, const LoopKey& key) {
  Loop loop = nullptr;
  static_cast<void>(((key.rule == Rule::name && (loop = find_loop_of_rule<Rule, Types>(key))) || ...));
  return loop;
}

/// A LoopSource. Taking its address instantiates these rules for these types, and nothing else.
template <class Rules, DTypeSet Types>
Loop find_loop(const LoopKey& key) {
  return find_loop_among<Types>(Rules{}, key);
}

}  // namespace detail
OPSEM_END_NAMESPACE
