#pragma once

#include <cstddef>
#include <cstdint>

namespace opsem::bench {

/// Double rounding to int8 by gemmlowp's AVX2 primitives. `count` is a multiple of 32.
void gemmlowp_requantize(const std::int32_t* accumulators, std::int8_t* out, std::size_t count,
                         std::int32_t mantissa, int right_shift, std::int32_t zero_point);

}  // namespace opsem::bench
