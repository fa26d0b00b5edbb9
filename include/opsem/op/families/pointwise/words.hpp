// The words that only elementwise declarations use.
//
// A declaration names one arithmetic rule. Its operands are the inputs, and after them the parameters. The
// result may then pass through `then`, a lower bound and an upper bound, in that order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/op/vocabulary.hpp"
#include "opsem/rules/flushing.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class Subnormals : std::uint8_t { kept, flushed_on_reading, flushed_on_writing, flushed };

constexpr Setting setting_of(Subnormals subnormals) {
  return listed_option(
      "subnormals", subnormals,
      {"kept", "operands are read as zero", "results become zero", "operands and results become zero"});
}

/// How an attribute becomes an operand.
enum class Parameters : std::uint8_t { unrounded, rounded, inward };

constexpr Setting setting_of(Parameters parameters) {
  return listed_option("attributes", parameters,
                       {"go straight to the type that is computed in", "are rounded to the operands' type",
                        "a lower bound is rounded up and an upper one down; both saturate"});
}

enum class CrossedBounds : std::uint8_t { upper_wins, lower_wins, refused, refused_as_given };

constexpr Setting setting_of(CrossedBounds crossed) {
  return listed_option(
      "crossed bounds", crossed,
      {"the upper one wins", "the lower one wins", "refused", "refused, before the lower one is truncated"});
}

/// What becomes of `refused_if_y` when the result is empty.
enum class EmptyResult : std::uint8_t { reads_nothing, checks_y };

constexpr Setting setting_of(EmptyResult empty) {
  return option("an empty result", empty,
                empty == EmptyResult::checks_y ? "y is tested all the same" : "reads nothing");
}

/// What becomes of the error with which a kernel refuses an element.
enum class KernelError : std::uint8_t { reported, lost };

constexpr Setting setting_of(KernelError error) {
  return option("a kernel's error", error,
                error == KernelError::lost ? "is lost, and leaves every element unspecified" : "is reported");
}

enum class Truth : std::uint8_t { as_bool, as_number };

constexpr Setting setting_of(Truth truth) {
  return option("truth", truth, truth == Truth::as_bool ? "a bool" : "0 or 1, in the operand's type");
}

}  // namespace detail::choices

namespace detail {

inline constexpr std::string_view result_type_aspect = "result type";
inline constexpr std::string_view then_aspect = "then";
inline constexpr std::string_view then_operand_aspect = "then with";
inline constexpr std::string_view lower_rule_aspect = "lower bound by";
inline constexpr std::string_view upper_rule_aspect = "upper bound by";
inline constexpr std::string_view y_test_aspect = "y tested for";
inline constexpr std::string_view result_test_aspect = "result tested for";

/// In the order in which the arithmetic rule takes them.
inline constexpr std::string_view parameter_aspects[] = {"parameter", "second parameter", "lower bound",
                                                         "upper bound"};

constexpr Setting text_setting(std::string_view aspect, std::string_view text) {
  return {Setting::Kind::option, aspect, {}, text};
}

template <class Rule>
constexpr auto answering(std::string_view aspect, Rule rule) {
  auto terms = as_terms(rule);
  terms.terms[0].setting.aspect = aspect;
  return terms;
}

inline std::string describe_value(const Setting& setting) { return concat(setting.value); }

inline std::string describe_bound(const Setting& bound) {
  const auto [relative, absolute] = bound.bounds;
  if (bound.value != 0) return concat("within ", absolute, " + ", relative, " * |value|");
  if (absolute == 0) return concat("within ", relative, " epsilons * |value|, or the least normal number");
  return concat("within (", absolute, " + ", relative, " * |value|) epsilons");
}

}  // namespace detail

