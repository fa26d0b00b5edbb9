// Convolutions, matrix products and pools. The interpreter leaves their sums to oneDNN, in float32.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tpu_mlir/framework.hpp"
#include "opsem/op/families/fused/companions.hpp"
#include "opsem/op/families/fused/conv.hpp"
#include "opsem/op/families/fused/matmul.hpp"
#include "opsem/op/families/fused/pool.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

constexpr auto switch_named(std::string_view name, std::string_view fallback = "false") {
  return attribute(name, AttributeType::boolean, fallback);
}

constexpr auto known_only_off(std::string_view name, std::string_view reason) {
  return group(switch_named(name), when(name, "true", unknown(reason)));
}

inline constexpr auto top_fused = group(release, accepts(float32), fused_relu);

inline constexpr auto tpu_types = group(release, output_attributes, accepts(fused_floats | bytes));

inline constexpr auto tpu_fused =
    group(tpu_types, fused_relu, produces(fused_floats), on(bytes, produces(bytes)), OutputScale::required);

inline constexpr auto tpu_product = group(
    tpu_fused, bfloat16_results, on(bytes, produces(bytes | int16 | int32)),
    round_mode_attribute("round_mode"), quant_modes(), RoundMode::half_up,
    when("quant_mode", "TFLite_LShift|TFLite|QDM", RoundMode::half_away),
    quirk("round_mode is ignored; an integer sum and its bias are rounded to float32, and added in float32"));

inline constexpr auto auto_pad = group(choice("auto_pad", "NOTSET|VALID|SAME_UPPER|SAME_LOWER", "None"),
                                       quirk("VALID keeps the pads, and SAME overlooks the dilations"));

inline constexpr auto conv_arguments =
    group(fused_window_lists, optional_attribute("dilations", AttributeType::integers),
          dilations_from("dilations"), attribute("group", AttributeType::integer, "1"),
          conv_groups_from("group"), optional_attribute("inserts", AttributeType::integers),
          attribute("weight_is_coeff", AttributeType::integer, "1"),
          quirk("a ReLU without a limit makes a negative float -0, and keeps NaN"));

inline constexpr auto tpu_conv =
    group(tpu_product, conv_arguments, bm1684x(FusedBuffers::bm1684x), ProductKind::convolution_nchw,
          WindowAttributes::pads, round_mode_attribute("round_mode", "HalfUp"),
          optional_attribute("with_bias", AttributeType::boolean),
          attribute("kernel_zp", AttributeType::integer, "0"),
          optional_attribute("multiplier", AttributeType::integers),
          optional_attribute("rshift", AttributeType::integers),
          quirk("the input's zero point fills the padding, and is left for the bias to take out"));

inline constexpr auto matmul_arguments =
    group(switch_named("right_transpose"), switch_named("keep_dims", "true"),
          known_only_off("left_transpose", "opsem transposes only the right factor"),
          known_only_off("output_transpose", "opsem transposes only the right factor"),
          known_only_off("hdim_is_batch", "opsem knows only batch dims that come first"),
          given(Situation::vector_operand, all_unspecified("the interpreter crashes on a 1-d left factor")));

inline constexpr auto pool_arguments =
    group(fused_window_lists, switch_named("ceil_mode"), switch_named("count_include_pad"),
          when("count_include_pad", "true", AverageDivisor::all_taps), switch_named("keepdims", "true"),
          attribute("pad_value", AttributeType::integer, "0"),
          known_only_off("is_adaptive", "an adaptive pool takes its windows from the result's type"),
          round_mode_attribute("round_mode"), round_mode_attribute("first_round_mode"),
          quirk("ceil_mode lengthens the end's padding, as if that were the start's; pad_value and "
                "first_round_mode are ignored"));

inline constexpr auto top_pool = group(top_fused, pool_arguments, auto_pad);

inline constexpr auto tpu_pool = group(
    tpu_fused, pool_arguments, choice("pool_mode", "Avg|Max", "required"), round_modes(), multiplier_shift,
    switch_named("asymmetric"), bm1684x(FusedBuffers::bm1684x),
    optional_attribute("multiplier", AttributeType::integer),
    optional_attribute("rshift", AttributeType::integer), optional_attribute("scale", AttributeType::real),
    optional_attribute("offset", AttributeType::real), when("pool_mode", "Max", OutputScale::optional),
    when("pool_mode", "Avg", PoolReduction::average, bfloat16_results),
    unless("scale", "None", float_round_modes, when("offset", "None", bad_attribute("scale needs offset"))),
    quirk(
        "asymmetric stands for the module's flag, which scale implies; a maximum's ReLU stops at 0, whatever "
        "the zero point"));

}  // namespace detail::tpu_mlir

