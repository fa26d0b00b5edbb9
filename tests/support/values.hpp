// Seeded inputs that dwell on limits, ties and special floats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "opsem/rules/cast.hpp"

namespace opsem::test {

using Random = std::mt19937_64;

inline std::int64_t between(Random& random, std::int64_t lowest, std::int64_t highest) {
  return std::uniform_int_distribution<std::int64_t>(lowest, highest)(random);
}

/// Each power of two that the type has, with its neighbours and both signs; for floats the special values
/// too.
template <class T>
std::vector<T> edge_values() {
  std::vector<T> values;
  for (int exponent = 0; exponent < 64; ++exponent) {
    if (exponent > bit_width(dtype_of<T>) && !is_float(dtype_of<T>)) break;
    for (const std::uint64_t offset : {~std::uint64_t{0}, std::uint64_t{0}, std::uint64_t{1}}) {
      const std::uint64_t magnitude = (std::uint64_t{1} << exponent) + offset;
      values.push_back(cast<T>(magnitude));
      values.push_back(cast<T>(static_cast<std::int64_t>(0 - magnitude)));
    }
  }
  if constexpr (is_float(dtype_of<T>)) {
    using Limits = std::numeric_limits<double>;
    for (const double magnitude : {0.0, 0.1, 0.5, 1.5, 2.5, 65504.0, 65520.0, 0x1p-14, 0x1p-24, 0x1p-126,
                                   0x1p-133, 0x1p-149, 0x1.fffffep127, Limits::denorm_min(), Limits::min(),
                                   Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
      values.push_back(cast<T>(magnitude));
      values.push_back(cast<T>(-magnitude));
    }
  }
  return values;
}

/// Kinds differ in how often a vector kernel can take a whole batch of them.
enum class Spread { small, every_magnitude, any_bits };

template <class T>
T random_value(Random& random, Spread spread) {
  if (spread == Spread::any_bits) {
    const std::uint64_t bits = random();
    return detail::load_element<T>(&bits);
  }
  const std::int64_t longest = spread == Spread::small ? 6 : std::min(bit_width(dtype_of<T>), 50);
  const std::int64_t magnitude = between(random, 1, std::int64_t{1} << between(random, 1, longest));
  const std::int64_t integer = random() % 2 == 0 ? -magnitude : magnitude;
  if constexpr (is_float(dtype_of<T>)) {
    return cast<T>(std::ldexp(static_cast<double>(integer), -static_cast<int>(between(random, 0, longest))));
  } else {
    return cast<T>(is_signed_integer(dtype_of<T>) ? integer : magnitude);
  }
}

}  // namespace opsem::test
