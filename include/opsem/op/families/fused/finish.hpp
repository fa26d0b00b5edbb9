// What follows the sums of a fused operator: a ReLU, and for integers the bias and the requantization. Sums
// pass through float32 on the way, as they do in TPU-MLIR's interpreter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/families/fused/windows.hpp"
#include "opsem/op/families/interpreted/words.hpp"
#include "opsem/op/families/scaling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr DTypeSet fused_floats = dtypes::float32 | dtypes::half_floats;

constexpr Signature fused_signature(std::string_view inputs, std::size_t required_inputs) {
  Signature signature = structural_signature(inputs, required_inputs);
  signature.takes_quantized_inputs = true;
  return signature;
}

/// Without its shape. An integer result needs `output_scale`, unless it is int32 or as the input.
inline Result<TensorType> fused_output(const Meaning& meaning, Span<TensorType> inputs) {
  const TensorType& x = inputs[0];
  TensorType output = declared_output(meaning, x.dtype, Shape::unranked());
  Context context = scaled_context(x, output);
  context.situation.note(inputs.size() > 1 && has_nonzero_zero_point(inputs[1]),
                         Situation::weight_zero_point);
  const DTypeSet results = meaning.types(vocabulary::produces, context);
  Status status = check_type(x.dtype, meaning.types(vocabulary::accepts, context), "the input");
  if (status)
    status = check_type(output.dtype, results != DTypeSet{} ? results : set_of(x.dtype), "the output");
  if (status) status = meaning.check_gates(context);
  if (status) status = check_scaling(meaning, x, "the input");
  if (status) status = check_scaling(meaning, output, "the output");
  if (!status) return status;
  for (const TensorType& input : inputs) {
    if (element_count(input.shape) == 0)
      return unsupported("opsem knows it only on tensors that are not empty");
    if (input.quantization && is_float(input.dtype))
      return refused(Refusal::dtype, "a float carries no scale");
  }
  const bool has_scale = is_integer(output.dtype) && output.dtype != DType::int32;
  if (output.quantization && !has_scale)
    return refused(Refusal::attribute, "an output of ", output.dtype, " takes no output_scale");
  if (output.quantization || !has_scale) return output;
  if (meaning.option<OutputScale>(context) == OutputScale::required)
    return refused(Refusal::attribute, "the attribute output_scale is required");
  if (output.dtype == x.dtype) output.quantization = x.quantization;
  return output;
}

/// NaN becomes 0, unless it multiplies.
struct FusedRelu {
  float operator()(float value) const {
    if (!applies) return value;
    if (multiplies && !(limit > 0)) return value < 0 ? value * 0 : value;
    const float rectified = value > 0 ? value : 0;
    return limit > 0 && rectified > limit ? limit : rectified;
  }

  bool applies = false;
  float limit = -1;
  bool multiplies = false;  ///< a negative value by 0, if there is no limit
};

/// Sums that share a multiplier, and are replaced by their results.
struct SumRow {
  std::int32_t* sums;
  std::int64_t length;
  std::int64_t offset;  ///< is part of each sum
  const char* bias;     ///< int32; may be null
  bool has_bias_each;
};

struct SumFinish {
  SumFinish() = default;

  /// The last two name attributes. Without them, the multiplier is 1 and the shift 0.
  SumFinish(const Meaning& meaning, const TensorType& output, std::string_view multiplier,
            std::string_view shift)
      : relu{meaning.integer("do_relu", 0) != 0},
        requantizes(output.quantization.has_value()),
        multipliers(integers_in(meaning, multiplier)),
        shifts(integers_in(meaning, shift)),
        product(meaning.option<FractionProduct>({})),
        rounding(meaning.option<RoundMode>({})),
        shift_sign(meaning.option<ShiftDirection>({}) == ShiftDirection::left ? -1 : 1),
        range(full_range(is_integer(output.dtype) ? output.dtype : DType::int32,
                         affine_of(output).zero_point)) {
    if (const AttributeValue* limit = meaning.attribute("relu_limit"))
      relu.limit = cast<float>(limit->reals()[0]);
    if (shifts.empty()) shifts.resize(std::max<std::size_t>(multipliers.size(), 1), 0);
    if (multipliers.empty()) multipliers.resize(shifts.size(), 1);
  }

