// Loads elements of any arithmetic type into float or double lanes, exactly, and stores them back.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/element.hpp"
#include "opsem/simd/primitives.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

/// The narrowest lanes that hold a T.
template <class T>
using LaneOf = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

/// Drops the low bits of a float's pattern, ties to even.
template <int Dropped>
Ints round_off_bits(Ints bits) {
  return (bits + Ints((1 << (Dropped - 1)) - 1) + ((bits >> Dropped) & Ints(1))) >> Dropped;
}

inline Floats load_bfloat16(const void* data) {
  return reinterpret<float>(load_widened<std::uint16_t>(data) << 16);
}

inline void store_bfloat16(void* data, Floats lanes) {
  // Rounding could carry out of a NaN's payload.
  const auto is_number = xsimd::abs(lanes) <= Floats(std::numeric_limits<float>::infinity());
  const Floats clean = xsimd::select(is_number, lanes, Floats(std::numeric_limits<float>::quiet_NaN()));
  store_narrowed<std::int16_t>(data, round_off_bits<16>(reinterpret<std::int32_t>(clean)));
}

#ifndef OPSEM_SIMD_HAS_FLOAT16
// The two exponent biases differ by 112, and the mantissas by 13 bits.
inline Floats load_float16(const void* data) {
  const Ints bits = load_widened<std::uint16_t>(data);
  const Floats magnitude = reinterpret<float>((bits & Ints(0x7FFF)) << 13) * 0x1p112F;
  const Floats infinity(std::numeric_limits<float>::infinity());
  return xsimd::select(magnitude < Floats(0x1p16F), magnitude, magnitude | infinity) |
         sign_bit(reinterpret<float>(bits << 16));
}

inline void store_float16(void* data, Floats lanes) {
  const Floats magnitude = xsimd::abs(lanes);
  const Ints bits = reinterpret<std::int32_t>(magnitude);
  const auto below = [&](float bound) { return bits < Ints(bit_cast<std::int32_t>(bound)); };
  const Ints subnormal = round_to_ints(magnitude * 0x1p24F);
  const Ints finite = xsimd::select(below(0x1p-14F), subnormal, round_off_bits<13>(bits - Ints(112 << 23)));
  const Ints not_finite = xsimd::select(bits > Ints(0x7F800000), Ints(0x7E00), Ints(0x7C00));
  const Ints sign = (reinterpret<std::int32_t>(lanes) >> 16) & Ints(-0x8000);
  store_narrowed<std::int16_t>(data, xsimd::select(below(0x1p16F), finite, not_finite) | sign);
}
#endif

/// Adding this to an integer below 2^51 leaves the integer in the low bits of the sum.
inline constexpr double int64_anchor = 0x1.8p52;

/// A 64-bit integer of 2^51 or more in magnitude loads as NaN.
template <class F, class T>
Batch<F> load_as(const void* data) {
  if constexpr (std::is_same_v<T, F>) {
    return load<F>(data);
  } else if constexpr (std::is_same_v<T, float>) {
    return load_float_as_doubles(data);
  } else if constexpr (std::is_same_v<T, float16>) {
    return load_float16(data);
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    return load_bfloat16(data);
  } else if constexpr (sizeof(T) <= 2) {
    return xsimd::batch_cast<float>(load_widened<T>(data));
  } else if constexpr (sizeof(T) == 4) {
    const Doubles lanes = load_int32_as_doubles(data);
    return std::is_signed_v<T> ? lanes : xsimd::select(lanes < Doubles(0), lanes + 0x1p32, lanes);
  } else {
    const Batch<std::int64_t> anchor_bits(bit_cast<std::int64_t>(int64_anchor));
    const Doubles lanes = reinterpret<double>(load<std::int64_t>(data) + anchor_bits) - int64_anchor;
    const auto in_range = (lanes > Doubles(std::is_signed_v<T> ? -0x1p51 : -1)) & (lanes < Doubles(0x1p51));
    return xsimd::select(in_range, lanes, Doubles(std::numeric_limits<double>::quiet_NaN()));
  }
}

/// Floats are rounded. For an integer T, each lane is an integer that `load_as` could have given.
template <class T, class F>
void store_as(void* data, Batch<F> lanes) {
  if constexpr (std::is_same_v<T, F>) {
    store(data, lanes);
  } else if constexpr (std::is_same_v<T, float>) {
    store_doubles_as_float(data, lanes);
  } else if constexpr (std::is_same_v<T, float16>) {
    store_float16(data, lanes);
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    store_bfloat16(data, lanes);
  } else if constexpr (sizeof(T) <= 2) {
    store_narrowed<T>(data, round_to_ints(lanes));
  } else if constexpr (sizeof(T) == 4) {
    if constexpr (std::is_unsigned_v<T>)
      lanes = xsimd::select(lanes < Doubles(0x1p31), lanes, lanes - 0x1p32);
    store_doubles_as_int32(data, lanes);
  } else {
    const Batch<std::int64_t> anchor_bits(bit_cast<std::int64_t>(int64_anchor));
    store(data, reinterpret<std::int64_t>(lanes + int64_anchor) - anchor_bits);
  }
}

/// The lanes as they would be after a store to T and a load.
template <class T>
Floats rounded_to(Floats lanes) {
  T stored[Floats::size];
  store_as<T>(stored, lanes);
  return load_as<float, T>(stored);
}

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
