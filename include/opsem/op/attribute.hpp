// Attribute values as callers give them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opsem/core/span.hpp"
#include "opsem/core/text.hpp"
#include "opsem/core/vector.hpp"

OPSEM_BEGIN_NAMESPACE

/// A bool, a number, a text, an element type, or a list of numbers. The default is no value, which leaves the
/// attribute at the framework's default.
class AttributeValue {
 public:
  enum class Kind : std::uint8_t { none, boolean, integer, real, text };

  AttributeValue() = default;
  AttributeValue(std::string_view text) : kind_(Kind::text), text_(text) {}
  AttributeValue(const char* text) : AttributeValue(std::string_view(text)) {}
  AttributeValue(const std::string& text) : AttributeValue(std::string_view(text)) {}
  AttributeValue(DType dtype) : AttributeValue(name_of(dtype)) {}

  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  AttributeValue(Number number) : kind_(std::is_same_v<Number, bool> ? Kind::boolean : Kind::integer) {
    append(number);
  }

  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  AttributeValue(std::initializer_list<Number> numbers) : AttributeValue(list_of(numbers)) {}

  /// From any range of numbers.
  template <class Range>
  static AttributeValue list_of(const Range& numbers) {
    AttributeValue list = empty_list();
    for (const auto number : numbers) list.append(number);
    return list;
  }

  static AttributeValue empty_list() {
    AttributeValue list;
    list.kind_ = Kind::integer;
    list.is_list_ = true;
    return list;
  }

  /// Adds to a list. One real number, or one integer beyond int64, makes it a list of reals.
  template <class Number>
  void append(Number number) {
    reals_.push_back(static_cast<double>(number));
    if constexpr (std::is_integral_v<Number>) {
      integers_.push_back(static_cast<std::int64_t>(number));
      if (std::is_signed_v<Number> || integers_.back() >= 0) return;
    }
    kind_ = Kind::real;
  }

  /// Of a list, the kind of its items.
  Kind kind() const { return kind_; }
  bool is_list() const { return is_list_; }
  bool has_value() const { return kind_ != Kind::none; }

  /// A single number reads as a list of one, and a bool as 0 or 1. `integers` is empty for reals.
  Span<std::int64_t> integers() const { return kind_ == Kind::real ? Span<std::int64_t>() : integers_; }
  Span<double> reals() const { return reals_; }
  std::string_view text() const { return text_; }

 private:
  Kind kind_ = Kind::none;
  bool is_list_ = false;
  detail::Vector<std::int64_t> integers_;
  detail::Vector<double> reals_;
  std::string text_;
};

struct Attribute {
  Attribute(std::string_view key, AttributeValue given) : name(key), value(std::move(given)) {}

  std::string name;
  AttributeValue value;
};

using Attributes = detail::Vector<Attribute>;

/// As it would be written in an operator's name.
inline std::string to_string(const AttributeValue& value) {
  using Kind = AttributeValue::Kind;
  if (value.kind() == Kind::none) return "none";
  if (value.kind() == Kind::text) return std::string(value.text());
  if (value.kind() == Kind::boolean) return value.integers()[0] != 0 ? "true" : "false";
  std::string items;
  for (std::size_t index = 0; index < value.reals().size(); ++index) {
    if (value.kind() == Kind::real) {
      detail::append_item(items, value.reals()[index]);
    } else {
      detail::append_item(items, value.integers()[index]);
    }
  }
  return value.is_list() ? detail::concat('[', items, ']') : items;
}

OPSEM_END_NAMESPACE
