// Parses `framework.Op[@release][/backend][(attribute=value, ...)]`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/core/result.hpp"
#include "opsem/core/scanner.hpp"
#include "opsem/op/attribute.hpp"

OPSEM_BEGIN_NAMESPACE

struct OperatorName {
  std::string op;       ///< with its framework: `paddle.floor_divide`
  std::string release;  ///< empty for the newest known
  std::string backend;  ///< empty for the framework's reference path
  Attributes attributes;
};

namespace detail {

inline Result<AttributeValue> scan_number_list(Scanner& scanner, char close) {
  AttributeValue list = AttributeValue::empty_list();
  const Status status = scanner.list_until(close, [&]() -> Status {
    const Scanner before = scanner;
    const std::string_view word = scanner.word();
    if (const auto integer = parse_number<std::int64_t>(word)) {
      list.append(*integer);
    } else if (const auto real = parse_number<double>(word)) {
      list.append(*real);
    } else {
      return before.expected("a number");
    }
    return {};
  });
  return {std::move(list), status};
}

inline Result<AttributeValue> scan_attribute_value(Scanner& scanner) {
  if (scanner.take('[')) return scan_number_list(scanner, ']');
  if (scanner.take('(')) return scan_number_list(scanner, ')');
  if (const auto text = scanner.quoted()) return AttributeValue(*text);
  const std::string_view word = scanner.word();
  if (word.empty()) return scanner.expected("a value");
  if (word == "None" || word == "null") return AttributeValue();
  if (const auto boolean = parse_bool(word)) return AttributeValue(*boolean);
  if (const auto integer = parse_number<std::int64_t>(word)) return AttributeValue(*integer);
  if (const auto real = parse_number<double>(word)) return AttributeValue(*real);
  return AttributeValue(word);
}

/// `name=value, ...` up to the closing mark.
inline Status scan_attributes(Scanner& scanner, char close, Attributes& attributes) {
  return scanner.list_until(close, [&]() -> Status {
    const std::string_view name = scanner.word();
    if (name.empty()) return scanner.expected("an attribute's name");
    if (!scanner.take('=')) return scanner.expected("'=' after ", Quoted{name});
    const auto value = scan_attribute_value(scanner);
    if (value) attributes.emplace_back(name, *value);
    return value.status();
  });
}

inline Status scan_operator_name(Scanner& scanner, OperatorName& name) {
  const auto read = [&](std::string& part) { return !part.assign(scanner.word()).empty(); };
  if (!read(name.op)) return scanner.expected("framework.Op");
  if (scanner.take('@') && !read(name.release)) return scanner.expected("a release");
  if (scanner.take('/') && !read(name.backend)) return scanner.expected("a backend");
  if (scanner.take('(')) {
    if (const Status status = scan_attributes(scanner, ')', name.attributes); !status) return status;
  }
  return scanner.done() ? Status() : scanner.expected("the end of framework.Op@release/backend(attributes)");
}

}  // namespace detail

inline std::string to_string(const OperatorName& name) {
  std::string attributes;
  for (const auto& [key, value] : name.attributes)
    detail::append_item(attributes, key, '=', to_string(value));
  std::string text = name.op;
  if (!name.release.empty()) text += detail::concat('@', name.release);
  if (!name.backend.empty()) text += detail::concat('/', name.backend);
  return attributes.empty() ? text : detail::concat(text, '(', attributes, ')');
}

inline Result<OperatorName> parse_operator_name(std::string_view text) {
  OperatorName name;
  detail::Scanner scanner(text);
  const Status status = detail::scan_operator_name(scanner, name);
  return {std::move(name), status.within("operator name ", detail::Quoted{text})};
}

OPSEM_END_NAMESPACE
