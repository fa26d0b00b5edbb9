// Integer dot products that never saturate, on the narrowest operands that the instruction set can take.
//
// A lane of Ints holds `dot_terms` operands: DotInput on one side, DotWeight on the other.
//   add_dot(sums, inputs, weights)          adds each lane's products to its sum, wrapping
//   add_product(sums, inputs, weights)      adds one product a lane. An input fits int16, and a weight is an
//                                           int16 with zeros above it
#pragma once

#include <cstdint>

#include "opsem/simd/primitives.hpp"

#ifdef OPSEM_SIMD

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

#if defined(OPSEM_SIMD_AVX512) && defined(__AVX512VNNI__)
using DotInput = std::uint8_t;
using DotWeight = std::int8_t;
#if defined(__GNUC__) && !defined(__clang__)
// Around the intrinsics, g++ 12 copies every sum twice a step, and spills some.
inline Ints add_dot(Ints sums, Ints inputs, Ints weights) {
  __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sums.data) : "v"(inputs.data), "v"(weights.data));
  return sums;
}
inline Ints add_product(Ints sums, Ints inputs, Ints weights) {
  __asm__("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(sums.data) : "v"(inputs.data), "v"(weights.data));
  return sums;
}
#else
inline Ints add_dot(Ints sums, Ints inputs, Ints weights) {
  return _mm512_dpbusd_epi32(sums, inputs, weights);
}
inline Ints add_product(Ints sums, Ints inputs, Ints weights) {
  return _mm512_dpwssd_epi32(sums, inputs, weights);
}
#endif

#elif defined(OPSEM_SIMD_NEON)
#ifdef __ARM_FEATURE_DOTPROD
using DotInput = std::int8_t;
using DotWeight = std::int8_t;
inline Ints add_dot(Ints sums, Ints inputs, Ints weights) {
  return vdotq_s32(sums, vreinterpretq_s8_s32(inputs), vreinterpretq_s8_s32(weights));
}
#else
using DotInput = std::int16_t;
using DotWeight = std::int16_t;
inline Ints add_dot(Ints sums, Ints inputs, Ints weights) {
  const int16x8_t a = vreinterpretq_s16_s32(inputs);
  const int16x8_t b = vreinterpretq_s16_s32(weights);
  return vaddq_s32(sums, vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
}
#endif
inline Ints add_product(Ints sums, Ints inputs, Ints weights) {
  return vmlal_s16(sums, vmovn_s32(inputs), vmovn_s32(weights));
}

#else
// The byte multiply of these instruction sets saturates, so operands are widened beforehand.
using DotInput = std::int16_t;
using DotWeight = std::int16_t;
inline Ints add_dot(Ints sums, Ints inputs, Ints weights) {
#if defined(OPSEM_SIMD_AVX512)
  return _mm512_add_epi32(sums, _mm512_madd_epi16(inputs, weights));
#elif defined(OPSEM_SIMD_AVX2)
  return _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, weights));
#else
  return _mm_add_epi32(sums, _mm_madd_epi16(inputs, weights));
#endif
}
inline Ints add_product(Ints sums, Ints inputs, Ints weights) { return add_dot(sums, inputs, weights); }
#endif

inline constexpr std::int64_t dot_terms = 4 / sizeof(DotInput);

/// How many Ints fit in the register file.
#if defined(OPSEM_SIMD_AVX512) || defined(OPSEM_SIMD_NEON)
inline constexpr int register_count = 32;
#else
inline constexpr int register_count = 16;
#endif

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
