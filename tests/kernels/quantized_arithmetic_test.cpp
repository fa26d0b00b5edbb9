// The vector forms of the prepared rules against the rules themselves.
#include "opsem/rules/quantized_arithmetic.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/frameworks/compiled.hpp"
#include "opsem/kernels/table.hpp"
#include "opsem/rules/dequantize.hpp"

#include "support/values.hpp"

namespace opsem::test::kernels_quantized_arithmetic {
namespace {

QuantizedOperands random_operands(Random& random, DType dtype, const RequantScheme& scheme) {
  const auto scale = [&](int lowest, int highest) {
    const auto mantissa = static_cast<float>(random() % 2 == 0 ? 1024 : between(random, 1024, 2047));
    return std::ldexp(mantissa, static_cast<int>(between(random, lowest, highest)) - 10);
  };
  const auto zero_point = [&] {
    return dtype == DType::int16 ? 0 : detail::wrap_to(dtype, static_cast<std::int32_t>(random()));
  };
  return {dtype,
          {scale(-4, 0), zero_point()},
          {scale(-4, 0), zero_point()},
          scale(-6, 5),
          full_range(dtype, zero_point()),
          scheme,
          random() % 2 == 0 ? 1 : -1};
}

/// On all pairs of an 8-bit type, or as many of int16.
template <class Rule>
void compare(Random& random, DType dtype, const RequantScheme& scheme) {
  QuantizedOperands operands = random_operands(random, dtype, scheme);
  std::vector<std::int32_t> x;
  std::vector<std::int32_t> y;
  for (std::int32_t pair = 0; pair < 65536 + 5; ++pair) {
    x.push_back(detail::wrap_to(dtype, pair));
    y.push_back(detail::wrap_to(dtype, dtype == DType::int16
                                           ? random_value<std::int16_t>(random, Spread::every_magnitude)
                                           : pair >> 8));
  }
  std::vector<std::int32_t> got(x.size());
  compiled::find_loop({Rule::name, DType::int32, DType::int32})(
      {{{x.data()}, {y.data()}}, got.data(), x.size(), &operands});
  if (dtype != DType::int16) {
    std::vector<std::uint8_t> bytes(x.begin(), x.end());
    const std::vector<std::uint8_t> others(y.begin(), y.end());
    compiled::find_loop({Rule::name, dtype, dtype})(
        {{{bytes.data()}, {others.data()}}, bytes.data(), bytes.size(), &operands});
    CHECK(bytes == std::vector<std::uint8_t>(got.begin(), got.end()));
  }
  const auto rule = Rule::prepare(operands);
  for (std::size_t index = 0; index < x.size(); ++index) {
    const std::int32_t want = detail::as_outcome(rule(x[index], y[index])).value;
    if (got[index] != want)
      FAIL(Rule::name, " of ", x[index], " and ", y[index], ": got ", got[index], ", want ", want);
  }
}

TEST_SUITE("per instruction set") {
  TEST_CASE("quantized sums and products") {
    RequantScheme early_zero_point = schemes::float32;
    early_zero_point.zero_point = ZeroPoint::before_rounding;
    Random random(8);
    for (int round = 0; round < 10; ++round) {
      for (const DType dtype : {DType::int8, DType::uint8, DType::int16}) {
        compare<rules::RescaledSum>(random, dtype, schemes::double_rounding);
        compare<rules::FixedPointSum>(random, dtype, {});
        for (const RequantScheme& scheme :
             {schemes::double_rounding, schemes::single_rounding, schemes::float32, early_zero_point}) {
          compare<rules::RescaledProduct>(random, dtype, scheme);
        }
      }
    }
  }

  TEST_CASE("dequantization") {
    std::vector<float> stored;
    for (int value = INT16_MIN; value <= INT16_MAX - 3; ++value) stored.push_back(static_cast<float>(value));
    const std::vector<float> scale(repeated_copies, 0.1F);
    const std::vector<float> zero_point(repeated_copies, -7);
    std::vector<float> got(stored.size());
    compiled::find_loop({"dequantize", DType::float32, DType::float32})(
        {{{stored.data()}, {scale.data(), 0}, {zero_point.data(), 0}}, got.data(), got.size()});
    for (float& value : stored) value = dequantize(static_cast<std::int32_t>(value), 0.1F, -7);
    CHECK(got == stored);
  }
}

TEST_CASE("a table is indexed by the stored byte") {
  ByteTable<std::int8_t> table = {};
  table[1] = 10;
  table[255] = -10;
  std::vector<std::int8_t> values = {1, -1, 0};
  look_up(table, values.data(), values.data(), values.size());
  CHECK(values == std::vector<std::int8_t>{10, -10, 0});
}

}  // namespace
}  // namespace opsem::test::kernels_quantized_arithmetic
