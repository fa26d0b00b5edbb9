// How TPU-MLIR lowers elementwise operators for CV18xx. A constant operand sends an operator to bfloat16.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/targets/tpu_mlir_elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir_patterns {

inline constexpr Chip cv18xx_chip = {"cv18xx", &to_bfloat16_saturating};

inline bool falls_back_for_constant(Rewriter& r) {
  if (r.is_constant(0) || r.is_constant(1)) r.fall_back("an operand is a constant");
  return r.is_stopped();
}

inline std::string by_table_pair(Rewriter& r, std::size_t input, const TablePair& tables,
                                 std::string_view mode, RealRange range) {
  const auto constant = [&](std::string_view role, const Reals& entries) {
    return r.add_constant(role, tensor_of_reals(DType::bfloat16, {1, 1, 32, 8}, entries));
  };
  return cv18xx_chip.add(
      r, "LutBF16", {r.input(input), constant("table", tables.first), constant("mantissa", tables.second)},
      {{"lut_mode", mode}, {"min_range", range.min}, {"max_range", range.max}}, {DType::bfloat16});
}

inline std::string by_slopes(Rewriter& r, std::size_t input, const RealFunction& function, double reach) {
  return by_table_pair(r, input, slope_tables(function, reach), "Slope", {-reach, reach});
}

/// The larger ratio sets the one shift. The multipliers are truncated, and wrap to int8.
inline void finish_sum(Rewriter& r, std::string_view op, Names inputs, Span<double> coefficients,
                       Attributes attributes) {
  const auto ratio = [&](std::size_t index) {
    return double{cast<float>(coefficients[index] * (r.range(index).max / r.output_range().max))};
  };
  const std::int32_t shift = truncated_fraction(std::fmax(std::abs(ratio(0)), std::abs(ratio(1)))).shift;
  const auto multiplier = [&](std::size_t index) {
    return wrap_to(DType::int8, cast<std::int32_t>(std::ldexp(ratio(index), shift)));
  };
  attributes.emplace_back("do_relu", r.flag("do_relu"));
  attributes.emplace_back("multipliers", AttributeValue{multiplier(0), multiplier(1)});
  attributes.emplace_back("rshifts", AttributeValue{shift});
  cv18xx_chip.finish(r, op, std::move(inputs), attributes);
}

inline void cv18xx_sum(Rewriter& r) {
  if (falls_back_for_constant(r)) return;
  if (is_lopsided(r)) return r.fall_back(lopsided);
  finish_sum(r, "Add", {r.input(0), r.input(1)}, {coefficient(r, 0), coefficient(r, 1)}, {});
}

/// The chip multiplies by a number through a table, even in bfloat16.
inline std::string scaled_by_table(Rewriter& r, std::size_t input, double factor, const ElementType& result) {
  const auto scaled = [factor](double value) { return value * factor; };
  if (!result.is_quantized()) return by_slopes(r, input, scaled, 15);
  const std::string table = r.add_constant("table", byte_table(scaled, r.input_type(input), result));
  return cv18xx_chip.add(r, "Lut", {r.input(input), table}, {}, result);
}

/// Only y can stretch in the chip's Sub. Where x does, y is negated and added.
inline void add_negated(Rewriter& r) {
  const ElementType type = r.input_type(1);
  std::string y = scaled_by_table(r, 1, -1, type);
  if (type.is_quantized() && !r.is_constant(0) && !is_lopsided(r))
    return finish_sum(r, "Add", {r.input(0), y}, {1, 1}, {});
  const ElementType result = {DType::bfloat16};
  if (type.is_quantized()) y = cv18xx_chip.convert(r, y, type, result);
  const std::string x =
      r.is_constant(0) ? cv18xx_chip.bfloat16_weight(r, r.shape(0), r.values(0)) : r.input(0, result);
  r.finish(cv18xx_chip.add(r, "Add", {x, y}, r.attributes("do_relu|relu_limit"), result));
}

