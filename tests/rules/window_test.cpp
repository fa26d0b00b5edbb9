#include "opsem/rules/window.hpp"

#include <cmath>
#include <cstdint>

#include <doctest/doctest.h>

namespace opsem::test::rules_window {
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

static_assert(split_padding(-2).before == -1 && split_padding(3, OddPadding::before).after == 1);

// Length 3, window 2, stride 2 and a cell of padding at each end: a third window would start in the padding.
static_assert(window_count({3, 2, 2}, {1, 1}, WindowRounding::ceil) == 3);
static_assert(window_count({3, 2, 2}, {1, 1}, WindowRounding::ceil_starting_inside) == 2);

/// Calls `check(window, after)` for each length below 8 and each small kernel, stride, dilation and padding.
template <class Check>
void for_small_windows(const Check& check) {
  for (std::int64_t code = 0; code < 3456; ++code)
    check(Window{code % 8, code / 8 % 4 + 1, code / 32 % 4 + 1, code / 128 % 3 + 1, code / 384 % 3},
          code / 1152);
}

TEST_CASE("each rounding is its formula in real numbers") {
  for_small_windows([](const Window& window, std::int64_t after) {
    const auto real = [](std::int64_t value) { return static_cast<double>(value); };
    const auto count = [&](WindowRounding rounding) {
      return real(window_count(window, {window.before, after}, rounding));
    };
    const double stride = real(window.stride);
    const double room = real(window.input + window.before + after - (window.taps - 1) * window.dilation - 1);
    const double up = std::ceil(room / stride) + 1;
    const bool starts_beyond = (up - 1) * stride - real(window.before) >= real(window.input);
    REQUIRE(count(WindowRounding::floor) == std::floor(room / stride) + 1);
    REQUIRE(count(WindowRounding::ceil) == up);
    REQUIRE(count(WindowRounding::ceil_starting_inside) == (starts_beyond ? up - 1 : up));
    REQUIRE(count(WindowRounding::truncated) == std::trunc(room / stride) + 1);
    REQUIRE(count(WindowRounding::truncated_sum) == std::trunc(room / stride + 1));
    REQUIRE(count(WindowRounding::truncated_ceil) == std::trunc((room + stride - 1) / stride) + 1);
  });
}

TEST_CASE("a divisor counts the taps one by one") {
  for_small_windows([](const Window& window, std::int64_t after) {
    for (std::int64_t index = 0; index < 12; ++index) {
      const WindowPart part = taps_within(window, index);
      std::int64_t inside = 0;
      std::int64_t padded = 0;
      for (std::int64_t tap = 0; tap < window.taps; ++tap) {
        const std::int64_t position = position_in(window, index, tap);
        REQUIRE((tap >= part.first && tap < part.end) == is_inside(window, position));
        inside += is_inside(window, position) ? 1 : 0;
        padded += position < window.input + after ? 1 : 0;
      }
      REQUIRE(average_divisor(window, index) == inside);
      REQUIRE(average_divisor(window, index, AverageDivisor::taps_within_padding, after) == padded);
      REQUIRE(average_divisor(window, index, AverageDivisor::all_taps) == window.taps);
    }
  });
}

TEST_CASE("an adaptive window holds each cell that its share of the axis touches") {
  for (std::int64_t code = 0; code < 1728; ++code) {
    const std::int64_t input = code % 12 + 1;
    const std::int64_t count = code / 12 % 12 + 1;
    const std::int64_t index = code / 144 % count;
    const WindowPart part = adaptive_window(input, count, index);
    for (std::int64_t cell = -1; cell <= input; ++cell) {
      const bool touches = (cell + 1) * count > index * input && cell * count < (index + 1) * input;
      REQUIRE((cell >= part.first && cell < part.end) == touches);
    }
  }
}

}  // namespace
}  // namespace opsem::test::rules_window
