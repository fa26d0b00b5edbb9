#include "opsem/core/small_float.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

#include <doctest/doctest.h>

#include "opsem/core/nibble.hpp"

namespace opsem::test::core_small_float {
namespace {

template <class T, int MantissaBits, int Bias, unsigned LargestCode>
struct Format {
  using Type = T;
  static constexpr unsigned largest_code = LargestCode;

  /// From the format's definition. One past the largest code gives the value that would come next.
  static double value_of(unsigned code) {
    const int exponent = static_cast<int>(code >> MantissaBits);
    const unsigned mantissa = code & ((1U << MantissaBits) - 1);
    return exponent == 0 ? std::ldexp(mantissa, 1 - Bias - MantissaBits)
                         : std::ldexp(mantissa + (1U << MantissaBits), exponent - Bias - MantissaBits);
  }
};

using Half = Format<float16, 10, 15, 0x7BFF>;
using Brain = Format<bfloat16, 7, 127, 0x7F7F>;
using E4M3 = Format<float8_e4m3fn, 3, 7, 0x7E>;
using E5M2 = Format<float8_e5m2, 2, 15, 0x7B>;

TEST_CASE_TEMPLATE("every code decodes exactly, and every midpoint rounds to even", F, Half, Brain, E4M3,
                   E5M2) {
  using T = typename F::Type;
  constexpr unsigned sign = 1U << (8 * sizeof(T) - 1);
  for (unsigned code = 0; code <= F::largest_code; ++code) {
    const double value = F::value_of(code);
    const double midpoint = (value + F::value_of(code + 1)) / 2;
    const bool right = static_cast<double>(T::from_bits(static_cast<typename T::Bits>(code))) == value &&
                       T(value).bits() == code && T(-value).bits() == (code | sign) &&
                       T(std::nextafter(midpoint, 0)).bits() == code &&
                       T(midpoint).bits() == code + code % 2 &&
                       T(std::nextafter(midpoint, 2 * midpoint)).bits() == code + 1;
    REQUIRE_MESSAGE(right, "code ", code);
  }
}

TEST_CASE("what overflows becomes infinity, or NaN in a type without one") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(static_cast<double>(float16(-1e9)) == -infinity);
  CHECK(static_cast<double>(bfloat16(1e300)) == infinity);
  CHECK(static_cast<double>(float8_e5m2(infinity)) == infinity);
  CHECK(std::isnan(static_cast<double>(float8_e4m3fn(infinity))));
  CHECK(std::isnan(static_cast<double>(float16(std::numeric_limits<double>::quiet_NaN()))));
}

TEST_CASE("a nibble keeps its low four bits") {
  CHECK(static_cast<int>(int4(7)) == 7);
  CHECK(static_cast<int>(int4(8)) == -8);
  CHECK(static_cast<int>(uint4(-1)) == 15);
}

}  // namespace
}  // namespace opsem::test::core_small_float
