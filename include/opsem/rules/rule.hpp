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
enum class Hazard : std::uint8_t {
  none = 0,
  zero_divisor = 1,       ///< an integer divisor of zero
  quotient_overflow = 2,  ///< the lowest integer divided by -1
  nan = 4,                ///< a NaN on its way to an integer
  beyond_target = 8,      ///< a float that is NaN, or outside the integer type that it goes to
  beyond_int32 = 16,      ///< a float that is NaN, or outside int32
  wide_scalar = 32,       ///< a Python integer outside the integer type that it goes to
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

struct NamedHazard {
  Hazard hazard;
  std::string_view name;
};

inline constexpr NamedHazard named_hazards[] = {{Hazard::zero_divisor, "a zero divisor"},
                                                {Hazard::quotient_overflow, "the lowest value divided by -1"},
                                                {Hazard::nan, "NaN converted to an integer"},
                                                {Hazard::beyond_target, "a float outside the target type"},
                                                {Hazard::beyond_int32, "a float outside int32"},
                                                {Hazard::wide_scalar, "a Python integer outside the type"}};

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

}  // namespace rules

OPSEM_END_NAMESPACE
