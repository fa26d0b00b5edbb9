// The tests' entry point. With OPSEM_MAX_ISA set, it skips rather than test another instruction set twice.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "opsem/frameworks/compiled.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  const char* wanted = std::getenv("OPSEM_MAX_ISA");  // NOLINT(concurrency-mt-unsafe): no thread yet
  if (wanted != nullptr && std::string_view(wanted) != opsem::compiled::isa()) {
    std::printf("this CPU has no %s\n", wanted);
    return skipped;
  }
  return doctest::Context(argc, argv).run();
}
