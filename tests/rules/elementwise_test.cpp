// The elementwise rules against their definitions, worked out in wider arithmetic.
#include <cmath>
#include <cstdint>
#include <limits>

#include <doctest/doctest.h>

#include "opsem/check/compare.hpp"
#include "opsem/rules/exponential.hpp"
#include "opsem/rules/extremum.hpp"
#include "opsem/rules/flushing.hpp"
#include "opsem/rules/shift.hpp"

#include "support/values.hpp"

namespace opsem::test::rules_elementwise {
namespace {

static_assert(wrapping_add(INT32_MAX, 1) == INT32_MIN && wrapping_negate(INT64_MIN) == INT64_MIN);
static_assert(wrapping_multiply<std::uint16_t>(65535, 65535) == 1);
static_assert(wrapping_power<std::int64_t>(3, 39) == 4052555153018976267 && wrapping_power(2, -1) == 0);
static_assert(wrapping_power(-1, -3) == -1 && wrapping_power(0, 0) == 1);
static_assert(rules::ShiftLeftOrZero::apply(1, 32) == 0 &&
              rules::ShiftLeftClamped::apply(1, 32) == INT32_MIN);
static_assert(rules::Magnitude::apply(INT32_MIN) == INT32_MIN && rules::SignZeroOnNan::apply(7U) == 1);

TEST_CASE("every shift of a byte is a product or a floored quotient") {
  for (int x = INT8_MIN; x <= INT8_MAX; ++x) {
    for (int count = INT8_MIN; count <= INT8_MAX; ++count) {
      const auto shifted = [&](auto rule) {
        return +rule.apply(static_cast<std::int8_t>(x), static_cast<std::int8_t>(count));
      };
      const auto times = [](int value, int exponent) {
        return +static_cast<std::int8_t>(static_cast<int>(std::floor(std::ldexp(value, exponent))));
      };
      const bool in_range = count >= 0 && count < 8;
      const int clamped = count < 0 ? 0 : count > 7 ? 7 : count;
      REQUIRE(shifted(rules::ShiftLeftOrZero{}) == (in_range ? times(x, count) : 0));
      REQUIRE(shifted(rules::ShiftRightLogical{}) == (in_range ? times((x + 256) % 256, -count) : 0));
      REQUIRE(shifted(rules::ShiftRightArithmetic{}) == times(x, in_range ? -count : -8));
      REQUIRE(shifted(rules::ShiftLeftClamped{}) == times(x, clamped));
      REQUIRE(shifted(rules::ShiftRightClamped{}) == times(x, -clamped));
    }
  }
}

TEST_CASE("the maxima differ only on NaN and between zeros") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto gives = [&](auto rule, double nan_first, double nan_second, double minus_first,
                         double plus_first) {
    return same_bits(rule.apply(nan, 1.0), nan_first) && same_bits(rule.apply(1.0, nan), nan_second) &&
           same_bits(rule.apply(-0.0, 0.0), minus_first) && same_bits(rule.apply(0.0, -0.0), plus_first) &&
           rule.apply(1.0, 2.0) == 2 && rule.apply(2.0, 1.0) == 2;
  };
  CHECK(gives(rules::MaxOrFirst{}, nan, 1, -0.0, 0.0));
  CHECK(gives(rules::MaxOrSecond{}, 1, nan, 0.0, -0.0));
  CHECK(gives(rules::MaxNanOrFirst{}, nan, nan, -0.0, 0.0));
  CHECK(gives(rules::MaxNanOrSecond{}, nan, nan, 0.0, -0.0));
  CHECK(gives(rules::MaxIeee{}, nan, nan, 0.0, 0.0));
  CHECK(gives(rules::MaxOtherZero{}, nan, nan, -0.0, -0.0));
  CHECK(gives(rules::MaxNumberOrFirst{}, 1, 1, -0.0, 0.0));
  CHECK(gives(rules::MaxNumberOrSecond{}, 1, 1, 0.0, -0.0));
}

TEST_CASE("a flushing product is zero even where it would round up to the least normal number") {
  constexpr float least = std::numeric_limits<float>::min();
  constexpr float below_one = 1 - 0x1p-24F;
  REQUIRE(least * below_one == least);
  CHECK(same_bits(rules::ProductFlushing::apply(least, -below_one), -0.0F));
  CHECK(rules::ProductFlushing::apply(least, 1.0F) == least);
  CHECK(rules::ProductFlushing::apply(least / 2, 4.0F) == 0);
}

TEST_CASE("the logistic function and Elu are within two epsilons of their values in long double") {
  const auto is_close = [](double got, long double want) {
    return std::abs(got - want) <= 2 * std::numeric_limits<double>::epsilon() * std::abs(want) +
                                       std::numeric_limits<double>::denorm_min();
  };
  Random random(4);
  for (int round = 0; round < 200'000; ++round) {
    const double x = std::ldexp(static_cast<double>(between(random, -(1LL << 53), 1LL << 53)),
                                static_cast<int>(between(random, -110, -43)));
    const long double wide = x;
    REQUIRE(is_close(rules::Logistic::apply(x), 1 / (1 + std::exp(-wide))));
    REQUIRE(is_close(rules::ExponentialUnit::apply(x, 1.0), x < 0 ? std::expm1(wide) : wide));
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(rules::Logistic::apply(-infinity) == 0);
  CHECK(rules::Logistic::apply(infinity) == 1);
  CHECK(rules::Logistic::apply(0.0) == 0.5);
  CHECK(rules::ExponentialUnit::apply(-infinity, 2.0) == -2);
  CHECK(std::isnan(rules::Logistic::apply(infinity - infinity)));
}

}  // namespace
}  // namespace opsem::test::rules_elementwise
