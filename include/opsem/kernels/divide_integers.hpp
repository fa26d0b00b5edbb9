// The vector forms of integer division that go beyond dividing as floats. Each gives the quotient or the
// remainder, truncated or floored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/kernels/loop.hpp"
#include "opsem/simd/lanes.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// int32 in float32 lanes, which divide three times as fast as doubles. A rough quotient leaves a rest that
/// either fits the mantissa, or is so much less than the divisor that only its sign counts.
template <bool Floors, bool GivesRemainder>
class TwoStepDivision {
 public:
  /// False, with nothing written, for a zero divisor and for a quotient near 2^31, such as MIN / -1.
  template <std::size_t Registers>
  static bool apply(const void* dividends, const void* divisors, void* output) {
    TwoStepDivision all[Registers];
    unroll<Registers>([&](std::int64_t at) {
      all[at].estimate(simd::load<std::int32_t>(static_cast<const char*>(dividends) + at * bytes),
                       simd::load<std::int32_t>(static_cast<const char*>(divisors) + at * bytes));
    });
    simd::Floats::batch_bool_type fits(true);
    unroll<Registers>([&](std::int64_t at) { fits = fits & all[at].take_rough_quotient(); });
    if (!xsimd::all(fits)) return false;
    unroll<Registers>(
        [&](std::int64_t at) { simd::store(static_cast<char*>(output) + at * bytes, all[at].finish()); });
    return true;
  }

 private:
  static constexpr std::int64_t bytes = sizeof(simd::Ints);

  void estimate(simd::Ints x, simd::Ints y) {
    x_ = x;
    y_ = y;
    estimate_ = xsimd::batch_cast<float>(x) * simd::rough_reciprocal(xsimd::batch_cast<float>(y));
  }

  auto take_rough_quotient() {
    rough_ = simd::round_to_ints(estimate_);
    rest_ = x_ - simd::multiply_low(rough_, y_);
    return xsimd::abs(estimate_) < simd::Floats(0x1p31F - 0x1p21F);
  }

  simd::Ints finish() const {
    const simd::Floats share = simd::divide(xsimd::batch_cast<float>(rest_), xsimd::batch_cast<float>(y_));
    // A negative quotient is truncated by rounding up, which is the floor in a mirror.
    const simd::Floats mirror = Floors ? simd::Floats(0) : simd::sign_bit(simd::reinterpret<float>(x_ ^ y_));
    const simd::Ints more = simd::round_to_ints(simd::floor(share ^ mirror) ^ mirror);
    return GivesRemainder ? rest_ - simd::multiply_low(more, y_) : rough_ + more;
  }

  simd::Ints x_;
  simd::Ints y_;
  simd::Floats estimate_;
  simd::Ints rough_;
  simd::Ints rest_;
};

/// Multiplies int32 by the divisor's reciprocal in fixed point, as Granlund and Montgomery do. Returns how
/// many elements it took: the whole batches, or none for a divisor of -1, 0 or 1.
template <bool Floors, bool GivesRemainder>
OPSEM_NOINLINE OPSEM_FLATTEN std::size_t divide_by_one_value(const void* dividends, std::int32_t divisor,
                                                             void* output, std::size_t count) {
  const auto magnitude = static_cast<std::uint64_t>(divisor < 0 ? -std::int64_t{divisor} : divisor);
  if (magnitude < 2) return 0;
  int bits = 0;
  while (std::uint64_t{2} << bits < magnitude) ++bits;
  const simd::SharedCount shift(bits);
  // It is too large by at most 1, which cannot carry a dividend of up to 2^31 past the next quotient.
  const simd::Ints reciprocal(static_cast<std::int32_t>((std::uint64_t{1} << (32 + bits)) / magnitude + 1));

  const auto quotient_of = [&](simd::Ints x, bool negates) {
    const simd::Ints zero(0);
    if constexpr (Floors) {
      // The complement of a negative dividend is not negative, and its quotient is the floor's complement.
      const simd::Ints negative = (negates ? (zero - x) & ~x : x) >> 31;
      const simd::Ints folded = (negates ? zero - x : x) ^ negative;
      return simd::shift_right(simd::multiply_unsigned_high(folded, reciprocal), shift) ^ negative;
    } else {
      const simd::Ints negative = x >> 31;
      const simd::Ints high = simd::multiply_unsigned_high(x, reciprocal) - (negative & reciprocal);
      return negates ? negative - simd::shift_right(high, shift) : simd::shift_right(high, shift) - negative;
    }
  };
  const std::size_t end = count - count % simd::Ints::size;
  const auto run = [&](bool negates) {
    for (std::size_t byte = 0; byte < 4 * end; byte += sizeof(simd::Ints)) {
      const simd::Ints x = simd::load<std::int32_t>(static_cast<const char*>(dividends) + byte);
      const simd::Ints quotient = quotient_of(x, negates);
      simd::store(static_cast<char*>(output) + byte,
                  GivesRemainder ? x - simd::multiply_low(quotient, simd::Ints(divisor)) : quotient);
    }
  };
  divisor < 0 ? run(true) : run(false);
  return end;
}

