// What PyTorch's elementwise declarations share.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/torch/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto kernel_types = uint8 | signed_integers | floats;

inline constexpr auto on_tensors =
    group(releases, BroadcastRule::numpy, Promotion::torch, halves_through_float32, accepts(kernel_types));
inline constexpr auto on_tensors_or_scalars = group(on_tensors, PythonScalars::promoted);

inline constexpr auto unary = declarer<families::Unary>(framework, on_tensors);
inline constexpr auto binary_of_tensors = declarer<families::Binary>(framework, on_tensors);
inline constexpr auto binary = declarer<families::Binary>(framework, on_tensors_or_scalars);

inline constexpr auto with_bools = accepts(boolean | kernel_types);
inline constexpr auto takes_float8 = on(float8s, unknown("opsem has float8 only in Tensor.to"));
inline constexpr auto x_is_a_tensor = given(Situation::x_is_python_scalar, bad_type("x must be a tensor"));
inline constexpr auto one_is_a_tensor =
    given(Situation::only_python_scalars, bad_type("x or y must be a tensor"));
inline constexpr auto checks_attributes = given(Situation::attribute, refuses(Hazard::overflowing_scalar));
inline constexpr auto unrounded_single =
    on(half_floats, given(Situation::y_has_one_element, computes_in<float32>, Operands::y_unrounded));

}  // namespace detail::torch
OPSEM_END_NAMESPACE
