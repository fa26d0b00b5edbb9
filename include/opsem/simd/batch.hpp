// Chooses the vector registers from the compiler's flags, and evens out the versions of xsimd.
// OPSEM_SIMD is defined where opsem has a vector path; elsewhere the kernels are plain loops.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/core/config.hpp"

#if defined(OPSEM_NO_SIMD)
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define OPSEM_SIMD avx512bw
#define OPSEM_SIMD_AVX512
#elif defined(__AVX2__)
#define OPSEM_SIMD avx2
#define OPSEM_SIMD_AVX2
#elif defined(__SSE4_1__)
#define OPSEM_SIMD sse4_1
#define OPSEM_SIMD_SSE
#elif defined(__SSE2__)
#define OPSEM_SIMD sse2
#define OPSEM_SIMD_SSE
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define OPSEM_SIMD neon64
#define OPSEM_SIMD_NEON
#endif

#ifdef OPSEM_SIMD

// g++ 12 takes the deliberately undefined registers inside its own AVX-512 intrinsics for mistakes.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {

template <class T>
using Batch = xsimd::batch<T, xsimd::OPSEM_SIMD>;

using Ints = Batch<std::int32_t>;
using Floats = Batch<float>;
using Doubles = Batch<double>;

inline constexpr std::size_t register_bytes = sizeof(Floats);

template <class To, class From>
Batch<To> reinterpret(Batch<From> batch) {
#if XSIMD_VERSION_MAJOR < 11
  return xsimd::bitwise_cast<Batch<To>>(batch);
#else
  return xsimd::bitwise_cast<To>(batch);
#endif
}

}  // namespace detail::simd
OPSEM_END_NAMESPACE

#else

OPSEM_BEGIN_NAMESPACE
namespace detail::simd {
inline constexpr std::size_t register_bytes = 0;
}
OPSEM_END_NAMESPACE

#endif
