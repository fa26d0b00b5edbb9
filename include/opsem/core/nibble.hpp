#pragma once

#include <cstdint>

#include "opsem/core/config.hpp"

namespace opsem {

/// A four-bit integer, stored one a byte so that it can be addressed and strided like any other element.
template <bool Signed>
class Nibble {
 public:
  Nibble() = default;

  /// Keeps the low four bits.
  OPSEM_INLINE constexpr explicit Nibble(int value) : byte_(static_cast<std::int8_t>(wrap(value))) {}
  OPSEM_INLINE constexpr explicit operator int() const { return wrap(byte_); }

 private:
  OPSEM_INLINE static constexpr int wrap(int value) { return Signed ? ((value & 15) ^ 8) - 8 : value & 15; }

  std::int8_t byte_;
};

using int4 = Nibble<true>;
using uint4 = Nibble<false>;

}  // namespace opsem
