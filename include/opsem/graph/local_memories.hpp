// The local memories of some chips, and the notation for any other.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/core/result.hpp"
#include "opsem/core/scanner.hpp"
#include "opsem/core/suggest.hpp"
#include "opsem/op/local_memory.hpp"

OPSEM_BEGIN_NAMESPACE

/// As TPU-MLIR 1.30 describes them.
namespace local_memories {

inline constexpr LocalMemory bm1684 = {64, 512 << 10, 128, /*packs_batch=*/true};
inline constexpr LocalMemory bm1684x = {64, 256 << 10, 64};
inline constexpr LocalMemory bm1688 = {32, 128 << 10, 16};
inline constexpr LocalMemory bm1690 = {64, 256 << 10, 64};
inline constexpr LocalMemory cv180x = {2, 32 << 10, 16};
inline constexpr LocalMemory cv181x = {8, 32 << 10, 16};
inline constexpr LocalMemory cv182x = {8, 32 << 10, 16};
inline constexpr LocalMemory cv183x = {32, 32 << 10, 16};

}  // namespace local_memories

namespace detail {

struct NamedMemory {
  std::string_view name;
  LocalMemory memory;
};

/// `cv18xx` is the name of a backend, and stands for the largest of its chips.
inline constexpr NamedMemory named_memories[] = {
    {"bm1684", local_memories::bm1684}, {"bm1684x", local_memories::bm1684x},
    {"bm1688", local_memories::bm1688}, {"bm1690", local_memories::bm1690},
    {"cv180x", local_memories::cv180x}, {"cv181x", local_memories::cv181x},
    {"cv182x", local_memories::cv182x}, {"cv183x", local_memories::cv183x},
    {"cv18xx", local_memories::cv183x}};

inline Status check_memory(const LocalMemory& memory) {
  constexpr std::int64_t most = 1 << 16;
  constexpr std::int64_t most_bytes = std::int64_t{1} << 40;
  if (memory.lanes < 1 || memory.lanes > most)
    return invalid("lanes must be from 1 to ", most, ", not ", memory.lanes);
  if (memory.alignment < 1 || memory.alignment > most)
    return invalid("alignment must be from 1 to ", most, ", not ", memory.alignment);
  if (memory.lane_bytes >= 1 && memory.lane_bytes <= most_bytes / memory.lanes) return {};
  return invalid("lane_bytes must be from 1 to ", most_bytes / memory.lanes, ", not ", memory.lane_bytes);
}

inline Status read_chip(std::string_view name, LocalMemory& memory) {
  std::string names;
  for (const NamedMemory& known : named_memories) {
    append_item(names, known.name);
    if (edit_distance(known.name, name) != 0) continue;
    memory = known.memory;
    return {};
  }
  return invalid("there is no chip ", Quoted{name}, "; the chips are ", names);
}

inline Status read_memory_field(std::string_view name, std::string_view text, LocalMemory& memory) {
  if (name == "packs_batch") {
    const auto flag = parse_bool(text);
    memory.packs_batch = flag.value_or(false);
    return flag ? Status() : invalid("packs_batch must be true or false, not ", Quoted{text});
  }
  std::int64_t* const field = name == "lanes"        ? &memory.lanes
                              : name == "lane_bytes" ? &memory.lane_bytes
                              : name == "alignment"  ? &memory.alignment
                                                     : nullptr;
  if (field == nullptr)
    return invalid("there is no field ", Quoted{name},
                   "; the fields are lanes, lane_bytes, alignment, packs_batch");
  const std::string_view suffix = text.substr(text.size() > 3 ? text.size() - 3 : 0);
  const std::int64_t unit = suffix == "KiB" ? 1 << 10 : suffix == "MiB" ? 1 << 20 : 1;
  const auto count = parse_number<std::int64_t>(text.substr(0, text.size() - (unit > 1 ? 3 : 0)));
  const auto value = count >= 0 ? checked_product(*count, unit) : std::nullopt;
  *field = value.value_or(0);
  return value ? Status() : invalid(name, " must be a count such as 4096 or 4KiB, not ", Quoted{text});
}

}  // namespace detail

/// A chip, fields, or a chip with some fields changed: `bm1684x`, `lanes=8,lane_bytes=4096,alignment=16`,
/// `bm1684x,lane_bytes=8KiB`.
inline Result<LocalMemory> parse_local_memory(std::string_view text) {
  LocalMemory memory;
  detail::Scanner scanner(text);
  Status status;
  bool is_first = true;
  do {
    const std::string_view word = scanner.word();
    status = word.empty()        ? scanner.expected("a chip or a field")
             : scanner.take('=') ? detail::read_memory_field(word, scanner.word(), memory)
             : is_first          ? detail::read_chip(word, memory)
                                 : scanner.expected("'='");
    is_first = false;
  } while (status && scanner.take(','));
  if (status) status = scanner.done() ? detail::check_memory(memory) : scanner.expected("','");
  return {LocalMemory(memory), status.within("the local memory ", detail::Quoted{text})};
}

/// In the notation that `parse_local_memory` reads.
inline std::string to_string(const LocalMemory& memory) {
  return detail::concat("lanes=", memory.lanes, ",lane_bytes=", memory.lane_bytes,
                        ",alignment=", memory.alignment, memory.packs_batch ? ",packs_batch=true" : "");
}

OPSEM_END_NAMESPACE
