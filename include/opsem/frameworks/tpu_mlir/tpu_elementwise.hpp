// Arithmetic and activations of TPU-MLIR's Tpu dialect. The tool counts no FLOPs here; these are Top's.
#pragma once

#include "opsem/frameworks/tpu_mlir/top_elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

inline constexpr DTypeSet reals = float32 | half_floats;
inline constexpr DTypeSet narrow_integers = bytes | int16 | uint16;

inline constexpr auto tpu_operator = group(release, bfloat16_results);

inline constexpr auto same_floats = group(accepts(reals), on(float32, produces(float32)),
                                          on(float16, produces(float16)), on(bfloat16, produces(bfloat16)));

/// An input without a scale is a weight, whose scale is in the multiplier.
inline constexpr auto floats_or_bytes =
    group(same_floats, accepts(reals | bytes), on(bytes, produces(bytes), OutputScale::required),
          on(int16 | uint16 | int32, unknown("opsem knows this operator on floats and bytes")));

inline constexpr auto tpu_arithmetic =
    group(tpu_operator, floats_or_bytes, float_arithmetic, counting_relu, RoundMode::half_up,
          cv18xx(given(Situation::nonzero_zero_point, unknown("CV18xx has no zero points"))));

inline constexpr auto tpu_unary = declarer<families::InterpretedUnary>(framework, tpu_operator);
inline constexpr auto tpu_rectifier =
    declarer<families::FloatsPointwise<families::InterpretedUnary>>(framework, tpu_operator);
inline constexpr auto tpu_binary =
    declarer<families::FloatsPointwise<families::InterpretedBinary>>(framework, tpu_arithmetic);

inline constexpr auto fraction_each =
    group(coefficients, optional_attribute("multipliers", AttributeType::integers),
          optional_attribute("rshifts", AttributeType::integers), multiplier_shift,
          bm1684x(on(bytes, buffer_of_outputs(4))));
inline constexpr auto one_fraction = group(attribute("multiplier", AttributeType::integer, "1"),
                                           attribute("rshift", AttributeType::integer, "0"));

inline constexpr auto adding =
    group(fraction_each, Sum{}, when("coeff", "[1, -1]", Difference{}),
          quirk("any coeff but [1,-1] on floats is ignored"),
          on(bytes, bm1684x(SumOfRounded{}), cv18xx(RoundedSum{}, buffer_of_inputs(1))));

inline constexpr auto subtracting =
    group(fraction_each, reversible, Difference{}, bm1684x(on(half_floats, buffer_of_outputs(1))),
          cv18xx(only_global("CV18xx has no local Sub")),
          on(bytes, bm1684x(DifferenceOfRounded{}, given(Situation::nonzero_zero_point, DifferenceOfReals{})),
             cv18xx(RoundedDifference{}),
             when("is_reverse", "true", quirk("on integers, is_reverse is ignored"),
                  given(Situation::shapes_differ,
                        unknown("the interpreter gives each operand the other's shape")))));

inline constexpr auto multiplying = group(
    one_fraction, quant_modes(), Product{},
    on(bytes, ProductByFraction{}, cv18xx(RoundMode::half_away, buffer_of_inputs(1)),
       bm1684x(buffer_of_outputs(4), when("multiplier", "1", when("rshift", "0", buffer_of_outputs(2))))));

inline constexpr auto dividing =
    group(one_fraction, reversible, flops_each(1), TrueDiv{}, computes_in<float32>,
          on(bytes, unknown("the interpreter does not quantize a quotient")),
          cv18xx(only_global("CV18xx has no local Div")));

inline constexpr auto constant_operand =
    group(required_attribute("const_val", AttributeType::real), fused_relu, one_fraction, counting_relu);
inline constexpr auto shifting_on_bm1684x =
    group(multiplier_shift, RoundMode::half_up, cv18xx(only_global("no lowering for CV18xx makes it")));

inline constexpr auto adding_constant =
    group(constant_operand, floats_or_bytes, SumWithConstant{},
          on(bytes, ShiftedSumWithConstant{}, buffer_of_inputs(2)), shifting_on_bm1684x);

inline constexpr auto multiplying_by_constant =
    group(constant_operand, same_floats, ProductWithConstant{}, shifting_on_bm1684x,
          on(bytes, unknown("opsem knows it on floats; the lowering to int8 makes MulShift")),
          when("do_relu", "true", unknown("opsem knows it without do_relu")));

