// The ways of bringing an accumulator to a narrow integer, as values of one type.
#pragma once

#include <cstdint>

#include "opsem/rules/round.hpp"

namespace opsem {

/// How input scale * weight scale / output scale is evaluated. The scales themselves are float32.
enum class ScaleComposition : std::uint8_t {
  float64,             ///< all in double
  float32_product,     ///< the product in float, the quotient in double
  float32,             ///< all in float
  float32_reciprocal,  ///< all in float, multiplying by the output scale's reciprocal

  // These never make one multiplier, and go with the float32 format only.
  in_turn,           ///< (accumulator * input * weight + bias) * (1 / output)
  in_turn_dividing,  ///< (accumulator * input * weight + bias) / output
  product_in_turn,   ///< (accumulator * (input * weight) + bias) * (1 / output)
};

/// How that real number is stored, which also decides the arithmetic that applies it.
enum class MultiplierFormat : std::uint8_t {
  q31,               ///< a 31-bit mantissa and a shift; the product is exact
  q31_capped,        ///< the same, with multipliers from 2^30 up replaced by the largest below that
  q15,               ///< that mantissa rounded to 15 bits, which leaves room for a 48-bit accumulator
  q15_narrowing,     ///< the same, but the accumulator takes the shift first, and is saturated to int16
  q8,                ///< a whole number of 256ths
  nearest_32_bits,   ///< the nearest m / 2^n, for n up to 30
  nearest_8_bits,    ///< the same, for m up to 126
  truncated_8_bits,  ///< m / 2^n rounded down, with m from 63 to 127
  float32,           ///< the accumulator is converted to float, and so is the product
  float64,
};

/// How often a fixed-point product is rounded.
enum class Roundings : std::uint8_t {
  once,
  twice,  ///< first at bit 31, ties up, as a doubling high multiply does; then by the shift that is left
};

/// When the output's zero point is added. Before the rounding, an odd one moves ties. Float formats only.
enum class ZeroPoint : std::uint8_t { after_rounding, before_rounding };

/// What becomes of a result outside the output's range.
enum class Overflow : std::uint8_t {
  saturates,
  saturates_symmetrically,  ///< int8 stops at -127
  saturates_in_float,       ///< int32 stops at the last float below 2^31
  lowest_beyond_int32,  ///< saturates, but a float outside int32 gives the lowest value, as x86 converts it
  wraps,
};

enum class NanGives : std::uint8_t { lowest, highest, zero };

struct RequantScheme {
  ScaleComposition composition;
  MultiplierFormat format;
  Roundings roundings;
  Rounding rounding;  ///< the last one
  ZeroPoint zero_point = ZeroPoint::after_rounding;
  Overflow overflow = Overflow::saturates;
  NanGives nan = NanGives::lowest;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

constexpr bool is_fixed_point(MultiplierFormat format) { return format < MultiplierFormat::float32; }
constexpr bool is_in_turn(ScaleComposition composition) { return composition >= ScaleComposition::in_turn; }

namespace schemes {

inline constexpr RequantScheme double_rounding = {ScaleComposition::float64, MultiplierFormat::q31,
                                                  Roundings::twice, Rounding::half_away};
inline constexpr RequantScheme double_rounding_up = {ScaleComposition::float64, MultiplierFormat::q31,
                                                     Roundings::twice, Rounding::half_up};
inline constexpr RequantScheme single_rounding = {ScaleComposition::float64, MultiplierFormat::q31_capped,
                                                  Roundings::once, Rounding::half_up};
inline constexpr RequantScheme q15 = {ScaleComposition::float64, MultiplierFormat::q15, Roundings::once,
                                      Rounding::half_up};
inline constexpr RequantScheme float32 = {ScaleComposition::float32, MultiplierFormat::float32,
                                          Roundings::once, Rounding::half_even};
inline constexpr RequantScheme float64 = {ScaleComposition::float64, MultiplierFormat::float64,
                                          Roundings::once, Rounding::half_away};

// By who uses them.

inline constexpr RequantScheme gemmlowp = double_rounding;
inline constexpr RequantScheme cmsis_nn = double_rounding;
inline constexpr RequantScheme cmsis_nn_single_rounding = single_rounding;
inline constexpr RequantScheme ruy = single_rounding;  ///< its portable and Arm paths
inline constexpr RequantScheme ruy_x86 = double_rounding_up;

inline constexpr RequantScheme xnnpack = float32;
inline constexpr RequantScheme xnnpack_rndnu = {ScaleComposition::float32, MultiplierFormat::q31,
                                                Roundings::once, Rounding::half_up};
inline constexpr RequantScheme xnnpack_rndnu16 = {ScaleComposition::float32, MultiplierFormat::q15_narrowing,
                                                  Roundings::once, Rounding::half_up};
inline constexpr RequantScheme qnnpack = {ScaleComposition::float32_reciprocal, MultiplierFormat::float32,
                                          Roundings::once, Rounding::half_even};

inline constexpr RequantScheme tvm_upward = {ScaleComposition::float64, MultiplierFormat::q31,
                                             Roundings::once, Rounding::half_up};
inline constexpr RequantScheme tvm_to_nearest = {ScaleComposition::float64, MultiplierFormat::q31,
                                                 Roundings::once, Rounding::half_away};

inline constexpr RequantScheme tpu_mlir_bm32 = {ScaleComposition::float64, MultiplierFormat::nearest_32_bits,
                                                Roundings::once, Rounding::half_up};
inline constexpr RequantScheme tpu_mlir_bm8 = {ScaleComposition::float64, MultiplierFormat::nearest_8_bits,
                                               Roundings::once, Rounding::half_up};
inline constexpr RequantScheme tpu_mlir_cv8 = {ScaleComposition::float64, MultiplierFormat::truncated_8_bits,
                                               Roundings::once, Rounding::half_up};

inline constexpr RequantScheme onnx_reference = {ScaleComposition::float32, MultiplierFormat::float64,
                                                 Roundings::once, Rounding::half_even,
                                                 ZeroPoint::before_rounding};
inline constexpr RequantScheme onednn = {
    ScaleComposition::product_in_turn, MultiplierFormat::float32,   Roundings::once, Rounding::half_even,
    ZeroPoint::before_rounding,        Overflow::saturates_in_float};
inline constexpr RequantScheme ncnn = {
    ScaleComposition::product_in_turn, MultiplierFormat::float32,        Roundings::once, Rounding::half_away,
    ZeroPoint::after_rounding,         Overflow::saturates_symmetrically};

}  // namespace schemes

OPSEM_END_NAMESPACE
