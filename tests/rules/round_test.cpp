#include "opsem/rules/round.hpp"

#include <cmath>
#include <cstdint>

#include <doctest/doctest.h>

#include "opsem/rules/cast.hpp"
#include "opsem/rules/quantize.hpp"

namespace opsem::test::rules_round {
namespace {

TEST_CASE("each rounding mode has its own ties") {
  const struct {
    Rounding rounding;
    double of[4];
  } modes[] = {{Rounding::half_even, {-2, -2, 0, 2}}, {Rounding::half_away, {-3, -2, 1, 2}},
               {Rounding::half_up, {-2, -1, 1, 2}},   {Rounding::toward_zero, {-2, -1, 0, 1}},
               {Rounding::half_down, {-3, -2, 0, 1}}, {Rounding::down, {-3, -2, 0, 1}}};
  const double ties[] = {-2.5, -1.5, 0.5, 1.5};
  for (const auto& mode : modes) {
    for (int index = 0; index < 4; ++index)
      CHECK(round_to_integral(ties[index], mode.rounding) == mode.of[index]);
    CHECK(round_to_integral(std::nextafter(0.5, 0), mode.rounding) == 0);
    CHECK(std::signbit(round_to_integral(-0.25, mode.rounding)));
  }
  CHECK(round_to_integral(0.75, Rounding::half_down) == 1);
  CHECK(round_to_integral(0.75, Rounding::down) == 0);
}

TEST_CASE("a rounding shift rounds as the exact quotient does") {
  for (const Rounding rounding : {Rounding::half_even, Rounding::half_away, Rounding::half_up,
                                  Rounding::toward_zero, Rounding::half_down, Rounding::down}) {
    for (int shift = 0; shift < 7; ++shift) {
      for (std::int64_t value = -200; value <= 200; ++value) {
        const double exact = std::ldexp(static_cast<double>(value), -shift);
        REQUIRE(static_cast<double>(rounding_shift_right(value, shift, rounding)) ==
                round_to_integral(exact, rounding));
      }
    }
  }
}

TEST_CASE("a cast rounds once") {
  // Through float, or through double, the part that breaks the tie would be lost.
  CHECK(widen(cast<float16>(1 + 0x1p-11 + 0x1p-40)) == 1 + 0x1p-10F);
  CHECK(widen(cast<bfloat16>((std::int64_t{1} << 60) + (std::int64_t{1} << 52) + 1)) == 0x1.02p60F);
}

TEST_CASE("a cast to an integer has a value for any float") {
  CHECK(cast<std::int8_t>(-1e30F) == -128);
  CHECK(cast<std::uint64_t>(0x1p64) == UINT64_MAX);
  CHECK(cast<std::int64_t>(0x1p63) == INT64_MAX);
  CHECK(cast<std::uint8_t>(-0.9) == 0);
  CHECK(cast<std::int32_t>(std::nan("")) == 0);
}

TEST_CASE("quantization adds the zero point after rounding, and saturates") {
  CHECK(quantize<std::int8_t>(1.25F, 0.5F, 1) == 3);
  CHECK(quantize<std::int8_t>(1.25F, 0.5F, 1, Rounding::half_away) == 4);
  CHECK(quantize<std::uint8_t>(1e30F, 1e-30F, 0) == 255);
  CHECK(widen(quantize<int4>(-100.0F, 1.0F, 0)) == -8);
}

}  // namespace
}  // namespace opsem::test::rules_round
