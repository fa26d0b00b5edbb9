// Elementwise operators on unquantized tensors: broadcast, promote, apply rules. They differ only in their
// inputs.
//
// A declaration gives `accepts` and a rule; pointwise/words.hpp has what else it can say. By default nothing
// broadcasts and nothing is promoted. Conditions on a type refer to the promoted one; for a gate, to each
// tensor's own; for a conversion, to its own source and target.
#pragma once

#include <cstdint>
#include <memory>

#include "opsem/kernels/lanes.hpp"
#include "opsem/kernels/scalar_rule.hpp"
#include "opsem/op/families/pointwise/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// With what any two of them may be promoted to, and what a bool is computed in.
constexpr DTypeSet with_promotions(DTypeSet types) {
  DTypeSet all = types | (contains(types, DType::bool_) ? dtypes::uint8 : DTypeSet{});
  for_each_dtype(types, [&](DType a) {
    for_each_dtype(types, [&](DType b) {
      all = all | set_of(promote_numpy({a}, {b}).value_or(a)) | set_of(join_types(a, b).value_or(a));
    });
  });
  return all | types_on_the_way(all);
}

OPSEM_NOINLINE inline Result<Inference> infer_pointwise(const Meaning& meaning, Span<TensorType> inputs,
                                                        Form form) {
  const PointwiseCall call(meaning, inputs, form);
  if (!call.status) return call.status;
  const auto steps =
      static_cast<std::int64_t>(form == Form::choice || call.inputs.size() == 1 ? 1 : call.inputs.size() - 1);
  return Inference{{TensorType(call.result, call.shape)},
                   call.only_converts() ? 0 : steps,
                   declared_tolerance(meaning, call.context())};
}

OPSEM_NOINLINE inline Result<SharedExecutable> prepare_pointwise(const Meaning& meaning,
                                                                 Span<TensorType> inputs, Form form,
                                                                 LoopSource loops) {
  const PointwiseCall call(meaning, inputs, form);
  Assembler assembler(meaning, loops);
  return assembler.finish(std::make_shared<PointwiseRun>(call, assembler), call.context());
}

inline LocalForm pointwise_form(const Meaning& meaning, Span<TensorType> inputs, Form roles) {
  const PointwiseCall call(meaning, inputs, roles);
  if (call.overhangs) return LocalForm::only_global("the framework writes out of bounds");
  LocalForm form = LocalForm::walking();
  for (const CallInput& input : call.inputs)
    form.stretch(input.index, input.type->shape, call.shape, input.axis);
  return form;
}

template <Form Inputs>
struct Pointwise {
  static constexpr auto defaults = vocabulary::group(BroadcastRule::none, Promotion::none, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet operands) { return with_promotions(operands); }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_pointwise(meaning, inputs, Inputs);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_pointwise(meaning, inputs, Inputs, loops);
  }
  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& /*output*/) {
    return pointwise_form(meaning, inputs, Inputs);
  }
};

}  // namespace detail

namespace families {

struct Unary : detail::Pointwise<detail::Form::values> {
  static constexpr detail::Signature signature = {"x", 1, /*takes_python_scalars=*/true};
};

struct Binary : detail::Pointwise<detail::Form::values> {
  static constexpr detail::Signature signature = {"x|y", 2, /*takes_python_scalars=*/true};
};

/// Folds its rule over the inputs, from the left.
struct Variadic : detail::Pointwise<detail::Form::values> {
  static constexpr detail::Signature signature = {"x0|x1|x2|x3|x4|x5|x6|x7", 1};
};

/// The rule under Situation::later_input takes the bias.
struct ScaleAndBias : detail::Pointwise<detail::Form::values> {
  static constexpr detail::Signature signature = {"x|scale|bias", 2};
};

/// A declaration gives `bounded_by`.
struct Bounded : detail::Pointwise<detail::Form::bounded> {
  static constexpr detail::Signature signature = {"x|min|max", 1, /*takes_python_scalars=*/true};
};

struct Between : detail::Pointwise<detail::Form::between> {
  static constexpr detail::Signature signature = {"min|x|max", 3, /*takes_python_scalars=*/true};
};

/// The rule gets x, y and the condition.
struct Conditional : detail::Pointwise<detail::Form::choice> {
  static constexpr detail::Signature signature = {"condition|x|y", 3, /*takes_python_scalars=*/true};
  static constexpr auto defaults =
      vocabulary::group(Pointwise::defaults, vocabulary::accepts_beside(dtypes::boolean));
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    return Pointwise::extra_types(operands) | dtypes::boolean;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE
