// The loop of any scalar rule.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "opsem/kernels/loop.hpp"
#include "opsem/simd/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The vector form of a rule on elements of type T, where it has one. A specialisation names the `Lane` type,
/// and has `static bool apply(Batch x..., Batch& result)`, which is false unless every lane is right.
template <class Rule, class T, class = void>
struct BatchForm {
  using Lane = void;
};

/// A BatchForm that derives from this has `static Hazard loop(args, element)` instead.
struct OwnLoop {};

#ifdef OPSEM_SIMD
template <class Form, class T, std::size_t... Input, class Element>
Hazard batch_loop(const LoopArgs& all, Element element) {
  using Lane = typename Form::Lane;
  const auto batch = [](const LoopArgs& args, std::size_t index) {
    simd::Batch<Lane> result;
    if (!Form::apply(simd::load_as<Lane, T>(address_of<T>(args.inputs[Input], index))..., result))
      return false;
    simd::store_as<T>(address_of<T>(args.output, index), result);
    return true;
  };
  return vector_loop<simd::Batch<Lane>::size>(all, batch, element);
}
#endif

template <class Rule, class T, std::size_t Input>
using OperandOf = ElementOf<Input == 1 && Rule::second != DType::none ? Rule::second : dtype_of<T>>;

template <class Rule, class T, std::size_t... Input>
Hazard scalar_rule_loop(const LoopArgs& all) {
  const auto element = [](const LoopArgs& args, std::size_t index) {
    return [&](auto... operands) {
      store_element<T>(args.output, index, Rule::apply(operands...));
      return Rule::hazards(operands...);
    }(read<OperandOf<Rule, T, Input>>(args.inputs[Input], index)...);
  };
#ifdef OPSEM_SIMD
  using Form = BatchForm<Rule, T>;
  if constexpr (std::is_base_of_v<OwnLoop, Form>) {
    return Form::loop(all, element);
  } else if constexpr (!std::is_void_v<typename Form::Lane>) {
    return batch_loop<Form, T, Input...>(all, element);
  }
#endif
  return scalar_loop(all, 0, all.count, element);
}

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::ScalarRule>> {
  template <class T, std::size_t... Input>
  static constexpr Loop over(std::index_sequence<Input...> /*inputs*/) {
    return &scalar_rule_loop<Rule, T, Input...>;
  }

  template <class In, class Out>
  static constexpr Loop loop = over<In>(std::make_index_sequence<Rule::operands>{});
};

}  // namespace detail
OPSEM_END_NAMESPACE