inline void cv18xx_difference(Rewriter& r) {
  const std::int64_t excess = element_count(r.shape(0)).value_or(0) - element_count(r.shape(1)).value_or(0);
  if (excess < 0 && !r.is_constant(1)) return add_negated(r);
  if (r.precision() == DType::bfloat16) {
    if (excess != 0) return cv18xx_chip.finish_in_floats(r, "Sub");
    Attributes attributes = r.attributes("do_relu|relu_limit");
    attributes.emplace_back("coeff", AttributeValue{1, -1});
    return cv18xx_chip.finish(r, "Add", {cv18xx_chip.operand(r, 0), cv18xx_chip.operand(r, 1)}, attributes);
  }
  if (falls_back_for_constant(r)) return;
  if (excess == 0 && is_lopsided(r)) return r.fall_back(lopsided);
  if (excess == 0) return finish_sum(r, "Add", {r.input(0), r.input(1)}, {1, -1}, {});
  if (outreaches_result(r)) return r.fall_back(outreaching);
  finish_sum(r, "Sub", {r.input(0), r.input(1)}, {1, 1}, {{"coeff", {1, 1}}});
}

inline void cv18xx_product(Rewriter& r) {
  if (const auto factor = single_factor(r)) return r.finish(scaled_by_table(r, 0, *factor, r.output_type()));
  if (r.precision() == DType::bfloat16) return cv18xx_chip.finish_in_floats(r, "Mul");
  if (falls_back_for_constant(r)) return;
  const Fraction by =
      q31_fraction_below_one(r.input_type(0).scale * r.input_type(1).scale / r.output_type().scale);
  cv18xx_chip.finish(r, "Mul", {r.input(0), r.input(1)},
                     {{"do_relu", r.flag("do_relu")},
                      {"multiplier", by.multiplier},
                      {"rshift", by.shift},
                      {"quant_mode", "QDM"}});
}

inline void cv18xx_relu(Rewriter& r) {
  if (r.real("relu_limit") == -1) return cv18xx_chip.finish(r, "Relu", {r.input(0)}, {});
  if (r.precision() == DType::int8) return r.fall_back("it has a limit");
  cv18xx_chip.finish(r, "Clip", {r.input(0)}, {{"min", 0}, {"max", r.real("relu_limit")}});
}

/// The dividend times a reciprocal from tables.
inline void cv18xx_quotient(Rewriter& r) {
  const std::string dividend = cv18xx_chip.operand(r, 0);
  const std::string reciprocal = by_table_pair(r, 1, reciprocal_tables(), "Mantissa", {-62, 63});
  cv18xx_chip.finish(r, "Mul", {dividend, reciprocal}, r.attributes("do_relu|relu_limit"));
}

}  // namespace detail::tpu_mlir_patterns

namespace detail {

/// The CPU quantizes a graph's input, in float32.
inline std::string cv18xx_cast(Rewriter& r, const std::string& value, const ElementType& from,
                               const ElementType& to) {
  const auto& chip = tpu_mlir_patterns::cv18xx_chip;
  if (from.dtype == DType::float32 && to.dtype == DType::int8 && r.is_graph_input(value))
    return chip.add(r, "GenericCpu", {value},
                    {{"cpu_op_name", "quant"}, {"scale", 1 / cast<float>(to.scale)}}, to);
  return chip.convert(r, value, from, to);
}

inline Patterns cv18xx_elementwise_patterns() {
  using namespace tpu_mlir_patterns;
  Patterns patterns = {{"tpu_mlir.top.Add", dtypes::int8, cv18xx_sum},
                       {"tpu_mlir.top.Sub", dtypes::int8 | dtypes::bfloat16, cv18xx_difference},
                       {"tpu_mlir.top.Mul", dtypes::int8 | dtypes::bfloat16, cv18xx_product},
                       {"tpu_mlir.top.Div", dtypes::bfloat16, cv18xx_quotient},
                       {"tpu_mlir.top.Relu", dtypes::int8 | dtypes::bfloat16, cv18xx_relu},
                       cv18xx_chip.in_floats("Add", dtypes::bfloat16)};
  for (const TableActivation& activation : table_activations) {
    patterns.push_back(cv18xx_chip.by_byte_table(activation));
    patterns.push_back({std::string(activation.op), dtypes::bfloat16, [activation](Rewriter& r) {
                          r.finish(by_slopes(r, 0, activation.function, activation.reach));
                        }});
  }
  return patterns;
}

}  // namespace detail
OPSEM_END_NAMESPACE
