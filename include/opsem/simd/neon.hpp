// The primitives of primitives.hpp on 64-bit NEON.
#pragma once

#include "opsem/core/bits.hpp"
#include "opsem/simd/batch.hpp"

#ifdef OPSEM_SIMD_NEON

#include <arm_neon.h>

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

inline constexpr const char* path_name = "neon";

template <class T>
Ints load_widened(const void* data) {
  if constexpr (std::is_same_v<T, std::int8_t>) {
    return vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(load_element<std::uint32_t>(data)))));
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return vreinterpretq_s32_u32(
        vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(load_element<std::uint32_t>(data))))));
  } else if constexpr (std::is_same_v<T, std::int16_t>) {
    return vmovl_s16(load_element<int16x4_t>(data));
  } else {
    return vreinterpretq_s32_u32(vmovl_u16(load_element<uint16x4_t>(data)));
  }
}

template <class T>
void store_narrowed(void* data, Ints lanes) {
  const int16x4_t words = vmovn_s32(lanes);
  if constexpr (sizeof(T) == 2) {
    store_element(data, 0, words);
  } else {
    store_element(data, 0, vget_lane_s32(vreinterpret_s32_s8(vmovn_s16(vcombine_s16(words, words))), 0));
  }
}

inline Batch<std::int16_t> saturate_to_words(Ints a, Ints b) { return vqmovn_high_s32(vqmovn_s32(a), b); }

template <class T>
Batch<T> saturate_to_bytes(Ints a, Ints b, Ints c, Ints d) {
  if constexpr (std::is_signed_v<T>) {
    return vqmovn_high_s16(vqmovn_s16(saturate_to_words(a, b)), saturate_to_words(c, d));
  } else {
    return vqmovun_high_s16(vqmovun_s16(saturate_to_words(a, b)), saturate_to_words(c, d));
  }
}

inline Doubles load_int32_as_doubles(const void* data) {
  return vcvtq_f64_s64(vmovl_s32(load_element<int32x2_t>(data)));
}
inline void store_doubles_as_int32(void* data, Doubles lanes) {
  store_element(data, 0, vmovn_s64(vcvtq_s64_f64(lanes)));
}
inline Doubles load_float_as_doubles(const void* data) {
  return vcvt_f64_f32(load_element<float32x2_t>(data));
}
inline void store_doubles_as_float(void* data, Doubles lanes) { store_element(data, 0, vcvt_f32_f64(lanes)); }

using SharedCount = Ints;
inline Ints shift_left(Ints lanes, Ints counts) { return vshlq_s32(lanes, counts); }
inline Ints shift_right(Ints lanes, Ints counts) { return vshlq_s32(lanes, vnegq_s32(counts)); }

inline Ints multiply_high(Ints a, Ints multiplier, Ints nudge) {
  const int64x2_t low = vmlal_s32(vmovl_s32(vget_low_s32(nudge)), vget_low_s32(a), vget_low_s32(multiplier));
  const int64x2_t high = vmlal_high_s32(vmovl_high_s32(nudge), a, multiplier);
  return vshrn_high_n_s64(vshrn_n_s64(low, 31), high, 31);
}

inline Ints multiply_unsigned_high(Ints a, Ints multiplier) {
  const uint32x4_t x = vreinterpretq_u32_s32(a);
  const uint32x4_t y = vreinterpretq_u32_s32(multiplier);
  return vuzp2q_s32(vreinterpretq_s32_u64(vmull_u32(vget_low_u32(x), vget_low_u32(y))),
                    vreinterpretq_s32_u64(vmull_high_u32(x, y)));
}

#define OPSEM_SIMD_HAS_ROUNDING
inline Floats floor(Floats lanes) { return vrndmq_f32(lanes); }
inline Doubles floor(Doubles lanes) { return vrndmq_f64(lanes); }
inline Floats trunc(Floats lanes) { return vrndq_f32(lanes); }
inline Doubles trunc(Doubles lanes) { return vrndq_f64(lanes); }

inline Ints round_to_ints(Floats lanes) { return vcvtnq_s32_f32(lanes); }
inline Floats rough_reciprocal(Floats lanes) {
  const float32x4_t estimate = vrecpeq_f32(lanes);
  return vmulq_f32(estimate, vrecpsq_f32(lanes, estimate));
}

#define OPSEM_SIMD_HAS_FMA
inline Floats fused_subtract_product(Floats x, Floats a, Floats b) { return vfmsq_f32(x, a, b); }
inline Doubles fused_subtract_product(Doubles x, Doubles a, Doubles b) { return vfmsq_f64(x, a, b); }

#define OPSEM_SIMD_HAS_FLOAT16
inline Floats load_float16(const void* data) {
  return vcvt_f32_f16(vreinterpret_f16_u16(load_element<uint16x4_t>(data)));
}
inline void store_float16(void* data, Floats lanes) {
  store_element(data, 0, vreinterpret_u16_f16(vcvt_f16_f32(lanes)));
}

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#endif
