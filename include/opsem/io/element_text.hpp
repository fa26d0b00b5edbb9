// One element from text, for tensor literals and case files alike.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opsem/core/scanner.hpp"
#include "opsem/core/tensor_text.hpp"
#include "opsem/rules/cast.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T>
std::optional<T> parse_integer_element(std::string_view text) {
  const auto if_it_fits = [](auto value) {
    return fits(value, dtype_of<T>) ? std::optional(cast<T>(value)) : std::nullopt;
  };
  if (const auto value = parse_number<std::int64_t>(text)) return if_it_fits(*value);
  if (const auto value = parse_number<std::uint64_t>(text)) return if_it_fits(*value);
  // 3.0 and 1e3 are integers too, as long as a double cannot have rounded them.
  const auto real = parse_number<double>(text);
  const bool exact = real && std::abs(*real) < 0x1p53 && std::trunc(*real) == *real;
  return exact ? if_it_fits(*real) : std::nullopt;
}

/// A float is rounded to its type, but nothing wraps, and no finite number becomes infinite.
template <class T>
std::optional<T> parse_element(std::string_view text) {
  if constexpr (std::is_same_v<T, bool>) {
    return text == "0" || text == "1" ? std::optional(text == "1") : parse_bool(text);
  } else if constexpr (is_integer(dtype_of<T>)) {
    return parse_integer_element<T>(text);
  } else {
    const auto real = parse_number<double>(text);
    if (!real) return std::nullopt;
    const T element = cast<T>(*real);
    const double kept = widen(element);
    const bool same_class =
        std::isfinite(kept) == std::isfinite(*real) && std::isnan(kept) == std::isnan(*real);
    return same_class ? std::optional(element) : std::nullopt;
  }
}

inline Status set_element(Tensor& tensor, std::size_t position, std::string_view text) {
  bool parsed = false;
  visit_dtype(tensor.dtype(), [&](auto tag) {
    const auto element = parse_element<typename decltype(tag)::type>(text);
    if (element) store_element(tensor.data(), position, *element);
    parsed = element.has_value();
  });
  return parsed ? Status()
                : invalid("element ", position, ", ", Quoted{text}, ", is not a value of ", tensor.dtype());
}

}  // namespace detail
OPSEM_END_NAMESPACE
