// What the elementwise declarations of every framework draw on.
#pragma once

#include "opsem/kernels/divide_variants.hpp"
#include "opsem/kernels/integral.hpp"
#include "opsem/op/declaration.hpp"
#include "opsem/op/families/pointwise.hpp"
#include "opsem/rules/cast_variants.hpp"
#include "opsem/rules/exponential.hpp"
#include "opsem/rules/flushing_variants.hpp"
#include "opsem/rules/hazard_tests.hpp"
#include "opsem/rules/logic.hpp"
#include "opsem/rules/rectifier.hpp"

OPSEM_BEGIN_NAMESPACE
namespace vocabulary {

template <class... Parts>
constexpr auto between(std::string_view first, std::string_view past, const Parts&... parts) {
  return since(first, before(past, parts...));
}

template <class... Parts>
constexpr auto between_opsets(int first, int past, const Parts&... parts) {
  return since_opset(first, before_opset(past, parts...));
}

constexpr auto bad_type(std::string_view reason) { return rejected(Refusal::dtype, reason); }
constexpr auto bad_shape(std::string_view reason) { return rejected(Refusal::shape, reason); }
constexpr auto bad_attribute(std::string_view reason) { return rejected(Refusal::attribute, reason); }

// Integers leave these no choice, so a declaration names only the rule for floats.

template <class Rule>
constexpr auto larger(Rule rule) {
  return group(MaxOrFirst{}, on(floats, rule));
}
template <class Rule>
constexpr auto smaller(Rule rule) {
  return group(MinOrFirst{}, on(floats, rule));
}
template <class Rule>
constexpr auto rounding(Rule rule) {
  return group(Identity{}, on(floats, rule));
}
template <class Rule>
constexpr auto signum(Rule rule) {
  return group(SignZeroOnNan{}, on(floats, rule));
}

/// NaN stays, a NaN bound is ignored, and a zero keeps its sign.
inline constexpr auto plain_bounds = bounded_by(MaxOrFirst{}, MinOrFirst{});

template <class Max, class Min>
constexpr auto float_bounds(Max at_least, Min at_most) {
  return group(plain_bounds, on(floats, bounded_by(at_least, at_most)));
}

inline constexpr auto float32_range = bounds("-3.4028234663852886e38", "3.4028234663852886e38");
inline constexpr auto float64_range = bounds("-1.7976931348623157e308", "1.7976931348623157e308");

inline constexpr auto shift_right_by_type =
    group(ShiftRightLogical{}, on(signed_integers, ShiftRightArithmetic{}));

inline constexpr auto halves_through_float32 =
    to(half_floats, given(Situation::types_differ, Route::through_float32));
inline constexpr auto float32_attributes = given(Situation::attribute, Route::through_float32);
inline constexpr auto undefined_beyond_integers = leaves_unspecified(Hazard::beyond_target);

/// The conversions of a CPU that flushes. Those to and from bfloat16 are done on the bits, and do not.
inline constexpr auto flushing_conversions =
    group(on(wide_floats, to(boolean | wide_floats, given(Situation::types_differ, CastFlushing{}))),
          on(bfloat16, to(float64, Route::through_float32)));

inline constexpr auto whole_numbers_only =
    group(attribute("decimals", AttributeType::integer, "0"),
          unless("decimals", "0", unknown("opsem rounds only to whole numbers")));

}  // namespace vocabulary
OPSEM_END_NAMESPACE
