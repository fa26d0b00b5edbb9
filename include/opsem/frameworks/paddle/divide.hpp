// Paddle's division and remainder.
#pragma once

#include "opsem/frameworks/paddle/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto traps_on_overflow = on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow));

inline constexpr auto unguarded_kernel =
    group(leaves_unspecified(Hazard::zero_divisor), swapped_when_y_is_higher);

inline constexpr auto unguarded_when_y_is_higher =
    given(Situation::y_has_higher_rank, leaves_unspecified(Hazard::zero_divisor));

inline constexpr auto floor_divide_kernel = group(
    accepts(int32 | int64), TruncDiv{}, refuses(Hazard::zero_divisor), traps_on_overflow,
    no_stretch_when_empty, before("2.0", unguarded_kernel),
    since("2.0", before("2.4", on(int64, TruncDivViaDouble{}, leaves_unspecified(Hazard::beyond_target)))),
    before("2.5", quirk("it truncates, despite its name")),
    since("2.5", accepts(uint8 | signed_integers | floats), FloorDiv{}));

inline constexpr auto divide_kernel = group(
    on(integers, TruncDiv{}), on(floats, TrueDiv{}), refuses(Hazard::zero_divisor),
    unguarded_when_y_is_higher, traps_on_overflow,
    since("2.6", accepts(boolean | uint8 | signed_integers | float32 | float64), on(boolean, BoolDiv{})),
    since("3.0", on(boolean, given(Situation::y_has_higher_rank, defines(Hazard::zero_divisor)))));

inline constexpr auto remainder_kernel =
    group(on(integers, FloorMod{}), on(floats, FloorModKeepingZero{}),
          leaves_unspecified(Hazard::zero_divisor), traps_on_overflow, no_stretch_when_empty,
          before("2.0", on(integers, TruncMod{}), on(floats, FloorModByAdding{}), unguarded_kernel),
          since("2.5", refuses(Hazard::zero_divisor), unguarded_when_y_is_higher));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto elementwise_floordiv = program("elementwise_floordiv", floor_divide_kernel);

inline constexpr auto elementwise_div =
    program("elementwise_div", divide_kernel,
            unless("axis", "-1", no_stretch_when_empty, since("2.6", accepts(boolean | usual_types))));

inline constexpr auto elementwise_mod = program("elementwise_mod", remainder_kernel);

inline constexpr auto floor_divide =
    binary("floor_divide", floor_divide_kernel, since("3.0", Promotion::paddle_unyielding),
           since("3.3", python_y(PythonScalars::as_float32_tensors),
                 given(Situation::python_scalar, on(float64, Route::through_float32))));

inline constexpr auto divide = binary("divide", promotes, divide_kernel, while_flushing(TrueDivFlushing{}),
                                      since("3.0", on(uint8 | signed_integers, promotes_to(DType::float32))));

inline constexpr auto remainder =
    binary("remainder", promotes, remainder_kernel, while_flushing(FloorModFlushing{}),
           since("3.3", python_y(PythonScalars::take_the_type), leaves_unspecified(Hazard::beyond_target)));

}  // namespace paddle
OPSEM_END_NAMESPACE
