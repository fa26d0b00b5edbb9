#include "opsem/rules/divide.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

#include <doctest/doctest.h>

#include "support/values.hpp"

namespace opsem::test::rules_divide {
namespace {

static_assert(trunc_div(-3, 2) == -1 && floor_div(-3, 2) == -2);
static_assert(trunc_mod(-3, 2) == -1 && floor_mod(-3, 2) == 1);
static_assert(floor_div(3, -2) == -2 && floor_mod(3, -2) == -1);

// A constant expression cannot have undefined behaviour, so these show that none traps.
static_assert(trunc_div(5, 0) == 0 && floor_div(-5, 0) == 0 && trunc_mod(5, 0) == 0 && floor_mod(-5, 0) == 0);
static_assert(trunc_div(INT32_MIN, -1) == INT32_MIN && floor_div(INT32_MIN, -1) == INT32_MIN);
static_assert(trunc_mod<std::int64_t>(INT64_MIN, -1) == 0 && floor_mod<std::int64_t>(INT64_MIN, -1) == 0);

__extension__ using Wide = __int128;

/// Only one quotient and remainder have x = q * y + r, |r| < |y|, and r zero or of this sign.
bool divides(Wide x, Wide y, Wide quotient, Wide remainder, bool negative) {
  const Wide bound = y < 0 ? -y : y;
  const Wide magnitude = negative ? -remainder : remainder;
  return x == quotient * y + remainder && magnitude >= 0 && magnitude < bound;
}

TEST_CASE_TEMPLATE("integer division meets its definition", T, std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t) {
  std::vector<T> values = edge_values<T>();
  for (int value = -128; value < 128; ++value) values.push_back(static_cast<T>(value));
  for (const T x : values) {
    for (const T y : values) {
      const bool overflows = Wide{y} == -1 && x == std::numeric_limits<T>::lowest();
      const Hazard hazard = y == 0      ? Hazard::zero_divisor
                            : overflows ? Hazard::quotient_overflow
                                        : Hazard::none;
      const bool right = rules::FloorDiv::hazards(x, y) == hazard &&
                         (any(hazard) || (divides(x, y, trunc_div(x, y), trunc_mod(x, y), Wide{x} < 0) &&
                                          divides(x, y, floor_div(x, y), floor_mod(x, y), Wide{y} < 0)));
      if (!right) FAIL(+x, " and ", +y);
    }
  }
}

TEST_CASE("floats divide as in Python") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(floor_div(1.0, 0.1) == 9);
  CHECK(trunc_div(1.0, 0.1) == 10);
  CHECK(floor_div(-1.0, infinity) == -1);
  CHECK(floor_mod(-1.0, infinity) == infinity);
  CHECK(floor_mod(-1e-20, 1.0) == 1);
  CHECK(trunc_mod(1e10F, 3.0F) == 1);
  CHECK(std::signbit(floor_mod(4.0, -2.0)));
  CHECK(std::signbit(trunc_mod(-4.0, 2.0)));
  CHECK(std::signbit(floor_div(0.0, -2.0)));
}

}  // namespace
}  // namespace opsem::test::rules_divide
