// The loop of any binary rule.
#pragma once

#include <cstddef>
#include <type_traits>

#include "opsem/kernels/loop.hpp"
#include "opsem/simd/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The vector form of a rule on elements of type T, where it has one. A specialisation names the `Lane` type,
/// and has `static bool apply(Batch x, Batch y, Batch& result)`, which is false unless every lane is right.
template <class Rule, class T, class = void>
struct BatchForm {
  using Lane = void;
};

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::BinaryRule>> {
  template <class T, class Out>
  static Hazard loop(const LoopArgs& all) {
    const auto element = [](const LoopArgs& args, std::size_t index) {
      const T x = read<T>(args.inputs[0], index);
      const T y = read<T>(args.inputs[1], index);
      store_element<Out>(args.output, index, Rule::apply(x, y));
      return Rule::hazards(x, y);
    };
#ifdef OPSEM_SIMD
    using Lane = typename BatchForm<Rule, T>::Lane;
    if constexpr (!std::is_void_v<Lane>) {
      const auto batch = [](const LoopArgs& args, std::size_t index) {
        const auto x = simd::load_as<Lane, T>(address_of<T>(args.inputs[0], index));
        const auto y = simd::load_as<Lane, T>(address_of<T>(args.inputs[1], index));
        simd::Batch<Lane> result;
        if (!BatchForm<Rule, T>::apply(x, y, result)) return false;
        simd::store_as<Out>(address_of<Out>(args.output, index), result);
        return true;
      };
      return vector_loop<simd::Batch<Lane>::size>(all, batch, element);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }
};

}  // namespace detail

/// Applies a binary rule to `count` consecutive pairs, and returns the hazards that it met. `out` may be
/// exactly `x` or `y`.
template <class Rule, class T>
Hazard apply_rule(const T* x, const T* y, T* out, std::size_t count) {
  using Element = ElementOf<dtype_of<T>>;
  return detail::Kernel<Rule>::template loop<Element, Element>({{{x}, {y}}, out, count});
}

OPSEM_END_NAMESPACE
