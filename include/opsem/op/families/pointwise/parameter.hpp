// Numbers that come from an attribute or from the declaration itself, and those that stand for Python
// scalars.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/scanner.hpp"
#include "opsem/core/tolerance.hpp"
#include "opsem/op/families/pointwise/words.hpp"
#include "opsem/op/meaning.hpp"
#include "opsem/rules/arithmetic.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct FloatLimits {
  double epsilon;
  double least_normal;
  double largest;
};

constexpr FloatLimits float_limits(DType dtype) {
  switch (dtype) {
    case DType::float16: return {0x1p-10, 0x1p-14, 65504};
    case DType::bfloat16: return {0x1p-7, 0x1p-126, 0x1.fep127};
    case DType::float32: return {0x1p-23, 0x1p-126, 0x1.fffffep127};
    default: return {0x1p-52, 0x1p-1022, 0x1.fffffffffffffp1023};
  }
}

inline std::optional<Tolerance> declared_tolerance(const Meaning& meaning, const Context& context) {
  const Setting* bound = meaning.find(vocabulary::approximate(0).aspect, context);
  if (bound == nullptr || !is_float(context.output)) return std::nullopt;
  const auto [relative, absolute] = bound->bounds;
  if (bound->value != 0) return Tolerance{relative, absolute};
  const FloatLimits limits = float_limits(context.output);
  return Tolerance{relative * limits.epsilon,
                   absolute != 0 ? absolute * limits.epsilon : limits.least_normal};
}

/// Whether a Python number survives the conversion to `dtype`.
template <class Number>
Hazard scalar_hazards(Number number, DType dtype) {
  const auto real = static_cast<double>(number);
  if (is_float(dtype))
    return hazard_if(std::isfinite(real) && std::abs(real) > float_limits(dtype).largest,
                     Hazard::overflowing_scalar);
  if (!is_integer(dtype) || fits(number, dtype)) return Hazard::none;
  const bool wraps = !is_signed_integer(dtype) && real < 0 && fits(-real, dtype);
  return (std::is_integral_v<Number> ? Hazard::wide_scalar : Hazard::beyond_target) |
         hazard_if(!wraps, Hazard::overflowing_scalar);
}

struct Parameter {
  /// `source` is as the vocabulary describes it. Nothing if it names an attribute that has no value.
  static std::optional<Parameter> from(const Meaning& meaning, std::string_view source,
                                       std::size_t index = 0) {
    if (const auto whole = parse_number<std::int64_t>(source)) return Parameter{cast<double>(*whole), whole};
    if (const auto real = parse_number<double>(source)) return Parameter{*real};
    const bool negated = source.front() == '-';
    const AttributeValue* value = meaning.attribute(source.substr(negated ? 1 : 0));
    if (value == nullptr) return std::nullopt;
    Parameter found = {value->reals()[index], std::nullopt, source,
                       value->kind() == AttributeValue::Kind::boolean};
    if (!value->integers().empty()) found.whole = value->integers()[index];
    if (negated) found.real = -found.real;
    if (negated && found.whole) found.whole = wrapping_negate(*found.whole);
    return found;
  }

  Hazard hazards(DType dtype) const {
    return whole ? scalar_hazards(*whole, dtype) : scalar_hazards(real, dtype);
  }

  void round_to(DType dtype) {
    if (dtype == DType::float16) real = widen(float16(real));
    if (dtype == DType::bfloat16) real = widen(bfloat16(real));
    if (dtype == DType::float32) real = static_cast<float>(real);
    if (is_float(dtype)) whole.reset();
  }

  /// A whole number wraps, and a real one saturates.
  void store_as(DType dtype, void* element) const {
    visit_dtype<dtypes::numbers>(dtype, [&](auto tag) {
      using T = typename decltype(tag)::type;
      store_element(element, 0, std::is_integral_v<T> && whole ? cast<T>(*whole) : cast<T>(real));
    });
  }

  double real = 0;
  std::optional<std::int64_t> whole = {};
  std::string_view attribute = {};  ///< empty for the declaration's own number
  bool is_bool = false;
};

}  // namespace detail
OPSEM_END_NAMESPACE
