#include "opsem/rules/requantize.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <doctest/doctest.h>
#include <gemmlowp/fixedpoint/fixedpoint.h>

#include "support/values.hpp"

namespace opsem::test::rules_requantize {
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

TEST_CASE("each named scheme has its own results") {
  // Worked out from each formula in exact arithmetic.
  const struct {
    std::int32_t accumulator;
    double multiplier;
  } questions[] = {{1, 0.25},    {-2, 0.25},      {-3, 0.5},          {5, 0.1},
                   {500, 0.001}, {1080, 1.0 / 9}, {100'499'000, 1e-6}};
  const auto answers = [&](const RequantScheme& scheme) {
    std::vector<int> results;
    for (const auto& [accumulator, real] : questions) {
      const double composed =
          scheme.composition == ScaleComposition::float32 ? static_cast<float>(real) : real;
      results.push_back(
          rescale(scheme, accumulator, encode_multiplier(scheme.format, composed).value_or(Multiplier{})));
    }
    return results;
  };
  CHECK(answers(schemes::double_rounding) == std::vector{1, -1, -1, 1, 1, 120, 100});
  CHECK(answers(schemes::double_rounding_up) == std::vector{1, 0, -1, 1, 1, 120, 100});
  CHECK(answers(schemes::single_rounding) == std::vector{0, 0, -1, 0, 1, 120, 100});
  CHECK(answers(schemes::q15) == std::vector{0, 0, -1, 0, 0, 120, 100});
  CHECK(answers(schemes::float32) == std::vector{0, 0, -2, 0, 0, 120, 100});
  CHECK(answers(schemes::float64) == std::vector{0, -1, -2, 1, 1, 120, 100});
  CHECK(answers(schemes::xnnpack_rndnu) == std::vector{0, 0, -1, 1, 1, 120, 100});
  CHECK(answers(schemes::xnnpack_rndnu16) == std::vector{1, 0, -1, 1, 1, 120, 101});
  CHECK(answers(schemes::tvm_to_nearest) == std::vector{0, -1, -2, 0, 1, 120, 100});
  CHECK(answers(schemes::tpu_mlir_bm32) == std::vector{0, 0, -1, 1, 1, 120, 101});
  CHECK(answers(schemes::tpu_mlir_bm8) == std::vector{0, 0, -1, 0, 1, 120, 100});
  CHECK(answers(schemes::tpu_mlir_cv8) == std::vector{0, 0, -1, 0, 0, 119, 100});
}

TEST_CASE("a zero point inside the rounding moves ties, and ncnn stops at -127") {
  const auto halved = [](const RequantScheme& scheme, std::int32_t accumulator, std::int32_t zero_point) {
    return +requantize<std::int8_t>(scheme, accumulator, make_unchecked_multiplier(scheme, 1, 1, 2),
                                    full_range(DType::int8, zero_point));
  };
  CHECK(halved(schemes::float32, 1, 1) == 1);
  CHECK(halved(schemes::onnx_reference, 1, 1) == 2);
  CHECK(halved(schemes::onednn, 1, 1) == 2);
  CHECK(halved(schemes::ncnn, -1, 0) == -1);
  CHECK(halved(schemes::ncnn, -1000, 0) == -127);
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
}  // namespace opsem::test::rules_requantize
