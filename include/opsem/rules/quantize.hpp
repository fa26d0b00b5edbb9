// From floats to quantized values.
#pragma once

#include <cmath>
#include <cstdint>

#include "opsem/rules/cast.hpp"
#include "opsem/rules/divide.hpp"
#include "opsem/rules/round.hpp"

OPSEM_BEGIN_NAMESPACE

/// How x / scale is evaluated.
enum class ScaleDivision : std::uint8_t { divides, by_reciprocal, in_float64 };

namespace detail {

template <class Float>
double quantization_steps(Float x, Float scale, Rounding rounding,
                          ScaleDivision division = ScaleDivision::divides) {
  if (division == ScaleDivision::in_float64)
    return round_to_integral(cast<double>(x) / cast<double>(scale), rounding);
  const Float steps = division == ScaleDivision::divides
                          ? true_div(x, scale)
                          : static_cast<Float>(widen(x) * widen(true_div(cast<Float>(1), scale)));
  return round_to_integral(widen(steps), rounding);
}

}  // namespace detail

/// Divides in `Float`, rounds, adds the zero point and saturates. NaN gives the lowest value of `Out`. The
/// sum is a float32, which shows only in an int32.
template <class Out, class Float>
Out quantize(Float x, Float scale, std::int32_t zero_point, Rounding rounding = Rounding::half_even,
             ScaleDivision division = ScaleDivision::divides) {
  constexpr auto lowest = static_cast<double>(lowest_integer(dtype_of<Out>));
  constexpr auto highest = static_cast<double>(highest_integer(dtype_of<Out>));
  const double shifted =
      cast<float>(detail::quantization_steps(x, scale, rounding, division)) + cast<float>(zero_point);
  const double clamped = shifted > lowest ? (shifted < highest ? shifted : highest) : lowest;
  return static_cast<Out>(static_cast<int>(clamped));
}

/// The least interval that holds zero and every value that it was shown.
struct ValueRange {
  void include(float value) {
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    has_nan = has_nan || std::isnan(value);
  }

  float lowest = 0;
  float highest = 0;
  bool has_nan = false;
};

struct Uint8Quantization {
  float scale;
  std::uint8_t zero_point;
};

/// Spreads the range over 0 to 255, in float32. A range of zero alone gets scale 1. Where the zero point
/// comes out as NaN, it is 255.
inline Uint8Quantization quantization_spanning(const ValueRange& range) {
  const float scale = range.highest == range.lowest ? 1 : (range.highest - range.lowest) / 255;
  const float zero_point = 0 - range.lowest / scale;
  return {scale,
          cast<std::uint8_t>(zero_point < 255 ? round_to_integral(zero_point, Rounding::half_even) : 255)};
}

namespace rules {

/// Takes x and a scale of one float type, and an int32 zero point. Adds `rounding`.
struct QuantizeRule : Rule {
  static constexpr DTypeSet inputs = dtypes::floats;
  static constexpr DTypeSet outputs =
      dtypes::nibbles | dtypes::int8 | dtypes::uint8 | dtypes::int16 | dtypes::uint16;
  static constexpr ScaleDivision division = ScaleDivision::divides;
};

struct QuantizeHalfEven : QuantizeRule {
  static constexpr std::string_view name = "quantize_half_even";
  static constexpr std::string_view summary =
      "x / scale, rounded with ties to even, plus the zero point, saturated";
  static constexpr Rounding rounding = Rounding::half_even;
};

struct QuantizeTruncating : QuantizeRule {
  static constexpr std::string_view name = "quantize_truncating";
  static constexpr std::string_view summary = "x / scale, truncated, plus the zero point, saturated";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr Rounding rounding = Rounding::toward_zero;
};

struct QuantizeHalfAway : QuantizeRule {
  static constexpr std::string_view name = "quantize_half_away";
  static constexpr std::string_view summary =
      "x / scale, rounded with ties away from zero, plus the zero point, saturated";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::int8 | dtypes::uint8 | dtypes::int16;
  static constexpr Rounding rounding = Rounding::half_away;
};

struct QuantizeHalfAwayInDouble : QuantizeHalfAway {
  static constexpr std::string_view name = "quantize_half_away_in_double";
  static constexpr std::string_view summary = "quantize_half_away, dividing in float64";
  static constexpr ScaleDivision division = ScaleDivision::in_float64;
};

struct QuantizeByReciprocal : QuantizeRule {
  static constexpr std::string_view name = "quantize_by_reciprocal";
  static constexpr std::string_view summary =
      "x * (1 / scale), rounded with ties to even, plus the zero point, saturated";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::int8 | dtypes::uint8 | dtypes::int16 | dtypes::int32;
  static constexpr Rounding rounding = Rounding::half_even;
  static constexpr ScaleDivision division = ScaleDivision::by_reciprocal;
};

/// Takes x, a scale and a zero point of one float type, and stays in it.
struct QuantizeUnrounded : Rule {
  static constexpr std::string_view name = "quantize_unrounded";
  static constexpr std::string_view summary = "x / scale, plus the zero point unless that is zero";
  static constexpr DTypeSet inputs = dtypes::floats;
  template <class T>
  static T apply(T x, T scale, T zero_point) {
    const T quotient = true_div(x, scale);
    return widen(zero_point) == 0 ? quotient : static_cast<T>(widen(quotient) + widen(zero_point));
  }
};

/// Has no output: it widens a ValueRange.
struct FindRange : Rule {
  static constexpr std::string_view aspect = "range";
  static constexpr std::string_view name = "find_range";
  static constexpr std::string_view summary =
      "from the least value to the greatest, zero included, over 255 steps";
  static constexpr DTypeSet inputs = dtypes::float32;
};

}  // namespace rules

namespace detail {

template <class Float>
Hazard quantize_hazards(Float x, Float scale, std::int32_t zero_point, Rounding rounding,
                        ScaleDivision division) {
  const double steps = quantization_steps(x, scale, rounding, division);
  const bool in_int32 = fits(steps, DType::int32) && fits(steps + zero_point, DType::int32);
  return hazard_if(std::isnan(steps), Hazard::nan) | hazard_if(!in_int32, Hazard::beyond_int32);
}

}  // namespace detail

OPSEM_END_NAMESPACE
