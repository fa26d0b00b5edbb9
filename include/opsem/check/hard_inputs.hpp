// Inputs chosen to tell an operator from its near misses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "opsem/check/inputs/values.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

struct Trial {
  Attributes attributes;  ///< those that were chosen, to pass to `Operator::with`
  Tensors inputs;
};

struct TrialOptions {
  DTypeSet dtypes = dtypes::all;  ///< of the main input
  std::uint64_t seed = 0;
  std::size_t count = 300;  ///< at most
  bool vary_optional_attributes = false;

  /// By position. An element type, a rank, a dim or a scale given here is kept. `TensorType()` gives nothing.
  TensorTypes types = {};

  /// By position: inputs that every trial has, such as weights. `Tensor()` gives nothing.
  Tensors fixed = {};
};

/// The input that carries the data: the first, unless that is a condition, a bound or a shape.
inline std::size_t main_input(const Operator& op) {
  const std::string_view inputs = op.signature().inputs;
  return inputs == "condition|x|y" || inputs == "min|x|max" ? 1 : 0;
}

/// The hard values of one type, the plainest first, as a 1-d tensor.
inline Tensor hard_values(DType dtype) {
  const auto values = detail::hard::hard_elements(dtype);
  return detail::hard::tensor_of({dtype, {static_cast<std::int64_t>(values.size())}}, values);
}

namespace detail::hard {

inline TensorTypes alike(const Operator& op, DType dtype, const Shape& shape) {
  TensorTypes types(op.signature().required_inputs, TensorType(dtype, shape));
  if (op.signature().inputs == "condition|x|y") types[0].dtype = DType::bool_;
  return types;
}

}  // namespace detail::hard

/// The types of the main input that the operator answers.
inline DTypeSet input_dtypes(const Operator& op, const TrialOptions& options = {}) {
  DTypeSet taken = {};
  detail::for_each_dtype(options.dtypes, [&](DType dtype) {
    if (op.infer(detail::hard::alike(op, dtype, {2}))) taken = taken | set_of(dtype);
  });
  return taken;
}

/// `visit` returns false to stop. Fails if there is no trial that the operator answers.
inline Status for_each_trial(const Operator& op, const TrialOptions& options,
                             const std::function<bool(const Trial&)>& visit) {
  namespace hard = detail::hard;
  const DTypeSet taken = input_dtypes(op, options);
  const std::size_t type_count = detail::count_in(taken);
  if (type_count == 0 || options.count == 0) return invalid(op.name(), ": there are no inputs to try");
  for (std::size_t index = 0; index < options.count; ++index) {
    hard::Random random(options.seed, index);
    const DType dtype = detail::member_of(taken, index % type_count);
    const bool all_pairs = index < 2 * type_count;
    const auto values = hard::hard_elements(dtype);
    const auto size =
        all_pairs ? static_cast<std::int64_t>(values.size() * values.size()) : random.between(1, 70);
    Trial trial;
    for (const TensorType& type : hard::alike(op, dtype, {size})) {
      const auto own = hard::hard_elements(type.dtype);
      const bool is_second = trial.inputs.size() == 1;
      hard::Elements elements;
      for (std::size_t at = 0; at < static_cast<std::size_t>(size); ++at) {
        elements.push_back(all_pairs ? own[(is_second ? at / own.size() : at) % own.size()]
                                     : random.pick(own));
        if (is_second && index / type_count % 2 == 0 && elements.back() == 0) elements.back() = own[1];
      }
      trial.inputs.push_back(hard::tensor_of(type, elements));
    }
    if (!visit(trial)) break;
  }
  return {};
}

OPSEM_END_NAMESPACE
