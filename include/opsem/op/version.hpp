#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "opsem/core/config.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A line of releases: 2.4 stands for every 2.4.x. Meanings change only between lines.
struct Version {
  int major = 0;
  int minor = 0;

  friend constexpr bool operator==(Version a, Version b) { return a.major == b.major && a.minor == b.minor; }
  friend constexpr bool operator<(Version a, Version b) {
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
  }
};

inline constexpr Version after_all_versions = {1'000'000, 0};

/// `2.4` or `2.4.1`. A suffix after the patch number is ignored, as in `2.10.0+cpu`.
constexpr std::optional<Version> parse_version(std::string_view text) {
  const auto take_number = [&text]() -> std::optional<int> {
    int number = 0;
    std::size_t digits = 0;
    for (; digits < text.size() && text[digits] >= '0' && text[digits] <= '9'; ++digits) {
      if (digits == 6) return std::nullopt;
      number = number * 10 + (text[digits] - '0');
    }
    text.remove_prefix(digits);
    return digits > 0 ? std::optional(number) : std::nullopt;
  };
  const auto take_dot_and_number = [&]() -> std::optional<int> {
    if (text.empty() || text.front() != '.') return std::nullopt;
    text.remove_prefix(1);
    return take_number();
  };
  const auto major = take_number();
  const auto minor = take_dot_and_number();
  if (!major || !minor || !(text.empty() || take_dot_and_number())) return std::nullopt;
  return Version{*major, *minor};
}

}  // namespace detail
OPSEM_END_NAMESPACE
