// Convolution and matrix product by any named scheme. Without one they give the raw accumulators.
#pragma once

#include "opsem/frameworks/bare/framework.hpp"
#include "opsem/op/families/product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::bare {

inline constexpr auto product = group(
    read_in("", "opsem/rules/convolve.hpp"), scheme_attribute("None"), named_schemes, accepts(bytes | int16),
    accepts_weights(bytes), accepts_bias(int32), on(int16, accepts_bias(int32 | int64)),
    produces(bytes | int16 | int32), when("scheme", "None", produces(int32), on(int16, produces(int64))),
    choice("accumulation", "exact|saturating_pairs", "exact"),
    when("accumulation", "saturating_pairs", Accumulation::saturating_pairs, accepts(bytes),
         accepts_weights(int8)),
    choice("activation", "none|relu|relu6|relu_minus_1_to_1", "none"),
    when("activation", "relu", Activation::relu), when("activation", "relu6", Activation::relu6),
    when("activation", "relu_minus_1_to_1", Activation::relu_minus_1_to_1),
    when("scheme", "None",
         unless("activation", "none", rejected(Refusal::attribute, "an activation needs a scheme"))));

}  // namespace detail::bare

namespace bare {

using namespace detail::bare;

inline constexpr auto matmul =
    declare<families::QuantizedProduct>(framework, "matmul", product, ProductKind::matmul);

inline constexpr auto convolution = declare<families::QuantizedProduct>(
    framework, "convolution", product, windows_by_pads, optional_attribute("group", AttributeType::integer),
    choice("layout", "NCHW|NHWC", "NCHW"), ProductKind::convolution_nchw,
    when("layout", "NHWC", ProductKind::convolution_nhwc));

}  // namespace bare
OPSEM_END_NAMESPACE
