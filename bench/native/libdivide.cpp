// Truncating int32 division by one value, on libdivide's widest vectors for this CPU.
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__AVX512F__)
#define LIBDIVIDE_AVX512
#elif defined(__AVX2__)
#define LIBDIVIDE_AVX2
#else
#define LIBDIVIDE_SSE2
#endif
// g++ 12 takes the deliberately undefined registers inside its own AVX-512 intrinsics for mistakes.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <libdivide.h>

/// `count` is a multiple of 16.
extern "C" void libdivide_divide(const void* const* inputs, void* output, std::size_t count) {
  const auto* const x = static_cast<const std::int32_t*>(inputs[0]);
  const libdivide::divider<std::int32_t> divisor(*static_cast<const std::int32_t*>(inputs[1]));
  LIBDIVIDE_VECTOR_TYPE lanes;
  for (std::size_t index = 0; index < count; index += sizeof lanes / 4) {
    std::memcpy(&lanes, x + index, sizeof lanes);
    lanes = lanes / divisor;
    std::memcpy(static_cast<std::int32_t*>(output) + index, &lanes, sizeof lanes);
  }
}
