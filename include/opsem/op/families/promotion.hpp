// Applies the promotion rule that a declaration names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opsem/op/family.hpp"
#include "opsem/rules/promote.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class Promotion : std::uint8_t {
  none,
  first,
  numpy,
  torch,
  jax,
  floats_only,
  paddle,
  paddle_unyielding
};

constexpr Setting setting_of(Promotion promotion) {
  return listed_option(
      "promotion", promotion,
      {"none: the types must be equal", "x's type", "NumPy 2's table", "PyTorch's table", "JAX's table",
       "only a float with a float",
       "a float with a float, or anything with a 0-d operand, which yields to a tensor of its kind",
       "a float with a float, or anything with a 0-d operand"});
}

enum class PythonScalars : std::uint8_t {
  refused,
  promoted,
  as_tensors,
  as_float32_tensors,
  take_the_type,
  any_single,
  dropped_if_loose,
};

constexpr Setting setting_of(PythonScalars scalars) {
  return listed_option("Python scalars", scalars,
                       {"refused", "as the promotion table says", "as bool, int64 or float64 tensors",
                        "as bool, int64 or float32 tensors", "cast to the tensors' type",
                        "as the promotion table says; a bound that is a tensor counts as one",
                        "as the promotion table says; an integer bound that excludes nothing is dropped"});
}

enum class ScalarShape : std::uint8_t { zero_dim, one_dim, none };

constexpr Setting setting_of(ScalarShape shape) {
  return listed_option("a Python scalar's shape", shape,
                       {"[]", "[1]", "none: it takes no part in broadcasting"});
}

}  // namespace detail::choices

using detail::choices::Promotion;

namespace vocabulary {

/// Replaces the promoted type: `on(integers, promotes_to(DType::float32))`.
constexpr detail::Setting promotes_to(DType dtype) {
  return detail::type_setting("promotes to", set_of(dtype));
}

}  // namespace vocabulary

namespace detail {

inline std::optional<DType> apply_promotion(Promotion promotion, Operand x, Operand y) {
  switch (promotion) {
    case Promotion::numpy: return promote_numpy(x, y);
    case Promotion::torch: return promote_torch(x, y);
    case Promotion::jax: return promote_jax(x, y);
    case Promotion::floats_only: return promote_floats(x, y);
    case Promotion::paddle:
    case Promotion::paddle_unyielding: return promote_paddle(x, y, promotion == Promotion::paddle);
    case Promotion::none:
    case Promotion::first: break;
  }
  return promote_none(x, y);
}

/// No table is associative, so three operands meet in the framework's own order.
inline std::optional<DType> apply_promotion(Promotion promotion, Vector<Operand> operands) {
  const auto turn = [&](const Operand& operand) {
    int peers = 0;
    for (const Operand& other : operands) peers += other.standing == operand.standing ? 1 : 0;
    if (promotion == Promotion::torch) return static_cast<int>(operand.standing) - 3 * peers;
    if (promotion != Promotion::numpy) return 0;
    return operand.standing == Standing::python_scalar ? 2 : is_float(operand.dtype) ? 0 : 1;
  };
  if (operands.size() == 3) {
    const std::size_t later = turn(operands[0]) > turn(operands[1]) ? 0 : 1;
    if (turn(operands[later]) > turn(operands[2])) std::swap(operands[later], operands[2]);
  }
  Operand common = operands[0];
  if (operands.size() == 1) return common.dtype;
  for (std::size_t next = 1; next < operands.size(); ++next) {
    const auto dtype = apply_promotion(promotion, common, operands[next]);
    if (!dtype) return std::nullopt;
    // In JAX, a type that only a Python scalar brought in still yields to the next tensor's.
    const auto owns = [&](const Operand& operand) {
      return operand.standing != Standing::python_scalar && kind_rank(operand.dtype) == kind_rank(*dtype);
    };
    const bool stays_weak = promotion == Promotion::jax && !owns(common) && !owns(operands[next]);
    const Standing higher =
        common.standing > operands[next].standing ? common.standing : operands[next].standing;
    common = {*dtype, stays_weak ? Standing::python_scalar : higher};
  }
  return common.dtype;
}

/// An operand of unknown rank is taken not to be 0-d.
inline Operand operand_of(const TensorType& type, PythonScalars scalars) {
  if (scalars == PythonScalars::any_single) {
    return {type.dtype == DType::uint64 ? type.dtype : python_type_of(type.dtype, type.dtype),
            Standing::python_scalar};
  }
  if (!type.weak) return {type.dtype, type.shape == Shape() ? Standing::zero_dim : Standing::tensor};
  if (scalars == PythonScalars::as_float32_tensors)
    return {is_float(type.dtype) ? DType::float32 : type.dtype, Standing::zero_dim};
  return {type.dtype, scalars == PythonScalars::as_tensors ? Standing::zero_dim : Standing::python_scalar};
}

}  // namespace detail

OPSEM_END_NAMESPACE
