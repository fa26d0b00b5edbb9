// What makes a scalar function something that a declaration can name and a kernel can loop over.
//
// A rule's tag is an empty type in `opsem::rules` with a unique `name`, a one-line `summary`, and the element
// types that it is defined for. Its base class tells the kernels which signature it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "opsem/core/element.hpp"

namespace opsem {

/// An input on which frameworks part ways. A rule reports it and still returns a value; each declaration
/// says whether its framework agrees with that value, refuses, or leaves the element unspecified.
enum class Hazard : std::uint32_t {
  none = 0,
  zero_divisor = 1 << 0,       ///< a divisor of zero; a rule reports only an integer one
  quotient_overflow = 1 << 1,  ///< the lowest integer divided by -1
  nan = 1 << 2,                ///< a NaN on its way to an integer
  beyond_target = 1 << 3,      ///< a float that is NaN, or outside the integer type that it goes to
  beyond_int32 = 1 << 4,       ///< a float that is NaN, or outside int32
  wide_scalar = 1 << 5,        ///< a Python integer outside the integer type that it goes to
  accumulator_overflow =
      1 << 6,  ///< a sum or a product outside the integer type that the framework holds it in
  depends_on_position = 1 << 7,  ///< the framework's vector body and scalar tail disagree
  outside_domain = 1 << 8,       ///< an operand that the rule's summary excludes
  shift_overflow = 1 << 9,       ///< a multiplier so large that the framework's int32 arithmetic overflows
  overflowing_scalar =
      1 << 10,  ///< a Python number beyond the type; an unsigned type takes negatives down to -max
  opposite_zeros = 1 << 11,     ///< +0 against -0
  negative_zero = 1 << 12,      ///< -0
  subnormal = 1 << 13,          ///< a subnormal float
  nan_operand = 1 << 14,        ///< a NaN
  wide_shift = 1 << 15,         ///< a shift count that is negative, or too large
  negative_exponent = 1 << 16,  ///< an integer to a negative power
  huge_quotient = 1 << 17,      ///< a float quotient that overflows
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

/// To ask whether a list has a rule. A fold would pass clang's limit of 256 operands.
template <class... Rule>
struct RuleTags : Tag<Rule>... {};

template <class... Known, class Rule>
constexpr auto operator+(RuleList<Known...> /*list*/, Tag<Rule> /*rule*/) {
  return std::conditional_t<std::is_base_of_v<Tag<Rule>, RuleTags<Known...>>, RuleList<Known...>,
                            RuleList<Known..., Rule>>{};
}

template <class... Known, class... Rule>
constexpr auto operator+(RuleList<Known...> list, RuleList<Rule...> /*more*/) {
  return (list + ... + Tag<Rule>{});
}

/// A class, since the compiler remembers its instances.
template <class... Lists>
struct UnionOf {
  using type = decltype((RuleList<>{} + ... + Lists{}));
};

/// The rules of all the lists, once each.
template <class... Lists>
using RuleUnion = typename UnionOf<Lists...>::type;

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
    {Hazard::outside_domain, "an operand outside its range"},
    {Hazard::overflowing_scalar, "a Python number that overflows the type"},
    {Hazard::opposite_zeros, "+0 against -0"},
    {Hazard::negative_zero, "a negative zero"},
    {Hazard::subnormal, "a subnormal number"},
    {Hazard::nan_operand, "a NaN"},
    {Hazard::wide_shift, "a shift count out of range"},
    {Hazard::negative_exponent, "an integer to a negative power"},
    {Hazard::huge_quotient, "a quotient that overflows"}};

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

  static constexpr std::size_t operands = 1;

  /// The second operand's type, if it is not the first's.
  static constexpr DType second = DType::none;

  static constexpr Hazard hazard = Hazard::none;  ///< of a HazardTest
};

/// Adds `inputs`, and `static T apply(T x...)` on as many numbers as it has `operands`.
struct ScalarRule : Rule {
  static constexpr std::size_t operands = 2;

  template <class... T>
  static constexpr Hazard hazards(T... /*operands*/) {
    return Hazard::none;
  }
};

/// Adds `static V apply(V x...)`, written so that V can be a number or a vector of them: see core/lanes.hpp.
/// A rule whose output is bool returns a comparison. A bool operand comes as a byte.
struct LaneRule : Rule {
  /// A signed integer gives the same bits as an unsigned one, so the two share a loop.
  static constexpr bool ignores_sign = false;

  /// V holds doubles, and a float32 result is rounded once.
  static constexpr bool in_double = false;
};

template <std::size_t Operands, DTypeSet Inputs = dtypes::integers | dtypes::wide_floats>
struct OnLanes : LaneRule {
  static constexpr std::size_t operands = Operands;
  static constexpr DTypeSet inputs = Inputs;
};

template <std::size_t Operands, DTypeSet Inputs = dtypes::integers | dtypes::wide_floats>
struct OnBits : OnLanes<Operands, Inputs> {
  static constexpr bool ignores_sign = true;
};

template <std::size_t Operands>
struct InDouble : OnLanes<Operands, dtypes::wide_floats> {
  static constexpr bool in_double = true;
};

inline constexpr std::string_view test_aspect = "tested for";

/// Computes nothing: it reports its `hazard` where the comparison that `apply` returns is true.
template <std::size_t Operands, DTypeSet Inputs, Hazard Reported>
struct HazardTest : OnLanes<Operands, Inputs> {
  static constexpr std::string_view aspect = test_aspect;
  static constexpr Hazard hazard = Reported;
};

/// Adds `operands`, their count, all of one type in `inputs`; and `static auto prepare(const Parameters&)`,
/// which gives a function from them to a value or an Outcome.
struct PreparedRule : Rule {
  struct Parameters {};

  /// That function can be called on whole batches too.
  static constexpr bool takes_batches = false;
};

}  // namespace rules

namespace detail {

/// Stands among a declaration's rules for a type that it computes in.
template <DTypeSet Type>
struct UsesType : rules::Rule {
  static constexpr std::string_view name = {};
  static constexpr DTypeSet inputs = {};
  static constexpr DType second = member_of(Type, 0);
};

/// The types that these rules bring in, whatever the operands are.
template <class... Rule>
constexpr DTypeSet types_used_by(RuleList<Rule...> /*rules*/) {
  return ((set_of(Rule::second) |
           (count_in(Rule::inputs) == 1 && std::is_base_of_v<rules::LaneRule, Rule> ? Rule::inputs
                                                                                    : DTypeSet{})) |
          ... | DTypeSet{}) &
         dtypes::all;
}

}  // namespace detail

OPSEM_END_NAMESPACE
