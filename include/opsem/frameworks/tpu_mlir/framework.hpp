// What the declarations of TPU-MLIR share. A backend is what its interpreter computes for that chip, and the
// Top dialect is the same on both. A module counts as asymmetric if one of the operator's zero points is not
// 0.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/op/families/interpreted/words.hpp"
#include "opsem/rules/bfloat16_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

using namespace vocabulary;

inline constexpr Framework framework = {"tpu_mlir", "bm1684x|cv18xx"};
inline constexpr auto release = recorded("1.30.2");

template <class... Parts>
constexpr auto bm1684x(const Parts&... parts) {
  return backend("bm1684x", parts...);
}

template <class... Parts>
constexpr auto cv18xx(const Parts&... parts) {
  return backend("cv18xx", parts...);
}

/// A limit that is not above 0 is none.
inline constexpr auto relu_limit = attribute("relu_limit", AttributeType::real, "-1");
inline constexpr auto fused_relu = group(attribute("do_relu", AttributeType::boolean, "false"), relu_limit);

inline constexpr auto bfloat16_results =
    on(float32, to(bfloat16, bm1684x(Bfloat16Flushing{}), cv18xx(Bfloat16Saturating{})));

constexpr auto round_mode_attribute(std::string_view name, std::string_view fallback = "HalfAwayFromZero") {
  return choice(name,
                "HalfAwayFromZero|HalfUp|HalfDown|HalfToEven|HalfToOdd|HalfTowardsZero|TowardsZero|Up|Down",
                fallback);
}

constexpr auto round_modes(std::string_view fallback = "HalfAwayFromZero") {
  const auto mode = [](std::string_view words, RoundMode meant) { return when("round_mode", words, meant); };
  return group(round_mode_attribute("round_mode", fallback), mode("HalfAwayFromZero", RoundMode::half_away),
               mode("HalfUp", RoundMode::half_up), mode("HalfDown", RoundMode::half_down),
               mode("HalfToEven", RoundMode::half_even), mode("HalfToOdd", RoundMode::half_odd),
               mode("HalfTowardsZero", RoundMode::half_toward_zero),
               mode("TowardsZero", RoundMode::toward_zero), mode("Up", RoundMode::up),
               mode("Down", RoundMode::down));
}

/// Where the interpreter rounds a float.
inline constexpr auto float_round_modes = when("round_mode", "HalfToOdd|HalfTowardsZero",
                                               bad_attribute("the interpreter aborts on this round_mode"));

constexpr auto quant_mode_attribute(std::string_view fallback) {
  return group(choice("quant_mode", "TFLite_LShift|TFLite|MultiplierShift|OnlyShift|QDM|OnlyScale", fallback),
               when("quant_mode", "OnlyScale", unknown("OnlyScale is for float8, which neither chip has")));
}

inline constexpr auto multiplier_shift = group(FractionProduct::exact, cv18xx(FractionProduct::in_float32));

constexpr auto quant_modes(std::string_view fallback = "MultiplierShift") {
  return group(quant_mode_attribute(fallback), multiplier_shift,
               when("quant_mode", "OnlyShift", FractionProduct::shift_only),
               when("quant_mode", "TFLite_LShift|TFLite|QDM", FractionProduct::high_half,
                    bm1684x(ShiftDirection::left)));
}

}  // namespace detail::tpu_mlir
OPSEM_END_NAMESPACE
