// What the declarations of TFLite and LiteRT share. LiteRT is TFLite renamed and renumbered, so an operator's
// terms are written once, and each of the two adds what is its own.
//
// The optimized backend is that of the PyPI wheels. XNNPACK takes some nodes, and leaves the rest to it.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/scaling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

using namespace vocabulary;

inline constexpr std::string_view backends = "reference|optimized|xnnpack";
inline constexpr Framework framework = {"tflite", backends};
inline constexpr Framework litert_framework = {"litert", backends};

template <class Family, class... Parts>
constexpr auto declare_tflite(std::string_view op, Parts&&... parts) {
  return declare<Family>(framework, op, recorded("2.19.1"), std::forward<Parts>(parts)...);
}

template <class Family, class... Parts>
constexpr auto declare_litert(std::string_view op, Parts&&... parts) {
  return declare<Family>(litert_framework, op, recorded("2.4.1"), std::forward<Parts>(parts)...);
}

template <class... Parts>
constexpr auto optimized(const Parts&... parts) {
  return backend("optimized|xnnpack", parts...);
}

/// XNNPACK takes only 8-bit operands, and only the activations that are clamps.
template <class... Parts>
constexpr auto xnnpack(const Parts&... parts) {
  return backend("xnnpack", on(bytes, unless("fused_activation_function", "TANH|SIGN_BIT", parts...)));
}

inline constexpr auto delegated = group(vector_width(0), ActivationBound::half_even_with_zero_point);

inline constexpr auto fused_activation =
    group(choice("fused_activation_function", "NONE|RELU|RELU6|RELU_N1_TO_1|TANH|SIGN_BIT", "NONE"),
          when("fused_activation_function", "RELU", Activation::relu),
          when("fused_activation_function", "RELU6", Activation::relu6),
          when("fused_activation_function", "RELU_N1_TO_1", Activation::relu_minus_1_to_1));

inline constexpr auto only_quantized =
    given(Situation::unquantized, unknown("opsem needs a scale on every operand here"));

inline constexpr auto centred =
    given(Situation::nonzero_zero_point, rejected(Refusal::value, "int16 takes no zero point"));

/// A quantized input, and an output of its type.
inline constexpr auto quantized =
    group(only_quantized, accepts(bytes | int16), on(int8, produces(int8)), on(uint8, produces(uint8)),
          on(int16, produces(int16)), leaves_unspecified(Hazard::shift_overflow));

}  // namespace detail::tflite
OPSEM_END_NAMESPACE
