// Writes messages from strings, numbers, shapes and types, without iostreams and without allocating.
#pragma once

#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "opsem/core/dtype.hpp"
#include "opsem/core/shape.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A user's text inside a message: in quotes, on one line, and cut short so that the cause still fits.
struct Quoted {
  std::string_view text;
};

/// Fills a fixed buffer and, like snprintf, keeps counting past its end.
class TextWriter {
 public:
  TextWriter(char* buffer, std::size_t capacity) : buffer_(buffer), capacity_(capacity) {}

  std::size_t size() const { return size_; }

  OPSEM_NOINLINE TextWriter& operator<<(std::string_view text) {
    for (const char letter : text) {
      if (size_ < capacity_) buffer_[size_] = letter;
      ++size_;
    }
    return *this;
  }

  TextWriter& operator<<(char letter) { return *this << std::string_view(&letter, 1); }
  TextWriter& operator<<(DType dtype) { return *this << name_of(dtype); }

  /// Floats take the shortest form that reads back as the same value.
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  OPSEM_NOINLINE OPSEM_FLATTEN TextWriter& operator<<(Number number) {
    char digits[32];
    const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
    return *this << std::string_view(digits, static_cast<std::size_t>(end - digits));
  }

  OPSEM_NOINLINE TextWriter& operator<<(const Shape& shape) {
    if (!shape.has_rank()) return *this << "[*]";
    *this << '[';
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (axis > 0) *this << ',';
      shape[axis] == unknown_dim ? *this << '?' : *this << shape[axis];
    }
    return *this << (shape.too_deep() ? ",...]" : "]");
  }

  OPSEM_NOINLINE TextWriter& operator<<(DTypeSet set) {
    if (set == DTypeSet{}) return *this << "no type";
    const std::size_t start = size_;
    for_each_dtype(set, [&](DType dtype) { *this << (size_ == start ? "" : ", ") << dtype; });
    return *this;
  }

  OPSEM_NOINLINE TextWriter& operator<<(Quoted quoted) {
    constexpr std::size_t longest = 80;
    *this << '\'';
    for (std::size_t index = 0; index < quoted.text.size() && index < longest; ++index) {
      const auto byte = static_cast<unsigned char>(quoted.text[index]);
      *this << (byte < ' ' || byte == 0x7F ? '?' : quoted.text[index]);
    }
    return *this << (quoted.text.size() > longest ? "...'" : "'");
  }

 private:
  char* buffer_;
  std::size_t capacity_;
  std::size_t size_ = 0;
};

template <class... Parts>
OPSEM_NOINLINE std::string concat(const Parts&... parts) {
  TextWriter counter(nullptr, 0);
  (counter << ... << parts);
  std::string text(counter.size(), ' ');
  TextWriter writer(text.data(), text.size());
  (writer << ... << parts);
  return text;
}

/// Adds to a comma-separated list.
template <class... Parts>
void append_item(std::string& list, const Parts&... parts) {
  list += concat(list.empty() ? "" : ", ", parts...);
}

}  // namespace detail

/// `[2,?,4]`, or `[*]` for an unknown rank.
inline std::string to_string(const Shape& shape) { return detail::concat(shape); }

OPSEM_END_NAMESPACE
