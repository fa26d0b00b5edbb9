// Finds what a misspelt name was meant to be.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/core/text.hpp"
#include "opsem/core/vector.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Insertions, deletions and replacements, ignoring case.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  const auto least = [](std::size_t x, std::size_t y) { return x < y ? x : y; };
  Vector<std::size_t> row;
  for (std::size_t column = 0; column <= b.size(); ++column) row.push_back(column);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column <= b.size(); ++column) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[column - 1]) ? 0 : 1);
      diagonal = row[column];
      row[column] = least(replaced, least(row[column], row[column - 1]) + 1);
    }
  }
  return row.back();
}

class Suggester {
 public:
  explicit Suggester(std::string_view misspelt) : misspelt_(misspelt), distance_(misspelt.size() / 3 + 2) {}

  void consider(std::string_view candidate) {
    if (const std::size_t distance = edit_distance(misspelt_, candidate); distance < distance_) {
      distance_ = distance;
      best_ = candidate;
    }
  }

  /// To end a message with. Empty if no candidate came close.
  std::string hint() const { return best_.empty() ? std::string() : concat("; did you mean ", best_, "?"); }

 private:
  std::string_view misspelt_;
  std::size_t distance_;
  std::string best_;
};

inline std::string unknown_dtype_message(std::string_view name) {
  Suggester suggester(name);
  for_each_dtype(dtypes::all, [&](DType dtype) { suggester.consider(name_of(dtype)); });
  return concat("opsem knows no element type ", Quoted{name}, suggester.hint());
}

}  // namespace detail
OPSEM_END_NAMESPACE
