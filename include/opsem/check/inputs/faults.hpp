// Takes the refused elements out of a batch, or puts a fault into a trial.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/check/inputs/attributes.hpp"
#include "opsem/check/inputs/shapes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

inline Tensor copy_of(const Tensor& tensor, const TensorType& type) {
  Elements elements;
  for (std::size_t at = 0; at < tensor.size(); ++at) {
    elements.push_back(type.dtype == tensor.dtype() ? element_at(tensor, at)
                                                    : element_of(type.dtype, real_at(tensor, at)));
  }
  return tensor_of(type, elements);
}

/// For an elementwise operator: wherever the elements at one position are refused, as a zero divisor is, they
/// give way to answered ones. False if that cannot be done.
inline bool replace_refused_elements(const Operator& op, Span<Pin> pins, Tensors& inputs) {
  std::size_t count = 0;
  for (const Tensor& input : inputs) count = std::max(count, input.size());
  TensorTypes types;
  Vector<View> views;
  Vector<std::size_t> batched;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    TensorType& type = types.emplace_back(inputs[input].type());
    if (inputs[input].size() > 1) {
      if (inputs[input].size() != count || !pins[input].fixed.type().omitted()) return false;
      batched.push_back(input);
      type.shape = ones(type.shape.rank());
    }
    views.emplace_back(inputs[input].data(), type.dtype, type.shape);
  }
  const auto plan = op.prepare(types);
  if (!plan || batched.empty()) return false;
  Vector<std::size_t> refusals;
  std::optional<std::size_t> answered;
  for (std::size_t at = 0; at < count; ++at) {
    for (const std::size_t input : batched)
      views[input].data = static_cast<const char*>(inputs[input].data()) + at * size_of(types[input].dtype);
    if (!plan->evaluate(views).status().has_outputs()) {
      refusals.push_back(at);
    } else if (!answered) {
      answered = at;
    }
  }
  if (!answered) return false;
  for (const std::size_t input : batched) {
    for (const std::size_t at : refusals)
      set_element(inputs[input], at, element_at(inputs[input], *answered));
  }
  return true;
}

/// Gives one input another value, shape or type, as far as the caller left it open.
inline void add_fault(Random& random, Span<Pin> pins, DTypeSet dtypes, Tensors& inputs) {
  const std::size_t input = random.below(inputs.size());
  const Pin& pin = pins[input];
  TensorType type = inputs[input].type();
  if (type.omitted() || type.weak || !pin.fixed.type().omitted()) return;
  const std::size_t kind = random.below(6);
  if (kind == 0 && pin.type.omitted()) type.dtype = random.pick(in_order_of_use(dtypes));
  if (kind == 1 && !pin.type.shape.has_rank()) {
    const int axis = random.small(0, type.shape.rank());
    if (axis == type.shape.rank()) type.shape.push_back(1);
    ++type.shape[axis];
  }
  Tensor changed = copy_of(inputs[input], type);
  const Element value = whole_element(type.dtype, random.pick({0, 0, 0, -1, -9, 99}));
  if (kind > 1 && changed.size() > 0) set_element(changed, random.below(changed.size()), value);
  inputs[input] = changed;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
