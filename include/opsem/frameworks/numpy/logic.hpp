// NumPy's comparisons, logical operators, where and clip.
#pragma once

#include "opsem/frameworks/numpy/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::numpy {

inline constexpr auto in_int64 =
    group(computes_in<int64>, Operands::unpromoted, defines(Hazard::wide_scalar));

/// Two integers are compared exactly, even where no type holds both.
template <class Rule>
constexpr auto comparison(Rule rule) {
  return group(
      rule,
      given(Situation::x_is_integer | Situation::y_is_integer, given(Situation::python_scalar, in_int64),
            given(Situation::types_differ,
                  given(Situation::x_is_uint64, in_int64, OrderAgainstSigned{}, then(rule, "0")),
                  given(Situation::y_is_uint64, in_int64, OrderAgainstUnsigned{}, then(rule, "0"))),
            given(Situation::x_is_uint64 | Situation::y_is_uint64, computes_in<uint64>)));
}

inline constexpr auto logical =
    group(Operands::unpromoted, defines(Hazard::wide_scalar),
          given(Situation::huge_python_integer, rejected(Refusal::value, "a Python integer must fit int64")));

/// As with power, constant bounds have a loop of their own, which keeps x between zeros.
inline constexpr auto clipping =
    group(PythonScalars::as_tensors, given(Situation::side_operand, PythonScalars::dropped_if_loose),
          given(Situation::one_input, no_bools), float_bounds(MaxNanOrFirst{}, MinNanOrFirst{}),
          on(wide_floats, sometimes(bounded_by(MaxNanOrSecond{}, MinNanOrSecond{})),
             given(Situation::y_is_constant, bounded_by(MaxNanOrFirst{}, MinNanOrFirst{})),
             given(Situation::y_is_full, bounded_by(MaxNanOrSecond{}, MinNanOrSecond{})),
             given(Situation::two_inputs, bounded_by(MaxNanOrSecond{}, MinNanOrSecond{}))));

}  // namespace detail::numpy

namespace numpy {

using namespace detail::numpy;

inline constexpr auto equal = binary("equal", comparison(IsEqual{}));
inline constexpr auto not_equal = binary("not_equal", comparison(IsUnequal{}));
inline constexpr auto less = binary("less", comparison(IsLess{}));
inline constexpr auto less_equal = binary("less_equal", comparison(IsAtMost{}));
inline constexpr auto greater = binary("greater", comparison(IsGreater{}));
inline constexpr auto greater_equal = binary("greater_equal", comparison(IsAtLeast{}));

inline constexpr auto logical_and = binary("logical_and", logical, BothTrue{});
inline constexpr auto logical_or = binary("logical_or", logical, EitherTrue{});
inline constexpr auto logical_xor = binary("logical_xor", logical, OneTrue{});
inline constexpr auto logical_not = unary("logical_not", IsFalse{});

inline constexpr auto where =
    declare<families::Conditional>(framework, "where", ufunc, accepts_beside(array_types), Choice{});
inline constexpr auto clip = declare<families::Bounded>(framework, "clip", ufunc, clipping);

}  // namespace numpy
OPSEM_END_NAMESPACE
