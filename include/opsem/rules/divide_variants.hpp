// Divisions and remainders that are close to those of divide.hpp, and differ in their last bits or far out.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/core/unfused.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Float>
Float flush_subnormal(Float value) {
  return std::abs(value) < std::numeric_limits<Float>::min() ? std::copysign(Float{0}, value) : value;
}

}  // namespace detail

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
  static constexpr DTypeSet inputs = dtypes::float32 | dtypes::float64;
  template <class T>
  static T apply(T x, T y) {
    const T remainder = floor_mod(x, y);
    return remainder == 0 ? std::copysign(remainder, x) : remainder;
  }
};

struct FloorModByAdding : DivisionRule {
  static constexpr std::string_view name = "floor_mod_by_adding";
  static constexpr std::string_view summary = "fmod(fmod(x, y) + y, y), in double";
  static constexpr DTypeSet inputs = dtypes::float32 | dtypes::float64;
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

struct TrueDivFlushing : DivisionRule {
  static constexpr std::string_view name = "true_div_flushing";
  static constexpr std::string_view summary =
      "the IEEE quotient, with subnormal operands and results taken for zero";
  static constexpr DTypeSet inputs = dtypes::float32 | dtypes::float64;
  template <class T>
  static T apply(T x, T y) {
    const T dividend = detail::flush_subnormal(x);
    const T divisor = detail::flush_subnormal(y);
    // The CPU flushes a quotient that would have rounded up to the least normal number too. Twice it shows
    // that.
    const bool tiny = std::abs(2 * dividend / divisor) < 2 * std::numeric_limits<T>::min();
    return tiny ? std::copysign(T{0}, dividend / divisor) : dividend / divisor;
  }
};

struct FloorModFlushing : DivisionRule {
  static constexpr std::string_view name = "floor_mod_flushing";
  static constexpr std::string_view summary =
      "floor_mod_keeping_zero, with subnormals taken for zero outside fmod";
  static constexpr DTypeSet inputs = dtypes::float32 | dtypes::float64;
  template <class T>
  static T apply(T x, T y) {
    const T remainder = trunc_mod(x, detail::flush_subnormal(y));
    const bool wrong_sign = detail::flush_subnormal(remainder) != 0 && detail::signs_differ(remainder, y);
    return wrong_sign ? detail::flush_subnormal(remainder + y) : remainder;
  }
};

}  // namespace rules

OPSEM_END_NAMESPACE
