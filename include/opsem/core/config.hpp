// What the consumer's compiler flags mean for opsem: which are refused, and the namespace they select.
#pragma once

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "opsem is bit-exact only under IEEE arithmetic: compile this file without -ffast-math and its parts"
#endif

// The linker keeps one copy of an inline function, whichever flags it was compiled with. So all code lives
// in an inline namespace named after the instruction set, and a baseline caller never gets an AVX copy.
// Plain data types stay outside it, to cross between translation units; their members are OPSEM_INLINE.
#if defined(__AVX512VBMI__)
#define OPSEM_ISA_LEVEL avx512vbmi
#elif defined(__AVX512VNNI__)
#define OPSEM_ISA_LEVEL avx512vnni
#elif defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define OPSEM_ISA_LEVEL avx512
#elif defined(__AVX512F__)
#define OPSEM_ISA_LEVEL avx512f
#elif defined(__AVX2__)
#define OPSEM_ISA_LEVEL avx2
#elif defined(__AVX__)
#define OPSEM_ISA_LEVEL avx
#elif defined(__SSE4_2__)
#define OPSEM_ISA_LEVEL sse4_2
#elif defined(__SSE4_1__)
#define OPSEM_ISA_LEVEL sse4_1
#elif defined(__SSSE3__)
#define OPSEM_ISA_LEVEL ssse3
#elif defined(__SSE3__)
#define OPSEM_ISA_LEVEL sse3
#elif defined(__ARM_FEATURE_SVE)
#define OPSEM_ISA_LEVEL sve
#elif defined(__ARM_FEATURE_DOTPROD)
#define OPSEM_ISA_LEVEL dotprod
#else
#define OPSEM_ISA_LEVEL baseline
#define OPSEM_ISA_IS_BASELINE
#endif

#if defined(__FMA__) && defined(__F16C__)
#define OPSEM_ISA_EXTRAS _fma_f16c
#elif defined(__FMA__)
#define OPSEM_ISA_EXTRAS _fma
#elif defined(__F16C__)
#define OPSEM_ISA_EXTRAS _f16c
#else
#define OPSEM_ISA_EXTRAS
#endif

#define OPSEM_JOIN_TOKENS(a, b) a##b
#define OPSEM_JOIN(a, b) OPSEM_JOIN_TOKENS(a, b)

// Define OPSEM_ISA to a name of your own to keep apart units that differ in flags not listed above.
#ifdef OPSEM_ISA
#undef OPSEM_ISA_IS_BASELINE
#else
#define OPSEM_ISA OPSEM_JOIN(OPSEM_ISA_LEVEL, OPSEM_ISA_EXTRAS)
#endif

#define OPSEM_BEGIN_NAMESPACE \
  namespace opsem {           \
  inline namespace OPSEM_ISA {
#define OPSEM_END_NAMESPACE \
  }                         \
  }

#if defined(__GNUC__)
#define OPSEM_INLINE __attribute__((always_inline)) inline
#define OPSEM_NOINLINE __attribute__((noinline))
#define OPSEM_FLATTEN __attribute__((flatten))
#else
#define OPSEM_INLINE inline
#define OPSEM_NOINLINE
#define OPSEM_FLATTEN
#endif