namespace tpu_mlir {

using namespace detail::tpu_mlir;

namespace top {

inline constexpr auto Conv =
    declare<families::FusedConv>(framework, "top.Conv", top_fused, conv_arguments, auto_pad);

inline constexpr auto MatMul =
    declare<families::FusedMatMul>(framework, "top.MatMul", top_fused, matmul_arguments,
                                   given(Situation::operand_stretches | Situation::rank_beyond_limit,
                                         unknown("the interpreter stretches batch dims only up to rank 4")));

inline constexpr auto AvgPool =
    declare<families::FusedPool>(framework, "top.AvgPool", top_pool, PoolReduction::average);
inline constexpr auto MaxPool =
    declare<families::FusedPool>(framework, "top.MaxPool", top_pool, quirk("keepdims is ignored"));

}  // namespace top

namespace tpu {

inline constexpr auto Conv2D = declare<families::FusedConv>(
    framework, "tpu.Conv2D", tpu_conv, window_axes(2),
    to(bytes | int16, when("rshift", "None", bad_attribute("integers need rshift"))),
    quirk("on integers, relu_limit applies to the sums, and only where there is no bias"));

inline constexpr auto Conv3D = declare<families::FusedConv>(
    framework, "tpu.Conv3D", tpu_conv, window_axes(3),
    unless("kernel_zp", "0", unknown("it ignores kernel_zp")),
    given(Situation::weight_zero_point, unknown("opsem knows it only on a filter without a zero point")),
    to(bytes | int16, unknown("opsem knows it on integers only with an int32 output, as BM1684X has it")));

inline constexpr auto MatMul = declare<families::FusedMatMul>(
    framework, "tpu.MatMul", tpu_product, matmul_arguments,
    attribute("multipliers", AttributeType::integers, "[1]"),
    attribute("rshifts", AttributeType::integers, "[0]"), attribute("input_zp", AttributeType::integer, "0"),
    attribute("right_zp", AttributeType::integer, "0"), ShiftDirection::right,
    known_only_off("fuse_rq", "opsem knows no multiplier for each column"),
    given(Situation::operand_stretches,
          all_unspecified("the interpreter reads beyond a factor whose batch dims stretch")),
    bm1684x(FusedBuffers::bm1684x, to(bytes | int16, when("quant_mode", "OnlyShift|QDM",
                                                          unknown("the interpreter skips this quant_mode")))),
    cv18xx(FusedMultipliers::one_a_matrix, RoundMode::half_away,
           given(Situation::nonzero_zero_point, unknown("CV18xx has no zero points"))),
    quirk("the inputs' own zero points are ignored: input_zp and right_zp are subtracted"));

inline constexpr auto Pool1D = declare<families::FusedPool>(framework, "tpu.Pool1D", tpu_pool, window_axes(1),
                                                            IntegerAverageRelu::is_ignored);

inline constexpr auto Pool2D = declare<families::FusedPool>(framework, "tpu.Pool2D", tpu_pool, window_axes(2),
                                                            cv18xx(RestoredSum::half_up));

inline constexpr auto Pool3D = declare<families::FusedPool>(
    framework, "tpu.Pool3D", tpu_pool, window_axes(3), IntegerAverageRelu::is_ignored,
    on(bytes, when("pool_mode", "Avg",
                   when("scale", "None", unknown("without scale, the average stays a fraction")))));

inline constexpr auto Slice = declare<families::BoxSlice>(
    framework, "tpu.Slice", tpu_types, required_attribute("offset", AttributeType::integers),
    required_attribute("steps", AttributeType::integers),
    required_attribute("ends", AttributeType::integers));

inline constexpr auto Concat = declare<families::BoxConcat>(
    framework, "tpu.Concat", tpu_types, required_attribute("axis", AttributeType::integer));

inline constexpr auto RequantIntAxis = declare<families::RequantByChannel>(
    framework, "tpu.RequantIntAxis", bm1684x(release), output_attributes, accepts(int32),
    produces(bytes | int16), OutputScale::required, round_modes(), quant_mode_attribute("required"),
    when("quant_mode", "TFLite_LShift|TFLite|OnlyShift|QDM",
         unknown("opsem knows it only in MultiplierShift")),
    cv18xx(on(int32, unknown("CV18xx has no such operator"))),
    quirk("the multipliers are rounded to float32"));

}  // namespace tpu

// clang-format off
using Products = detail::DeclarationList<
    top::AvgPool, top::Conv, top::MatMul, top::MaxPool, tpu::Concat, tpu::Conv2D, tpu::Conv3D, tpu::MatMul,
    tpu::Pool1D, tpu::Pool2D, tpu::Pool3D, tpu::RequantIntAxis, tpu::Slice>;
// clang-format on

}  // namespace tpu_mlir
OPSEM_END_NAMESPACE
