// Takes JSON objects from a stream one at a time, so that memory does not grow with the file.
//
// Besides JSON Lines it reads what people save in its place: objects spread over lines, one array of them, a
// byte order mark, and Python's bare NaN and Infinity.
#pragma once

#include <algorithm>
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

/// Learns where and why a text is not JSON, without exceptions.
struct JsonFault final : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool end_object() override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t colon = what.find(": ");  // its own line and column count from the object's start
    cause = what.substr(colon != std::string_view::npos ? colon + 2 : 0);
    offset = bytes_read - 1;
    return false;
  }

  std::size_t offset = 0;
  std::string cause;
};

class JsonStream {
 public:
  /// `longest_object` is in bytes. Parsed, an object can take eight times as many.
  explicit JsonStream(std::istream& stream, std::size_t longest_object = std::size_t{1} << 30)
      : buffer_(stream.rdbuf()), longest_object_(longest_object) {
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

  /// A failure names its line. After one, the rest of the stream cannot be trusted.
  Result<Json> next() {
    const std::size_t first_line = line_;
    std::string text;
    if (const Status status = take_object(text); !status) return status.within("line ", first_line);
    Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!json.is_discarded()) return json;
    JsonFault fault;
    Json::sax_parse(text, &fault);
    const std::string_view before = std::string_view(text).substr(0, fault.offset);
    const auto lines = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
    return invalid("line ", first_line + lines, ": not valid JSON: ", fault.cause);
  }

 private:
  static constexpr int end_of_file = std::char_traits<char>::eof();
  static constexpr int deepest_nesting = 64;

  static bool is_letter(int byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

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
      if (text.size() >= longest_object_)
        return invalid("this object is longer than ", longest_object_, " bytes");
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
    for (bool escaped = false; buffer_->sgetc() != end_of_file && text.size() < longest_object_;) {
      const char letter = take();
      text += letter;
      if (letter == '"' && !escaped) return;
      escaped = letter == '\\' && !escaped;
    }
  }

  void take_bare_word(char first, std::string& text) {
    std::string word(1, first);
    while (word.size() <= std::size("Infinity") && is_letter(buffer_->sgetc())) word += take();
    const bool negative = word == "Infinity" && text.back() == '-';
    if (negative) text.pop_back();
    text += word == "NaN" ? "\"nan\"" : word != "Infinity" ? word : negative ? "\"-inf\"" : "\"inf\"";
  }

  std::streambuf* buffer_;
  std::size_t longest_object_;
  std::size_t line_ = 1;
  bool in_array_ = false;
};

}  // namespace detail
OPSEM_END_NAMESPACE
