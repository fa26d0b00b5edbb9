// From quantized values to floats. The operands are the stored value, the scale and the zero point.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE

/// The exact difference, rounded to float, times the scale.
constexpr float dequantize(std::int32_t stored, float scale, std::int32_t zero_point) {
  return static_cast<float>(std::int64_t{stored} - zero_point) * scale;
}

namespace rules {

/// Float operands hold any stored value of up to 16 bits, and doubles any other.
struct DequantizeRule : PreparedRule {
  static constexpr int operands = 3;
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::float32;
};

struct Dequantize : DequantizeRule {
  static constexpr std::string_view name = "dequantize";
  static constexpr std::string_view summary = "(x - zero point) * scale, in float32";
  static constexpr bool takes_batches = true;
  static auto prepare(const Parameters& /*none*/) {
    return [](auto x, auto scale, auto zero_point) { return (x - zero_point) * scale; };
  }
};

struct DequantizeInt32 : DequantizeRule {
  static constexpr std::string_view name = "dequantize_int32";
  static constexpr std::string_view summary = "the exact x - zero point, rounded to float32, times the scale";
  static constexpr DTypeSet inputs = dtypes::float64;
  static auto prepare(const Parameters& /*none*/) {
    return [](double x, double scale, double zero_point) -> Outcome<float> {
      return {dequantize(cast<std::int32_t>(x), cast<float>(scale), cast<std::int32_t>(zero_point)),
              detail::hazard_if(!detail::fits(x - zero_point, DType::int32), Hazard::accumulator_overflow)};
    };
  }
};

struct DequantizeWithoutZeroPoint : DequantizeRule {
  static constexpr std::string_view name = "dequantize_without_zero_point";
  static constexpr std::string_view summary = "x * scale, in float32; the zero point must be +0";
  static auto prepare(const Parameters& /*none*/) {
    return [](float x, float scale, float zero_point) -> Outcome<float> {
      return {x * scale,
              detail::hazard_if(zero_point != 0 || std::signbit(zero_point), Hazard::outside_domain)};
    };
  }
};

struct DequantizeDistributed : DequantizeRule {
  static constexpr std::string_view name = "dequantize_distributed";
  static constexpr std::string_view summary = "x * scale - zero point * scale, in float32";
  static auto prepare(const Parameters& /*none*/) {
    return [](float x, float scale, float zero_point) {
      return unfused(x * scale) + unfused((0 - zero_point) * scale);
    };
  }
};

struct DequantizeByDoubleScale : DequantizeRule {
  static constexpr std::string_view name = "dequantize_by_double_scale";
  static constexpr std::string_view summary = "x - zero point in float32, times the scale in float64";
  static constexpr DTypeSet inputs = dtypes::float64;
  static auto prepare(const Parameters& /*none*/) {
    return [](double x, double scale, double zero_point) {
      return cast<float>((cast<float>(x) - cast<float>(zero_point)) * scale);
    };
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
