// Finds what a misspelt name was meant to be.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/core/text.hpp"
#include "opsem/core/vector.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  const auto least = [](std::size_t x, std::size_t y) { return x < y ? x : y; };
  const std::size_t width = b.size() + 1;
  Vector<std::size_t> rows(3 * width);
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& { return rows[i % 3 * width + j]; };
  const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      std::size_t cost = i + j;
      if (i > 0 && j > 0)
        cost = least(at(i - 1, j - 1) + (same(i, j) ? 0 : 1), least(at(i - 1, j), at(i, j - 1)) + 1);
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost = least(cost, at(i - 2, j - 2) + 1);
      at(i, j) = cost;
    }
  }
  return at(a.size(), b.size());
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
