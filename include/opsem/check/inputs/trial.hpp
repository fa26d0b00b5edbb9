// One call to try, and what a caller may ask of them all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/core/tensor.hpp"
#include "opsem/op/attribute.hpp"

OPSEM_BEGIN_NAMESPACE

struct Trial {
  Attributes attributes;  ///< those that were chosen, to pass to `Operator::with`
  Tensors inputs;
};

struct TrialOptions {
  DTypeSet dtypes = dtypes::all;  ///< of the main input, and of the operands that it is promoted with
  std::uint64_t seed = 0;
  std::size_t count = 300;  ///< at most
  bool vary_optional_attributes = false;

  /// By position. An element type, a rank, a dim or a scale given here is kept; `TensorType()` gives nothing.
  /// Optional inputs beyond a list that is not empty are left off, if the operator can do without them.
  TensorTypes types = {};

  /// By position: inputs that every trial has, such as weights. `Tensor()` gives nothing.
  Tensors fixed = {};

  /// Whether some trials have Python scalars, or operands of different types.
  bool mix_types = true;
};

OPSEM_END_NAMESPACE
