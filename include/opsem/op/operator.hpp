#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/core/tensor.hpp"
#include "opsem/op/plan.hpp"
#include "opsem/op/resolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A declaration with the code that serves it.
struct Binding {
  Declaration declaration;
  const FamilyHooks* family;
  LoopSource loops;
};

/// The types that a call on `operands` needs loops for.
template <class Declared>
constexpr DTypeSet loop_types(DTypeSet operands) {
  return operands | Declared::Family::extra_types(operands) | types_used_by(typename Declared::Rules{});
}

}  // namespace detail

/// A framework's operator at one release and backend, with its attributes. Get one from `find` or `bind`.
/// Inputs come in the framework's order; optional ones at the end may be left off. A graph can be one too.
class Operator {
 public:
  static Result<Operator> from(const detail::Binding& binding, std::string_view release,
                               std::string_view backend, Span<Attribute> attributes) {
    auto op = open_from(binding, release, backend, attributes);
    if (op && op->is_open()) return op->missing_attribute();
    return op;
  }

  /// Required attributes may be missing.
  static Result<Operator> open_from(const detail::Binding& binding, std::string_view release,
                                    std::string_view backend, Span<Attribute> attributes) {
    auto meaning = detail::resolve(binding.declaration, release, backend, attributes);
    if (!meaning) return meaning.status();
    return Operator(binding, std::move(*meaning),
                    {detail::full_name(binding.declaration),
                     std::string(release),
                     std::string(backend),
                     {attributes.begin(), attributes.end()}});
  }

  Operator(const detail::Binding& binding, detail::Meaning&& meaning, OperatorName&& spelling)
      : binding_(binding),
        meaning_(std::move(meaning)),
        spelling_(std::move(spelling)),
        is_open_(!detail::check_required_attributes(meaning_)) {}

  /// A required attribute is missing, so every call is refused. See `find_open`.
  bool is_open() const { return is_open_; }

  /// The same operator with these attributes added or replaced. It may be open.
  Result<Operator> with(Span<Attribute> changes) const {
    if (changes.empty()) return *this;
    if (meaning_.definition) return invalid(name(), ": a graph has no attributes");
    Attributes all(changes.begin(), changes.end());
    for (const Attribute& kept : spelling_.attributes) {
      const auto replaces = [&](const Attribute& change) { return change.name == kept.name; };
      if (std::none_of(changes.begin(), changes.end(), replaces)) all.push_back(kept);
    }
    return open_from(binding_, spelling_.release, spelling_.backend, all);
  }

  /// As it was asked for, without the defaults.
  const OperatorName& spelling() const { return spelling_; }

  // For opsem's own layers.
  const detail::Binding& binding() const { return binding_; }
  const detail::Meaning& meaning() const { return meaning_; }
  const detail::Signature& signature() const { return binding_.family->signature; }

  /// `paddle.floor_divide@2.4`.
  const std::string& name() const { return meaning_.name; }
  const Provenance& provenance() const { return meaning_.provenance; }
  Evidence evidence() const { return meaning_.provenance.evidence; }

  /// With the defaults filled in.
  const Attributes& attributes() const { return meaning_.attributes; }

  /// The output types. Dims and ranks may be unknown; a refusal holds whatever they turn out to be.
  Result<TensorTypes> infer(Span<TensorType> inputs) const {
    auto inference = analyse(inputs);
    if (!inference) return inference.status();
    return std::move(inference->outputs);
  }

  /// Arithmetic operations, a multiply and an add counting as two. Nothing while the shapes leave it open.
  Result<std::optional<std::int64_t>> flops(Span<TensorType> inputs) const {
    const auto inference = analyse(inputs);
    if (!inference) return inference.status();
    const std::int64_t each = inference->flops_per_element;
    const std::int64_t other = inference->other_flops;
    auto total = each == 0 ? 0 : element_count(inference->outputs[0].shape);
    if (total) total = each == unknown_dim ? std::nullopt : detail::checked_product(*total, each);
    if (!total || other == unknown_dim || *total > INT64_MAX - other) return std::optional<std::int64_t>();
    return std::optional(*total + other);
  }

  /// Nothing if the result is exact. Else the framework leaves a libm function or an order of summation open.
  /// A sum's bound grows with its inputs' magnitudes, which count as 1 unless they are given as constants.
  Result<std::optional<Tolerance>> tolerance(Span<TensorType> inputs) const {
    const auto inference = analyse(inputs);
    if (!inference) return inference.status();
    if (const auto own = binding_.family->tolerance) return own(meaning_, padded(inputs));
    if (!inference->summation) return inference->tolerance;
    return std::optional(
        detail::tolerance_of(*inference->summation, padded(inputs), inference->outputs[0].dtype));
  }