/// 64-bit integers of any size. Two estimates in doubles, each a little short, bring the remainder within one
/// divisor of its range.
template <class T, bool Floors, bool GivesRemainder>
class LongDivision {
  // Each step waits long for the one before, so it is taken for several registers together.
  static constexpr std::size_t registers = 8;

 public:
  static constexpr std::size_t width = registers * simd::Doubles::size;

  /// False for a zero divisor and for MIN / -1.
  OPSEM_NOINLINE OPSEM_FLATTEN static bool apply(const void* dividends, const void* divisors, T* results) {
    Progress all[registers];
    for (std::size_t index = 0; index < registers; ++index) {
      auto& [divisor, rest, quotient, reciprocal] = all[index];
      divisor = magnitude_of(load_element<Words>(divisors, index));
      rest = magnitude_of(load_element<Words>(dividends, index));
      // The four roundings on the way to an estimate add less than this takes away.
      reciprocal = simd::divide(simd::Doubles(1 - 0x1p-50), to_doubles(divisor));
    }
    for (auto& [divisor, rest, quotient, reciprocal] : all) {
      quotient = whole_part(to_doubles(rest) * (reciprocal * 0x1p-16)) << 16;
      rest -= quotient * divisor;
    }
    for (auto& [divisor, rest, quotient, reciprocal] : all) {
      const Words more = whole_part(to_doubles(rest) * reciprocal);
      quotient += more;
      rest -= more * divisor;
    }
    Words hazards = {};
    for (std::size_t index = 0; index < registers; ++index) {
      const auto x = load_element<Words>(dividends, index);
      store_element(results, index, finish(all[index], x, load_element<Words>(divisors, index), hazards));
    }
    std::uint64_t any_lane = 0;
    for (std::size_t lane = 0; lane < simd::Doubles::size; ++lane) any_lane |= hazards[lane];
    return any_lane >> 63 == 0;
  }

 private:
  using Words = Lanes<std::uint64_t, simd::Doubles::size>;

  /// Of the magnitudes.
  struct Progress {
    Words divisor;
    Words rest;
    Words quotient;
    simd::Doubles reciprocal;
  };

  static constexpr std::uint64_t low_anchor = std::uint64_t{1023 + 52} << 52;
  static constexpr std::uint64_t high_anchor = std::uint64_t{1023 + 84} << 52;

  static Words sign_of(Words x) { return std::is_signed_v<T> ? 0 - (x >> 63) : Words{}; }
  static Words with_sign(Words x, Words sign) { return (x ^ sign) - sign; }
  static Words magnitude_of(Words x) { return with_sign(x, sign_of(x)); }

  /// Sets a lane's top bit in `hazards` if it has one.
  static Words finish(const Progress& so_far, Words x, Words y, Words& hazards) {
    const auto one_more = bit_cast<Words>(so_far.rest >= so_far.divisor);
    const Words quotient = so_far.quotient - one_more;
    const Words rest = so_far.rest - (one_more & so_far.divisor);
    const Words signs_differ = sign_of(x ^ y);
    hazards |= bit_cast<Words>(y == 0) | (std::is_signed_v<T> ? quotient & ~signs_differ : Words{});
    const Words steps_down = Floors ? signs_differ & bit_cast<Words>(rest != 0) : Words{};
    return GivesRemainder ? with_sign(rest, sign_of(x)) + (steps_down & y)
                          : with_sign(quotient, signs_differ) + steps_down;
  }

  /// Each half is put in a mantissa, and only their sum rounds.
  static simd::Doubles to_doubles(Words words) {
    const Words high = (words >> 32) | high_anchor;
    const Words low = (words & 0xFFFFFFFF) | low_anchor;
    return (simd::load<double>(&high) - (0x1p84 + 0x1p52)) + simd::load<double>(&low);
  }

  /// Of lanes from 0 to 2^52.
  static Words whole_part(simd::Doubles lanes) {
    const simd::Doubles anchored = simd::floor(lanes) + 0x1p52;
    return load_element<Words>(&anchored) - low_anchor;
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

#endif
