// Reads the small notations that people type: operator names, tensor literals and .npy headers.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/core/status.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The whole text as a number, or nothing. Takes a leading plus sign, and for floats inf and nan.
template <class Number>
OPSEM_NOINLINE OPSEM_FLATTEN std::optional<Number> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  Number number = 0;
#ifndef __cpp_lib_to_chars
  if constexpr (std::is_floating_point_v<Number>) {
    const std::string terminated(text);
    char* end = nullptr;
    number = std::strtod(terminated.c_str(), &end);
    return text.empty() || *end != '\0' ? std::nullopt : std::optional(number);
  } else
#endif
  {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
  }
}

/// In C's spelling or Python's.
constexpr std::optional<bool> parse_bool(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  return std::nullopt;
}

/// Skips white space between tokens.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) { skip_spaces(); }

  bool done() const { return rest_.empty(); }
  bool sees(char mark) const { return !done() && rest_.front() == mark; }
  std::string_view rest() const { return rest_; }

  bool take(char mark) {
    if (!sees(mark)) return false;
    advance(1);
    return true;
  }

  /// Up to the next punctuation; empty if that comes first.
  std::string_view word() { return advance(rest_.find_first_of(" \t\r\n,:=@/()[]{}'\"")); }

  /// What stands between two single or double quotes. There are no escapes.
  std::optional<std::string_view> quoted() {
    if (!sees('\'') && !sees('"')) return std::nullopt;
    const std::size_t close = rest_.find(rest_.front(), 1);
    if (close == std::string_view::npos) return std::nullopt;
    return advance(close + 1).substr(1, close - 1);
  }

  /// Calls `item()`, which returns a Status, for each comma-separated item up to the closing mark.
  template <class Item>
  Status list_until(char close, Item&& item) {
    while (!take(close)) {
      if (const Status status = item(); !status) return status;
      if (!take(',') && !sees(close)) return expected("',' or '", close, "'");
    }
    return {};
  }

  template <class... Parts>
  Status expected(const Parts&... what) const {
    return done() ? invalid("expected ", what..., " at the end")
                  : invalid("expected ", what..., " at ", Quoted{rest_});
  }

 private:
  void skip_spaces() {
    while (sees(' ') || sees('\t') || sees('\r') || sees('\n')) rest_.remove_prefix(1);
  }

  std::string_view advance(std::size_t length) {
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(token.size());
    skip_spaces();
    return token;
  }

  std::string_view rest_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
