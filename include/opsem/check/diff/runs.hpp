// Writes and compares long runs of elements. Whole vectors keep that quick at any level of optimisation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "opsem/check/inputs/elements.hpp"
#include "opsem/core/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// Every run here is a multiple of so many elements.
inline constexpr std::size_t chunk = 64;

#ifdef __GNUC__
template <class Bits>
using Register = Lanes<Bits, 16 / sizeof(Bits)>;
#else
template <class Bits>
using Register = Bits;
#endif

template <class Bits>
void count_up(void* data, std::size_t count, std::uint64_t first, std::uint64_t step) {
  using V = Register<Bits>;
  constexpr std::size_t width = sizeof(V) / sizeof(Bits);
  Bits start[width];
  for (std::size_t at = 0; at < width; ++at) start[at] = static_cast<Bits>(first + at * step);
  V next;
  std::memcpy(&next, start, sizeof next);
  const V stride = every<V>(width * step);
  const V twice = every<V>(2 * width * step);
  char* const end = static_cast<char*>(data) + count * sizeof(Bits);
  for (char* place = static_cast<char*>(data); place != end; place += 4 * sizeof next) {
    const V four[] = {next, V(next + stride), V(next + twice), V(next + twice + stride)};
    std::memcpy(place, four, sizeof four);
    next = V(four[3] + stride);
  }
}

/// Two elements whose magnitudes both exceed `infinity` are NaNs, and equal.
template <class Bits>
std::uint64_t count_unequal_bits(const char* a, const char* b, std::size_t count, std::uint64_t infinity) {
  using V = Register<Bits>;
  const V magnitude = every<V>(static_cast<Bits>(-1) >> 1);
  const V limit = every<V>(infinity);
  constexpr std::size_t most_bytes = 128 * sizeof(V);  // so that no lane's sum overflows
  std::uint64_t unequal = 0;
  for (const char* const end = a + count * sizeof(Bits); a != end;) {
    V sums = {};
    const char* const stop = a + std::min(static_cast<std::size_t>(end - a), most_bytes);
    for (; a != stop; a += sizeof sums, b += sizeof sums) {
      V x;
      V y;
      std::memcpy(&x, a, sizeof x);
      std::memcpy(&y, b, sizeof y);
      sums += V((x != y) & (((x & magnitude) <= limit) | ((y & magnitude) <= limit)) & 1);
    }
    Bits each[sizeof sums / sizeof(Bits)];
    std::memcpy(each, &sums, sizeof sums);
    for (const Bits sum : each) unequal += sum;
  }
  return unequal;
}

/// By their bits, but any NaN equals any NaN. Not for the 8-bit floats.
inline std::uint64_t count_unequal(DType dtype, const char* a, const char* b, std::size_t count) {
  const std::size_t size = size_of(dtype);
  const auto counter = size == 1   ? count_unequal_bits<std::uint8_t>
                       : size == 2 ? count_unequal_bits<std::uint16_t>
                       : size == 4 ? count_unequal_bits<std::uint32_t>
                                   : count_unequal_bits<std::uint64_t>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return counter(a, b, count, is_float(dtype) ? hard::element_of(dtype, infinity) : UINT64_MAX);
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE
