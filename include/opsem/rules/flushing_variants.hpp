// Choices and conversions on a CPU that flushes subnormals. A choice compares flushed values, and most give
// the operand as it is.
#pragma once

#include <cmath>
#include <type_traits>

#include "opsem/rules/extremum.hpp"
#include "opsem/rules/flushing.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct MaxOrFirstFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_or_first_flushing";
  static constexpr std::string_view summary =
      "max_or_first, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushed(y) > detail::flushed(x) ? y : x;
  }
};

struct MaxOrSecondFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_or_second_flushing";
  static constexpr std::string_view summary =
      "max_or_second, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushed(x) > detail::flushed(y) ? x : y;
  }
};

struct MaxNumberFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_number_flushing";
  static constexpr std::string_view summary =
      "max_number_or_second, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y) ? x : MaxOrSecondFlushing::apply(x, y);
  }
};

struct MinOrFirstFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_or_first_flushing";
  static constexpr std::string_view summary =
      "min_or_first, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushed(y) < detail::flushed(x) ? y : x;
  }
};

struct MinOrSecondFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_or_second_flushing";
  static constexpr std::string_view summary =
      "min_or_second, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::flushed(x) < detail::flushed(y) ? x : y;
  }
};

struct MinNumberFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_number_flushing";
  static constexpr std::string_view summary =
      "min_number_or_second, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y) ? x : MinOrSecondFlushing::apply(x, y);
  }
};

struct MaxNanFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_nan_flushing";
  static constexpr std::string_view summary =
      "max_nan_or_first, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y) ? y : MaxOrFirstFlushing::apply(x, y);
  }
};

struct MinNanFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_nan_flushing";
  static constexpr std::string_view summary =
      "min_nan_or_first, which compares flushed values and gives the operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y) ? y : MinOrFirstFlushing::apply(x, y);
  }
};

struct MaxNumberOrFlushed : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "max_number_or_flushed";
  static constexpr std::string_view summary =
      "max_number_or_second on flushed values; beside NaN, the other operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y)   ? x
           : detail::is_nan(x) ? y
                               : MaxOrSecond::apply(detail::flushed(x), detail::flushed(y));
  }
};

struct MinNumberOrFlushed : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "min_number_or_flushed";
  static constexpr std::string_view summary =
      "min_number_or_second on flushed values; beside NaN, the other operand as it is";
  template <class V>
  static V apply(V x, V y) {
    return detail::is_nan(y)   ? x
           : detail::is_nan(x) ? y
                               : MinOrSecond::apply(detail::flushed(x), detail::flushed(y));
  }
};

struct SlopeUpToZeroFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_up_to_zero_flushing";
  static constexpr std::string_view summary = "x > 0 ? x : x * slope, flushing";
  template <class V>
  static V apply(V x, V slope) {
    return detail::flushed(x) > 0 ? x : detail::flushing_product(x, slope);
  }
};

struct SlopeBelowZeroFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_below_zero_flushing";
  static constexpr std::string_view summary = "x < 0 ? x * slope : x, flushing in the test and the product";
  template <class V>
  static V apply(V x, V slope) {
    return detail::flushed(x) < 0 ? detail::flushing_product(x, slope) : x;
  }
};

struct SlopeOnSignBitFlushing : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "slope_on_sign_bit_flushing";
  static constexpr std::string_view summary = "x * slope, flushing, where x has its sign bit; else x";
  template <class V>
  static V apply(V x, V slope) {
    return detail::has_sign_bit(x) ? detail::flushing_product(x, slope) : x;
  }
};

struct CastFlushing : CastRule {
  static constexpr std::string_view name = "cast_flushing";
  static constexpr std::string_view summary = "cast, flushing";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  static constexpr DTypeSet outputs = dtypes::boolean | dtypes::wide_floats;
  template <class To, class From>
  static To apply(From from) {
    const From kept = detail::flushed(from);
    if constexpr (std::is_same_v<To, float>)
      return detail::flushed_result(cast<float>(kept), cast<float>(2 * kept));
    return cast<To>(kept);
  }
};

struct CastFlushingToBfloat16 : CastRule {
  static constexpr std::string_view name = "cast_flushing_to_bfloat_16";
  static constexpr std::string_view summary = "rounds to even; a subnormal becomes zero";
  static constexpr DTypeSet inputs = dtypes::float32;
  static constexpr DTypeSet outputs = dtypes::bfloat16;
  template <class To, class From>
  static To apply(From from) {
    return To(detail::flushed(from));
  }
};

struct CastDroppingBits : CastRule {
  static constexpr std::string_view name = "cast_dropping_bits";
  static constexpr std::string_view summary =
      "clears the mantissa bits that the target lacks, except from float64 to bfloat16; then casts, flushing";
  static constexpr DTypeSet inputs = dtypes::floats | dtypes::float8_e4m3fn;
  static constexpr DTypeSet outputs = (dtypes::floats - dtypes::float64) | dtypes::float8s;
  template <class To, class From>
  static To apply(From from) {
    constexpr int dropped = mantissa_bits(dtype_of<From>) - mantissa_bits(dtype_of<To>);
    if constexpr (std::is_same_v<From, double> && std::is_same_v<To, bfloat16>)
      return To(CastFlushing::apply<float>(from));
    if constexpr (dropped > 0) {
      using Bits = detail::UnsignedOfSize<sizeof(From)>;
      if (!std::isnan(widen(from)))
        from = detail::bit_cast<From>(Bits(detail::bit_cast<Bits>(from) >> dropped << dropped));
    }
    if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>)
      return CastFlushing::apply<To>(from);
    return cast<To>(from);
  }
};

}  // namespace rules
OPSEM_END_NAMESPACE
