// Rescaling by a multiplier and a shift that are given as integers, as in TOSA.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "opsem/rules/requantize.hpp"

namespace opsem {

struct GivenRescaling {
  std::int64_t input_mask = -1;  ///< the low bits, to read a signed type as unsigned
  std::int64_t input_zero_point = 0;
  OutputRange range = {};
  RequantScheme scheme = {};  ///< q15 for a 16-bit multiplier
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Outcome<std::int64_t> add_zero_point(const OutputRange& range, std::int64_t value, Hazard hazards) {
  const bool overflows = !fits(value, DType::int32) || !fits(value + range.zero_point, DType::int32);
  return {clamp(value + range.zero_point, range.lowest, range.highest),
          hazards | hazard_if(overflows, Hazard::outside_domain)};
}

}  // namespace detail

namespace rules {

/// Takes x, the multiplier and the shift.
struct GivenMultiplierRule : PreparedRule {
  static constexpr int operands = 3;
  static constexpr DTypeSet inputs = dtypes::int64;
  using Parameters = GivenRescaling;
};

struct RescaleAsGiven : GivenMultiplierRule {
  static constexpr std::string_view name = "rescale_as_given";
  static constexpr std::string_view summary =
      "x * multiplier / 2^shift. The multiplier is not negative, the shift is 2 to 62, the result fits "
      "int32, and x has "
      "at most 48 bits, or beside a 32-bit multiplier at most shift bits";
  static auto prepare(const GivenRescaling& with) {
    return [with](std::int64_t stored, std::int64_t multiplier, std::int64_t shift) -> Outcome<std::int64_t> {
      const bool is_short = with.scheme.format == MultiplierFormat::q15;
      if (multiplier < 0 || shift < 2 || shift > 62) return {0, Hazard::outside_domain};
      const std::int64_t x = (stored & with.input_mask) - with.input_zero_point;
      const std::int64_t bound = std::int64_t{1} << (is_short ? 47 : shift - 1);
      const int spare = is_short ? 16 : 0;
      const Multiplier by = {cast<std::int32_t>(multiplier << spare), cast<std::int32_t>(shift + spare)};
      return detail::add_zero_point(with.range, detail::fixed_point_product(with.scheme, x, by),
                                    detail::hazard_if(x < -bound || x >= bound, Hazard::outside_domain));
    };
  }
};

struct RescaleAsGivenInFloat : GivenMultiplierRule {
  static constexpr std::string_view name = "rescale_as_given_in_float";
  static constexpr std::string_view summary =
      "x * multiplier * 2^-shift in float32, ties to even; with the zero point it fits int32";
  static auto prepare(const GivenRescaling& with) {
    return [with](std::int64_t stored, std::int64_t multiplier, std::int64_t shift) {
      const auto x = cast<float>((stored & with.input_mask) - with.input_zero_point);
      const float rounded = round_to_integral(
          x * cast<float>(multiplier) * std::ldexp(1.0F, cast<int>(-shift)), Rounding::half_even);
      const bool fits = detail::fits(rounded, DType::int32);
      return detail::add_zero_point(with.range, fits ? cast<std::int32_t>(rounded) : INT32_MIN,
                                    detail::hazard_if(!fits, Hazard::beyond_int32));
    };
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
