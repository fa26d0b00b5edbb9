// Divisions and remainders that are close to those of divide.hpp, and differ in their last bits or far out.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE
namespace rules {

struct BoolDiv : DivisionRule {
  static constexpr std::string_view name = "bool_div";
  static constexpr std::string_view summary = "the dividend";
  static constexpr DTypeSet inputs = dtypes::boolean;
  static constexpr bool apply(bool x, bool /*y*/) { return x; }
};

struct TruncDivViaDouble : DivisionRule {
  static constexpr std::string_view name = "trunc_div_via_double";
  static constexpr std::string_view summary = "the quotient rounded toward zero, and then to 53 bits";
  static constexpr DTypeSet inputs = dtypes::int64;
  static double in_double(std::int64_t x, std::int64_t y) { return static_cast<double>(trunc_div(x, y)); }
  static std::int64_t apply(std::int64_t x, std::int64_t y) { return cast<std::int64_t>(in_double(x, y)); }
  static Hazard hazards(std::int64_t x, std::int64_t y) {
    return DivisionRule::hazards(x, y) |
           detail::hazard_if(!detail::fits(in_double(x, y), DType::int64), Hazard::beyond_target);
  }
};

struct TruncDivStepwise : DivisionRule {
  static constexpr std::string_view name = "trunc_div_stepwise";
  static constexpr std::string_view summary = "the quotient rounded to the type, and then toward zero";
  static constexpr DTypeSet inputs = dtypes::half_floats;
  template <class T>
  static T apply(T x, T y) {
    return static_cast<T>(std::trunc(widen(true_div(x, y))));
  }
};

struct FloorDivStepwise : DivisionRule {
  static constexpr std::string_view name = "floor_div_stepwise";
  static constexpr std::string_view summary = "floor_div, rounding to the type after every step";
  static constexpr DTypeSet inputs = dtypes::half_floats;
  template <class T>
  static T apply(T x, T y) {
    return static_cast<T>(detail::floor_div_by_remainder<T>(widen(x), widen(y)));
  }
};

struct FloorModKeepingZero : DivisionRule {
  static constexpr std::string_view name = "floor_mod_keeping_zero";
  static constexpr std::string_view summary = "floor_mod, but a zero has the dividend's sign";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    const T remainder = floor_mod(x, y);
    return remainder == 0 ? std::copysign(remainder, x) : remainder;
  }
};

struct FloorModByAdding : DivisionRule {
  static constexpr std::string_view name = "floor_mod_by_adding";
  static constexpr std::string_view summary = "fmod(fmod(x, y) + y, y), in double";
  static constexpr DTypeSet inputs = dtypes::wide_floats;
  template <class T>
  static T apply(T x, T y) {
    const double divisor = y;
    return static_cast<T>(trunc_mod(trunc_mod<double>(x, divisor) + divisor, divisor));
  }
};

struct FloorModViaDouble : DivisionRule {
  static constexpr std::string_view name = "floor_mod_via_double";
  static constexpr std::string_view summary = "x - y * floor(x / y), in double";
  static constexpr DTypeSet inputs = dtypes::int64 | dtypes::float32;
  template <class T>
  static double in_double(T x, T y) {
    const auto dividend = static_cast<double>(x);
    const auto divisor = static_cast<double>(y);
    return dividend - unfused(divisor * std::floor(dividend / divisor));
  }
  template <class T>
  static T apply(T x, T y) {
    return cast<T>(in_double(x, y));
  }
  template <class T>
  static Hazard hazards(T x, T y) {
    return DivisionRule::hazards(x, y) |
           (detail::cast_hazards<T>(in_double(x, y), Rounding::toward_zero) & Hazard::beyond_target);
  }
};

struct ZeroOnZeroDivisor : OnLanes<2, dtypes::wide_floats> {
  static constexpr std::string_view name = "zero_on_zero_divisor";
  static constexpr std::string_view summary = "+0 where y is zero, and else the quotient so far";
  template <class V>
  static V apply(V quotient, V y) {
    return y == 0 ? V{} : quotient;
  }
};

