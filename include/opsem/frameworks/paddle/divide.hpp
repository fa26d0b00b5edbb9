// Paddle's division and remainder. A function and its program operator run the same kernel.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/kernels/divide_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto traps_on_overflow = on(int32 | int64, leaves_unspecified(Hazard::quotient_overflow));

inline constexpr auto unguarded_kernel =
    group(leaves_unspecified(Hazard::zero_divisor), where(Situation::y_has_higher_rank, Operands::swapped));

inline constexpr auto unguarded_when_y_is_higher =
    where(Situation::y_has_higher_rank, leaves_unspecified(Hazard::zero_divisor));

template <class... Parts>
constexpr auto while_flushing_subnormals(const Parts&... parts) {
  return since("2.1", before("2.4", on(floats, parts...)));
}

inline constexpr auto floor_divide_kernel = group(
    accepts(int32 | int64), TruncDiv{}, refuses(Hazard::zero_divisor), traps_on_overflow,
    no_stretch_when_empty, before("2.0", unguarded_kernel),
    since("2.0", before("2.4", on(int64, TruncDivViaDouble{}, leaves_unspecified(Hazard::beyond_target)))),
    before("2.5", quirk("it truncates, despite its name")),
    since("2.5", accepts(uint8 | signed_integers | floats), FloorDiv{}, half_precision));

inline constexpr auto divide_kernel = group(
    accepts(int32 | int64 | float32 | float64), on(integers, TruncDiv{}), on(floats, TrueDiv{}),
    refuses(Hazard::zero_divisor), unguarded_when_y_is_higher, traps_on_overflow,
    since("2.6", accepts(boolean | uint8 | signed_integers | float32 | float64), on(boolean, BoolDiv{})),
    since("3.0", on(boolean, where(Situation::y_has_higher_rank, defines(Hazard::zero_divisor)))));

inline constexpr auto remainder_kernel = group(
    accepts(int32 | int64 | float32 | float64), on(integers, FloorMod{}), on(floats, FloorModKeepingZero{}),
    leaves_unspecified(Hazard::zero_divisor), traps_on_overflow, no_stretch_when_empty,
    before("2.0", on(integers, TruncMod{}), on(floats, FloorModByAdding{}), unguarded_kernel),
    since("2.5", refuses(Hazard::zero_divisor), unguarded_when_y_is_higher));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto elementwise_floordiv =
    declare<families::Binary>(framework, "elementwise_floordiv", program_operator, floor_divide_kernel);

inline constexpr auto elementwise_div =
    declare<families::Binary>(framework, "elementwise_div", program_operator, divide_kernel,
                              unless("axis", "-1", no_stretch_when_empty,
                                     since("2.6", accepts(boolean | int32 | int64 | float32 | float64))));

inline constexpr auto elementwise_mod =
    declare<families::Binary>(framework, "elementwise_mod", program_operator, remainder_kernel);

inline constexpr auto floor_divide = declare<families::Binary>(
    framework, "floor_divide", function, floor_divide_kernel, since("3.0", Promotion::paddle_unyielding),
    since("3.3", PythonScalars::y_as_tensor,
          where(Situation::python_scalar, on(float64, Route::through_float32))));

inline constexpr auto divide = declare<families::Binary>(
    framework, "divide", function, divide_kernel, while_flushing_subnormals(TrueDivFlushing{}),
    since("3.0", on(uint8 | signed_integers, promotes_to(DType::float32))));

inline constexpr auto remainder = declare<families::Binary>(
    framework, "remainder", function, remainder_kernel, while_flushing_subnormals(FloorModFlushing{}),
    since("3.3", PythonScalars::y_as_x, leaves_unspecified(Hazard::beyond_target)));

}  // namespace paddle
OPSEM_END_NAMESPACE
