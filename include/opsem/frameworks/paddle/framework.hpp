// What Paddle's declarations share: the releases, the broadcast rule's history, and its narrowing.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/binary.hpp"
#include "opsem/rules/cast_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

using namespace vocabulary;

inline constexpr Framework framework = {"paddle", "cpu"};

inline constexpr auto releases_since_2_3 =
    group(recorded("2.3.2"), recorded("2.4.2"), recorded("2.5.2"), recorded("2.6.2"), recorded("3.0.0"),
          recorded("3.1.1"), recorded("3.2.2"), recorded("3.3.1"));

inline constexpr auto releases_since_2_0 =
    group(recorded("2.0.2"), recorded("2.1.3"), recorded("2.2.2"), releases_since_2_3);

inline constexpr auto broadcasting = group(
    BroadcastRule::paddle, before("2.2", BroadcastRule::paddle_any_axis),
    where(Situation::shapes_differ,
          before("2.5",
                 where(Situation::zero_dim_operand,
                       when("axis", "-1|None",
                            rejected(Refusal::shape, "before 2.5, a 0-d operand needs an explicit axis")))),
          before("3.0", where(Situation::empty_operand,
                              rejected(Refusal::shape, "before 3.0, empty tensors do not broadcast"))),
          before("3.1", where(Situation::axis_below_minus_one,
                              rejected(Refusal::shape, "the axis must not be below -1")))));

inline constexpr auto no_stretch_when_empty =
    since("3.0", before("3.1", where(Situation::empty_operand | Situation::inner_one_stretches,
                                     rejected(Refusal::shape,
                                              "in 3.0, only trailing 1s stretch beside an empty tensor"))));

inline constexpr auto half_precision =
    group(on(half_floats, computes_in(DType::float32)),
          to(half_floats, where(Situation::types_differ, Route::through_float32)),
          before("3.2", on(float32, to(float16, CastTowardZero{}))),
          before("3.0", on(float32, to(bfloat16, CastTowardZero{}))));

/// An operator of a saved program.
inline constexpr auto program_operator =
    group(recorded("1.8.5"), releases_since_2_0, attribute("axis", AttributeType::integer, "-1"),
          before("2.0", where(Situation::axis_below_minus_one,
                              rejected(Refusal::attribute, "the axis must not be below -1"))),
          broadcasting, since("3.0", Promotion::floats_only));

/// A Python function, in the dynamic graph.
inline constexpr auto function =
    group(releases_since_2_0, before("2.0", unknown("this function came with Paddle 2.0")), broadcasting,
          since("3.0", Promotion::paddle));

}  // namespace detail::paddle
OPSEM_END_NAMESPACE
