#include "opsem/rules/window.hpp"

#include <cstdint>

#include <doctest/doctest.h>

namespace opsem::test {
namespace {

static_assert(padded_same({5, 2, 2}).count == 3 && padded_same({5, 2, 2}).before == 0);
static_assert(padded_same({5, 2, 2}, OddPadding::before).before == 1);
static_assert(same_padding({6, 1, 3}) == -2 && padded_same({6, 1, 3}).count == 2);

TEST_CASE("the count is that of the windows that end within the padding") {
  // Its digits are a length below 8, and five numbers below 3.
  for (std::int64_t code = 0; code < 1944; ++code) {
    const std::int64_t after = code / 648;
    const Window window =
        padded_by({code % 8, code / 8 % 3 + 1, code / 24 % 3 + 1, code / 72 % 3 + 1}, code / 216 % 3, after);
    std::int64_t fitting = 0;
    while (position_in(window, fitting, window.taps - 1) < window.input + after) ++fitting;
    REQUIRE((window.count > 0 ? window.count : 0) == fitting);
  }
}

}  // namespace
}  // namespace opsem::test
