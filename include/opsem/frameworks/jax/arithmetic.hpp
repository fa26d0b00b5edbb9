// JAX's arithmetic, rounding, shifts and casts.
#pragma once

#include "opsem/frameworks/jax/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::jax {

inline constexpr auto product = group(Product{}, on(flushed_types, ProductFlushing{}));

/// XLA turns a product with a bool that it does not broadcast into a choice.
inline constexpr auto product_with_bool =
    on(floats - bfloat16, given(Situation::y_is_bool | Situation::y_has_result_shape, ProductWithTruth{}),
       given(Situation::x_is_bool | Situation::x_has_result_shape, ProductWithTruth{}, Operands::swapped));

inline constexpr auto float_power =
    on(floats, FloatPower{}, approximate(2), on(flushed_types, unspecified_if(Subnormal{})));

inline constexpr auto integer_exponent =
    group(Promotion::first, accepts_beside(boolean | integers), Operands::y_unrounded, PowerByProducts{},
          given(Situation::y_is_uint64, UnsignedPowerByProducts{}),
          on(integers, refused_if_y(NegativeExponent{}), EmptyResult::checks_y), defines(Hazard::subnormal));

inline constexpr auto raising =
    group(bools_as_int32, given(Situation::x_is_python_scalar | Situation::x_is_uint64, fits_int64),
          WrappingPowerOfSixBits{}, float_power,
          given(Situation::y_is_zero_dim | Situation::y_is_integer, integer_exponent),
          given(Situation::y_is_python_scalar | Situation::y_is_bool, integer_exponent));

inline constexpr auto unstable_pick =
    on(flushed_types, given(Situation::y_stretches, unspecified_if_result(Subnormal{})),
       given(Situation::y_is_integer, unspecified_if_result(Subnormal{})),
       given(Situation::y_is_bool, unspecified_if_result(Subnormal{})));

inline constexpr auto shift = group(bools_as_int32, accepts(integers));
inline constexpr auto any_cast = group(accepts(all), produces(all));

}  // namespace detail::jax

namespace jax::numpy {

using namespace detail::jax;

inline constexpr auto add = binary("numpy.add", flushes, Sum{});
inline constexpr auto subtract = binary("numpy.subtract", no_bools, flushes, Difference{});
inline constexpr auto multiply = binary("numpy.multiply", product, product_with_bool);
inline constexpr auto power = declare<families::Binary>(framework, "numpy.power", promoting, raising);
inline constexpr auto maximum = binary("numpy.maximum", reads_flushed, larger(MaxIeee{}));
inline constexpr auto minimum = binary("numpy.minimum", reads_flushed, smaller(MinIeee{}));
inline constexpr auto fmax = binary("numpy.fmax", larger(MaxNumberFlushing{}), unstable_pick);
inline constexpr auto fmin = binary("numpy.fmin", smaller(MinNumberFlushing{}), unstable_pick);

inline constexpr auto round = unary("numpy.round", no_bools, whole_numbers_only, rounding(RoundHalfEven{}));
inline constexpr auto rint =
    unary("numpy.rint", on(boolean | integers, promotes_to(DType::float64)), RoundHalfEven{});
inline constexpr auto floor = unary("numpy.floor", reads_flushed, rounding(RoundDown{}));
inline constexpr auto ceil = unary("numpy.ceil", reads_flushed, rounding(RoundUp{}));
inline constexpr auto trunc = unary("numpy.trunc", rounding(RoundTowardZero{}));
inline constexpr auto sign = unary("numpy.sign", no_bools, reads_flushed, signum(SignKeepingZero{}));
inline constexpr auto abs = unary("numpy.abs", Magnitude{});
inline constexpr auto negative = unary("numpy.negative", no_bools, Negation{});

inline constexpr auto left_shift = binary("numpy.left_shift", shift, ShiftLeftOrZero{});
inline constexpr auto right_shift = binary("numpy.right_shift", shift, shift_right_by_type);

inline constexpr auto astype =
    declare<families::Unary>(framework, "numpy.astype", xla, converts_to("dtype"), any_cast,
                             PythonScalars::as_tensors, given(Situation::huge_python_integer, fits_int64));

}  // namespace jax::numpy

namespace jax::lax {

using namespace detail::jax;

inline constexpr auto add = lax_binary("lax.add", no_bools, flushes, Sum{});
inline constexpr auto sub = lax_binary("lax.sub", no_bools, flushes, Difference{});
inline constexpr auto mul = lax_binary("lax.mul", no_bools, product);
inline constexpr auto pow =
    lax_binary("lax.pow", accepts(floats),
               given(Situation::y_is_integer, Promotion::first, accepts_beside(integers)), float_power);
inline constexpr auto max = lax_binary("lax.max", reads_flushed, larger(MaxIeee{}));
inline constexpr auto min = lax_binary("lax.min", reads_flushed, smaller(MinIeee{}));
inline constexpr auto shift_left = lax_binary("lax.shift_left", accepts(integers), ShiftLeftOrZero{});
inline constexpr auto shift_right_logical =
    lax_binary("lax.shift_right_logical", accepts(integers), ShiftRightLogical{});
inline constexpr auto shift_right_arithmetic =
    lax_binary("lax.shift_right_arithmetic", accepts(integers), ShiftRightArithmetic{});

inline constexpr auto round =
    declare<families::Unary>(framework, "lax.round", primitive, accepts(floats),
                             choice("rounding_method", "AWAY_FROM_ZERO|TO_NEAREST_EVEN", "AWAY_FROM_ZERO"),
                             RoundHalfAway{}, when("rounding_method", "TO_NEAREST_EVEN", RoundHalfEven{}));

inline constexpr auto convert_element_type = declare<families::Unary>(
    framework, "lax.convert_element_type", xla, converts_to("new_dtype"), any_cast,
    given(Situation::python_scalar, unknown("NumPy converts a Python scalar before JAX sees it")));

}  // namespace jax::lax
OPSEM_END_NAMESPACE