  /// Needs static shapes. May allocate.
  Result<Plan> prepare(Span<TensorType> inputs) const {
    auto inference = analyse(inputs);
    if (!inference) return inference.status();
    for (const TensorType& input : inputs) {
      if (!input.shape.is_static()) return invalid(name(), ": a plan needs static shapes, not ", input.shape);
    }
    for (const TensorType& output : inference->outputs) {
      if (!output.shape.is_static())
        return invalid(name(), ": the output's shape depends on an input's data; give that as a constant");
    }
    const auto executable = binding_.family->prepare(meaning_, padded(inputs), binding_.loops);
    if (!executable) return executable.status().within(name());
    TensorTypes kept(inputs.begin(), inputs.end());
    for (TensorType& input : kept) input.constant.reset();
    return Plan(name(), std::move(kept), std::move(inference->outputs), *executable,
                signature().runs_in_place);
  }

  /// Prepares, with every input as a constant, and has the plan evaluate.
  Result<Tensors> evaluate(Span<Tensor> inputs, Tensors* masks = nullptr) const {
    detail::Vector<View> views;
    for (const Tensor& input : inputs) views.push_back(input.view());
    const auto plan = prepare(detail::constant_types(inputs));
    return plan ? plan->evaluate(views, masks) : plan.status();
  }

 private:
  Status missing_attribute() const { return detail::check_required_attributes(meaning_).within(name()); }

  TensorTypes padded(Span<TensorType> inputs) const {
    TensorTypes all(inputs.begin(), inputs.end());
    all.resize(signature().input_count());
    return all;
  }

  Status check_input(const TensorType& input, bool required) const {
    if (input.omitted() && signature().refuses_omitted_inputs)
      return refused(Refusal::dtype, "it cannot be omitted");
    if (input.omitted()) return required ? invalid("it cannot be omitted") : Status();
    if (input.weak && input.shape != Shape()) return invalid("a Python scalar is 0-d, not ", input.shape);
    if (input.weak && !signature().takes_python_scalars) return unsupported("it cannot be a Python scalar");
    if (input.quantization && !signature().takes_quantized_inputs)
      return unsupported("it cannot carry a scale");
    const Status status = check_limits(input.dtype, input.shape);
    if (!status || !input.constant) return status;
    if (!input.shape.is_static()) return invalid("a constant needs a static shape, not ", input.shape);
    detail::Extent extent;
    return detail::check_view(*input.constant, input.dtype, input.shape, extent);
  }

  Result<detail::Inference> analyse(Span<TensorType> inputs) const {
    if (is_open_) return missing_attribute();
    if (inputs.size() < signature().required_inputs || inputs.size() > signature().input_count()) {
      return invalid(name(), ": its inputs are ", detail::list_words(signature().inputs), "; the call has ",
                     inputs.size());
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const Status status = check_input(inputs[index], index < signature().required_inputs);
      if (!status) return status.within(name(), ": input ", index);
    }
    auto inference = binding_.family->infer(meaning_, padded(inputs));
    if (!inference) return inference.status().within(name());
    for (const TensorType& output : inference->outputs) {
      if (const Status status = check_limits(output.dtype, output.shape); !status)
        return status.within(name(), ": the output");
    }
    return inference;
  }

  detail::Binding binding_;
  detail::Meaning meaning_;
  OperatorName spelling_;
  bool is_open_;
};

namespace detail {

template <DTypeSet Types, class Declared>
Result<Operator> bind_to(const FamilyHooks& family, const Declared& declared, Span<Attribute> attributes) {
  const auto located = declared.located();
  const LoopSource loops = &find_loop<typename Declared::Rules, loop_types<Declared>(Types)>;
  return Operator::from({located.declaration, &family, loops}, located.release, located.backend, attributes);
}

}  // namespace detail

/// The operator that a declaration describes, without the catalog. Only its own rules are instantiated, and
/// only for `Types`, which must hold the types of the inputs and outputs.
template <DTypeSet Types = dtypes::all, class Declared>
Result<Operator> bind(const Declared& declared, Span<Attribute> attributes = {}) {
  return detail::bind_to<Types>(detail::hooks_of<typename Declared::Family>, declared, attributes);
}

OPSEM_END_NAMESPACE
