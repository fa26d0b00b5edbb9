// The ONNX standard's integer convolutions and matrix products.
#pragma once

#include "opsem/frameworks/onnx/framework.hpp"
#include "opsem/op/families/qlinear_product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

inline constexpr auto byte_operands = group(first_opset(10), accepts(bytes), accepts_weights(bytes));
inline constexpr auto matmul_schema = group(byte_operands, ProductKind::matmul);
inline constexpr auto convolution_schema =
    group(byte_operands, ProductKind::convolution_nchw, windows_by_pads,
          attribute("group", AttributeType::integer, "1"));
inline constexpr auto qlinear_schema = group(produces(bytes), accepts_scale(float32), accepts_bias(int32));

/// `evaluator` is onnx.reference, where that differs from the standard.
inline constexpr Framework with_evaluator = {framework.name, "standard|evaluator", framework.newest_opset};

}  // namespace detail::onnx

namespace onnx {

using namespace detail::onnx;

inline constexpr auto MatMulInteger =
    declare<families::IntegerProduct>(framework, "MatMulInteger", releases, matmul_schema);
inline constexpr auto ConvInteger =
    declare<families::IntegerProduct>(framework, "ConvInteger", releases, convolution_schema);

inline constexpr auto QLinearMatMul = declare<families::QLinearProduct>(
    with_evaluator, "QLinearMatMul", releases, matmul_schema, qlinear_schema, Scales::any_with_finite_ratio,
    since_opset(21, accepts_scale(float32 | half_floats), ScalePrecision::own_type,
                on(float8s, unknown("opsem has no float8 product"))),
    requantizes(schemes::onnx_reference, ZeroPoint::after_rounding),
    to(int8, requantizes(schemes::onnx_reference, ZeroPoint::after_rounding, Overflow::wraps),
       quirk("the node tests wrap, although the text saturates")),
    backend("evaluator", requantizes(schemes::onnx_reference, Overflow::wraps)));

inline constexpr auto QLinearConv = declare<families::QLinearProductWithBias>(
    framework, "QLinearConv", releases, convolution_schema, qlinear_schema, Scales::any_with_finite_ratio,
    requantizes(schemes::onnx_reference), quirk("the text has no formula, so this is the evaluator's"));

}  // namespace onnx
OPSEM_END_NAMESPACE
