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
  static Hazard run(const LoopArgs& all, std::index_sequence<Input...> /*inputs*/) {
    typename Rule::Parameters parameters = {};
    if constexpr (!std::is_empty_v<decltype(parameters)>)
      parameters = *static_cast<decltype(parameters)*>(all.state);
    const auto rule = Rule::prepare(parameters);
    const auto element = [&rule](const LoopArgs& args, std::size_t index) {
      const auto outcome = as_outcome(rule(read<In>(args.inputs[Input], index)...));
      store_element(args.output, index, cast<Out>(outcome.value));
      return outcome.hazard;
    };
#ifdef OPSEM_SIMD
    [[maybe_unused]] const auto in_batches = [&](auto form) {
      const auto batch = [form](const LoopArgs& args, std::size_t index) {
        store_batch<Out>(address_of<Out>(args.output, index),
                         form(load_batch<In>(address_of<In>(args.inputs[Input], index))...));
        return true;
      };
      return vector_loop<decltype(load_batch<In>(nullptr))::size>(all, batch, element);
    };
    if constexpr (Rule::takes_batches) {
      return in_batches(rule);
    } else if constexpr (PreparedBatchForm<Rule>::exists) {
      if (const auto form = PreparedBatchForm<Rule>::prepare(parameters)) return in_batches(*form);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE
