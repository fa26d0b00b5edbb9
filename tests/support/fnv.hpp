#pragma once

#include <cstdint>
#include <string_view>

namespace opsem::test {

/// FNV-1a, which unlike std::hash is the same on every platform.
struct Fnv {
  void add(std::string_view bytes) {
    for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }

  std::uint64_t sum = 0xCBF29CE484222325;
};

}  // namespace opsem::test
