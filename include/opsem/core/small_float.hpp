// The floating-point types narrower than float. They store and convert; arithmetic happens in float.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/bits.hpp"

namespace opsem {

/// A sign, an exponent and a mantissa, with subnormals. Without `HasInfinity` the top exponent holds numbers
/// too, and only the all-ones pattern is NaN.
template <int ExponentBits, int MantissaBits, bool HasInfinity>
class SmallFloat {
 public:
  using Bits = std::conditional_t<(ExponentBits + MantissaBits > 7), std::uint16_t, std::uint8_t>;

  SmallFloat() = default;

  /// Rounds once, ties to even. Too large a value becomes infinity, or NaN in a type that has none.
  OPSEM_INLINE explicit SmallFloat(double value) {
    const auto wide = detail::bit_cast<std::uint64_t>(value);
    const std::uint64_t sign = (wide >> 63) * sign_bit;
    bits_ = static_cast<Bits>(sign | encode_magnitude(wide & ~(std::uint64_t{1} << 63)));
  }

  /// Exact.
  OPSEM_INLINE explicit operator float() const {
    const float magnitude = decode_magnitude(bits_ & (sign_bit - 1));
    return (bits_ & sign_bit) != 0 ? -magnitude : magnitude;
  }
  OPSEM_INLINE explicit operator double() const { return static_cast<float>(*this); }

  OPSEM_INLINE static SmallFloat from_bits(Bits bits) { return detail::bit_cast<SmallFloat>(bits); }
  OPSEM_INLINE static SmallFloat largest() { return from_bits(largest_code); }
  OPSEM_INLINE Bits bits() const { return bits_; }

 private:
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr std::uint32_t sign_bit = 1U << (ExponentBits + MantissaBits);
  static constexpr std::uint32_t least_normal_code = 1U << MantissaBits;
  static constexpr std::uint32_t overflow_code = sign_bit - (HasInfinity ? least_normal_code : 1);
  static constexpr std::uint32_t largest_code = overflow_code - 1;
  static constexpr std::uint32_t nan_code = overflow_code | (least_normal_code >> 1);

  OPSEM_INLINE static double power_of_two(int exponent) {
    return detail::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
  }

  OPSEM_INLINE static std::uint64_t encode_magnitude(std::uint64_t wide) {
    if (wide > std::uint64_t{0x7FF} << 52) return nan_code;
    if (const auto magnitude = detail::bit_cast<double>(wide); magnitude < power_of_two(1 - bias)) {
      // The last place of this sum is one subnormal step, so the addition does the rounding.
      const double anchor = power_of_two(1 - bias - MantissaBits + 52);
      return detail::bit_cast<std::uint64_t>(magnitude + anchor) - detail::bit_cast<std::uint64_t>(anchor);
    }
    constexpr int dropped = 52 - MantissaBits;
    const std::uint64_t rebiased = wide - (std::uint64_t{1023 - bias} << 52);
    const std::uint64_t just_under_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    const std::uint64_t code = (rebiased + just_under_half + ((rebiased >> dropped) & 1)) >> dropped;
    return code > largest_code ? overflow_code : code;
  }

  OPSEM_INLINE static float decode_magnitude(std::uint32_t code) {
    if (code < least_normal_code) return static_cast<float>(code * power_of_two(1 - bias - MantissaBits));
    if (code <= largest_code) {
      return detail::bit_cast<float>((code << (23 - MantissaBits)) + (std::uint32_t{127 - bias} << 23));
    }
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    return HasInfinity && code == overflow_code ? infinity : nan;
  }

  Bits bits_;
};

using float16 = SmallFloat<5, 10, true>;
using bfloat16 = SmallFloat<8, 7, true>;
using float8_e4m3fn = SmallFloat<4, 3, false>;
using float8_e5m2 = SmallFloat<5, 2, true>;

}  // namespace opsem