  /// There may be one multiplier, or `count`.
  Status check(std::int64_t count) const {
    if (!requantizes) return {};
    const auto given = static_cast<std::int64_t>(shifts.size());
    if (multipliers.size() != shifts.size() || (given != 1 && !may_equal(given, count))) {
      return refused(Refusal::attribute, "there are ", multipliers.size(), " multipliers and ", given,
                     " shifts; it takes one of each", count > 1 ? concat(", or ", count) : "");
    }
    const int longest = product == FractionProduct::in_float32 ? 30 : 63;
    const int lowest = product == FractionProduct::in_float32 ? 0 : -31;
    for (std::size_t index = 0; index < shifts.size(); ++index) {
      const std::int64_t right = shift_sign * clamp(shifts[index], -64, 64);
      // What the tool's search gives for a ratio below 2^-31.
      if (product == FractionProduct::exact && multipliers[index] == 0 && right == -32) continue;
      if (!fits(multipliers[index], DType::int32) || right < lowest || right > longest)
        return unsupported("opsem knows multipliers of 32 bits, and right shifts from ", lowest, " to ",
                           longest);
    }
    return {};
  }

  Fraction fraction(std::int64_t index) const {
    const std::size_t at = static_cast<std::size_t>(index) % shifts.size();
    return {static_cast<std::int32_t>(multipliers[at]), shift_sign * static_cast<std::int32_t>(shifts[at])};
  }

  void apply(const SumRow& row, std::int64_t multiplier) const {
    if (!requantizes) return apply(row, [](std::int64_t sum) { return sum; });
    const Fraction by = fraction(multiplier);
    // The chips' usual ways are spelt out, so that their loops decide nothing.
    if (product == FractionProduct::exact && rounding == RoundMode::half_up && by.shift > 0 &&
        by.shift < 63) {
      const std::int64_t half = std::int64_t{1} << (by.shift - 1);
      return apply(row, [by, half](std::int64_t sum) {
        return (wrapping_product(sum, by.multiplier) + half) >> by.shift;
      });
    }
    apply(row, [by, how = product, mode = rounding](std::int64_t sum) {
      return times_fraction(sum, by, how, mode);
    });
  }

  FusedRelu relu;
  bool requantizes = false;
  bool rectifies_sums = true;
  bool rectifies_results = false;  ///< at the zero point, without the limit
  Integers multipliers;
  Integers shifts;
  FractionProduct product = {};
  RoundMode rounding = {};
  int shift_sign = 1;
  OutputRange range = {};

 private:
  template <class Scale>
  void apply(const SumRow& given, Scale scale) const {
    const SumRow row = given;  // Copies, since a store to a sum could change any int32 in memory.
    const FusedRelu rectify = {relu.applies && rectifies_sums, relu.limit};
    const std::int64_t zero_point = range.zero_point;
    const std::int64_t lowest = rectifies_results ? 0 : range.lowest - zero_point;
    const std::int64_t highest = range.highest - zero_point;
    for (std::int64_t at = 0; at < row.length; ++at) {
      const auto index = static_cast<std::size_t>(row.has_bias_each ? at : 0);
      const auto bias =
          static_cast<float>(row.bias != nullptr ? load_element<std::int32_t>(row.bias, index) : 0);
      const float sum = rectify(static_cast<float>(row.sums[at] + row.offset) + bias);
      const std::int64_t scaled = scale(static_cast<std::int64_t>(sum));
      row.sums[at] = static_cast<std::int32_t>(std::min(std::max(scaled, lowest), highest) + zero_point);
    }
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE
