// The primitives of primitives.hpp on AVX2.
#pragma once

#include "opsem/simd/batch.hpp"

#ifdef OPSEM_SIMD_AVX2

#include <immintrin.h>

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

inline constexpr const char* path_name = "avx2";

inline __m128i load_128(const void* data) { return _mm_loadu_si128(static_cast<const __m128i*>(data)); }
inline void store_128(void* data, __m128i bits) { _mm_storeu_si128(static_cast<__m128i*>(data), bits); }

template <class T>
Ints load_widened(const void* data) {
  if constexpr (sizeof(T) == 1) {
    const __m128i bytes = _mm_loadl_epi64(static_cast<const __m128i*>(data));
    return std::is_signed_v<T> ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes);
  } else {
    return std::is_signed_v<T> ? _mm256_cvtepi16_epi32(load_128(data))
                               : _mm256_cvtepu16_epi32(load_128(data));
  }
}

template <class T>
void store_narrowed(void* data, Ints lanes) {
  const __m128i low = _mm256_castsi256_si128(lanes);
  const __m128i high = _mm256_extracti128_si256(lanes, 1);
  const __m128i words =
      std::is_same_v<T, std::uint16_t> ? _mm_packus_epi32(low, high) : _mm_packs_epi32(low, high);
  if constexpr (sizeof(T) == 2) {
    store_128(data, words);
  } else {
    const __m128i bytes =
        std::is_signed_v<T> ? _mm_packs_epi16(words, words) : _mm_packus_epi16(words, words);
    _mm_storel_epi64(static_cast<__m128i*>(data), bytes);
  }
}

inline Batch<std::int16_t> saturate_to_words(Ints a, Ints b) {
  return _mm256_permute4x64_epi64(_mm256_packs_epi32(a, b), 0xD8);
}

template <class T>
Batch<T> saturate_to_bytes(Ints a, Ints b, Ints c, Ints d) {
  const __m256i low = _mm256_packs_epi32(a, b);
  const __m256i high = _mm256_packs_epi32(c, d);
  return _mm256_permutevar8x32_epi32(
      std::is_signed_v<T> ? _mm256_packs_epi16(low, high) : _mm256_packus_epi16(low, high),
      _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

inline Doubles load_int32_as_doubles(const void* data) { return _mm256_cvtepi32_pd(load_128(data)); }
inline void store_doubles_as_int32(void* data, Doubles lanes) { store_128(data, _mm256_cvttpd_epi32(lanes)); }
inline Doubles load_float_as_doubles(const void* data) {
  return _mm256_cvtps_pd(_mm_castsi128_ps(load_128(data)));
}
inline void store_doubles_as_float(void* data, Doubles lanes) {
  store_128(data, _mm_castps_si128(_mm256_cvtpd_ps(lanes)));
}

using SharedCount = Ints;
inline Ints shift_left(Ints lanes, Ints counts) { return _mm256_sllv_epi32(lanes, counts); }
inline Ints shift_right(Ints lanes, Ints counts) { return _mm256_srav_epi32(lanes, counts); }

inline Ints multiply_high(Ints a, Ints multiplier, Ints nudge) {
  const auto odd_lanes = [](__m256i lanes) { return _mm256_srli_epi64(lanes, 32); };
  const __m256i even_nudge = _mm256_blend_epi32(nudge, _mm256_setzero_si256(), 0xAA);
  const __m256i even = _mm256_add_epi64(_mm256_mul_epi32(a, multiplier), even_nudge);
  const __m256i odd =
      _mm256_add_epi64(_mm256_mul_epi32(odd_lanes(a), odd_lanes(multiplier)), odd_lanes(nudge));
  return _mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_add_epi64(odd, odd), 0xAA);
}

inline Ints multiply_unsigned_high(Ints a, Ints multiplier) {
  const auto odd_lanes = [](__m256i lanes) { return _mm256_srli_epi64(lanes, 32); };
  return _mm256_blend_epi32(odd_lanes(_mm256_mul_epu32(a, multiplier)),
                            _mm256_mul_epu32(odd_lanes(a), odd_lanes(multiplier)), 0xAA);
}

#define OPSEM_SIMD_HAS_ROUNDING
inline Floats floor(Floats lanes) { return _mm256_floor_ps(lanes); }
inline Doubles floor(Doubles lanes) { return _mm256_floor_pd(lanes); }
inline Floats trunc(Floats lanes) { return _mm256_round_ps(lanes, _MM_FROUND_TO_ZERO); }
inline Doubles trunc(Doubles lanes) { return _mm256_round_pd(lanes, _MM_FROUND_TO_ZERO); }

inline Ints round_to_ints(Floats lanes) { return _mm256_cvtps_epi32(lanes); }
inline Floats rough_reciprocal(Floats lanes) { return _mm256_rcp_ps(lanes); }

#ifdef __FMA__
#define OPSEM_SIMD_HAS_FMA
inline Floats fused_subtract_product(Floats x, Floats a, Floats b) { return _mm256_fnmadd_ps(a, b, x); }
inline Doubles fused_subtract_product(Doubles x, Doubles a, Doubles b) { return _mm256_fnmadd_pd(a, b, x); }
#endif

#ifdef __F16C__
#define OPSEM_SIMD_HAS_FLOAT16
inline Floats load_float16(const void* data) { return _mm256_cvtph_ps(load_128(data)); }
inline void store_float16(void* data, Floats lanes) {
  store_128(data, _mm256_cvtps_ph(lanes, _MM_FROUND_TO_NEAREST_INT));
}
#endif

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