struct ProductWithReciprocal : OnLanes<2, dtypes::float32> {
  static constexpr std::string_view name = "product_with_reciprocal";
  static constexpr std::string_view summary = "x * (1 / y)";
  template <class V>
  static V apply(V x, V y) {
    return x * (1 / y);
  }
};

struct ProductWithHalfReciprocal : DivisionRule {
  static constexpr std::string_view name = "product_with_half_reciprocal";
  static constexpr std::string_view summary = "x * (1 / y), with the reciprocal rounded to float16";
  static constexpr DTypeSet inputs = dtypes::float16;
  static float16 apply(float16 x, float16 y) { return float16(widen(x) * widen(true_div(float16(1), y))); }
};

struct FloorOfQuotient : DivisionRule {
  static constexpr std::string_view name = "floor_of_quotient";
  static constexpr std::string_view summary = "floor(x / y), after the quotient is rounded";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y) { return std::floor(x / y); }
};

struct FloorOfQuotientInDouble : DivisionRule {
  static constexpr std::string_view name = "floor_of_quotient_in_double";
  static constexpr std::string_view summary = "floor(x / y), in double";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(double x, double y) { return static_cast<float>(std::floor(x / y)); }
};

struct TruncModByFormula : DivisionRule {
  static constexpr std::string_view name = "trunc_mod_by_formula";
  static constexpr std::string_view summary = "x - y * trunc(x / y), rounding each step";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y) { return x - unfused(y * std::trunc(x / y)); }
};

struct FloorModByFormula : DivisionRule {
  static constexpr std::string_view name = "floor_mod_by_formula";
  static constexpr std::string_view summary = "x - y * floor(x / y), rounding each step";
  static constexpr DTypeSet inputs = dtypes::float32;
  static float apply(float x, float y) { return x - unfused(y * std::floor(x / y)); }
};

struct TruncDivOrOnes : DivisionRule {
  static constexpr std::string_view name = "trunc_div_or_ones";
  static constexpr std::string_view summary = "trunc_div, but a zero divisor sets every bit";
  static constexpr DTypeSet inputs = dtypes::integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return y == 0 ? static_cast<T>(-1) : trunc_div(x, y);
  }
};

struct FloorDivOrOnes : DivisionRule {
  static constexpr std::string_view name = "floor_div_or_ones";
  static constexpr std::string_view summary = "floor_div, but a zero divisor gives -2, or -1 under 0";
  static constexpr DTypeSet inputs = dtypes::signed_integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return y != 0 ? floor_div(x, y) : x != 0 ? T{-2} : T{-1};
  }
};

struct TruncModOrDividend : DivisionRule {
  static constexpr std::string_view name = "trunc_mod_or_dividend";
  static constexpr std::string_view summary = "trunc_mod, but a zero divisor gives the dividend";
  static constexpr DTypeSet inputs = dtypes::integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return y == 0 ? x : trunc_mod(x, y);
  }
};

struct TruncModByWrappedScalar : ScalarRule {
  static constexpr std::string_view name = "trunc_mod_by_wrapped_scalar";
  static constexpr std::string_view summary =
      "0 if y is 0; else trunc_mod_or_dividend, with y wrapped to the type";
  static constexpr DTypeSet inputs = dtypes::integers;
  static constexpr DType second = DType::int64;
  template <class T>
  static constexpr T apply(T x, std::int64_t y) {
    return y == 0 ? T{0} : TruncModOrDividend::apply(x, static_cast<T>(y));
  }
};

struct TruncModViaDouble : DivisionRule {
  static constexpr std::string_view name = "trunc_mod_via_double";
  static constexpr std::string_view summary = "fmod, on doubles";
  static constexpr DTypeSet inputs = dtypes::int64 | dtypes::uint64;
  template <class T>
  static T apply(T x, T y) {
    return cast<T>(std::fmod(static_cast<double>(x), static_cast<double>(y)));
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
