// The operator table: for each rule, how a target can compute it.
//
// A formula is `name = call; ...; call` over the operands x, y and z. A capital word is an operator, spelt as
// in `spellings`, and a small one is a helper. The name of a type casts to it: T is the type that the formula
// works in, and Q that of the result. A number has the type of the operand beside it, and a helper on floats
// works in theirs.
//
// Nothing here is trusted: `map` tries the formulas of a rule, the shortest first, until `diff` passes one.
#pragma once

#include <cstdint>
#include <string_view>

#include "opsem/core/dtype.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// The operators that a target has. ONNX Runtime has ONNX's.
enum class Dialect : std::uint8_t { any, onnx, openvino };

constexpr bool speaks(Dialect target, Dialect needed) { return needed == Dialect::any || needed == target; }

/// Any other operator has the same name in both.
struct Spelling {
  std::string_view word;
  std::string_view onnx;
  std::string_view openvino;
};

inline constexpr Spelling spellings[] = {
    {"Sub", "Sub", "Subtract"},
    {"Mul", "Mul", "Multiply"},
    {"Div", "Div", "Divide(m_pythondiv=false, auto_broadcast=numpy)"},
    {"FloorMod", "Mod(fmod=0)", "FloorMod"},
    {"TruncMod", "Mod(fmod=1)", "Mod"},
    {"Max", "Max", "Maximum"},
    {"Min", "Min", "Minimum"},
    {"Neg", "Neg", "Negative"},
    {"Ceil", "Ceil", "Ceiling"},
    {"Round", "Round", "Round(mode=half_to_even)"},
    {"AtMost", "LessOrEqual", "LessEqual"},
    {"And", "And", "LogicalAnd"},
    {"Or", "Or", "LogicalOr"},
    {"Not", "Not", "LogicalNot"},
    {"Where", "Where", "Select"},
};

/// The first that the target speaks is used. A `careful` one is longer, and only some backends need it.
struct Helper {
  std::string_view name;
  std::string_view formula;
  Dialect dialect = Dialect::any;
  bool careful = false;
};

inline constexpr Helper helpers[] = {
    {"is_nan", "Not(Equal(x, x))"},
    // 1 or -1, by the sign bit.
    {"unit", "Where(Less(Add(x, Div(1, x)), 0), -1, 1)"},
    {"flush", "Mul(x, T(AtMost(least_normal, Abs(x))))"},
    // y is twice the result x, and has the bits that decide.
    {"flush_result", "Mul(x, T(AtMost(Mul(least_normal, 2), Abs(y))))"},
    // Optimizers drop an addition of 0.
    {"clear_zero", "Where(Equal(x, 0), 0, x)"},
    // ONNX Runtime's Where clears the sign of a zero in its first branch, so -0 goes in the second or here.
    {"pick", "Mul(Abs(Where(x, y, z)), Where(x, unit(y), unit(z)))", Dialect::onnx, true},
    {"pick", "Where(x, y, z)"},
    // The CPU plugin's Clamp loses NaN.
    {"clip", "Where(Less(x, y), y, Where(Less(z, x), z, x))", Dialect::openvino, true},
    {"clip", "Clamp(x, min=y, max=z)", Dialect::openvino},
    {"clip", "Clip(x, y, z)"},
    {"trunc", "Where(Less(0, x), Floor(x), Ceil(x))"},
    {"round_away", "Round(x, mode=half_away_from_zero)", Dialect::openvino},
    {"round_away", "round_by_parts(x)"},
    {"round_by_parts", "a = Abs(x); f = Floor(a); Mul(Add(f, T(AtMost(0.5, Sub(a, f)))), unit(x))"},
    // The standard leaves the remainder of -0 open.
    {"fmod", "Mul(TruncMod(Abs(x), y), unit(x))", Dialect::onnx},
    {"fmod", "Where(Less(Abs(x), Abs(y)), x, Mul(FloorMod(Abs(x), Abs(y)), unit(x)))"},
    // The remainder x is not zero, and lacks the sign of the divisor y.
    {"opposes", "Less(Mul(x, unit(y)), 0)"},
    // The CPU plugin divides integers as float32, unless it has to hand a PDPD node to the core.
    {"stretched", "Sub(Add(x, y), y)"},
    {"stored", "Q(clip(x, lowest_stored, highest_stored))"},
    {"in_bins", "Mul(Mul(last_bin, Div(1, Where(AtMost(y, 1e-30), Add(y, 1e-6), y))), x)"},
    {"clip_to_scale", "pick(Less(x, Neg(y)), Neg(y), pick(Less(y, x), y, x))"},
    // x / y, where z is half of y.
    {"divide_half_up", "a = Add(x, z); Div(Sub(a, FloorMod(a, y)), y)"},
    {"divide_half_away", "Div(Where(Less(x, 0), Sub(x, z), Add(x, z)), y)"},
    {"high_product", "divide_half_up(Mul(Sub(T(x), input_zero_point), mantissa), first, half_first)"},
};

