// Conversions between element types.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "opsem/rules/round.hpp"
#include "opsem/rules/rule.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Whether a number, once truncated, lies in the range of an integer type. False for NaN.
template <class Number>
bool fits(Number number, DType dtype) {
  if constexpr (std::is_floating_point_v<Number>) {
    const std::uint64_t half_of_past_highest = highest_integer(dtype) / 2 + 1;
    return std::trunc(number) >= static_cast<double>(lowest_integer(dtype)) &&
           number < 2 * static_cast<double>(half_of_past_highest);
  } else if constexpr (std::is_signed_v<Number>) {
    return number < 0 ? number >= lowest_integer(dtype)
                      : static_cast<std::uint64_t>(number) <= highest_integer(dtype);
  } else {
    return number <= highest_integer(dtype);
  }
}

/// The low bits of `value`, read as an integer type of up to 32 bits.
constexpr std::int32_t wrap_to(DType dtype, std::int32_t value) {
  const std::int64_t lowest = lowest_integer(dtype);
  return static_cast<std::int32_t>(((value - lowest) & ((std::int64_t{1} << bit_width(dtype)) - 1)) + lowest);
}

template <class Integer>
Integer truncate_saturating(double value) {
  if (fits(value, dtype_of<Integer>)) return static_cast<Integer>(value);
  if (std::isnan(value)) return 0;
  return value < 0 ? std::numeric_limits<Integer>::lowest() : std::numeric_limits<Integer>::max();
}

/// A double that every small float rounds as it would round `value` itself. Integers too long for a double
/// keep a sticky bit in place of the bits that they drop.
template <class T>
double to_double_without_rounding(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    constexpr T dropped = 0x7FF;
    if (std::abs(static_cast<double>(value)) >= 0x1p53 && (value & dropped) != 0) {
      return static_cast<double>((value & ~dropped) | (dropped + 1));
    }
  }
  return static_cast<double>(value);
}

}  // namespace detail

/// To bool: whether it is not zero. Between integers: wraps. To a float: rounds once, ties to even.
/// From a float to an integer: truncates; out of range it saturates (nibbles wrap from int32), and NaN is 0.
template <class To, class From>
constexpr To cast(From from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (std::is_same_v<To, bool>) {
    return widen(from) != 0;
  } else if constexpr (contains(dtypes::nibbles, dtype_of<To>)) {
    return To(cast<int>(from));
  } else if constexpr (!std::is_arithmetic_v<To>) {
    return To(detail::to_double_without_rounding(widen(from)));
  } else if constexpr (std::is_integral_v<To> && is_float(dtype_of<From>)) {
    return detail::truncate_saturating<To>(widen(from));
  } else {
    return static_cast<To>(widen(from));  // NOLINT(bugprone-signed-char-misuse): int8 is a number here
  }
}

/// To a small float, where too large a value, infinity included, becomes the largest finite one.
template <class To, class From>
To saturating_cast(From from) {
  const double value = detail::to_double_without_rounding(widen(from));
  const auto largest = static_cast<double>(To::largest());
  return To(std::abs(value) > largest ? std::copysign(largest, value) : value);
}

namespace rules {

/// Adds `inputs`, `outputs`, and `static To apply<To>(From from)`.
struct CastRule : Rule {
  static constexpr std::string_view aspect = "conversion";

  /// How a float becomes integral on its way to an integer type.
  static constexpr Rounding rounding = Rounding::toward_zero;
};

struct Cast : CastRule {
  static constexpr std::string_view name = "cast";
  static constexpr std::string_view summary =
      "integers wrap; floats round to even, or truncate to an integer";
  static constexpr DTypeSet inputs = dtypes::all;
  static constexpr DTypeSet outputs = dtypes::all;
  template <class To, class From>
  static constexpr To apply(From from) {
    return cast<To>(from);
  }
};

struct SaturatingCast : CastRule {
  static constexpr std::string_view name = "saturating_cast";
  static constexpr std::string_view summary =
      "rounds to even; too large a value becomes the largest finite one";
  static constexpr DTypeSet inputs = dtypes::all;
  static constexpr DTypeSet outputs = dtypes::float8s;
  template <class To, class From>
  static To apply(From from) {
    return saturating_cast<To>(from);
  }
};

}  // namespace rules

namespace detail {

template <class To, class From>
Hazard cast_hazards([[maybe_unused]] From from, [[maybe_unused]] Rounding rounding) {
  if constexpr (is_float(dtype_of<From>) && is_integer(dtype_of<To>)) {
    const double integral = round_to_integral(widen(from), rounding);
    return hazard_if(std::isnan(integral), Hazard::nan) |
           hazard_if(!fits(integral, dtype_of<To>), Hazard::beyond_target) |
           hazard_if(!fits(integral, DType::int32), Hazard::beyond_int32);
  } else {
    return Hazard::none;
  }
}

}  // namespace detail

OPSEM_END_NAMESPACE
