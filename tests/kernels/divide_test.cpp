// Integer division beside a multiple of the divisor, where an estimate that is off would show.
#include "opsem/rules/divide.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/frameworks/compiled.hpp"

#include "support/values.hpp"

namespace opsem::test::kernels_divide {
namespace {

template <class T>
T of_any_length(Random& random) {
  return static_cast<T>(random_value<T>(random, Spread::any_bits) >> random() % (8 * sizeof(T)));
}

template <class T>
std::vector<T> hard_dividends(Random& random, T divisor) {
  constexpr T lowest = std::numeric_limits<T>::min();
  constexpr T highest = std::numeric_limits<T>::max();
  std::vector<T> dividends;
  for (std::size_t round = 0; round < 16; ++round) {
    const T near = round == 0 ? lowest : round == 1 ? highest : of_any_length<T>(random);
    const auto multiple = static_cast<std::uint64_t>(near - trunc_mod(near, divisor));
    dividends.insert(dividends.end(),
                     {near, cast<T>(multiple - 1), cast<T>(multiple), cast<T>(multiple + 1)});
  }
  return dividends;
}

template <class Rule, class T>
void compare(const std::vector<T>& dividends, T divisor) {
  std::vector<T> want = dividends;
  for (T& value : want) value = Rule::apply(value, divisor);
  const std::vector<T> divisors(repeated_copies, divisor);
  const Loop loop = compiled::find_loop({Rule::name, dtype_of<T>, dtype_of<T>});
  for (const std::size_t step : {0U, 1U}) {
    std::vector<T> got(want.size());
    loop({{{dividends.data()}, {divisors.data(), step}}, got.data(), got.size()});
    REQUIRE_MESSAGE(got == want, Rule::name.data(), " by ", divisor);
  }
}

TEST_SUITE("per instruction set") {
  TEST_CASE_TEMPLATE("division beside a multiple", T, std::int32_t, std::int64_t, std::uint64_t) {
    Random random(8);
    std::vector<T> divisors = edge_values<T>();
    for (int round = 0; round < 4000; ++round) divisors.push_back(of_any_length<T>(random));
    for (const T divisor : divisors) {
      const std::vector<T> dividends = hard_dividends(random, divisor);
      compare<rules::TruncDiv>(dividends, divisor);
      compare<rules::FloorDiv>(dividends, divisor);
      compare<rules::TruncMod>(dividends, divisor);
      compare<rules::FloorMod>(dividends, divisor);
    }
  }
}

}  // namespace
}  // namespace opsem::test::kernels_divide
