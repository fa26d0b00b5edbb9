// TensorFlow's comparisons, logical operators and SelectV2.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto equality =
    group(accepts(boolean | numbers), reads_flushed,
          attribute("incompatible_shape_error", AttributeType::boolean, "true"),
          when("incompatible_shape_error", "false", unknown("opsem has only incompatible_shape_error=true")));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto Equal = binary("Equal", equality, IsEqual{});
inline constexpr auto NotEqual = binary("NotEqual", equality, IsUnequal{});
inline constexpr auto Less = binary("Less", reads_flushed, IsLess{});
inline constexpr auto LessEqual = binary("LessEqual", reads_flushed, IsAtMost{});
inline constexpr auto Greater = binary("Greater", reads_flushed, IsGreater{});
inline constexpr auto GreaterEqual = binary("GreaterEqual", reads_flushed, IsAtLeast{});

inline constexpr auto LogicalAnd = binary("LogicalAnd", accepts(boolean), BothTrue{});
inline constexpr auto LogicalOr = binary("LogicalOr", accepts(boolean), EitherTrue{});
inline constexpr auto LogicalNot = unary("LogicalNot", accepts(boolean), IsFalse{});

inline constexpr auto SelectV2 = declare<families::Conditional>(
    framework, "SelectV2", raw_op, accepts(boolean | numbers), rank_limit(8),
    given(Situation::rank_beyond_limit, bad_shape("no kernel takes that rank")), Choice{});

}  // namespace tensorflow
OPSEM_END_NAMESPACE
