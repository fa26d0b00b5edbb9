// The comparisons, logical operators and SELECT_V2 of TFLite and LiteRT.
#pragma once

#include "opsem/frameworks/tflite/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tflite {

constexpr auto comparison(DTypeSet further_types) {
  return group(accepts(int32 | int64 | float32 | further_types), needs_scale(bytes));
}

}  // namespace detail::tflite

namespace tflite {

using namespace detail::tflite;

inline constexpr auto EQUAL = binary("EQUAL", comparison(boolean | int16), IsEqual{});
inline constexpr auto NOT_EQUAL = binary("NOT_EQUAL", comparison(boolean), IsUnequal{});
inline constexpr auto LESS = binary("LESS", comparison(int16), IsLess{});
inline constexpr auto LESS_EQUAL = binary("LESS_EQUAL", comparison({}), IsAtMost{});
inline constexpr auto GREATER = binary("GREATER", comparison({}), IsGreater{});
inline constexpr auto GREATER_EQUAL = binary("GREATER_EQUAL", comparison(int16), IsAtLeast{});

inline constexpr auto LOGICAL_AND = binary("LOGICAL_AND", accepts(boolean), BothTrue{});
inline constexpr auto LOGICAL_OR = binary("LOGICAL_OR", accepts(boolean), EitherTrue{});
inline constexpr auto LOGICAL_NOT = unary("LOGICAL_NOT", accepts(boolean), IsFalse{});

inline constexpr auto SELECT_V2 =
    declare<families::Conditional>(framework, "SELECT_V2", tflite_node, rank_limit(5),
                                   accepts(boolean | signed_integers | uint8 | uint32 | float32), Choice{});

}  // namespace tflite

namespace litert {

using namespace detail::tflite;

inline constexpr auto EQUAL = litert_binary("EQUAL", comparison(boolean | int16 | float16), IsEqual{});
inline constexpr auto NOT_EQUAL = litert_binary("NOT_EQUAL", comparison(boolean | float16), IsUnequal{},
                                                on(int16, unknown("the kernel leaves the output unwritten")));
inline constexpr auto LESS = litert_binary("LESS", comparison(int16 | half_floats), IsLess{});
inline constexpr auto LESS_EQUAL = litert_binary("LESS_EQUAL", comparison(int16 | float16), IsAtMost{});
inline constexpr auto GREATER = litert_binary("GREATER", comparison(int16 | half_floats), IsGreater{});
inline constexpr auto GREATER_EQUAL =
    litert_binary("GREATER_EQUAL", comparison(int16 | float16), IsAtLeast{});

inline constexpr auto LOGICAL_AND = litert_binary("LOGICAL_AND", accepts(boolean), BothTrue{});
inline constexpr auto LOGICAL_OR = litert_binary("LOGICAL_OR", accepts(boolean), EitherTrue{});
inline constexpr auto LOGICAL_NOT = litert_unary("LOGICAL_NOT", accepts(boolean), IsFalse{});

inline constexpr auto SELECT_V2 = declare<families::Conditional>(litert_framework, "SELECT_V2", litert_node,
                                                                 accepts(boolean | numbers), Choice{});

}  // namespace litert
OPSEM_END_NAMESPACE
