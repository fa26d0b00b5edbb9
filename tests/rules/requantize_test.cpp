#include "opsem/rules/requantize.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <doctest/doctest.h>
#include <gemmlowp/fixedpoint/fixedpoint.h>

#include "support/values.hpp"

namespace opsem::test {
namespace {

static_assert(requantize<std::int8_t>(schemes::double_rounding, 1, {1 << 30, 32}) == 1);
static_assert(requantize<std::int8_t>(schemes::single_rounding, 1, {1 << 30, 32}) == 0);

/// Shifts of 31 and more divide; the others multiply, which gemmlowp does first and without saturating.
void compare_with_gemmlowp(std::int64_t accumulator, std::int32_t mantissa, int shift) {
  const std::int64_t raised = accumulator * (std::int64_t{1} << std::max(31 - shift, 0));
  if (raised < INT32_MIN || raised > INT32_MAX) return;
  const std::int32_t high =
      gemmlowp::SaturatingRoundingDoublingHighMul(static_cast<std::int32_t>(raised), mantissa);
  const std::int32_t want = gemmlowp::RoundingDivideByPOT(high, std::max(shift - 31, 0));
  const std::int32_t got =
      rescale(schemes::double_rounding, static_cast<std::int32_t>(accumulator), {mantissa, shift});
  if (got != want) FAIL(accumulator, " * ", mantissa, " >> ", shift, ": got ", got, ", want ", want);
}

TEST_CASE("double rounding equals gemmlowp") {
  Random random(1);
  std::vector<std::int32_t> mantissas = {0, 1, 1 << 30, (1 << 30) + 1, 3 << 29, INT32_MAX - 1, INT32_MAX};
  while (mantissas.size() < 40)
    mantissas.push_back(static_cast<std::int32_t>(between(random, 1 << 30, INT32_MAX)));
  const std::vector<std::int32_t> limits = edge_values<std::int32_t>();
  for (const std::int32_t mantissa : mantissas) {
    for (int shift = 20; shift <= 62; ++shift) {
      for (const std::int32_t limit : limits) compare_with_gemmlowp(limit, mantissa, shift);
      for (int draw = 0; draw < 500; ++draw) {
        compare_with_gemmlowp(random_value<std::int32_t>(random, Spread::any_bits), mantissa, shift);
        compare_with_gemmlowp(random_value<std::int32_t>(random, Spread::every_magnitude), mantissa, shift);
      }
      for (int step = -40; step < 40 && mantissa >= 1 << 30; ++step) {
        const auto tie = static_cast<std::int64_t>(std::ldexp(step + 0.5, shift) / mantissa);
        for (int offset = -2; offset <= 2; ++offset) compare_with_gemmlowp(tie + offset, mantissa, shift);
      }
    }
  }
}

TEST_CASE("the schemes part on ties") {
  const auto by = [](const RequantScheme& scheme, std::int32_t accumulator, float multiplier) {
    return rescale(scheme, accumulator, make_multiplier(scheme, multiplier, 1, 1).value_or(Multiplier{}));
  };
  // -2 / 4 is a tie; 1 / 4 becomes one when it is rounded twice.
  CHECK(by(schemes::double_rounding, 1, 0.25F) == 1);
  CHECK(by(schemes::double_rounding, -2, 0.25F) == -1);
  CHECK(by(schemes::single_rounding, -2, 0.25F) == 0);
  CHECK(by(schemes::single_rounding, 10, 0.25F) == 3);
  CHECK(by(schemes::float32, 10, 0.25F) == 2);
  CHECK(by(schemes::float32, -6, 0.25F) == -2);
}

TEST_CASE("a mantissa that rounds up to 2^31 is halved") {
  const Multiplier one = encode_multiplier(MultiplierFormat::q31, 1 - 0x1p-40).value_or(Multiplier{});
  CHECK(one.mantissa == 1 << 30);
  CHECK(one.shift == 30);
}

TEST_CASE("a scale must be positive and finite") {
  for (const float bad : {0.0F, -1.0F, std::numeric_limits<float>::infinity(), std::nanf("")}) {
    CHECK_FALSE(make_multiplier(schemes::double_rounding, bad, 1, 1));
    CHECK_FALSE(make_multiplier(schemes::float32, 1, 1, bad));
  }
  CHECK_FALSE(make_multiplier(schemes::float32, 1e30F, 1e30F, 1));
}

}  // namespace
}  // namespace opsem::test
