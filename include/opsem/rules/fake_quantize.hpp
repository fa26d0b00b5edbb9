// Quantization that stays in floats: through an integer type and back, to evenly spaced levels of a range, or
// to the bins of a symmetric one.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast_variants.hpp"
#include "opsem/rules/dequantize.hpp"
#include "opsem/rules/quantize.hpp"

OPSEM_BEGIN_NAMESPACE

/// Snaps x to one of `steps + 1` levels from `in_low` to `in_high`, and maps those onto the output's range.
inline float fake_quantize(float x, float in_low, float in_high, float out_low, float out_high, float steps) {
  if (x <= (in_high < in_low ? in_high : in_low)) return out_low;
  if (x > (in_low < in_high ? in_high : in_low)) return out_high;
  const float level = round_to_integral((x - in_low) / (in_high - in_low) * steps, Rounding::half_even);
  return unfused(level / steps * (out_high - out_low)) + out_low;
}

namespace detail {

/// Keeps NaN.
constexpr float clip(float value, float lowest, float highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

inline float bins_per_unit(float last_bin, float scale) {
  return last_bin * (1 / (scale <= 1e-30F ? scale + 1e-6F : scale));
}

}  // namespace detail

namespace rules {

struct FakeQuantize : PreparedRule {
  static constexpr std::string_view name = "fake_quantize";
  static constexpr std::string_view summary =
      "the nearest of the input range's levels, ties to even, in the output range";
  static constexpr int operands = 5;
  static constexpr DTypeSet inputs = dtypes::float32;
  using Parameters = std::int64_t;  ///< the number of levels
  static auto prepare(std::int64_t levels) {
    return [steps = cast<float>(static_cast<std::uint64_t>(levels) - 1)](auto... values) {
      return fake_quantize(values..., steps);
    };
  }
};

/// Takes x, the scale and the zero point.
struct QuantizeAndBack : PreparedRule {
  static constexpr std::string_view name = "quantize_and_back";
  static constexpr std::string_view summary =
      "quantize_half_even, or for float8 a saturating cast of x / scale; then dequantize";
  static constexpr int operands = 3;
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet stored_types = QuantizeRule::outputs | dtypes::float8s;
  using Parameters = DType;  ///< one of `stored_types`

  static auto prepare(DType stored) {
    float (*function)(float, float, float) = &through<std::int8_t>;
    detail::visit_dtype<stored_types>(stored,
                                      [&](auto tag) { function = &through<typename decltype(tag)::type>; });
    return function;
  }

  /// A float8 has no zero point.
  template <class Stored>
  static float through(float x, float scale, [[maybe_unused]] float zero_point) {
    if constexpr (is_float(dtype_of<Stored>)) {
      return widen(saturating_cast<Stored>(x / scale)) * scale;
    } else {
      const auto offset = cast<std::int32_t>(zero_point);
      return dequantize(cast<std::int32_t>(quantize<Stored>(x, scale, offset)), scale, offset);
    }
  }
};

/// Takes x and a scale, which is the real value of the last bin. A scale near zero is first raised by 1e-6.
struct BinRule : PreparedRule {
  static constexpr int operands = 2;
  static constexpr DTypeSet inputs = dtypes::float32;
  using Parameters = std::int64_t;  ///< the last bin
};

struct BinHalfEven : BinRule {
  static constexpr std::string_view name = "bin_half_even";
  static constexpr std::string_view summary =
      "x in bins, ties to even, clipped to the last bin and one below its negative";
  static auto prepare(std::int64_t last_bin) {
    return [last = cast<float>(last_bin)](float x, float scale) {
      const float bin = round_to_integral(detail::bins_per_unit(last, scale) * x, Rounding::half_even);
      return detail::clip(bin > last ? last : bin, -last - 1, std::numeric_limits<float>::infinity());
    };
  }
};

struct BinHalfAway : BinRule {
  static constexpr std::string_view name = "bin_half_away";
  static constexpr std::string_view summary = "x clipped to the scale, then in bins, ties away from zero";
  static auto prepare(std::int64_t last_bin) {
    return [last = cast<float>(last_bin)](float x, float scale) {
      return round_to_integral(detail::bins_per_unit(last, scale) * detail::clip(x, -scale, scale),
                               Rounding::half_away);
    };
  }
};

struct ClipToScale : BinRule {
  static constexpr std::string_view name = "clip_to_scale";
  static constexpr std::string_view summary = "x clipped to the scale, and nothing more";
  static auto prepare(std::int64_t /*last_bin*/) {
    return [](float x, float scale) { return detail::clip(x, -scale, scale); };
  }
};

struct BinAsE5M2 : BinRule {
  static constexpr std::string_view name = "bin_as_e5m2";
  static constexpr std::string_view summary = "x in bins, rounded to float8_e5m2, saturating";
  static auto prepare(std::int64_t last_bin) {
    return [last = cast<float>(last_bin)](float x, float scale) {
      return widen(saturating_cast<float8_e5m2>(detail::bins_per_unit(last, scale) * x));
    };
  }
};

struct BinAsE4M3 : BinRule {
  static constexpr std::string_view name = "bin_as_e4m3";
  static constexpr std::string_view summary =
      "x in bins, rounded to float8_e4m3fn; NaN saturates too, and 464 to 480 gives NaN";
  static auto prepare(std::int64_t last_bin) {
    return [last = cast<float>(last_bin)](float x, float scale) {
      const float bins = detail::bins_per_unit(last, scale) * x;
      if (std::abs(bins) < 480) return widen(float8_e4m3fn(bins));
      // On x86 a NaN operand keeps its sign, and a new NaN is negative.
      const float sign = !std::isnan(bins) ? bins : std::isnan(scale) ? scale : std::isnan(x) ? x : -1;
      return std::copysign(last, sign);
    };
  }
};

struct Unbin : BinRule {
  static constexpr std::string_view name = "unbin";
  static constexpr std::string_view summary = "x * scale / the last bin";
  static constexpr DTypeSet inputs = dtypes::float32 | dtypes::float64;
  static auto prepare(std::int64_t last_bin) {
    return [last_bin](auto x, auto scale) { return x * scale / cast<decltype(x)>(last_bin); };
  }
};

template <class Narrowing>
struct UnbinInFloat16 : BinRule {
  static constexpr std::string_view name =
      std::is_same_v<Narrowing, CastTowardZero> ? "unbin_in_float16_toward_zero" : "unbin_in_float16";
  static constexpr std::string_view summary = "unbin, converting to float16 after every step";
  static auto prepare(std::int64_t last_bin) {
    constexpr auto narrow = [](float value) { return widen(Narrowing::template apply<float16>(value)); };
    return [narrow, last = narrow(cast<float>(last_bin))](float x, float scale) {
      return narrow(narrow(narrow(x) * scale) / last);
    };
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
