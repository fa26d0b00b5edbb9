// Applies the promotion rule that a declaration names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/op/family.hpp"
#include "opsem/rules/promote.hpp"

OPSEM_BEGIN_NAMESPACE

enum class Promotion : std::uint8_t { none, numpy, torch, floats_only, paddle, paddle_unyielding };

constexpr detail::Setting setting_of(Promotion promotion) {
  constexpr std::string_view texts[] = {
      "none: the types must be equal",
      "NumPy 2's table",
      "PyTorch's table",
      "only a float with a float",
      "a float with a float, or anything with a 0-d operand, which yields to a tensor of its kind",
      "a float with a float, or anything with a 0-d operand"};
  return detail::option("promotion", promotion, texts[static_cast<std::size_t>(promotion)]);
}

enum class PythonScalars : std::uint8_t { refused, promoted, y_as_tensor, y_as_x };

constexpr detail::Setting setting_of(PythonScalars scalars) {
  constexpr std::string_view texts[] = {"refused", "as the promotion table says",
                                        "only y, as a 0-d bool, int64 or float32 tensor",
                                        "only y, cast to x's type"};
  return detail::option("Python scalars", scalars, texts[static_cast<std::size_t>(scalars)]);
}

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
    case Promotion::floats_only: return promote_floats(x, y);
    case Promotion::paddle:
    case Promotion::paddle_unyielding: return promote_paddle(x, y, promotion == Promotion::paddle);
    case Promotion::none: break;
  }
  return x.dtype == y.dtype ? std::optional(x.dtype) : std::nullopt;
}

/// An operand of unknown rank is taken not to be 0-d.
inline Operand operand_of(const TensorType& type) {
  return {type.dtype, type.weak               ? Standing::python_scalar
                      : type.shape == Shape() ? Standing::zero_dim
                                              : Standing::tensor};
}

/// The type that both operands are converted to.
inline Result<DType> promote(const Meaning& meaning, const TensorType& x, const TensorType& y) {
  const Operand first = operand_of(x);
  Operand second = operand_of(y);
  if (const auto scalars = meaning.option<PythonScalars>({});
      (x.weak || y.weak) && scalars != PythonScalars::promoted) {
    if (x.weak || scalars == PythonScalars::refused || y.dtype == DType::uint64) {
      return refused(Refusal::dtype, x.weak ? "x" : "y",
                     " cannot be this Python scalar (Python scalars: ", setting_of(scalars).text, ')');
    }
    const DType own = is_float(y.dtype) ? DType::float32 : y.dtype;
    second = {scalars == PythonScalars::y_as_x ? x.dtype : own, Standing::zero_dim};
  }

  const auto promotion = meaning.option<Promotion>({});
  const DTypeSet accepted = meaning.types(vocabulary::accepts);
  const auto promoted = apply_promotion(promotion, first, second);
  if (!promoted) {
    return refused(Refusal::dtype, x.dtype, " does not go with ", y.dtype,
                   " (promotion: ", setting_of(promotion).text, "); accepted: ", accepted);
  }
  const DType common = meaning.type(vocabulary::promotes_to, {*promoted}).value_or(*promoted);
  return {DType(common), check_type(common, accepted, "the operands")};
}

}  // namespace detail

OPSEM_END_NAMESPACE
