// What no compiler flag can show: the state of this thread's floating-point unit.
#pragma once

#include <cstdint>
#include <limits>

#include "opsem/core/bits.hpp"
#include "opsem/core/status.hpp"

OPSEM_BEGIN_NAMESPACE

/// `invalid` if results on the calling thread would not be exact. It tries the arithmetic, as <cfenv> knows
/// nothing of flushing, and on x86 may report another unit's rounding mode.
inline Status check_float_environment() {
  const volatile float smallest = std::numeric_limits<float>::denorm_min();
  if (detail::bit_cast<std::uint32_t>(float{smallest + smallest}) != 2) {
    return invalid(
        "this thread flushes subnormals to zero; a library linked with -ffast-math can cause that");
  }
  const volatile float one = 1;
  const volatile float just_above = one + 0x1p-30F;
  const volatile float just_below = one - 0x1p-30F;
  if (just_above != 1 || just_below != 1)
    return invalid("this thread does not round to nearest; restore that with fesetround(FE_TONEAREST)");
  return {};
}

OPSEM_END_NAMESPACE
