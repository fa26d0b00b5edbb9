// The questions that the declaration of a convolution or a matrix product answers, beyond its shapes and
// scheme.
#pragma once

#include <cstdint>

#include "opsem/op/vocabulary.hpp"
#include "opsem/rules/convolve.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

constexpr Setting setting_of(Accumulation accumulation) {
  return listed_option("accumulation", accumulation,
                       {"exact", "adjacent products are summed in a saturating int16",
                        "adjacent products are summed in a saturating int16, of 257 to 767 in two halves"});
}

enum class WeightZeroPoint : std::uint8_t { subtracted, ignored, must_be_zero, must_be_equal };

constexpr Setting setting_of(WeightZeroPoint zero_point) {
  return listed_option("weight zero points", zero_point,
                       {"subtracted", "ignored", "must be 0", "subtracted, and must all be equal"});
}

enum class Weights : std::uint8_t { as_given, halved };

constexpr Setting setting_of(Weights weights) {
  return option("weights", weights,
                weights == Weights::halved ? "halved, ties to even, and their scale doubled" : "as given");
}

/// All but the first two take the bias for a real value.
enum class Bias : std::uint8_t {
  accumulated,
  accumulated_at_its_scale,
  quantized,
  divided,
  fused,
  in_turn,
  in_turn_or_zero
};

constexpr Setting setting_of(Bias bias) {
  return listed_option(
      "bias", bias,
      {"added to the accumulator",
       "added to the accumulator; its scale must be the operands' product, within 2% of the output's",
       "quantized by the reciprocal of the operands' scales, and added to the accumulator",
       "divided by the operands' scales, and added in float32",
       "times the reciprocal of the operands' scales, and added in one rounding",
       "added after the operands' scales", "added after the operands' scales; without one, +0 is"});
}

enum class ScalePrecision : std::uint8_t { float32, own_type, through_reciprocals };

constexpr Setting setting_of(ScalePrecision precision) {
  return listed_option(
      "scale precision", precision,
      {"float32", "composed in their own type", "each is the float32 reciprocal of its reciprocal"});
}

}  // namespace detail::choices

namespace vocabulary {

constexpr detail::Setting accepts_weights(DTypeSet types) {
  return detail::type_setting("weight types", types);
}
constexpr detail::Setting accepts_bias(DTypeSet types) { return detail::type_setting("bias types", types); }

}  // namespace vocabulary

OPSEM_END_NAMESPACE
