// The requantization loops against the scalar rule, for every value of the scheme type.
#include "opsem/kernels/requantize.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/frameworks/compiled.hpp"

#include "support/values.hpp"

namespace opsem::test::kernels_requantize {
namespace {

std::vector<RequantScheme> all_schemes() {
  using Format = MultiplierFormat;
  std::vector<RequantScheme> all;
  for (const auto format :
       {Format::q31, Format::q31_capped, Format::q15, Format::q15_narrowing, Format::q8, Format::float32}) {
    for (const auto roundings : {Roundings::once, Roundings::twice}) {
      for (const auto rounding :
           {Rounding::half_even, Rounding::half_away, Rounding::half_up, Rounding::toward_zero}) {
        all.push_back({ScaleComposition::float64, format, roundings, rounding});
      }
    }
  }
  for (RequantScheme scheme : {schemes::float32, schemes::double_rounding}) {
    for (const auto zero_point : {ZeroPoint::after_rounding, ZeroPoint::before_rounding}) {
      for (const auto overflow :
           {Overflow::saturates, Overflow::saturates_symmetrically, Overflow::saturates_in_float,
            Overflow::lowest_beyond_int32, Overflow::wraps}) {
        scheme.zero_point = zero_point;
        scheme.overflow = overflow;
        all.push_back(scheme);
      }
    }
  }
  return all;
}

double random_multiplier(Random& random) {
  const double fraction = static_cast<double>(random() >> 11) * 0x1p-53;
  // Just under 2, the high product leaves no room for an addend.
  const double nearly_two = 2 - std::ldexp(fraction, -static_cast<int>(between(random, 8, 30)));
  const double mantissa = random() % 3 == 0 ? 1 : random() % 4 == 0 ? nearly_two : 1 + fraction;
  const std::int64_t exponent = random() % 2 == 0 ? between(random, -12, 1) : between(random, -36, 40);
  return std::ldexp(mantissa, static_cast<int>(exponent));
}

std::int32_t hard_accumulator(Random& random, double multiplier, const OutputRange& range) {
  if (random() % 4 == 0) return random_value<std::int32_t>(random, Spread::any_bits);
  if (random() % 16 == 0) return random() % 2 == 0 ? INT32_MIN : INT32_MAX;
  const double tie =
      static_cast<double>(between(random, range.lowest - 2, range.highest + 2) - range.zero_point) + 0.5;
  return cast<std::int32_t>(tie / multiplier + static_cast<double>(between(random, -1, 1)));
}

/// The accumulators' rows overlap, one element apart.
template <class Out>
void compare_rows(detail::RequantState state, LoopArgs args, const std::vector<Multiplier>& multipliers) {
  const auto rows = static_cast<std::size_t>(state.rows);
  const std::size_t pitch = args.count + 3;
  std::vector<Out> want(rows * pitch);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < args.count; ++column) {
      const auto accumulator = detail::read<std::int32_t>(args.inputs[0], row + column);
      want[row * pitch + column] =
          requantize<Out>(state.scheme, accumulator, multipliers[column], state.range);
    }
  }
  std::vector<Out> got(want.size());
  state.input_pitch = 4;
  state.output_pitch = static_cast<std::int64_t>(pitch * sizeof(Out));
  args.output = got.data();
  args.state = &state;
  compiled::find_loop({"requantize", DType::int32, dtype_of<Out>})(args);
  REQUIRE(got == want);
}

template <class Out>
void compare(Random& random, const RequantScheme& scheme, std::size_t count, bool per_channel) {
  OutputRange range = full_range(dtype_of<Out>);
  const auto within = [&] { return static_cast<std::int32_t>(between(random, range.lowest, range.highest)); };
  range.zero_point = within();
  if (random() % 2 == 0) range.lowest = within();
  if (random() % 2 == 0) range.highest = within();

  std::vector<std::int32_t> accumulators;
  std::vector<std::int32_t> words;
  std::vector<std::int32_t> shifts;
  std::vector<Out> want;
  double real = random_multiplier(random);
  Multiplier multiplier;
  std::vector<Multiplier> multipliers;
  for (std::size_t index = 0; index < count + repeated_copies; ++index) {
    if (per_channel) real = random_multiplier(random);
    multiplier = encode_multiplier(scheme.format, real).value_or(Multiplier{});
    multipliers.push_back(multiplier);
    accumulators.push_back(hard_accumulator(random, real, range));
    words.push_back(detail::multiplier_word(scheme, multiplier));
    shifts.push_back(multiplier.shift);
    want.push_back(index < count ? requantize<Out>(scheme, accumulators.back(), multiplier, range) : Out{0});
  }

  std::vector<Out> got(want.size());
  detail::RequantState state = {scheme, range};
  const std::size_t step = per_channel ? 1 : 0;
  const LoopArgs args = {
      {{accumulators.data()}, {words.data(), step}, {shifts.data(), step}}, got.data(), count, &state};
  compiled::find_loop({"requantize", DType::int32, dtype_of<Out>})(args);
  REQUIRE(got == want);
  state.rows = between(random, 2, 9);
  if (count < 40) compare_rows<Out>(state, args, multipliers);
  if (per_channel) return;
  got.assign(got.size(), 0);
  requantize(scheme, accumulators.data(), got.data(), count, multiplier, range);
  REQUIRE(got == want);
}

TEST_SUITE("per instruction set") {
  TEST_CASE("requantization in turn, with a bias") {
    Random random(5);
    const auto any_float = [&](Spread spread) { return random_value<float>(random, spread); };
    for (int round = 0; round < 2000; ++round) {
      detail::RequantState state = {schemes::onednn, full_range(DType::int8, round % 7), nullptr,
                                    1 + round % 5};
      if (round % 2 == 0) state.scheme.composition = ScaleComposition::in_turn_dividing;
      state.before = any_float(Spread::small) / 3;
      state.after = any_float(round % 8 < 6 ? Spread::small : Spread::any_bits) / 7;
      std::vector<std::int32_t> accumulators;
      std::vector<float> factors;
      std::vector<float> biases;
      std::vector<Multiplier> multipliers;
      for (int column = 0; column < 80; ++column) {
        accumulators.push_back(random_value<std::int32_t>(random, Spread::small));
        factors.push_back(any_float(Spread::small) * 3);
        biases.push_back(any_float(column % 8 < 7 ? Spread::small : Spread::any_bits));
        multipliers.push_back({0, 0, factors.back(), biases.back(), state.before, state.after});
      }
      compare_rows<std::int8_t>(
          state, {{{accumulators.data()}, {factors.data()}, {biases.data()}}, nullptr, 75}, multipliers);
    }
  }

  TEST_CASE_TEMPLATE("requantization", Out, std::int8_t, std::uint8_t, std::int16_t) {
    Random random(4);
    for (const RequantScheme& scheme : all_schemes()) {
      for (std::size_t count = 0; count < 200; ++count) {
        compare<Out>(random, scheme, count, false);
        compare<Out>(random, scheme, count, true);
      }
    }
  }
}

}  // namespace
}  // namespace opsem::test::kernels_requantize
