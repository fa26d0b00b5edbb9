// What makes a scalar function something that a declaration can name and a kernel can loop over.
//
// A rule's tag is an empty type in `opsem::rules` with a unique `name`, a one-line `summary`, and the element
// types that it is defined for. Its base class tells the kernels which signature it has.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "opsem/core/element.hpp"

namespace opsem {

/// An input on which frameworks part ways. A rule reports it and still returns a value; each declaration
/// says whether its framework agrees with that value, refuses, or leaves the element unspecified.
enum class Hazard : std::uint16_t {
  none = 0,
  zero_divisor = 1,           ///< an integer divisor of zero
  quotient_overflow = 2,      ///< the lowest integer divided by -1
  nan = 4,                    ///< a NaN on its way to an integer
  beyond_target = 8,          ///< a float that is NaN, or outside the integer type that it goes to
  beyond_int32 = 16,          ///< a float that is NaN, or outside int32
  wide_scalar = 32,           ///< a Python integer outside the integer type that it goes to
  accumulator_overflow = 64,  ///< a sum or a product outside the integer type that the framework holds it in
  depends_on_position = 128,  ///< the framework's vector body and scalar tail disagree
  outside_domain = 256,       ///< an operand that the rule's summary excludes
  shift_overflow = 512,       ///< a multiplier so large that the framework's int32 arithmetic overflows
};

template <class T>
struct Outcome {
  T value;
  Hazard hazard;
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

constexpr Hazard operator|(Hazard a, Hazard b) {
  return static_cast<Hazard>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr Hazard operator&(Hazard a, Hazard b) {
  return static_cast<Hazard>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}
constexpr bool any(Hazard hazards) { return hazards != Hazard::none; }

namespace detail {

template <class... Rule>
struct RuleList {};

template <class... Known, class Rule>
constexpr auto operator+(RuleList<Known...> /*list*/, Tag<Rule> /*rule*/) {
  return std::conditional_t<(std::is_same_v<Known, Rule> || ...), RuleList<Known...>,
                            RuleList<Known..., Rule>>{};
}

template <class... Known, class... Rule>
constexpr auto operator+(RuleList<Known...> list, RuleList<Rule...> /*more*/) {
  return (list + ... + Tag<Rule>{});
}

/// The rules of all the lists, once each.
template <class... Lists>
using RuleUnion = decltype((RuleList<>{} + ... + Lists{}));

constexpr Hazard hazard_if(bool met, Hazard hazard) { return met ? hazard : Hazard::none; }

template <class T>
constexpr Outcome<T> as_outcome(T value) {
  return {value, Hazard::none};
}

template <class T>
constexpr Outcome<T> as_outcome(Outcome<T> outcome) {
  return outcome;
}

struct NamedHazard {
  Hazard hazard;
  std::string_view name;
};

inline constexpr NamedHazard named_hazards[] = {
    {Hazard::zero_divisor, "a zero divisor"},
    {Hazard::quotient_overflow, "the lowest value divided by -1"},
    {Hazard::nan, "NaN converted to an integer"},
    {Hazard::beyond_target, "a float outside the target type"},
    {Hazard::beyond_int32, "a float outside int32"},
    {Hazard::wide_scalar, "a Python integer outside the type"},
    {Hazard::accumulator_overflow, "an accumulator that overflows"},
    {Hazard::shift_overflow, "a rescaling that overflows int32"},
    {Hazard::depends_on_position, "a result that depends on its position"},
    {Hazard::outside_domain, "an operand outside its range"}};

}  // namespace detail

/// Of several, names the first.
constexpr std::string_view name_of(Hazard hazards) {
  for (const auto& [hazard, name] : detail::named_hazards) {
    if (any(hazards & hazard)) return name;
  }
  return "none";
}

namespace rules {

struct Rule {
  /// The question that the rule answers. Of a declaration's rules with one aspect, the last that applies
  /// wins.
  static constexpr std::string_view aspect = "arithmetic";

  /// The result types. None means that of the inputs.
  static constexpr DTypeSet outputs = {};
};

/// Adds `inputs`, and `static T apply(T x, T y)`.
struct BinaryRule : Rule {
  template <class T>
  static constexpr Hazard hazards(T /*x*/, T /*y*/) {
    return Hazard::none;
  }
};

/// Adds `operands`, their count, all of one type in `inputs`; and `static auto prepare(const Parameters&)`,
/// which gives a function from them to a value or an Outcome.
struct PreparedRule : Rule {
  struct Parameters {};

  /// That function can be called on whole batches too.
  static constexpr bool takes_batches = false;
};

}  // namespace rules

OPSEM_END_NAMESPACE