inline constexpr auto multiplying_and_shifting =
    group(required_attribute("multiplier", AttributeType::integer),
          required_attribute("rshift", AttributeType::integer), accepts(bytes), produces(bytes),
          OutputScale::required, RescaleByFraction{}, on(int8, to(uint8, buffer_of_inputs(2))),
          given(Situation::nonzero_zero_point, buffer_of_inputs(2)), shifting_on_bm1684x);

inline constexpr auto clipping =
    group(required_attribute("min", AttributeType::real), required_attribute("max", AttributeType::real),
          same_floats, bounds("min", "max"), float32_attributes, Parameters::rounded,
          bounded_by(MaxOrSecond{}, MinOrSecond{}), cv18xx(only_global("CV18xx has no local Clip")));

inline constexpr auto activating = group(
    choice(
        "mode",
        "TANH|SIGMOID|RELU|EXP|ELU|SQRT|SQUARE|RSQRT|ABSVAL|LN|ROUND|CEIL|FLOOR|SIN|COS|IS_FINITE|MISH|SWISH|"
        "HSWISH|SILU|ARCSIN|ARCCOS|ARCSINH|ARCCOSH|ARCTANH|SINH|COSH|TAN|SIGN|GELU|ERF|HSIGMOID|LOG_SIGMOID|"
        "SOFT_PLUS|SOFT_SIGN|LOG2|TGELU|QGELU",
        "required"),
    unless("mode", "TANH|SIGMOID|SILU|ABSVAL|ROUND|CEIL|FLOOR",
           on(reals, unknown("opsem knows the modes TANH, SIGMOID, SILU, ABSVAL, ROUND, CEIL and FLOOR"))),
    same_floats, when("mode", "TANH", HyperbolicTangent{}), when("mode", "SIGMOID", Logistic{}),
    when("mode", "SILU", LogisticUnit{}), when("mode", "ABSVAL", Magnitude{}),
    when("mode", "ROUND", RoundHalfAway{}), when("mode", "CEIL", RoundUp{}),
    when("mode", "FLOOR", RoundDown{}),
    when("mode", "TANH|SIGMOID|SILU", approximate(1), flops_each(4), buffer_of_items(2, 32),
         when("mode", "SILU", flops_each(5))),
    cv18xx(unless("mode", "ABSVAL", only_global("CV18xx has only a local ABSVAL"))));

inline constexpr auto bfloat16_tables = group(
    attribute("max_range", AttributeType::real, "8"), attribute("min_range", AttributeType::real, "-8"),
    choice("lut_mode", "Other|Mantissa|Slope|Log|Exp", "required"), accepts(bfloat16), produces(bfloat16),
    when("lut_mode", "Slope", BaseAndSlope{}), when("lut_mode", "Mantissa", ExponentTimesMantissa{}),
    when("lut_mode", "Log", ExponentPlusMantissa{}), leaves_unspecified(Hazard::outside_domain),
    when("lut_mode", "Other|Exp", bad_attribute("the interpreter aborts on this lut_mode")), cv18xx(release),
    bm1684x(read_in("1.30.2", "TpuOps.td"), on(bfloat16, unknown("only CV18xx has LutBF16"))),
    buffer_of_inputs(2));

}  // namespace detail::tpu_mlir

namespace tpu_mlir::tpu {

using namespace detail::tpu_mlir;

inline constexpr auto Add = tpu_binary("tpu.Add", adding);
inline constexpr auto Sub = tpu_binary("tpu.Sub", subtracting);
inline constexpr auto Mul = tpu_binary("tpu.Mul", multiplying);
inline constexpr auto Div = tpu_binary("tpu.Div", dividing);
inline constexpr auto AddConst = tpu_unary("tpu.AddConst", adding_constant);
inline constexpr auto MulConst = tpu_unary("tpu.MulConst", multiplying_by_constant);
inline constexpr auto MulShift = tpu_unary("tpu.MulShift", multiplying_and_shifting);

/// Relu and the tables pass values on without rounding them again.
inline constexpr auto Relu = tpu_rectifier("tpu.Relu", relu_limit, floats_or_bytes, rectified, rules::Cast{},
                                           on(bytes, RectifiedAsStored{}));
inline constexpr auto Clip = tpu_rectifier("tpu.Clip", clipping, rules::Cast{});
inline constexpr auto Active = tpu_unary("tpu.Active", activating);
inline constexpr auto Lut = declare<families::WithTable>(framework, "tpu.Lut", release, accepts(bytes),
                                                         produces(bytes | reals), EntryOfByte{});
inline constexpr auto LutBF16 = declare<families::WithTwoTables>(framework, "tpu.LutBF16", bfloat16_tables);

}  // namespace tpu_mlir::tpu
OPSEM_END_NAMESPACE
