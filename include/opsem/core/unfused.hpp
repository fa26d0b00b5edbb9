#pragma once

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

/// Keeps a product from being fused into the sum that it feeds, which would skip one rounding. No flag or
/// pragma does that under every compiler; an empty asm statement does, and costs no instruction.
/// Takes a float, a double or a vector register.
template <class T>
OPSEM_INLINE T unfused(T product) {
#if defined(__GNUC__) && defined(__SSE2__)
  __asm__("" : "+v"(product));
  return product;
#elif defined(__GNUC__) && defined(__aarch64__)
  __asm__("" : "+w"(product));
  return product;
#else
  const volatile T stored = product;
  return stored;
#endif
}

OPSEM_END_NAMESPACE
