// PyTorch's division and remainder.
#pragma once

#include "opsem/frameworks/torch/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::torch {

inline constexpr auto true_division = group(on(boolean | integers, promotes_to(DType::float32)), TrueDiv{});

inline constexpr auto traps_on_overflow = on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow));

inline constexpr auto truncation = group(TruncDiv{}, on(half_floats, TruncDivStepwise{}), traps_on_overflow);
inline constexpr auto flooring = group(FloorDiv{}, on(half_floats, FloorDivStepwise{}));

/// The vector body's fmod gives NaN where the quotient overflows.
inline constexpr auto huge_quotients = on(floats - float16, unspecified_if(HugeQuotient{}));

inline constexpr auto modulo =
    group(refuses(Hazard::zero_divisor), on(half_floats, computes_in<float32>), huge_quotients);

inline constexpr auto early_floor_division =
    group(recorded("1.12.1"), recorded("1.13.1"),
          before("1.8", unknown("floor_divide was another operator before 1.8")),
          before("1.13", truncation, quirk("it truncates, despite its name")),
          between("1.13", "2.0", traps_on_overflow, huge_quotients, on(float16, sometimes(FloorDiv{}))));

}  // namespace detail::torch

namespace torch {

using namespace detail::torch;

inline constexpr auto div =
    binary("div", before("1.8", unknown("torch.div took its present form in 1.8")),
           choice("rounding_mode", "trunc|floor", "None"), refuses(Hazard::zero_divisor),
           when("rounding_mode", "None", true_division),
           when("rounding_mode", "trunc", truncation, given(Situation::y_has_one_element, TruncDiv{})),
           when("rounding_mode", "floor", flooring, given(Situation::y_has_one_element, FloorDiv{})),
           unrounded_single);

inline constexpr auto true_divide = binary("true_divide", true_division, unrounded_single);
inline constexpr auto floor_divide =
    binary("floor_divide", refuses(Hazard::zero_divisor), flooring, early_floor_division,
           since("2.0", given(Situation::y_has_one_element, FloorDiv{}), unrounded_single));
inline constexpr auto remainder =
    binary("remainder", one_is_a_tensor, modulo, FloorMod{}, on(floats, FloorModKeepingZero{}));
inline constexpr auto fmod = binary("fmod", x_is_a_tensor, modulo, TruncMod{});

}  // namespace torch
OPSEM_END_NAMESPACE
