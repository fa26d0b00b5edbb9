// The primitives of primitives.hpp on 128-bit x86 registers, from SSE2 up.
#pragma once

#include "opsem/core/bits.hpp"
#include "opsem/simd/batch.hpp"

#ifdef OPSEM_SIMD_SSE

#include <immintrin.h>

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

#ifdef __SSE4_1__
inline constexpr const char* path_name = "sse4.1";
#else
inline constexpr const char* path_name = "sse2";
#endif

template <class T>
Ints load_widened(const void* data) {
  __m128i lanes = sizeof(T) == 1 ? _mm_cvtsi32_si128(load_element<int>(data))
                                 : _mm_loadl_epi64(static_cast<const __m128i*>(data));
  if constexpr (sizeof(T) == 1) lanes = _mm_unpacklo_epi8(lanes, lanes);
  lanes = _mm_unpacklo_epi16(lanes, lanes);
  constexpr int spare_bits = 32 - 8 * int{sizeof(T)};
  return std::is_signed_v<T> ? _mm_srai_epi32(lanes, spare_bits) : _mm_srli_epi32(lanes, spare_bits);
}

template <class T>
void store_narrowed(void* data, Ints lanes) {
  // SSE2 packs int32 only to signed words, so uint16 goes through as its bit pattern.
  if constexpr (std::is_same_v<T, std::uint16_t>) lanes = _mm_srai_epi32(_mm_slli_epi32(lanes, 16), 16);
  const __m128i words = _mm_packs_epi32(lanes, lanes);
  if constexpr (sizeof(T) == 2) {
    _mm_storel_epi64(static_cast<__m128i*>(data), words);
  } else {
    const __m128i bytes =
        std::is_signed_v<T> ? _mm_packs_epi16(words, words) : _mm_packus_epi16(words, words);
    store_element(data, 0, _mm_cvtsi128_si32(bytes));
  }
}

inline Batch<std::int16_t> saturate_to_words(Ints a, Ints b) { return _mm_packs_epi32(a, b); }

template <class T>
Batch<T> saturate_to_bytes(Ints a, Ints b, Ints c, Ints d) {
  const __m128i low = _mm_packs_epi32(a, b);
  const __m128i high = _mm_packs_epi32(c, d);
  return std::is_signed_v<T> ? _mm_packs_epi16(low, high) : _mm_packus_epi16(low, high);
}

inline Doubles load_int32_as_doubles(const void* data) {
  return _mm_cvtepi32_pd(_mm_loadl_epi64(static_cast<const __m128i*>(data)));
}
inline void store_doubles_as_int32(void* data, Doubles lanes) {
  _mm_storel_epi64(static_cast<__m128i*>(data), _mm_cvttpd_epi32(lanes));
}
inline Doubles load_float_as_doubles(const void* data) {
  return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(static_cast<const __m128i*>(data))));
}
inline void store_doubles_as_float(void* data, Doubles lanes) {
  _mm_storel_epi64(static_cast<__m128i*>(data), _mm_castps_si128(_mm_cvtpd_ps(lanes)));
}

using SharedCount = int;
inline Ints shift_left(Ints lanes, int count) { return lanes << count; }
inline Ints shift_right(Ints lanes, int count) { return lanes >> count; }

/// SSE shifts all lanes alike, so this shifts four times and takes a lane from each.
template <class Shift>
Ints shift_each(Ints counts, Shift shift) {
  const __m128i low = _mm_unpacklo_epi32(counts, _mm_setzero_si128());
  const __m128i high = _mm_unpackhi_epi32(counts, _mm_setzero_si128());
  const auto by = [&](__m128i count) { return _mm_castsi128_ps(shift(count)); };
  const __m128 first = _mm_shuffle_ps(by(low), by(_mm_srli_si128(low, 8)), 0x50);
  const __m128 second = _mm_shuffle_ps(by(high), by(_mm_srli_si128(high, 8)), 0xFA);
  return _mm_castps_si128(_mm_shuffle_ps(first, second, 0x88));
}
inline Ints shift_left(Ints lanes, Ints counts) {
  return shift_each(counts, [&](__m128i count) { return _mm_sll_epi32(lanes, count); });
}
inline Ints shift_right(Ints lanes, Ints counts) {
  return shift_each(counts, [&](__m128i count) { return _mm_sra_epi32(lanes, count); });
}

inline Ints multiply_high(Ints a, Ints multiplier, Ints nudge) {
  const __m128i low_halves = _mm_set1_epi64x(0xFFFFFFFF);
  const __m128i even = _mm_add_epi64(_mm_mul_epu32(a, multiplier), _mm_and_si128(nudge, low_halves));
  const __m128i odd = _mm_add_epi64(_mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(multiplier, 32)),
                                    _mm_srli_epi64(nudge, 32));
  const Ints high = _mm_or_si128(_mm_and_si128(_mm_srli_epi64(even, 31), low_halves),
                                 _mm_andnot_si128(low_halves, _mm_slli_epi64(odd, 1)));
  // The multiply is unsigned, and took a negative lane for 2^32 more than it is.
  return high - ((a >> 31) & (multiplier + multiplier));
}

inline Ints multiply_unsigned_high(Ints a, Ints multiplier) {
  const auto odd_lanes = [](__m128i lanes) { return _mm_srli_epi64(lanes, 32); };
  return _mm_or_si128(
      odd_lanes(_mm_mul_epu32(a, multiplier)),
      _mm_andnot_si128(_mm_set1_epi64x(0xFFFFFFFF), _mm_mul_epu32(odd_lanes(a), odd_lanes(multiplier))));
}

#ifdef __SSE4_1__
#define OPSEM_SIMD_HAS_ROUNDING
inline Floats floor(Floats lanes) { return _mm_floor_ps(lanes); }
inline Doubles floor(Doubles lanes) { return _mm_floor_pd(lanes); }
inline Floats trunc(Floats lanes) { return _mm_round_ps(lanes, _MM_FROUND_TO_ZERO); }
inline Doubles trunc(Doubles lanes) { return _mm_round_pd(lanes, _MM_FROUND_TO_ZERO); }
#endif

inline Ints round_to_ints(Floats lanes) { return _mm_cvtps_epi32(lanes); }
inline Floats rough_reciprocal(Floats lanes) { return _mm_rcp_ps(lanes); }

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
