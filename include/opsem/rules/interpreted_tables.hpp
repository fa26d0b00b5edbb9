// Activations read from tables of 256 entries, as TPU-MLIR's interpreter reads them.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "opsem/rules/interpreted.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct EntryOfByte : InterpretedRule<1> {
  static constexpr std::string_view name = "entry_of_byte";
  static constexpr std::string_view summary = "the table's entry for the stored byte, so -1 reads entry 255";
  static auto prepare(const Parameters& with) {
    return [table = with.tables[0]](float x) { return table[static_cast<int>(x) & 255]; };
  }
};

/// `offset` is the middle of the range, and `factor` the entries to a unit.
struct BaseAndSlope : InterpretedRule<1> {
  static constexpr std::string_view name = "base_and_slope";
  static constexpr std::string_view summary =
      "the range is cut into 256 steps; the base of the step toward zero, plus its slope times the rest";
  static auto prepare(const Parameters& with) {
    const auto narrowed = [](float value) { return widen(to_bfloat16_saturating(value)); };
    return [with, narrowed, middle = narrowed(with.offset), steps = narrowed(with.factor)](float x) {
      const float place = saturating_bfloat16_product(saturating_bfloat16_sum(x, -middle), steps);
      const std::int64_t step = detail::clamp(to_integer(place, RoundMode::toward_zero), -128, 127);
      const float rise =
          saturating_bfloat16_product(narrowed(place - cast<float>(step)), with.tables[1][step & 255]);
      return saturating_bfloat16_sum(with.tables[0][step & 255], rise);
    };
  }
};

/// Entry 0 is for zero, the next 127 for the exponents from -62, and those from 129 for negative numbers. The
/// interpreter does not check the exponent.
template <float (*Combine)(float, float)>
struct ByExponentAndMantissa : InterpretedRule<1> {
  static auto prepare(const Parameters& with) {
    return [with](float x) -> Outcome<float> {
      const int entry = !std::isfinite(x) ? -1 : x == 0 ? 0 : std::ilogb(x) + (x > 0 ? 63 : 191);
      if (entry < 0 || entry > 255) return {0, Hazard::outside_domain};
      return {Combine(with.tables[0][entry], with.tables[1][to_bfloat16_truncating(x).bits() & 255]),
              Hazard::none};
    };
  }
};

struct ExponentTimesMantissa : ByExponentAndMantissa<saturating_bfloat16_product> {
  static constexpr std::string_view name = "exponent_times_mantissa";
  static constexpr std::string_view summary =
      "the entry for x's exponent, from -62 to 64, times that for its mantissa";
};

struct ExponentPlusMantissa : ByExponentAndMantissa<saturating_bfloat16_sum> {
  static constexpr std::string_view name = "exponent_plus_mantissa";
  static constexpr std::string_view summary =
      "the entry for x's exponent, from -62 to 64, plus that for its mantissa";
};

}  // namespace rules
OPSEM_END_NAMESPACE
