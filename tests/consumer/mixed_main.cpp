// Calls the AVX-512 unit only where it can run. If the linker mixed the units up, the other one dies.
#include <string_view>

const char* unit_base();
const char* unit_avx512();

int main() {
  if (std::string_view(unit_base()) != "sse2") return 1;
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return has_avx512 && std::string_view(unit_avx512()) != "avx512" ? 1 : 0;
}
