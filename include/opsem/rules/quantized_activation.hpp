// Activations on quantized values: the clamps that are fused into other operators, and the logistic function.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "opsem/rules/quantize.hpp"
#include "opsem/rules/quantized_arithmetic.hpp"

namespace opsem {

enum class Activation : std::uint8_t { none, relu, relu6, relu_minus_1_to_1 };

/// How an activation's real bound becomes a stored value.
enum class ActivationBound : std::uint8_t {
  half_away,                  ///< bound / scale, rounded, plus the zero point
  half_even_with_zero_point,  ///< bound / scale + zero point in float, rounded
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

/// Narrows `range` to what the activation lets through.
inline OutputRange activation_range(Activation activation, OutputRange range, float scale,
                                    ActivationBound bound = ActivationBound::half_away) {
  const auto stored = [&](float real) {
    const double value =
        bound == ActivationBound::half_away
            ? detail::quantization_steps(real, scale, Rounding::half_away) + range.zero_point
            : round_to_integral(real / scale + cast<float>(range.zero_point), Rounding::half_even);
    return detail::clamp_to(range, cast<std::int32_t>(value));
  };
  switch (activation) {
    case Activation::relu: return {range.zero_point, stored(0), range.highest};
    case Activation::relu6: return {range.zero_point, stored(0), stored(6)};
    case Activation::relu_minus_1_to_1: return {range.zero_point, stored(-1), stored(1)};
    case Activation::none: break;
  }
  return range;
}

namespace detail {

inline float real_value(const Affine& affine, std::int32_t stored) {
  return cast<float>(stored - affine.zero_point) * affine.scale;
}

/// Three integer bits and twelve of fraction.
inline bool is_q3_12(float scale) { return std::abs(rough_log2(scale) + 12) < 1e-3F; }

/// The logistic function at index / 24, in 16 bits, moved to halve the error of interpolating to the next.
inline std::int64_t logistic_knot(std::int64_t index) {
  const auto at = [&](double offset) { return 65536 / (1 + std::exp(-(cast<double>(index) + offset) / 24)); };
  return index >= 255 ? 65535 : cast<std::int64_t>(at(0) + (at(0.5) - (at(0) + at(1)) / 2) / 2 + 0.5);
}

constexpr std::int64_t q15_product(std::int64_t a, std::int64_t b) {
  return saturate_to_int16(rounding_shift_right(a * b, 15, Rounding::half_up));
}

/// From Q3.12, not above zero, to Q0.15: a series around -1/8, times exp(-2^k) for each higher bit.
constexpr std::int64_t fixed_point_exp(std::int64_t x) {
  constexpr std::int64_t exp_of_minus_an_eighth = 28918;
  constexpr std::int64_t a_third = 10923;
  const std::int64_t last_quarter = (x & 1023) - 1024;
  const std::int64_t t = 8 * last_quarter + 4096;
  const std::int64_t square = q15_product(t, t);
  const std::int64_t higher =
      rounding_shift_right(q15_product(square, square), 2, Rounding::half_away) + q15_product(square, t);
  const std::int64_t series =
      t + rounding_shift_right(q15_product(higher, a_third) + square, 1, Rounding::half_away);
  std::int64_t result =
      saturate_to_int16(exp_of_minus_an_eighth + q15_product(exp_of_minus_an_eighth, series));
  std::int64_t quarters = (last_quarter - x) >> 10;
  for (const std::int64_t factor : {25520, 19875, 12055, 4435, 600}) {
    if (quarters % 2 != 0) result = q15_product(result, factor);
    quarters /= 2;
  }
  return result;
}

/// 1 / (1 + x) in Q0.15, by three Newton steps in Q2.13 from the line 48/17 - 32/17 d.
constexpr std::int64_t fixed_point_reciprocal_of_one_plus(std::int64_t x) {
  const std::int64_t half = rounding_shift_right(x + INT16_MAX, 1, Rounding::half_away);
  std::int64_t guess = 23130 + q15_product(half, -15420);
  for (int step = 0; step < 3; ++step)
    guess += saturate_to_int16(4 * q15_product(guess, 8192 - q15_product(half, guess)));
  return saturate_to_int16(2 * guess);
}

}  // namespace detail

namespace rules {

struct LogisticInFloat : QuantizedRule {
  static constexpr std::string_view name = "logistic_in_float";
  static constexpr std::string_view summary =
      "1 / (1 + exp(-x)) in float32, quantized with ties away from zero";
  static auto prepare(const QuantizedOperands& with) {
    return [with](std::int32_t x, std::int32_t /*one*/) {
      const float real = 1 / (1 + cast<float>(std::exp(-double{detail::real_value(with.x, x)})));
      const double steps = detail::quantization_steps(real, with.output_scale, Rounding::half_away);
      return detail::clamp_to(with.range, cast<std::int32_t>(steps + with.range.zero_point));
    };
  }
};

struct LogisticInDouble : QuantizedRule {
  static constexpr std::string_view name = "logistic_in_double";
  static constexpr std::string_view summary =
      "exp(x) / (1 + exp(x)) in float64, then times the output scale's reciprocal plus the zero point in "
      "float32";
  static auto prepare(const QuantizedOperands& with) {
    return [with](std::int32_t x, std::int32_t /*one*/) {
      const double argument = detail::real_value(with.x, x);
      const double power = argument < -100 ? 0 : std::exp(std::fmin(argument, 101));
      const float steps = unfused(cast<float>(power / (1 + power)) * (1 / with.output_scale));
      return detail::finish_float(with, steps + cast<float>(with.range.zero_point));
    };
  }
};

struct LogisticByInterpolation : QuantizedRule {
  static constexpr std::string_view name = "logistic_by_interpolation";
  static constexpr std::string_view summary = "linear between 256 knots, from int16 to Q0.15";
  static auto prepare(const QuantizedOperands& with) {
    double factor = detail::is_q3_12(with.x.scale) ? 3 : double{with.x.scale} * 3 * 4096;
    int shift = 0;
    for (; !detail::is_q3_12(with.x.scale) && factor <= INT16_MAX / 2.0 && shift <= 30; ++shift) factor *= 2;
    return [shift, multiplier = cast<std::int32_t>(factor)](std::int64_t x, std::int64_t /*one*/) {
      const std::int64_t scaled = rounding_shift_right(x * multiplier, shift, Rounding::half_up);
      const std::int64_t magnitude = scaled < 0 ? -scaled : scaled;
      const std::int64_t low = detail::logistic_knot(magnitude / 512);
      const std::int64_t upper_half =
          magnitude / 512 >= 255
              ? INT16_MAX * std::int64_t{1024}
              : 512 * low + magnitude % 512 * (detail::logistic_knot(magnitude / 512 + 1) - low);
      const std::int64_t result = (scaled >= 0 ? upper_half + 512 : (1 << 25) - upper_half + 511) >> 10;
      return Outcome<std::int32_t>{
          cast<std::int32_t>(result),
          detail::hazard_if(!detail::fits(x * multiplier, DType::int32), Hazard::shift_overflow)};
    };
  }
};

struct LogisticInFixedPoint : QuantizedRule {
  static constexpr std::string_view name = "logistic_in_fixed_point";
  static constexpr std::string_view summary = "a series and Newton's iteration in int16, from Q3.12 to Q0.15";
  static auto prepare(const QuantizedOperands& /*with*/) {
    return [](std::int64_t x, std::int64_t /*one*/) {
      const std::int64_t upper_half =
          detail::fixed_point_reciprocal_of_one_plus(detail::fixed_point_exp(x < 0 ? x : -x));
      return cast<std::int32_t>(x == 0 ? 1 << 14 : x > 0 ? upper_half : INT16_MAX - upper_half);
    };
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
