// What Paddle's elementwise declarations share: the broadcast rule's history, narrowing, and flushing.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/frameworks/paddle/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

inline constexpr auto broadcasting = group(
    BroadcastRule::paddle, before("2.2", BroadcastRule::paddle_any_axis),
    given(Situation::shapes_differ,
          before("2.5",
                 given(Situation::zero_dim_operand,
                       when("axis", "-1|None",
                            rejected(Refusal::shape, "before 2.5, a 0-d operand needs an explicit axis")))),
          before("3.0", given(Situation::empty_operand,
                              rejected(Refusal::shape, "before 3.0, empty tensors do not broadcast"))),
          before("3.1", given(Situation::axis_below_minus_one,
                              rejected(Refusal::shape, "the axis must not be below -1")))));

inline constexpr auto no_stretch_when_empty =
    since("3.0", before("3.1", given(Situation::empty_operand | Situation::inner_one_stretches,
                                     rejected(Refusal::shape,
                                              "in 3.0, only trailing 1s stretch beside an empty tensor"))));

inline constexpr auto half_precision =
    group(on(half_floats, computes_in<float32>), halves_through_float32,
          on(float32, to(float16, CastTowardZero{}, since("3.2", CastWithWrappedShift{})),
             before("3.0", to(bfloat16, CastTowardZero{}))));

inline constexpr auto usual_types = int32 | int64 | wide_floats;
inline constexpr auto whole_types = uint8 | signed_integers;

/// An operator of a saved program. It runs the same kernel as its function.
inline constexpr auto program_operator = group(
    recorded("1.8.5"), releases_since_2_0, attribute("axis", AttributeType::integer, "-1"),
    before("2.0", given(Situation::axis_below_minus_one, bad_attribute("the axis must not be below -1"))),
    broadcasting, half_precision, accepts(usual_types), since("3.0", Promotion::floats_only));

/// From 2.1 to 2.3, the dynamic graph sets the CPU to flush subnormals.
template <class... Parts>
constexpr auto while_flushing(const Parts&... parts) {
  return between("2.1", "2.4", on(floats - float16, parts...));
}

/// A Python scalar that passes through float32 is flushed as it widens again.
inline constexpr auto conversions =
    between("2.1", "2.4", flushing_conversions, on(float32, to(float64, CastFlushing{})));

inline constexpr auto dynamic_graph = group(broadcasting, half_precision, accepts(usual_types), conversions);

template <class Releases>
constexpr auto came_with(std::string_view release, const Releases& releases) {
  return group(releases, before(release, unknown("this function came with a later release")));
}

/// A Python function.
inline constexpr auto function = group(came_with("2.0", releases_since_2_0), dynamic_graph);

inline constexpr auto program = declarer<families::Binary>(framework, program_operator);
inline constexpr auto binary = declarer<families::Binary>(framework, function);
inline constexpr auto unary = declarer<families::Unary>(framework, function);

inline constexpr auto promotes = since("3.0", Promotion::paddle);
inline constexpr auto promotes_floats = since("3.0", Promotion::floats_only);
inline constexpr auto swapped_when_y_is_higher = given(Situation::y_has_higher_rank, Operands::swapped);

constexpr auto python_y(PythonScalars scalars) {
  return group(scalars, given(Situation::x_is_python_scalar, bad_type("x must be a tensor")),
               given(Situation::huge_python_integer, bad_type("a Python integer must fit int64")));
}

}  // namespace detail::paddle
OPSEM_END_NAMESPACE
