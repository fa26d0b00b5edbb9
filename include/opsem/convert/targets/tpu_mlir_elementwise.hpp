// What TPU-MLIR's patterns for elementwise operators have in common on both chips.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/rewriter.hpp"
#include "opsem/convert/targets/tpu_mlir_constants.hpp"
#include "opsem/convert/targets/tpu_mlir_tables.hpp"
#include "opsem/rules/exponential.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir_patterns {

struct TableActivation {
  std::string_view op;
  std::string_view mode;  ///< of `tpu.Active`
  double (*function)(double);
  double reach;  ///< of CV18xx's bfloat16 tables
};

/// An asymmetric range from -1 to 1 puts 1 on a tie, so it matters where the result reaches 1.
inline double tanh_to_the_last_bit(double x) {
  if (std::abs(x) < 1) return rules::HyperbolicTangent::apply(x);
  return std::copysign(1 - 2 * rules::Logistic::apply(-2 * std::abs(x)), x);
}

inline constexpr TableActivation table_activations[] = {
    {"tpu_mlir.top.Sigmoid", "SIGMOID", &rules::Logistic::apply<double>, 12},
    {"tpu_mlir.top.Tanh", "TANH", &tanh_to_the_last_bit, 15},
    {"tpu_mlir.top.SiLU", "SILU", &rules::LogisticUnit::apply<double>, 12}};

/// Writes the Tpu operators of one chip.
struct Chip {
  std::string add(Rewriter& r, std::string_view op, Names inputs, Attributes attributes,
                  const ElementType& result) const {
    return r.add(concat("tpu_mlir.tpu.", op, '/', backend), std::move(inputs),
                 with_output_type(std::move(attributes), result));
  }

  /// From one integer type to another, or one half to the other, the way is through float32.
  std::string convert(Rewriter& r, const std::string& value, const ElementType& from,
                      const ElementType& to) const {
    const bool stops = from.is_quantized() == to.is_quantized() && from.dtype != DType::float32 &&
                       to.dtype != DType::float32;
    return add(r, "Cast", {stops ? add(r, "Cast", {value}, {}, {}) : value}, {}, to);
  }

  /// The operator that gives the node's result.
  void finish(Rewriter& r, std::string_view op, Names inputs, const Attributes& attributes) const {
    const std::string result = add(r, op, std::move(inputs), attributes, r.output_type());
    for (const auto& [name, value] : attributes) {
      if (is_one_of(name, "multiplier|multipliers")) r.note("multiplier", value);
      if (is_one_of(name, "rshift|rshifts")) r.note("shift", value);
    }
    r.finish(result);
  }

  std::string bfloat16_weight(Rewriter& r, const Shape& shape, Reals values) const {
    for (double& value : values) value = widen(to_bfloat16(cast<float>(value)));
    return r.add_constant("weight", tensor_of_reals(DType::bfloat16, shape, values));
  }

  std::string operand(Rewriter& r, std::size_t index) const {
    const bool is_own = r.is_constant(index) && r.precision() == DType::bfloat16;
    return is_own ? bfloat16_weight(r, r.shape(index), r.values(index)) : r.input(index);
  }

  /// Only the types change.
  void finish_in_floats(Rewriter& r, std::string_view op) const {
    Names inputs;
    for (std::size_t index = 0; index < r.input_count(); ++index) inputs.push_back(operand(r, index));
    finish(r, op, inputs, r.attributes("do_relu|relu_limit|coeff"));
  }

  Pattern in_floats(std::string_view op, DTypeSet precisions) const {
    return {concat("tpu_mlir.top.", op), precisions,
            [chip = *this, op](Rewriter& r) { chip.finish_in_floats(r, op); }};
  }

  Pattern by_byte_table(const TableActivation& activation) const {
    return {std::string(activation.op), dtypes::int8, [chip = *this, activation](Rewriter& r) {
              const auto table = byte_table(activation.function, r.input_type(0), r.output_type());
              chip.finish(r, "Lut", {r.input(0), r.add_constant("table", table)}, {});
            }};
  }

  std::string_view backend;
  bfloat16 (*to_bfloat16)(float);
};

/// The tool chooses which nodes stay out of int8 before it ties any range.
inline float untied_reach(Rewriter& r, const std::string& value) {
  return cast<float>(r.untied_range(value).magnitude());
}

/// Of an Add in which one activation would vanish beside the other.
inline bool is_lopsided(Rewriter& r) {
  if (r.is_constant(0) || r.is_constant(1)) return false;
  const float x = untied_reach(r, r.node().inputs[0]);
  const float y = untied_reach(r, r.node().inputs[1]);
  return x >= 1e-8 && y >= 1e-8 && (x / y > 64 || y / x > 64);
}

inline constexpr std::string_view lopsided = "one operand's range is over 64 times the other's";

/// Of a Sub with an operand that reaches further than the result.
inline bool outreaches_result(Rewriter& r) {
  const Node& node = r.node();
  return std::max(untied_reach(r, node.inputs[0]), untied_reach(r, node.inputs[1])) >
         untied_reach(r, node.outputs[0]);
}

inline constexpr std::string_view outreaching = "an operand's range is wider than the result's";

}  // namespace detail::tpu_mlir_patterns
OPSEM_END_NAMESPACE
