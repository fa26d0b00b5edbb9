// Paddle's comparisons, logical operators and where.
#pragma once

#include "opsem/frameworks/paddle/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto comparison =
    group(promotes, no_stretch_when_empty, since("2.1", accepts(usual_types | boolean)),
          since("2.3", accepts(usual_types | boolean | int16)),
          since("2.4", accepts(usual_types | boolean | int16 | float16)),
          since("2.5", accepts(usual_types | boolean | int16 | half_floats)),
          since("2.6", accepts(boolean | whole_types | floats)));

inline constexpr auto ordering =
    group(comparison, while_flushing(flushing_operands),
          before("2.1", swapped_when_y_is_higher, given(Situation::one_element, Operands::as_given)));

/// Floats are equal if they are close. The limit is a double, and the longer number is the float32 just above
/// it.
template <class Exact, class OnGap>
constexpr auto equality(Exact exact, OnGap on_gap) {
  return group(comparison, exact,
               on(floats, Gap{}, since("2.4", GapUnlessEqual{}), then(on_gap, "1.00000008e-8"),
                  on(float64, then(on_gap, "1e-8")), since("3.1", then(on_gap, "1e-15"))));
}

inline constexpr auto python_comparand = since(
    "2.2", python_y(PythonScalars::take_the_type), before("2.5", ScalarShape::one_dim),
    undefined_beyond_integers, stops_at<float64>,
    before("3.0", given(Situation::python_scalar, on(int64, to(wide_floats, Route::through_float64),
                                                     since("2.3", to(integers, Route::through_float64))))));

inline constexpr auto logical = group(promotes_floats, no_stretch_when_empty, accepts(boolean),
                                      since("2.2", accepts(boolean | signed_integers | wide_floats)));

/// Before 3.0, it broadcasts by adding and multiplying.
inline constexpr auto choosing = group(
    since("2.6", Promotion::floats_only), since("3.0", accepts(usual_types | boolean)), BroadcastRule::numpy,
    Choice{},
    before("2.2", given(Situation::only_condition_differs,
                        bad_shape("before 2.2, the condition alone cannot broadcast"))),
    on(floats, given(Situation::shapes_differ, before("2.3", ChoiceByProducts{}),
                     between("2.3", "3.0", then(Sum{}, "0")))),
    given(Situation::python_condition, bad_type("the condition must be a tensor")),
    between("2.3", "3.2", PythonScalars::as_tensors, ScalarShape::one_dim),
    before("3.0", given(Situation::python_scalar, on(int64, Route::through_float64))), stops_at<float64>,
    since("3.2", PythonScalars::as_float32_tensors,
          given(Situation::python_scalar, on(float64, Route::through_float32))));

}  // namespace detail::paddle

namespace paddle {

using namespace detail::paddle;

inline constexpr auto equal = binary("equal", equality(IsEqual{}, IsLess{}), python_comparand);
inline constexpr auto not_equal = binary("not_equal", equality(IsUnequal{}, IsNotLess{}));
inline constexpr auto less_than = binary("less_than", ordering, IsLess{});
inline constexpr auto less_equal = binary("less_equal", ordering, IsAtMost{});
inline constexpr auto greater_than = binary("greater_than", ordering, IsGreater{});
inline constexpr auto greater_equal = binary("greater_equal", ordering, IsAtLeast{});

inline constexpr auto logical_and = binary("logical_and", logical, BothTrue{});
inline constexpr auto logical_or = binary("logical_or", logical, EitherTrue{});
inline constexpr auto logical_xor = binary("logical_xor", logical, OneTrue{});
inline constexpr auto logical_not = unary("logical_not", logical, IsFalse{});

inline constexpr auto where = declare<families::Conditional>(framework, "where", function, choosing);

}  // namespace paddle
OPSEM_END_NAMESPACE
