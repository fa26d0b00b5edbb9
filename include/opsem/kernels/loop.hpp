// The innermost loop: the only part of an elementwise operator that is a template over rule and element type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opsem/core/element.hpp"
#include "opsem/core/span.hpp"
#include "opsem/rules/rule.hpp"

namespace opsem {

inline constexpr std::size_t max_loop_inputs = 8;

/// A repeated input holds this many copies, so that a whole vector can be loaded from it.
inline constexpr std::size_t repeated_copies = 64;

struct LoopInput {
  const void* data = nullptr;
  std::size_t step = 1;  ///< 1 for consecutive elements, 0 for one value repeated

  /// Without its first `skipped` elements.
  OPSEM_INLINE LoopInput from(std::size_t skipped, std::size_t element_size) const {
    return {static_cast<const char*>(data) + skipped * step * element_size, step};
  }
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

/// Specialised for each kind of rule, with a member template `loop<In, Out>` that is a Loop.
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

template <class Step, std::size_t... Index>
OPSEM_INLINE void unroll(Step&& step, std::index_sequence<Index...> /*all*/) {
  (step(static_cast<std::int64_t>(Index)), ...);
}

/// A loop that leaves no counter behind, so that the arrays it indexes can live in registers.
template <std::size_t Count, class Step>
OPSEM_INLINE void unroll(Step&& step) {
  unroll(step, std::make_index_sequence<Count>{});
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

/// What is left of a loop over inputs of these types, once `done` elements are. No hazards are wanted.
template <class Out, class... In>
OPSEM_INLINE LoopArgs rest_of(LoopArgs args, std::size_t done) {
  std::size_t input = 0;
  ((args.inputs[input] = args.inputs[input].from(done, sizeof(In)), ++input), ...);
  args.output = address_of<Out>(args.output, done);
  args.count -= done;
  return args;
}

/// A rule's loops, by input type and then by output type.
struct LoopTable {
  std::string_view rule;
  DTypeSet inputs;
  DTypeSet outputs;
  bool keeps_type;
  const Loop* loops;
};

inline Loop find_loop_in(Span<LoopTable> tables, const LoopKey& key) {
  for (const auto& [rule, inputs, outputs, keeps_type, loops] : tables) {
    if (rule != key.rule || !contains(inputs, key.input)) continue;
    if (keeps_type) return key.output == key.input ? loops[place_in(inputs, key.input)] : nullptr;
    if (!contains(outputs, key.output)) return nullptr;
    return loops[place_in(inputs, key.input) * count_in(outputs) + place_in(outputs, key.output)];
  }
  return nullptr;
}

template <class Rule, DTypeSet Types>
struct LoopsOf {
  static constexpr bool keeps_type = Rule::outputs == DTypeSet{};
  static constexpr DTypeSet inputs = Rule::inputs & Types;
  static constexpr DTypeSet outputs = Rule::outputs & Types;
  static constexpr std::size_t row = keeps_type ? 1 : count_in(outputs);

  template <std::size_t... Index>
  static constexpr std::array<Loop, sizeof...(Index)> list(std::index_sequence<Index...> /*all*/) {
    return {Kernel<Rule>::template loop<
        ElementOf<member_of(inputs, Index / row)>,
        ElementOf<keeps_type ? member_of(inputs, Index) : member_of(outputs, Index % row)>>...};
  }

  static constexpr auto loops = list(std::make_index_sequence<count_in(inputs) * row>{});
  static constexpr LoopTable table = {Rule::name, inputs, outputs, keeps_type, loops.data()};
};

template <DTypeSet Types, class... Rule>
Loop find_loop_among(RuleList<Rule...> /*rules*/, const LoopKey& key) {
  static constexpr LoopTable tables[] = {LoopsOf<Rule, Types>::table...};
  return find_loop_in({tables, sizeof...(Rule)}, key);
}

/// A family that runs its own code has no rules.
template <DTypeSet Types>
Loop find_loop_among(RuleList<> /*rules*/, const LoopKey& /*key*/) {
  return nullptr;
}

/// A LoopSource. Taking its address instantiates these rules for these types, and nothing else.
template <class Rules, DTypeSet Types>
Loop find_loop(const LoopKey& key) {
  return find_loop_among<Types>(Rules{}, key);
}

}  // namespace detail

/// Applies a rule of two operands to `count` consecutive pairs, and returns the hazards that it met. `out`
/// may be exactly `x` or `y`.
template <class Rule, class T, class Out>
Hazard apply_rule(const T* x, const T* y, Out* out, std::size_t count) {
  static_assert(contains(Rule::inputs, dtype_of<T>), "the rule does not take this type");
  static_assert(contains(Rule::outputs == DTypeSet{} ? set_of(dtype_of<T>) : Rule::outputs, dtype_of<Out>),
                "the rule does not give this type");
  const Loop loop = detail::Kernel<Rule>::template loop<ElementOf<dtype_of<T>>, ElementOf<dtype_of<Out>>>;
  return loop({{{x}, {y}}, out, count});
}

OPSEM_END_NAMESPACE
