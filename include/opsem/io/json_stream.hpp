// Takes JSON objects from a stream one at a time, so that memory does not grow with the file.
//
// Besides JSON Lines it reads what people save in its place: objects spread over lines, one array of them, a
// byte order mark, and Python's bare NaN and Infinity.
#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "opsem/core/result.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 are replaced.
inline std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

class JsonStream {
 public:
  explicit JsonStream(std::istream& stream) : buffer_(stream.rdbuf()) {
    for (const int byte : {0xEF, 0xBB, 0xBF}) {
      if (buffer_->sgetc() == byte) take();
    }
  }

  /// Moves to the next object, if anything is left.
  bool more() {
    for (;; take()) {
      const int next = buffer_->sgetc();
      if (next == end_of_file) return in_array_;
      if (next == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
      } else if (std::string_view(" \t\r\n,").find(static_cast<char>(next)) == std::string_view::npos) {
        return true;
      }
    }
  }

  /// Counted from 1.
  std::size_t line() const { return line_; }

  /// After a failure the rest of the stream cannot be trusted.
  Result<Json> next() {
    std::string text;
    if (const Status status = take_object(text); !status) return status;
#if defined(__cpp_exceptions)
    try {
      return Json::parse(text);
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      const std::size_t colon = what.find(": ");  // its own line and column count from the object's start
      return invalid("not valid JSON: ", what.substr(colon != std::string_view::npos ? colon + 2 : 0));
    }
#else
    Json json = Json::parse(text, nullptr, false);
    return json.is_discarded() ? Result<Json>(invalid("not valid JSON")) : Result<Json>(std::move(json));
#endif
  }

 private:
  static constexpr int end_of_file = std::char_traits<char>::eof();
  static constexpr int deepest_nesting = 64;

  char take() {
    const auto letter = static_cast<char>(buffer_->sbumpc());
    if (letter == '\n') ++line_;
    return letter;
  }

  Status take_object(std::string& text) {
    const int first = buffer_->sgetc();
    if (first == 0xFF || first == 0xFE || first == 0)
      return invalid("the file is not UTF-8; save it as UTF-8");
    if (first == end_of_file) return invalid("the file ends inside an array");
    if (first != '{') return invalid("expected '{', the start of a JSON object");
    int depth = 0;
    do {
      if (buffer_->sgetc() == end_of_file) return invalid("this object is never closed");
      const char letter = take();
      if (letter == 'N' || letter == 'I') {
        take_bare_word(letter, text);
        continue;
      }
      text += letter;
      if (letter == '"') take_string(text);
      depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
      if (depth > deepest_nesting) return invalid("nested deeper than ", deepest_nesting);
    } while (depth > 0);
    return {};
  }

  void take_string(std::string& text) {
    for (bool escaped = false; buffer_->sgetc() != end_of_file;) {
      const char letter = take();
      text += letter;
      if (letter == '"' && !escaped) return;
      escaped = letter == '\\' && !escaped;
    }
  }

  void take_bare_word(char first, std::string& text) {
    std::string word(1, first);
    while ((buffer_->sgetc() | 0x20) >= 'a' && (buffer_->sgetc() | 0x20) <= 'z') word += take();
    const bool negative = word == "Infinity" && text.back() == '-';
    if (negative) text.pop_back();
    text += word == "NaN" ? "\"nan\"" : word != "Infinity" ? word : negative ? "\"-inf\"" : "\"inf\"";
  }

  std::streambuf* buffer_;
  std::size_t line_ = 1;
  bool in_array_ = false;
};

}  // namespace detail
OPSEM_END_NAMESPACE
