// What the kernels need and xsimd lacks, or has with other results on some instruction set or version.
//
// Each instruction set's header defines:
//   load_widened<T>, store_narrowed<T>   8- and 16-bit integers as Ints; a stored lane must fit T
//   saturate_to_words, saturate_to_bytes  several Ints as one batch of int16, or of int8 or uint8
//   load_*_as_doubles, store_doubles_as_*
//   shift_left, shift_right              by a count for each lane, or by a SharedCount, which may be quicker
//   multiply_high(a, m, nudge)           (a * m + nudge) >> 31, exactly; m and nudge are not negative
//   multiply_unsigned_high(a, m)         the high half of the product of the lanes as uint32
//   round_to_ints                        ties to even; a lane must fit int32
//   rough_reciprocal                     within a factor of 1 + 2^-11; its bits depend on the CPU
// and, where it has the instructions, floor and trunc, fused_subtract_product, and the float16 conversions.
// This header adds the portable ones.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/unfused.hpp"
#include "opsem/simd/avx2.hpp"
#include "opsem/simd/avx512.hpp"
#include "opsem/simd/batch.hpp"
#include "opsem/simd/neon.hpp"
#include "opsem/simd/sse.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

#ifndef OPSEM_SIMD
inline constexpr const char* path_name = "scalar";
#else

template <class T>
Batch<T> load(const void* data) {
  return load_element<typename Batch<T>::register_type>(data);
}

template <class T>
void store(void* data, Batch<T> lanes) {
  store_element(data, 0, static_cast<typename Batch<T>::register_type>(lanes));
}

/// The IEEE quotient. On NEON, xsimd 8 divides floats by an estimate of the reciprocal.
template <class F>
Batch<F> divide(Batch<F> x, Batch<F> y) {
#ifdef OPSEM_SIMD_NEON
  if constexpr (std::is_same_v<F, float>) return vdivq_f32(x, y);
#endif
  return x / y;
}

/// Wraps. For SSE2, xsimd 8 multiplies each lane in C++, where only an unsigned product may overflow.
inline Ints multiply_low(Ints a, Ints b) {
  return reinterpret<std::int32_t>(reinterpret<std::uint32_t>(a) * reinterpret<std::uint32_t>(b));
}

/// Saturates each lane to T.
template <class T>
void store_clamped(void* data, Ints lanes) {
  const Ints lowest(std::numeric_limits<T>::lowest());
  const Ints highest(std::numeric_limits<T>::max());
  store_narrowed<T>(data, xsimd::min(xsimd::max(lanes, lowest), highest));
}

template <class F>
Batch<F> sign_bit(Batch<F> lanes) {
  return lanes & Batch<F>(F{-0.0});
}

template <class F>
Batch<F> negated(Batch<F> lanes) {
  return lanes ^ Batch<F>(F{-0.0});
}

template <class F>
Batch<F> with_sign_of(Batch<F> magnitude, Batch<F> sign) {
  return xsimd::abs(magnitude) | sign_bit(sign);
}

/// False if a lane is NaN.
template <class F>
bool all_below(Batch<F> lanes, F magnitude) {
  return xsimd::all(xsimd::abs(lanes) < Batch<F>(magnitude));
}

template <class F>
Batch<F> unfused_product(Batch<F> a, Batch<F> b) {
  return unfused(static_cast<typename Batch<F>::register_type>(a * b));
}

/// From here up, every value of the type is an integer.
template <class F>
inline constexpr F integral_from = 1 / std::numeric_limits<F>::epsilon();

#ifndef OPSEM_SIMD_HAS_ROUNDING
template <class F>
Batch<F> trunc(Batch<F> lanes) {
  const Batch<F> magnitude = xsimd::abs(lanes);
  const Batch<F> anchor(integral_from<F>);
  const Batch<F> nearest = (magnitude + anchor) - anchor;
  const Batch<F> truncated = xsimd::select(nearest > magnitude, nearest - F{1}, nearest);
  return xsimd::select(magnitude < anchor, truncated | sign_bit(lanes), lanes);
}

template <class F>
Batch<F> floor(Batch<F> lanes) {
  const Batch<F> truncated = trunc(lanes);
  return xsimd::select(truncated > lanes, truncated - F{1}, truncated);
}
#endif

/// x - quotient * y without rounding, where the quotient is trunc(x / y) and less than
/// `exact_quotient_limit`.
#ifdef OPSEM_SIMD_HAS_FMA
template <class F>
inline constexpr F exact_quotient_limit = integral_from<F>;

template <class F>
Batch<F> exact_residue(Batch<F> x, Batch<F> quotient, Batch<F> y) {
  return fused_subtract_product(x, quotient, y);
}
#else
template <class F>
inline constexpr int half_digits = std::numeric_limits<F>::digits / 2;

template <class F>
inline constexpr F exact_quotient_limit = static_cast<F>(1 << half_digits<F>);

// Each half of y's digits times so short a quotient is exact.
template <class F>
Batch<F> exact_residue(Batch<F> x, Batch<F> quotient, Batch<F> y) {
  using Bits = std::conditional_t<sizeof(F) == 4, std::uint32_t, std::uint64_t>;
  const Batch<F> high = y & Batch<F>(bit_cast<F>(~Bits{0} << half_digits<F>));
  return (x - quotient * high) - quotient * (y - high);
}
#endif

#endif

}  // namespace detail::simd
OPSEM_END_NAMESPACE
