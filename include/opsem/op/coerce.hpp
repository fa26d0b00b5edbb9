// Brings a given attribute value to the type that its declaration asks for.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/core/result.hpp"
#include "opsem/core/scanner.hpp"
#include "opsem/core/suggest.hpp"
#include "opsem/op/attribute.hpp"
#include "opsem/op/term.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline std::string list_words(std::string_view words) {
  std::string list;
  for_each_word(words, [&](std::string_view word) { append_item(list, word); });
  return list;
}

inline std::string describe_attribute_type(const Setting& attribute) {
  switch (static_cast<AttributeType>(attribute.value)) {
    case AttributeType::boolean: return "true or false";
    case AttributeType::integer: return "an integer";
    case AttributeType::real: return "a number";
    case AttributeType::scalar: return "a bool or a number";
    case AttributeType::integers: return "an integer or a list of integers";
    case AttributeType::reals: return "a number or a list of numbers";
    case AttributeType::dtype: return "an element type's name";
    case AttributeType::integers_or_word:
      return concat("an integer, a list of integers, or one of ", list_words(attribute.text));
    case AttributeType::choice: break;
  }
  return concat("one of ", list_words(attribute.text));
}

/// Takes 3.0 for 3 and true for 1, as JSON writers and Python do. No value if a number is not an integer.
inline AttributeValue as_integers(const AttributeValue& value) {
  AttributeValue list = AttributeValue::list_of(value.integers());
  if (value.kind() == AttributeValue::Kind::real) {
    for (const double real : value.reals()) {
      if (!(std::abs(real) <= 0x1p53) || std::trunc(real) != real) return {};
      list.append(static_cast<std::int64_t>(real));
    }
  }
  return value.is_list() ? list : AttributeValue(list.integers()[0]);
}

/// No value if it cannot be had.
inline AttributeValue coerced(const AttributeValue& value, const Setting& attribute) {
  const auto type = static_cast<AttributeType>(attribute.value);
  const bool takes_reals = type == AttributeType::real || type == AttributeType::reals;
  if (value.kind() == AttributeValue::Kind::text) {
    if (is_one_of(value.text(), attribute.text)) return value;
    if (type == AttributeType::dtype) return value;
    // JSON can spell NaN and infinity only as text, and some writers quote every number.
    if (const auto integer = parse_number<std::int64_t>(value.text())) return coerced(*integer, attribute);
    const auto real = parse_number<double>(value.text());
    return real ? coerced(*real, attribute) : AttributeValue();
  }
  if (type == AttributeType::choice || type == AttributeType::dtype) return {};
  const bool takes_lists = type == AttributeType::integers || type == AttributeType::reals ||
                           type == AttributeType::integers_or_word;
  if (value.is_list() && !takes_lists) return {};
  if (type == AttributeType::scalar) return value;
  if (takes_reals) return value.kind() == AttributeValue::Kind::boolean ? AttributeValue() : value;
  AttributeValue integers = as_integers(value);
  if (type != AttributeType::boolean || !integers.has_value()) return integers;
  const std::int64_t flag = integers.integers()[0];
  return flag == 0 || flag == 1 ? AttributeValue(flag == 1) : AttributeValue();
}

inline Result<AttributeValue> coerce(const AttributeValue& value, const Setting& attribute) {
  AttributeValue result = coerced(value, attribute);
  if (!result.has_value()) {
    Suggester suggester(value.text());
    if (!value.text().empty())
      for_each_word(attribute.text, [&](std::string_view word) { suggester.consider(word); });
    return refused(Refusal::attribute, attribute.aspect, " must be ", describe_attribute_type(attribute),
                   ", not ", Quoted{to_string(value)}, suggester.hint());
  }
  if (static_cast<AttributeType>(attribute.value) == AttributeType::dtype && !dtype_named(result.text())) {
    return unsupported(attribute.aspect, ": ", unknown_dtype_message(result.text()));
  }
  return result;
}

}  // namespace detail
OPSEM_END_NAMESPACE