namespace vocabulary {

/// x86's flushing. Sums are exact under it; a product or a quotient needs its rule from rules/flushing.hpp.
inline constexpr auto flushing = group(Subnormals::flushed, FlushSubnormal{});
inline constexpr auto flushing_results = group(Subnormals::flushed_on_writing, FlushSubnormal{});
inline constexpr auto flushing_operands = group(Subnormals::flushed_on_reading, FlushSubnormal{});

// A source is an attribute's name, that name after a minus sign, or a number. An input that is given
// overrides it.

constexpr auto parameter(std::string_view source) {
  return detail::text_setting(detail::parameter_aspects[0], source);
}
constexpr auto second_parameter(std::string_view source) {
  return detail::text_setting(detail::parameter_aspects[1], source);
}
constexpr auto lower_bound(std::string_view source) {
  return detail::text_setting(detail::parameter_aspects[2], source);
}
constexpr auto upper_bound(std::string_view source) {
  return detail::text_setting(detail::parameter_aspects[3], source);
}
constexpr auto bounds(std::string_view lower, std::string_view upper) {
  return group(lower_bound(lower), upper_bound(upper));
}

/// A real attribute that is the rule's parameter.
constexpr auto parameter(std::string_view name, std::string_view fallback) {
  return group(attribute(name, AttributeType::real, fallback), parameter(name));
}

/// The rules that apply the bounds. Each gets the value first and the bound second.
template <class Max, class Min>
constexpr auto bounded_by(Max at_least, Min at_most) {
  return group(detail::answering(detail::lower_rule_aspect, at_least),
               detail::answering(detail::upper_rule_aspect, at_most));
}

/// A second rule, on the result rounded to the operands' type. If it takes two operands, the other is
/// `source` or y.
template <class Rule>
constexpr auto then(Rule rule, std::string_view source = "y") {
  return group(detail::answering(detail::then_aspect, rule),
               detail::text_setting(detail::then_operand_aspect, source));
}

/// What the framework does on another path, which the position or the CPU picks. Where that changes an
/// element, the element is unspecified.
template <class... Parts>
constexpr auto sometimes(const Parts&... parts) {
  return given(Situation::other_path, parts...);
}

// A HazardTest sees the operands of each step, or y alone, or the result.

template <class Test>
constexpr auto unspecified_if(Test test, std::string_view aspect = Test::aspect) {
  return group(detail::answering(aspect, test), leaves_unspecified(Test::hazard));
}
template <class Test>
constexpr auto unspecified_if_y(Test test) {
  return unspecified_if(test, detail::y_test_aspect);
}
template <class Test>
constexpr auto unspecified_if_result(Test test) {
  return unspecified_if(test, detail::result_test_aspect);
}
template <class Test>
constexpr auto refused_if_y(Test test) {
  return group(detail::answering(detail::y_test_aspect, test), refuses(Test::hazard));
}

/// The error may be `relative` times the result type's epsilon times the value, plus `absolute` epsilons or
/// else the type's least normal number. Integer results stay exact.
constexpr detail::Setting approximate(double relative, double absolute = 0) {
  return {detail::Setting::Kind::option, "approximate",          {}, {}, 0,
          {relative, absolute},          &detail::describe_bound};
}

/// The same, in plain numbers.
constexpr detail::Setting approximate_within(double relative, double absolute) {
  detail::Setting setting = approximate(relative, absolute);
  setting.value = 1;
  return setting;
}

/// The types of an input that is not promoted: a condition, or under Promotion::first an exponent or a bound.
constexpr auto accepts_beside(DTypeSet types) { return detail::type_setting("other inputs' types", types); }

/// A required attribute that names the result's type.
constexpr auto converts_to(std::string_view name) {
  return group(required_attribute(name, AttributeType::dtype),
               detail::text_setting(detail::result_type_aspect, name));
}

/// A list attribute with a factor for each input. The rule then takes the result so far, which starts as the
/// parameter, an input and its factor.
constexpr auto weighted_by(std::string_view name) { return detail::text_setting("factors", name); }

/// Above it, Situation::rank_beyond_limit holds.
constexpr detail::Setting rank_limit(int rank) {
  return {detail::Setting::Kind::option, "rank limit", {}, {}, static_cast<std::uint32_t>(rank), {},
          &detail::describe_value};
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE
