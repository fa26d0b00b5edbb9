// TOSA 1.0's RESCALE, as its reference model computes it. int64 stands for int48. What TOSA calls
// unpredictable, the model refuses.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/given_multiplier.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tosa {

using namespace vocabulary;

inline constexpr Framework framework = {"tosa"};

inline constexpr auto only_narrow =
    given(Situation::wider_than_16_bits,
          rejected(Refusal::attribute, "an unsigned rescale has at most 16 bits on each side"));

}  // namespace detail::tosa

namespace tosa {

using namespace detail::tosa;

inline constexpr auto RESCALE = declare<families::GivenMultiplier>(
    framework, "RESCALE", recorded("2026.11.0"), required_attribute("scale32", AttributeType::boolean),
    choice("rounding_mode", "SINGLE_ROUND|DOUBLE_ROUND|INEXACT_ROUND", "required"), accepts(signed_integers),
    produces(int8 | int16 | int32),
    given(Situation::empty_operand, rejected(Refusal::shape, "the input cannot be empty")), RescaleAsGiven{},
    refuses(Hazard::outside_domain),
    when("scale32", "true", accepts_scale(int32), requantizes(schemes::single_rounding),
         when("rounding_mode", "DOUBLE_ROUND", requantizes(schemes::double_rounding)),
         on(int64, rejected(Refusal::attribute, "int48 takes a 16-bit multiplier"))),
    when("scale32", "false", accepts_scale(int16), requantizes(schemes::q15),
         when("rounding_mode", "DOUBLE_ROUND", rejected(Refusal::attribute, "DOUBLE_ROUND needs scale32"))),
    when("rounding_mode", "INEXACT_ROUND", RescaleAsGivenInFloat{}, leaves_unspecified(Hazard::beyond_int32),
         quirk("TOSA gives only an error bound")),
    when("input_unsigned", "true", only_narrow,
         when("output_unsigned", "true", rejected(Refusal::attribute, "only one side can be unsigned"))),
    when("output_unsigned", "true", only_narrow));

}  // namespace tosa
OPSEM_END_NAMESPACE
