// PyTorch's division.
#pragma once

#include "opsem/frameworks/torch/framework.hpp"
#include "opsem/kernels/divide_variants.hpp"
#include "opsem/op/families/binary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto binary =
    group(releases, BroadcastRule::numpy, Promotion::torch, PythonScalars::promoted,
          to(half_floats, where(Situation::types_differ, Route::through_float32)));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto div = declare<families::Binary>(
    framework, "div", binary, before("1.8", unknown("torch.div took its present form in 1.8")),
    choice("rounding_mode", "trunc|floor", "None"), accepts(uint8 | signed_integers | floats),
    refuses(Hazard::zero_divisor),
    when("rounding_mode", "None", on(boolean | integers, promotes_to(DType::float32)), TrueDiv{}),
    when("rounding_mode", "trunc", TruncDiv{},
         on(half_floats, TruncDivStepwise{}, where(Situation::y_has_one_element, TruncDiv{})),
         on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow))),
    when("rounding_mode", "floor", FloorDiv{},
         on(half_floats, FloorDivStepwise{}, where(Situation::y_has_one_element, FloorDiv{}))),
    on(half_floats, where(Situation::y_has_one_element, computes_in(DType::float32), Operands::y_unrounded)));

}  // namespace torch
OPSEM_END_NAMESPACE
