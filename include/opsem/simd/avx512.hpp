// The primitives of primitives.hpp on AVX-512 F, BW, DQ and VL.
#pragma once

#include "opsem/simd/batch.hpp"

#ifdef OPSEM_SIMD_AVX512

#include <immintrin.h>

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

inline constexpr const char* path_name = "avx512";

inline __m256i load_256(const void* data) { return _mm256_loadu_si256(static_cast<const __m256i*>(data)); }
inline void store_256(void* data, __m256i bits) { _mm256_storeu_si256(static_cast<__m256i*>(data), bits); }

template <class T>
Ints load_widened(const void* data) {
  if constexpr (sizeof(T) == 1) {
    const __m128i bytes = _mm_loadu_si128(static_cast<const __m128i*>(data));
    return std::is_signed_v<T> ? _mm512_cvtepi8_epi32(bytes) : _mm512_cvtepu8_epi32(bytes);
  } else {
    return std::is_signed_v<T> ? _mm512_cvtepi16_epi32(load_256(data))
                               : _mm512_cvtepu16_epi32(load_256(data));
  }
}

template <class T>
void store_narrowed(void* data, Ints lanes) {
  if constexpr (sizeof(T) == 1) {
    _mm_storeu_si128(static_cast<__m128i*>(data), _mm512_cvtepi32_epi8(lanes));
  } else {
    store_256(data, _mm512_cvtepi32_epi16(lanes));
  }
}

inline Batch<std::int16_t> saturate_to_words(Ints a, Ints b) {
  return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), _mm512_packs_epi32(a, b));
}

template <class T>
Batch<T> saturate_to_bytes(Ints a, Ints b, Ints c, Ints d) {
  const __m512i low = _mm512_packs_epi32(a, b);
  const __m512i high = _mm512_packs_epi32(c, d);
  return _mm512_permutexvar_epi32(
      _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
      std::is_signed_v<T> ? _mm512_packs_epi16(low, high) : _mm512_packus_epi16(low, high));
}

inline Doubles load_int32_as_doubles(const void* data) { return _mm512_cvtepi32_pd(load_256(data)); }
inline void store_doubles_as_int32(void* data, Doubles lanes) { store_256(data, _mm512_cvttpd_epi32(lanes)); }
inline Doubles load_float_as_doubles(const void* data) {
  return _mm512_cvtps_pd(_mm256_castsi256_ps(load_256(data)));
}
inline void store_doubles_as_float(void* data, Doubles lanes) {
  store_256(data, _mm256_castps_si256(_mm512_cvtpd_ps(lanes)));
}

using SharedCount = Ints;
inline Ints shift_left(Ints lanes, Ints counts) { return _mm512_sllv_epi32(lanes, counts); }
inline Ints shift_right(Ints lanes, Ints counts) { return _mm512_srav_epi32(lanes, counts); }

inline Ints multiply_high(Ints a, Ints multiplier, Ints nudge) {
  // A shuffle leaves the one port that shifts to the rest.
  const auto odd_lanes = [](__m512i lanes) {
    return _mm512_maskz_shuffle_epi32(0x5555, lanes, _MM_PERM_DDBB);
  };
  const __m512i even =
      _mm512_add_epi64(_mm512_mul_epi32(a, multiplier), _mm512_maskz_mov_epi32(0x5555, nudge));
  const __m512i odd =
      _mm512_add_epi64(_mm512_mul_epi32(odd_lanes(a), odd_lanes(multiplier)), odd_lanes(nudge));
  return _mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 31), _mm512_add_epi64(odd, odd));
}

inline Ints multiply_unsigned_high(Ints a, Ints multiplier) {
  const auto odd_lanes = [](__m512i lanes) { return _mm512_srli_epi64(lanes, 32); };
  return _mm512_mask_blend_epi32(0xAAAA, odd_lanes(_mm512_mul_epu32(a, multiplier)),
                                 _mm512_mul_epu32(odd_lanes(a), odd_lanes(multiplier)));
}

#define OPSEM_SIMD_HAS_ROUNDING
inline Floats floor(Floats lanes) { return _mm512_floor_ps(lanes); }
inline Doubles floor(Doubles lanes) { return _mm512_floor_pd(lanes); }
inline Floats trunc(Floats lanes) { return xsimd::trunc(lanes); }
inline Doubles trunc(Doubles lanes) { return xsimd::trunc(lanes); }

inline Ints round_to_ints(Floats lanes) { return _mm512_cvtps_epi32(lanes); }
inline Floats rough_reciprocal(Floats lanes) { return _mm512_rcp14_ps(lanes); }

#define OPSEM_SIMD_HAS_FMA
inline Floats fused_subtract_product(Floats x, Floats a, Floats b) { return _mm512_fnmadd_ps(a, b, x); }
inline Doubles fused_subtract_product(Doubles x, Doubles a, Doubles b) { return _mm512_fnmadd_pd(a, b, x); }

#define OPSEM_SIMD_HAS_FLOAT16
inline Floats load_float16(const void* data) { return _mm512_cvtph_ps(load_256(data)); }
inline void store_float16(void* data, Floats lanes) {
  store_256(data, _mm512_maskz_cvtps_ph(0xFFFF, lanes, _MM_FROUND_TO_NEAREST_INT));
}

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
