// The loop of any prepared rule. Its state is the rule's Parameters, if it has any.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "opsem/kernels/loop.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/simd/primitives.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The vector form of a prepared rule that does not take batches itself. A specialisation has
/// `static std::optional<F> prepare(const Parameters&)`, where F is right on every lane and meets no hazard.
template <class Rule>
struct PreparedBatchForm {
  static constexpr bool exists = false;
};

#ifdef OPSEM_SIMD
/// Narrow integers are computed in int32 lanes.
template <class T>
auto load_batch(const void* data) {
  if constexpr (sizeof(T) < 4) {
    return simd::load_widened<T>(data);
  } else {
    return simd::load<T>(data);
  }
}

template <class T, class Batch>
void store_batch(void* data, Batch lanes) {
  if constexpr (sizeof(T) < 4) {
    simd::store_narrowed<T>(data, lanes);
  } else {
    simd::store(data, lanes);
  }
}
#endif

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::PreparedRule>> {
  template <class In, class Out>
  static Hazard loop(const LoopArgs& args) {
    return run<In, Out>(args, std::make_index_sequence<Rule::operands>{});
  }

 private:
  template <class In, class Out, std::size_t... Input>
  static Hazard run(const LoopArgs& all, [[maybe_unused]] std::index_sequence<Input...> inputs) {
    typename Rule::Parameters parameters = {};
    if constexpr (!std::is_empty_v<decltype(parameters)>)
      parameters = *static_cast<decltype(parameters)*>(all.state);
    std::size_t done = 0;
#ifdef OPSEM_SIMD
    if constexpr (Rule::takes_batches) {
      done = run_batches<In, Out>(all, Rule::prepare(parameters), inputs);
    } else if constexpr (PreparedBatchForm<Rule>::exists) {
      if (const auto form = PreparedBatchForm<Rule>::prepare(parameters))
        done = run_batches<In, Out>(all, *form, inputs);
    }
#endif
    if (done == all.count) return Hazard::none;
    return scalar_loop(all, done, all.count,
                       [rule = Rule::prepare(parameters)](const LoopArgs& args, std::size_t index) {
                         const auto outcome = as_outcome(rule(read<In>(args.inputs[Input], index)...));
                         store_element(args.output, index, cast<Out>(outcome.value));
                         return outcome.hazard;
                       });
  }

#ifdef OPSEM_SIMD
  /// Returns how many elements it took: none, if each one's hazards are wanted.
  template <class In, class Out, class Form, std::size_t... Input>
  OPSEM_FLATTEN static std::size_t run_batches(LoopArgs args, Form form,
                                               std::index_sequence<Input...> /*inputs*/) {
    constexpr std::size_t width = decltype(load_batch<In>(nullptr))::size;
    const std::size_t end = args.hazards != nullptr ? 0 : args.count - args.count % width;
    for (std::size_t index = 0; index < end; index += width) {
      store_batch<Out>(address_of<Out>(args.output, index),
                       form(load_batch<In>(address_of<In>(args.inputs[Input], index))...));
    }
    return end;
  }
#endif
};

}  // namespace detail
OPSEM_END_NAMESPACE
