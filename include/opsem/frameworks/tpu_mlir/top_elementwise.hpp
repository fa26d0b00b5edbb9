// The elementwise operators of TPU-MLIR's Top dialect, which is all in float32.
#pragma once

#include "opsem/frameworks/tpu_mlir/framework.hpp"
#include "opsem/op/families/interpreted.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

/// NaN and -0 become +0.
inline constexpr auto rectified =
    group(bounds("0", "relu_limit"), bounded_by(MaxOrSecond{}, MinWithPositive{}));

inline constexpr auto float_arithmetic = group(
    fused_relu, BroadcastRule::numpy, when("do_relu", "true", rectified, reference_relu(SlopeUpToZero{})));
inline constexpr auto counting_relu = group(flops_each(1), when("do_relu", "true", flops_each(2)));
inline constexpr auto coefficients = optional_attribute("coeff", AttributeType::reals);
inline constexpr auto reversible = group(attribute("is_reverse", AttributeType::boolean, "false"),
                                         when("is_reverse", "true", on(floats, Operands::swapped)));

inline constexpr auto top_operator = group(release, accepts(float32));
inline constexpr auto top_arithmetic =
    group(top_operator, float_arithmetic, attribute("is_scalar", AttributeType::boolean, "false"));
inline constexpr auto top_unary = declarer<families::OnlyFloats<families::Unary>>(framework, top_operator);
inline constexpr auto top_binary =
    declarer<families::OnlyFloats<families::Binary>>(framework, top_arithmetic);

inline constexpr auto idle_coefficients = group(coefficients, quirk("only the lowering reads coeff"));
inline constexpr auto idle_round_mode = round_mode_attribute("round_mode");

inline constexpr auto plain_sigmoid =
    group(attribute("scale", AttributeType::real, "1"), attribute("bias", AttributeType::real, "0"),
          quirk("scale and bias are ignored"), attribute("log", AttributeType::boolean, "false"),
          when("log", "true", unknown("opsem has no logarithm of a sigmoid")));

/// The interpreter calls expf, which overflows from 88.7 on.
inline constexpr auto by_expf = approximate(2, 0x1p-30);

}  // namespace detail::tpu_mlir

namespace tpu_mlir::top {

using namespace detail::tpu_mlir;

inline constexpr auto Add = top_binary("top.Add", idle_coefficients, counting_relu, Sum{});
inline constexpr auto Sub = top_binary("top.Sub", idle_coefficients, reversible, counting_relu, Difference{});
inline constexpr auto Mul = top_binary("top.Mul", counting_relu, Product{});
inline constexpr auto Div = top_binary("top.Div", reversible, flops_each(1), TrueDiv{});
inline constexpr auto Relu = top_unary("top.Relu", relu_limit, flops_each(1), rectified);
inline constexpr auto Sigmoid =
    top_unary("top.Sigmoid", plain_sigmoid, idle_round_mode, flops_each(4), Logistic{}, by_expf);
inline constexpr auto Tanh =
    top_unary("top.Tanh", idle_round_mode, flops_each(4), HyperbolicTangent{}, approximate(2));
inline constexpr auto SiLU = top_unary("top.SiLU", flops_each(5), LogisticUnit{}, by_expf);

}  // namespace tpu_mlir::top
OPSEM_END_NAMESPACE
