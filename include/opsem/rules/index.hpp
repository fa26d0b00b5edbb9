// Which element of an axis an index names.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE

enum class NegativeIndex : std::uint8_t { out_of_range, from_the_end };

/// No value if the index is out of range. A negative index goes round once at most.
constexpr std::optional<std::int64_t> resolve_index(std::int64_t length, std::int64_t index,
                                                    NegativeIndex negative) {
  if (index < 0 && negative == NegativeIndex::from_the_end) index += length;
  return index >= 0 && index < length ? std::optional(index) : std::nullopt;
}

/// As `resolve_index` from the end, but an index out of range names the nearest element. The axis has one.
constexpr std::int64_t clamp_index(std::int64_t length, std::int64_t index) {
  return resolve_index(length, index, NegativeIndex::from_the_end).value_or(index < 0 ? 0 : length - 1);
}

OPSEM_END_NAMESPACE
