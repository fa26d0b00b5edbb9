// The operators of TPU-MLIR's Tpu dialect that change a tensor's type.
#pragma once

#include "opsem/frameworks/tpu_mlir/tpu_elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

inline constexpr auto only_copied =
    unknown("the interpreter copies the values, whether or not the new type holds them");

inline constexpr auto between_floats =
    on(reals, to(reals, Identity{}), on(float32, to(bfloat16, cv18xx(Bfloat16Truncating{}))),
       on(float16, to(bfloat16, only_copied)), on(bfloat16, to(float16 | bfloat16, only_copied)));

inline constexpr auto from_floats =
    on(reals, to(narrow_integers,
                 bm1684x(QuantizeByRoundedReciprocal{}, on(float16, QuantizeByFloat16Reciprocal{}),
                         on(bfloat16, QuantizeByBfloat16Reciprocal{}), float_round_modes),
                 cv18xx(QuantizeInBfloat16{}), given(Situation::unquantized, ScaleAndSaturate{})));

inline constexpr auto to_floats = on(
    narrow_integers, to(narrow_integers, only_copied),
    to(reals, given(Situation::unquantized, on(int16 | uint16, to(half_floats, only_copied))),
       bm1684x(DequantizeInFloat32{}, to(float16, DequantizeInFloat16{}),
               to(bfloat16, DequantizeInBfloat16{}), to(half_floats, buffer_of_outputs(1))),
       cv18xx(DequantizeToBfloat16{}, to(float16, only_copied)), given(Situation::unquantized, Identity{})));

inline constexpr auto casting = group(
    round_modes(), cv18xx(RoundMode::half_even), attribute("with_scale", AttributeType::boolean, "true"),
    accepts(reals | narrow_integers), produces(reals | narrow_integers), flops_each(0),
    on(int32, unknown("opsem does not know a Cast of int32")),
    to(int32, unknown("opsem does not know a Cast to int32")), between_floats, from_floats, to_floats,
    cv18xx(only_global("CV18xx casts locally only between bytes and bfloat16"),
           on(bytes, to(bfloat16, buffer_of_outputs(0))), on(bfloat16, to(int8, buffer_of_outputs(0)))));

inline constexpr auto requantizing =
    group(accepts(narrow_integers | int32), produces(narrow_integers), OutputScale::required, round_modes(),
          quant_mode_attribute("required"));

inline constexpr auto writes_nothing = all_unspecified("the interpreter writes no result");

inline constexpr auto requantizing_by_fraction = group(
    required_attribute("multiplier", AttributeType::integer),
    required_attribute("rshift", AttributeType::integer), RescaleByFraction{},
    when("quant_mode", "MultiplierShift", multiplier_shift, cv18xx(float_round_modes)),
    when("quant_mode", "TFLite_LShift|TFLite|QDM", FractionProduct::high_half, buffer_of_inputs(1)),
    when("quant_mode", "OnlyShift", FractionProduct::shift_only),
    unless("quant_mode", "MultiplierShift",
           given(Situation::one_scale, bad_attribute("only MultiplierShift takes an input with a scale"))),
    when("quant_mode", "OnlyShift|QDM", writes_nothing), given(Situation::x_below_rank_two, writes_nothing),
    on(bytes, buffer_of_inputs(2)), cv18xx(only_global("CV18xx has no local RequantInt")));

inline constexpr auto requantizing_in_float =
    group(required_attribute("scale", AttributeType::real), attribute("offset", AttributeType::real, "0"),
          round_mode_attribute("first_round_mode"),
          quirk("first_round_mode and the input's zero point are ignored"), float_round_modes,
          when("quant_mode", "MultiplierShift", ScaleWithOffset{}),
          when("quant_mode", "TFLite_LShift|TFLite", ScaleThenZeroPoint{}, bm1684x(buffer_of_inputs(1))),
          when("quant_mode", "OnlyShift|QDM", bad_attribute("the interpreter aborts on this quant_mode")));

inline constexpr auto dequantizing = group(
    required_attribute("multiplier", AttributeType::integer),
    required_attribute("shift", AttributeType::integer), attribute("lshift", AttributeType::integer, "0"),
    choice("quant_mode", "Normal|TFLite", "required"), round_modes(), accepts(narrow_integers),
    produces(int32), ShiftDirection::left, leaves_unspecified(Hazard::beyond_int32),
    given(Situation::unquantized, bad_type("the input needs a scale")),
    when("quant_mode", "Normal", WidenByFraction{}, multiplier_shift, cv18xx(float_round_modes)),
    when("quant_mode", "TFLite", WidenByHighHalf{}, buffer_of_outputs(1)),
    cv18xx(only_global("CV18xx has no local DequantInt")));

/// How a graph's input is quantized for CV18xx. `scale` is the entry of that name in the dictionary `param`.
inline constexpr auto quantizing_on_the_cpu =
    group(choice("cpu_op_name", "quant", "required"), required_attribute("scale", AttributeType::real),
          accepts(float32), produces(int8), OutputScale::required, ScaleAndSaturate{}, RoundMode::half_away,
          flops_each(0), only_global("it runs on the CPU"));

}  // namespace detail::tpu_mlir

namespace tpu_mlir::tpu {

inline constexpr auto Cast = tpu_unary("tpu.Cast", casting);
inline constexpr auto RequantInt = tpu_unary("tpu.RequantInt", requantizing, requantizing_by_fraction);
inline constexpr auto RequantFp = tpu_unary("tpu.RequantFp", requantizing, requantizing_in_float);
inline constexpr auto DequantInt = tpu_unary("tpu.DequantInt", dequantizing);
inline constexpr auto GenericCpu = tpu_unary("tpu.GenericCpu", quantizing_on_the_cpu);

}  // namespace tpu_mlir::tpu
OPSEM_END_NAMESPACE
