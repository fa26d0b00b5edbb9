// How TPU-MLIR lowers elementwise operators for the BM1684X. In int8 it drops relu_limit, and relies on the
// result's range to saturate there.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/convert/targets/tpu_mlir_elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir_patterns {

inline constexpr Chip bm1684x_chip = {"bm1684x", &to_bfloat16_flushing};

/// An operand in bytes, and the real value of its step.
struct ByteOperand {
  std::string name;
  double scale;
};

/// Each operator quantizes a constant in its own way: `quantize(value, its largest magnitude, 127 or 255)`
/// gives the integer. It is unsigned if no value is negative, and has no zero point.
template <class Quantize>
ByteOperand byte_operand(Rewriter& r, std::size_t index, Quantize quantize) {
  if (!r.is_constant(index)) return {r.input(index), r.input_type(index).scale};
  Reals values = r.values(index);
  const RealRange range = range_of(values);
  if (!std::isfinite(range.magnitude())) r.fail(invalid("its constant operand is not finite"));
  const ElementType type = symmetric_type(range);
  const auto steps = static_cast<double>(highest_integer(type.dtype));
  for (double& value : values) value = std::round(quantize(value, range.magnitude(), steps));
  return {r.add_constant("weight", tensor_of_reals(type.dtype, r.shape(index), values)), type.scale};
}

inline void rescale_each(Rewriter& r, std::string_view op) {
  const double result = r.output_type().scale;
  const bool subtracts = op == "Sub";
  Names inputs;
  AttributeValue multipliers = AttributeValue::empty_list();
  AttributeValue shifts = AttributeValue::empty_list();
  for (std::size_t index = 0; index < 2; ++index) {
    const ByteOperand operand = byte_operand(r, index, [&](double value, double reach, double steps) {
      return subtracts ? value / result : value * steps / reach;
    });
    const double ratio = !r.is_constant(index) ? coefficient(r, index) * (operand.scale / result)
                         : subtracts           ? 1
                                               : operand.scale / result;
    const Fraction by = nearest_fraction(cast<float>(ratio), 8, 0);
    inputs.push_back(operand.name);
    multipliers.append(by.multiplier);
    shifts.append(by.shift);
  }
  bm1684x_chip.finish(r, op, inputs,
                      {{"do_relu", r.flag("do_relu")}, {"multipliers", multipliers}, {"rshifts", shifts}});
}

/// The constant is rounded to the result's step, and then shifted up to meet x * multiplier.
inline void add_constant_to_bytes(Rewriter& r, double constant) {
  if (r.is_asymmetric()) return r.fall_back("AddConst has no asymmetric int8 form", DType::float16);
  const double result = r.output_type().scale;
  const Fraction by = nearest_fraction(cast<float>(r.input_type(0).scale / result), 8, 0);
  const double shifted = std::ldexp(std::round(constant / result), by.shift);
  if (!fits(shifted, DType::int32))
    r.fail(invalid("its constant ", constant, " is beyond int32 at its scale"));
  bm1684x_chip.finish(r, "AddConst", {r.input(0)},
                      {{"const_val", shifted},
                       {"do_relu", r.flag("do_relu")},
                       {"multiplier", by.multiplier},
                       {"rshift", by.shift}});
}

inline void multiply_bytes_by(Rewriter& r, double factor) {
  const double ratio = r.input_type(0).scale / r.output_type().scale * factor;
  const Fraction by = nearest_fraction(cast<float>(ratio), 8);
  bm1684x_chip.finish(r, "MulShift", {r.input(0)}, {{"multiplier", by.multiplier}, {"rshift", by.shift}});
}

inline void bm1684x_float_sum(Rewriter& r) {
  const auto constant = single_constant(r);
  if (!constant) return bm1684x_chip.finish_in_floats(r, "Add");
  Attributes attributes = r.attributes("do_relu|relu_limit");
  attributes.emplace_back("const_val", *constant);
  bm1684x_chip.finish(r, "AddConst", {r.input(0)}, attributes);
}

