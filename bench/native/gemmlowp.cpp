// Double rounding to int8 by gemmlowp's AVX2 primitives.
#include <cstddef>
#include <cstdint>

#define GEMMLOWP_ENABLE_AVX2
#include <gemmlowp/fixedpoint/fixedpoint.h>

/// The second input is the mantissa, the right shift and the zero point. `count` is a multiple of 32.
extern "C" void gemmlowp_requantize(const void* const* inputs, void* output, std::size_t count) {
  const auto* const accumulators = static_cast<const std::int32_t*>(inputs[0]);
  const auto* const parameters = static_cast<const std::int32_t*>(inputs[1]);
  const std::int32_t mantissa = parameters[0];
  const int right_shift = parameters[1];
  const std::int32_t zero_point = parameters[2];
  auto* const out = static_cast<std::int8_t*>(output);
  const auto rescaled = [&](std::size_t index) {
    const __m256i lanes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(accumulators + index));
    const __m256i high = gemmlowp::SaturatingRoundingDoublingHighMul(lanes, gemmlowp::Dup<__m256i>(mantissa));
    return gemmlowp::Add(gemmlowp::RoundingDivideByPOT(high, right_shift),
                         gemmlowp::Dup<__m256i>(zero_point));
  };
  // gemmlowp has no AVX2 narrowing of its own, so it is given the quickest: saturating packs, 32 at a time.
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  for (std::size_t index = 0; index < count; index += 32) {
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(rescaled(index), rescaled(index + 8)),
                                             _mm256_packs_epi32(rescaled(index + 16), rescaled(index + 24)));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + index), _mm256_permutevar8x32_epi32(bytes, order));
  }
}
