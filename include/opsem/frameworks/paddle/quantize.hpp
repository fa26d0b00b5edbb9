// Paddle's linear quantization, as program operators outside training. Quantized values are floats.
#pragma once

#include "opsem/frameworks/paddle/framework.hpp"
#include "opsem/op/families/fake_quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto linear_quantization = group(
    releases_since_2_3, before("2.3", unknown("this operator came with Paddle 2.3")),
    attribute("quant_axis", AttributeType::integer, "0"),
    attribute("bit_length", AttributeType::integer, "8"),
    attribute("round_type", AttributeType::integer, "0"),
    attribute("is_test", AttributeType::boolean, "true"),
    when("is_test", "false", unknown("training takes further inputs")),
    since("2.5", attribute("only_observer", AttributeType::boolean, "false")),
    since("3.0", attribute("qmax", AttributeType::integer, "127"),
          attribute("qmin", AttributeType::integer, "-128"), quirk("bit_length and qmin have no effect")),
    before("3.0",
           unless("quant_axis", "-1|0|1", rejected(Refusal::attribute, "quant_axis must be -1, 0 or 1")),
           unless("round_type", "0|1", rejected(Refusal::attribute, "round_type must be 0 or 1")),
           unless("bit_length", "1|2|3|4|5|6|7|8|9|10|11|12|13|14|15|16",
                  rejected(Refusal::attribute, "bit_length must be 1 to 16"))),
    quirk("the zero point has no effect"));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto quantize_linear = declare<families::Binning>(
    framework, "quantize_linear", linear_quantization, accepts(float32), accepts_scale(float32),
    when("only_observer", "true", accepts_scale(all)),
    given(Situation::axis_above_one, rejected(Refusal::attribute, "quant_axis must be at most 1")),
    BinHalfAway{}, unless("round_type", "1", when("quant_axis", "0", ClipToScale{})),
    when("round_type", "0", BinHalfEven{}, when("qmax", "448", BinAsE4M3{}),
         when("qmax", "57344", BinAsE5M2{})));

inline constexpr auto dequantize_linear = declare<families::Binning>(
    framework, "dequantize_linear", linear_quantization, accepts(int8 | float32 | float64),
    accepts_scale(float32), on(float64, accepts_scale(float64)),
    since("2.5", accepts_scale(float16 | float32 | float64)),
    given(Situation::axis_above_one, unknown("above quant_axis 1, the output is never written")),
    given(Situation::spare_scales, rejected(Refusal::shape, "there must be one scale a channel")), Unbin{},
    to(float16, UnbinInFloat16<CastTowardZero>{}, since("3.2", UnbinInFloat16<CastWithWrappedShift>{})));

}  // namespace paddle
OPSEM_END_NAMESPACE
