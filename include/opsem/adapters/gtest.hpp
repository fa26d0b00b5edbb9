// Has `EXPECT_TRUE(opsem::matches(kernel, reference))` print why it fails, and gives matchers for
// EXPECT_THAT.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "opsem/check/matches.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <>
struct MatchConversion<::testing::AssertionResult> {
  static ::testing::AssertionResult from(const Match& match) {
    return ::testing::AssertionResult(static_cast<bool>(match)) << match.message;
  }
};

/// `Check` gives the Match for a reference and the value under test.
template <class Check>
class GoogleMatcher {
 public:
  using is_gtest_matcher = void;

  GoogleMatcher(matching::Reference reference, Check check)
      : reference_(std::move(reference)), check_(std::move(check)) {}

  template <class Value>
  bool MatchAndExplain(const Value& value, std::ostream* explanation) const {
    const Match match = check_(value, reference_);
    if (explanation != nullptr) *explanation << match.message;
    return static_cast<bool>(match);
  }

  void DescribeTo(std::ostream* stream) const { *stream << "matches " << name(); }
  void DescribeNegationTo(std::ostream* stream) const { *stream << "does not match " << name(); }

 private:
  std::string name() const { return reference_.op ? to_string(reference_.op->spelling()) : "an operator"; }

  matching::Reference reference_;
  Check check_;
};

}  // namespace detail

/// `EXPECT_THAT(kernel, opsem::Computes("numpy.floor_divide"))`.
template <class Given>
auto Computes(const Given& reference, const MatchOptions& options = {}) {
  namespace matching = detail::matching;
  return detail::GoogleMatcher(matching::reference_of(reference),
                               [options](auto kernel, const matching::Reference& op) {
                                 return matching::match_kernel(matching::kernel_of(kernel), op, options);
                               });
}

/// `EXPECT_THAT(output, opsem::IsResultOf("numpy.floor_divide", {x, y}))`.
template <class Given>
auto IsResultOf(const Given& reference, Span<Buffer> inputs,
                std::optional<Tolerance> tolerance = std::nullopt) {
  namespace matching = detail::matching;
  const detail::Vector<Buffer> kept(inputs.begin(), inputs.end());
  return detail::GoogleMatcher(matching::reference_of(reference),
                               [kept, tolerance](const Buffer& output, const matching::Reference& op) {
                                 return matching::match_buffer(output, op, kept, tolerance);
                               });
}

OPSEM_END_NAMESPACE
