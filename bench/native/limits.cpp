// What memory allows: the least work on the same bytes. Compiled for this CPU.
#include <cstddef>
#include <cstdint>

extern "C" void plain_add(const void* const* inputs, void* output, std::size_t count) {
  const auto* const x = static_cast<const std::uint32_t*>(inputs[0]);
  const auto* const y = static_cast<const std::uint32_t*>(inputs[1]);
  for (std::size_t index = 0; index < count; ++index)
    static_cast<std::uint32_t*>(output)[index] = x[index] + y[index];
}

extern "C" void narrowing_copy(const void* const* inputs, void* output, std::size_t count) {
  const auto* const x = static_cast<const std::uint32_t*>(inputs[0]);
  for (std::size_t index = 0; index < count; ++index)
    static_cast<std::uint8_t*>(output)[index] = static_cast<std::uint8_t>(x[index]);
}