inline void bm1684x_float_product(Rewriter& r) {
  const auto factor = single_factor(r);
  if (!factor) return bm1684x_chip.finish_in_floats(r, "Mul");
  const double largest =
      r.precision() == DType::float16 ? widen(float16::largest()) : widen(bfloat16::largest());
  if (r.precision() != DType::float32 && std::abs(*factor) > largest)
    return r.fall_back("its constant is beyond the type's range");
  bm1684x_chip.finish(r, "MulConst", {r.input(0)}, {{"const_val", *factor}});
}

inline void bm1684x_sum(Rewriter& r) {
  if (const auto constant = single_constant(r)) return add_constant_to_bytes(r, *constant);
  if (is_lopsided(r)) return r.fall_back(lopsided, DType::float16);
  rescale_each(r, "Add");
}

inline void bm1684x_difference(Rewriter& r) {
  if (outreaches_result(r)) return r.fall_back(outreaching, DType::float16);
  if (r.is_asymmetric()) return r.fall_back("Sub has no asymmetric int8 form");
  rescale_each(r, "Sub");
}

inline void bm1684x_product(Rewriter& r) {
  if (const auto factor = single_factor(r)) return multiply_bytes_by(r, *factor);
  const auto by_step = [](double value, double reach, double steps) {
    return cast<float>(value) / double{cast<float>(reach) / cast<float>(steps)};
  };
  Names inputs;
  double scale = 1;
  for (std::size_t index = 0; index < 2; ++index) {
    const ByteOperand operand = byte_operand(r, index, by_step);
    inputs.push_back(operand.name);
    scale *= r.is_constant(index) ? cast<float>(operand.scale) : operand.scale;
  }
  const Fraction by = nearest_fraction(cast<float>(scale / r.output_type().scale), 8);
  bm1684x_chip.finish(r, "Mul", inputs,
                      {{"do_relu", r.flag("do_relu")}, {"multiplier", by.multiplier}, {"rshift", by.shift}});
}

inline void bm1684x_relu(Rewriter& r) {
  if (r.is_asymmetric()) return r.fall_back("Relu has no asymmetric int8 form");
  bm1684x_chip.finish(r, "Relu", {r.input(0)}, {});
}

}  // namespace detail::tpu_mlir_patterns

namespace detail {

inline std::string bm1684x_cast(Rewriter& r, const std::string& value, const ElementType& from,
                                const ElementType& to) {
  return tpu_mlir_patterns::bm1684x_chip.convert(r, value, from, to);
}

/// Div and the activations have no float16 or bfloat16 form, and Div none in int8: they fall back.
inline Patterns bm1684x_elementwise_patterns() {
  using namespace tpu_mlir_patterns;
  constexpr DTypeSet reals = dtypes::float32 | dtypes::half_floats;
  Patterns patterns = {{"tpu_mlir.top.Add", dtypes::int8, bm1684x_sum},
                       {"tpu_mlir.top.Sub", dtypes::int8, bm1684x_difference},
                       {"tpu_mlir.top.Mul", dtypes::int8, bm1684x_product},
                       {"tpu_mlir.top.Relu", dtypes::int8, bm1684x_relu},
                       {"tpu_mlir.top.Add", reals, bm1684x_float_sum},
                       {"tpu_mlir.top.Mul", reals, bm1684x_float_product},
                       bm1684x_chip.in_floats("Sub", reals),
                       bm1684x_chip.in_floats("Relu", reals),
                       bm1684x_chip.in_floats("Div", dtypes::float32)};
  for (const TableActivation& activation : table_activations) {
    patterns.push_back(bm1684x_chip.by_byte_table(activation));
    patterns.push_back({std::string(activation.op), dtypes::float32, [mode = activation.mode](Rewriter& r) {
                          bm1684x_chip.finish(r, "Active", {r.input(0)}, {{"mode", mode}});
                        }});
  }
  return patterns;
}

}  // namespace detail
OPSEM_END_NAMESPACE
