// Any function of one 8-bit value, as a table of 256 entries.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "opsem/kernels/loop.hpp"

OPSEM_BEGIN_NAMESPACE

/// Indexed by the stored byte, so an int8 of -1 is entry 255.
template <class Byte>
using ByteTable = std::array<Byte, 256>;

namespace detail {

/// A Loop whose state is a ByteTable.
inline Hazard look_up_bytes(const LoopArgs& all) {
  const auto* const table = static_cast<const std::uint8_t*>(all.state);
  return scalar_loop(all, 0, all.count, [table](const LoopArgs& args, std::size_t index) {
    store_element(args.output, index, table[read<std::uint8_t>(args.inputs[0], index)]);
    return Hazard::none;
  });
}

}  // namespace detail

/// `out` may be exactly `x`.
template <class Byte>
void look_up(ByteTable<Byte> table, const Byte* x, Byte* out, std::size_t count) {
  static_assert(sizeof(Byte) == 1, "a table has an entry for each value of one byte");
  detail::look_up_bytes({{{x}}, out, count, table.data()});
}

OPSEM_END_NAMESPACE
