// QUANTIZE and DEQUANTIZE.
#pragma once

#include "opsem/frameworks/tflite/framework.hpp"
#include "opsem/op/families/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

inline constexpr auto from_float = on(
    float32, produces(bytes | int16), QuantizeHalfAway{}, leaves_unspecified(Hazard::beyond_int32),
    given(Situation::one_scale, optimized(QuantizeHalfAwayInDouble{}, vector_body(8, QuantizeByReciprocal{})),
          backend("xnnpack", to(bytes, QuantizeByReciprocal{}, vector_width(0)))));

inline constexpr auto from_quantized =
    on(integers, only_quantized, RescaledProduct{}, requantizes(schemes::double_rounding),
       leaves_unspecified(Hazard::shift_overflow), on(bytes, produces(bytes)),
       on(int16, produces(int8 | int16 | int32), to(int16, centred)), on(int32, produces(int8 | int16)),
       optimized(on(bytes, to(bytes, vector_body(16, requantizes(schemes::double_rounding_up))))));

template <DTypeSet Byte>
inline constexpr auto by_256ths =
    backend("xnnpack", on(Byte, to(Byte, ratio_limits(0x1p-8, 0x1.000002p7),
                                   given(Situation::ratio_within_limits, vector_width(0),
                                         requantizes(schemes::xnnpack_rndnu, MultiplierFormat::q8)))));

inline constexpr auto quantization =
    group(optional_attribute("axis", AttributeType::integer), accepts(float32 | bytes | int16 | int32),
          from_float, from_quantized, by_256ths<int8>, by_256ths<uint8>);

inline constexpr auto dequantization = group(
    only_quantized, accepts(bytes | int16), Dequantize{}, on(int16, centred),
    given(Situation::several_scales, accepts(bytes)),
    backend("optimized", on(bytes, given(Situation::one_scale, vector_body(8, DequantizeDistributed{})))));

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto QUANTIZE = declare_tflite<families::Quantize>("QUANTIZE", quantization);
inline constexpr auto DEQUANTIZE = declare_tflite<families::Dequantize>("DEQUANTIZE", dequantization);

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto QUANTIZE =
    declare_litert<families::Quantize>("QUANTIZE", quantization, on(bytes, produces(bytes | int16)));
inline constexpr auto DEQUANTIZE = declare_litert<families::Dequantize>("DEQUANTIZE", dequantization);

}  // namespace litert
OPSEM_END_NAMESPACE