struct Formula {
  std::string_view rules;  ///< `a|b`
  DTypeSet types;          ///< that it can work in
  std::string_view text;
  Dialect dialect = Dialect::any;
};

namespace table {

using namespace dtypes;  // NOLINT(google-build-using-namespace)

inline constexpr Formula formulas[] = {
    // Arithmetic
    {"sum|max_or_first", boolean, "Or(x, y)"},
    {"product|min_or_first", boolean, "And(x, y)"},
    {"sum", numbers, "Add(x, y)"},
    {"difference", numbers, "Sub(x, y)"},
    {"product|product_flushing", numbers, "Mul(x, y)"},
    {"product_flushing", floats, "a = flush(x); b = flush(y); flush_result(Mul(a, b), Mul(Mul(a, 2), b))"},
    {"scaled_sum|scaled_sum_stepwise", numbers, "Add(x, Mul(y, z))"},

    // Division
    {"true_div|true_div_flushing", floats, "Div(x, y)"},
    {"true_div_flushing", floats, "a = flush(x); b = flush(y); flush_result(Div(a, b), Div(Mul(a, 2), b))"},
    {"zero_on_zero_divisor", floats, "Where(Equal(y, 0), 0, x)"},
    {"bool_div", boolean, "And(x, Or(y, Not(y)))"},
    {"trunc_div|trunc_div_via_double", integers, "Div(x, y)"},
    {"trunc_div", integers, "Div(stretched(x, y), stretched(y, x), auto_broadcast=pdpd)", Dialect::openvino},
    {"trunc_div_via_double", int64, "T(float64(Div(x, y)))"},
    {"trunc_div|trunc_div_stepwise", floats, "trunc(Div(x, y))"},
    {"floor_div", integers, "Div(x, y, m_pythondiv=true)", Dialect::openvino},
    {"floor_div", unsigned_integers, "Div(x, y)", Dialect::onnx},
    {"floor_div", integers, "Div(stretched(x, y), stretched(y, x), m_pythondiv=true, auto_broadcast=pdpd)",
     Dialect::openvino},
    // The two remainders differ by y just where the quotient was rounded up. x - FloorMod(x, y) would
    // overflow.
    {"floor_div", signed_integers, "q = Div(x, y); Sub(q, Div(Sub(FloorMod(x, y), Sub(x, Mul(q, y))), y))"},
    {"floor_div|floor_div_stepwise", floats, "Floor(Div(x, y))"},
    {"floor_div|floor_div_stepwise", floats,
     "d = Div(x, y); m = fmod(x, y); q = Sub(Div(Sub(x, m), y), T(opposes(m, y))); f = Floor(q);"
     "Where(Equal(y, 0), d, Mul(Abs(Add(f, T(Less(0.5, Sub(q, f))))), unit(d)))"},
    {"floor_of_quotient_in_double", float32, "Floor(Div(x, y))"},
    {"floor_of_quotient_in_double", float32, "T(Floor(Div(float64(x), float64(y))))"},

    // Remainder
    {"trunc_mod", integers, "TruncMod(x, y)"},
    {"trunc_mod", integers, "Sub(x, Mul(Div(x, y), y))", Dialect::onnx},
    {"trunc_mod", integers, "TruncMod(stretched(x, y), stretched(y, x), auto_broadcast=pdpd)",
     Dialect::openvino},
    {"floor_mod", integers, "FloorMod(x, y)"},
    {"floor_mod", integers, "FloorMod(stretched(x, y), stretched(y, x), auto_broadcast=pdpd)",
     Dialect::openvino},
    {"trunc_mod|trunc_mod_flushing", floats, "TruncMod(x, y)"},
    {"trunc_mod|trunc_mod_flushing", floats, "fmod(x, y)"},
    {"trunc_mod_flushing", floats, "fmod(x, flush(y))"},
    {"floor_mod|floor_mod_keeping_zero|floor_mod_flushing|floor_mod_by_adding", floats, "FloorMod(x, y)",
     Dialect::openvino},
    {"floor_mod|floor_mod_keeping_zero|floor_mod_flushing", floats,
     "m = fmod(x, y); Where(opposes(m, y), Add(m, y), m)"},
    {"floor_mod", floats, "m = fmod(x, y); Mul(Abs(Where(opposes(m, y), Add(m, y), m)), unit(y))"},
    {"floor_mod_flushing", floats, "m = fmod(x, flush(y)); pick(opposes(flush(m), y), flush(Add(m, y)), m)"},
    {"floor_mod_by_adding", wide_floats, "d = float64(y); T(fmod(Add(fmod(float64(x), d), d), d))"},

    // Rounding
    {"identity|round_down|round_up|round_toward_zero|round_half_even", boolean | integers, "x"},
    {"always_zero", integers, "Sub(x, x)"},
    {"round_down", floats, "Floor(x)"},
    {"round_up", floats, "Ceil(x)"},
    {"round_toward_zero", floats, "trunc(x)"},
    {"round_half_even|round_half_even_clearing_zero", floats, "Round(x)"},
    {"round_half_even_clearing_zero", floats, "Where(Less(0, Abs(x)), clear_zero(Round(x)), x)"},
    {"round_half_away", floats, "round_away(x)"},
    {"round_half_away", floats, "round_by_parts(x)"},

    // Maximum and minimum
    {"max_or_first|max_or_second|max_nan_or_first|max_nan_or_second|max_number_or_first|max_number_or_second|"
     "max_nan_flushing|max_or_second_flushing|max_number_or_flushed",
     numbers, "Max(x, y)"},
    {"max_or_first|max_or_second", floats, "Max(y, x)"},
    {"max_or_first", numbers, "pick(Less(x, y), y, x)"},
    {"max_or_second", floats, "pick(Less(y, x), x, y)"},
    {"max_nan_or_first", floats, "pick(Or(Less(x, y), is_nan(y)), y, x)"},
    {"max_nan_or_second", floats, "pick(Or(Less(y, x), is_nan(x)), x, y)"},
    {"max_number_or_first", floats, "pick(Or(AtMost(y, x), is_nan(y)), x, y)"},
    {"max_number_or_second", floats, "pick(Or(Less(y, x), is_nan(y)), x, y)"},
    {"max_nan_flushing", floats, "pick(Or(Less(flush(x), flush(y)), is_nan(y)), y, x)"},
    {"max_or_second_flushing", floats, "pick(Less(flush(y), flush(x)), x, y)"},
    {"max_number_or_flushed", floats,
     "a = flush(x); b = flush(y); pick(is_nan(y), x, pick(is_nan(x), y, pick(Less(b, a), a, b)))"},
    {"min_or_first|min_or_second|min_nan_or_first|min_nan_or_second|min_number_or_first|min_number_or_second|"
     "min_nan_flushing|min_or_second_flushing|min_number_or_flushed",
     numbers, "Min(x, y)"},
    {"min_or_first|min_or_second", floats, "Min(y, x)"},
    {"min_or_first", numbers, "pick(Less(y, x), y, x)"},
    {"min_or_second", floats, "pick(Less(x, y), x, y)"},
    {"min_nan_or_first", floats, "pick(Or(Less(y, x), is_nan(y)), y, x)"},
    {"min_nan_or_second", floats, "pick(Or(Less(x, y), is_nan(x)), x, y)"},
    {"min_number_or_first", floats, "pick(Or(AtMost(x, y), is_nan(y)), x, y)"},
    {"min_number_or_second", floats, "pick(Or(Less(x, y), is_nan(y)), x, y)"},
    {"min_nan_flushing", floats, "pick(Or(Less(flush(y), flush(x)), is_nan(y)), y, x)"},
    {"min_or_second_flushing", floats, "pick(Less(flush(x), flush(y)), x, y)"},
    {"min_number_or_flushed", floats,
     "a = flush(x); b = flush(y); pick(is_nan(y), x, pick(is_nan(x), y, pick(Less(a, b), a, b)))"},

    // Quantization. y and z are the scale and the zero point, laid out to broadcast against x.
    {"quantize_half_even|quantize_by_reciprocal|quantize_half_away|quantize_half_away_in_double", floats,
     "QuantizeLinear(x, scale, zero_point, axis=axis)", Dialect::onnx},
    {"quantize_by_reciprocal", floats, "QuantizeLinear(Mul(x, Div(1, y)), 1, zero_point)", Dialect::onnx},
    {"quantize_half_even", floats, "stored(Add(float32(Round(Div(T(x), y))), float32(z)))"},
    {"quantize_by_reciprocal|quantize_half_away_in_double", floats,
     "stored(Add(Round(Mul(x, Div(1, y))), T(z)))"},
    {"quantize_by_reciprocal", floats, "stored(float64(Add(Round(Mul(x, Div(1, y))), T(z))))"},
    {"quantize_half_away", floats, "stored(Add(round_away(Div(x, y)), T(z)))"},
    {"quantize_half_away", floats, "stored(Add(round_by_parts(Div(x, y)), T(z)))"},
    {"quantize_half_away_in_double", floats,
     "stored(Add(round_by_parts(Div(float64(x), float64(y))), float64(z)))"},
    {"dequantize|dequantize_int32|dequantize_by_double_scale", floats,
     "DequantizeLinear(x, scale, zero_point, axis=axis)", Dialect::onnx},
    {"dequantize|dequantize_by_double_scale", floats, "Q(Mul(Sub(float32(x), float32(z)), float32(y)))"},
    {"dequantize_int32", floats, "Q(Mul(float32(Sub(int64(x), int64(z))), float32(y)))"},
    {"dequantize_by_double_scale", floats, "Q(Mul(float64(Sub(float32(x), float32(z))), wide_scale))"},
    {"rescaled_product", int64,
     "stored(Add(divide_half_away(high_product(x), second, half_second), output_zero_point))"},
    {"rescaled_product", int64,
     "stored(Add(divide_half_up(high_product(x), second, half_second), output_zero_point))"},
    {"bin_half_even", floats, "clip(Round(in_bins(x, y)), first_bin, last_bin)"},
    {"bin_half_away", floats, "round_away(in_bins(clip_to_scale(x, y), y))"},
    {"bin_half_away", floats, "round_by_parts(in_bins(clip_to_scale(x, y), y))"},
    {"clip_to_scale", floats, "clip_to_scale(x, y)"},
    {"unbin", floats, "Div(Mul(T(x), y), last_bin)"},
};

/// Why no formula holds, for when none does.
struct Obstacle {
  std::string_view rules;
  DTypeSet types;
  std::string_view text;
  Dialect dialect = Dialect::any;
};

inline constexpr std::string_view lacks_float64 = "it computes in float64, which OpenVINO lacks";

inline constexpr Obstacle obstacles[] = {
    {"floor_div|floor_div_stepwise|trunc_mod|trunc_mod_flushing|floor_mod|floor_mod_keeping_zero|"
     "floor_mod_flushing|floor_mod_by_adding",
     floats, "it needs the exact remainder of two floats, and OpenVINO only has x - y * floor(x / y)",
     Dialect::openvino},
    {"floor_of_quotient_in_double|quantize_half_away_in_double|dequantize_by_double_scale", numbers,
     lacks_float64, Dialect::openvino},
};

}  // namespace table

/// Each changes x and y so that a target that traps on the hazard gives what the source defines.
inline constexpr std::string_view dividend_over_zero = "Mul(x, T(Not(Equal(y, 0))))";
inline constexpr std::string_view divisor_without_zero = "Add(y, T(Equal(y, 0)))";
inline constexpr std::string_view divisor_without_overflow =
    "Where(And(Equal(x, lowest), Equal(y, -1)), 1, y)";

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
