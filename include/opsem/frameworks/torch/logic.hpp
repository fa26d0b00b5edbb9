// PyTorch's comparisons, logical operators and where.
#pragma once

#include "opsem/frameworks/torch/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto ordering = group(x_is_a_tensor, with_bools);
inline constexpr auto equality = group(takes_float8, x_is_a_tensor, accepts(boolean | numbers));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto eq = binary("eq", equality, IsEqual{});
inline constexpr auto ne = binary("ne", equality, IsUnequal{});
inline constexpr auto lt = binary("lt", ordering, IsLess{});
inline constexpr auto le = binary("le", ordering, IsAtMost{});
inline constexpr auto gt = binary("gt", ordering, IsGreater{});
inline constexpr auto ge = binary("ge", ordering, IsAtLeast{});

inline constexpr auto logical_and = binary_of_tensors("logical_and", with_bools, BothTrue{});
inline constexpr auto logical_or = binary_of_tensors("logical_or", with_bools, EitherTrue{});
inline constexpr auto logical_xor = binary_of_tensors("logical_xor", with_bools, OneTrue{});
inline constexpr auto logical_not = unary("logical_not", with_bools, IsFalse{});

inline constexpr auto where = declare<families::Conditional>(
    framework, "where", on_tensors_or_scalars, with_bools, takes_float8, accepts_beside(boolean | uint8),
    given(Situation::python_condition, bad_type("the condition must be a tensor")),
    on(integers | wide_floats, refuses(Hazard::overflowing_scalar)), Choice{});

}  // namespace torch
OPSEM_END_NAMESPACE
