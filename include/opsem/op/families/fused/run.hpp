// Runs a fused convolution or matrix product: a plain one leaves its sums in scratch, where they are
// finished.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "opsem/op/families/fused/finish.hpp"
#include "opsem/op/families/product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The sums are rows, whose bias and multiplier go round and round.
struct SumRows {
  std::int64_t length = 1;
  std::int64_t rows_a_multiplier = 1;
  bool has_bias_by_row = false;  ///< else by column
};

/// A call as the plain product sees it.
struct FusedCall {
  TensorType output;
  TensorTypes operands;  ///< the inputs, with as many elements in other shapes
  Shape sums;            ///< likewise, the output
  SumRows rows;
  std::int64_t input_zero_point = 0;
  std::int64_t weight_zero_point = 0;
  bool keeps_input_zero_point = false;  ///< it only fills the padding, and is not subtracted
  SumFinish finish;

  bool is_integral() const { return is_integer(output.dtype); }
};

inline TensorType reshaped(TensorType type, const Shape& shape) {
  if (type.shape != shape) type.constant.reset();
  type.shape = shape;
  return type;
}

/// For the readers of the plain products, which know only operands of one type.
inline TensorTypes as_float32(TensorTypes types) {
  for (TensorType& type : types) {
    if (!type.omitted()) type = {DType::float32, type.shape};
  }
  return types;
}

/// Integers go with integers, and floats with floats of any width.
inline Status check_fused_operands(const FusedCall& call) {
  const DType weights = call.operands[1].dtype;
  const TensorType& bias = call.operands[2];
  const Status status = check_type(weights, call.is_integral() ? dtypes::bytes : fused_floats, "the weights");
  if (!status) return status;
  if (call.is_integral() && !fits(call.input_zero_point, call.operands[0].dtype))
    return unsupported("the zero point ", call.input_zero_point, " does not fit the input's type");
  if (call.is_integral() && !fits(call.weight_zero_point, weights))
    return unsupported("the zero point ", call.weight_zero_point, " does not fit the weights' type");
  if (!call.is_integral() && (call.input_zero_point != 0 || call.weight_zero_point != 0))
    return unsupported("opsem knows zero points only on integers");
  if (bias.omitted()) return {};
  return check_type(bias.dtype, call.is_integral() ? dtypes::int32 : fused_floats, "the bias");
}

inline Inference infer_fused_product(const FusedCall& call, std::int64_t terms) {
  const bool has_bias = !call.operands[2].omitted();
  const std::int64_t others = (has_bias ? 1 : 0) + (call.finish.relu.applies ? 1 : 0);
  const bool is_known = terms != unknown_dim && terms < INT64_MAX / 4;
  Inference inference = {{call.output}, is_known ? 2 * terms + others : unknown_dim};
  if (!call.is_integral())
    inference.summation = {terms, DType::float32, 0, 1, 1, has_bias ? 2 : Summation::no_input};
  return inference;
}

/// The int32 sums of the operands less their zero points, without the bias.
inline Result<SharedExecutable> prepare_raw_sums(const Meaning& meaning, const FusedCall& call,
                                                 const Result<ProductGeometry>& geometry, LoopSource loops) {
  if (!geometry) return geometry.status();
  const auto one = [](std::int64_t zero_point) { return tensor_of<std::int32_t>(Span(&zero_point, 1)); };
  return prepare_product(meaning, {{call.operands[0].dtype, DType::int32}, *geometry, {}},
                         {call.operands.data(), 2},
                         {{&ProductParameters::weights, 1},
                          {&ProductParameters::input_zero_point, {}, one(call.input_zero_point)},
                          {&ProductParameters::weight_zero_point, {}, one(call.weight_zero_point)}},
                         loops);
}

class FusedProductRun : public Executable {
 public:
  /// `plain` writes float32 with the bias, or int32 without. Its scratch comes first.
  FusedProductRun(FusedCall call, Span<TensorType> inputs, SharedExecutable plain, Assembler& assembler)
      : call_(std::move(call)),
        plain_(std::move(plain)),
        sum_type_(call_.is_integral() ? DType::int32 : DType::float32),
        count_(element_count(call_.sums).value_or(0)),
        offsets_rows_(call_.keeps_input_zero_point && call_.input_zero_point != 0),
        store_(assembler, sum_type_, call_.output.dtype) {
    regions_.add(plain_->scratch_bytes());
    sums_ = regions_.add(count_, 4);
    for (std::size_t index = 0; index < operand_count; ++index) {
      TensorType& operand = call_.operands[index];
      operand.constant.reset();
      const bool is_read_here = index == 1 ? offsets_rows_ : index == 2 && call_.is_integral();
      if (operand.omitted() || (!is_read_here && operand.shape == inputs[index].shape)) continue;
      stages_[index] = {true,
                        {assembler, operand.dtype, operand.dtype},
                        regions_.add(element_count(operand.shape).value_or(0), size_of(operand.dtype))};
    }
    if (offsets_rows_) offsets_ = regions_.add(call_.operands[1].shape[0], sizeof(std::int64_t));
  }

  Status status() const { return regions_.status(); }
  std::size_t scratch_bytes() const override { return regions_.bytes(); }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    char* const scratch = Regions::aligned(options.scratch);
    View operands[operand_count];
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const auto& [is_needed, stager, offset] = stages_[index];
      operands[index] = inputs[index];
      if (!is_needed) continue;
      operands[index] = {stager.row_major(inputs[index], scratch + offset, options.parallel_for),
                         inputs[index].dtype, call_.operands[index].shape};
    }
    const MutableView sums(scratch + sums_, sum_type_, call_.sums);
    const Status status = plain_->run({operands, operand_count}, {&sums, 1}, options);
    if (!status.has_outputs()) return status;
    if (call_.is_integral()) {
      finish_integers(operands[1], operands[2], scratch, options.parallel_for);
    } else {
      finish_floats(static_cast<float*>(sums.data), options.parallel_for);
    }
    store_.copy({sums.data, sum_type_, outputs[0].shape}, outputs[0],
                {nullptr, nullptr, options.parallel_for});
    return status;
  }

 private:
  static constexpr std::size_t operand_count = 3;

  struct Stage {
    bool is_needed = false;
    Stager stager;
    std::int64_t offset = 0;
  };

  void finish_floats(float* sums, const ParallelFor& parallel_for) const {
    if (!call_.finish.relu.applies) return;
    share_out(parallel_for, count_, 4, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t at = begin; at < end; ++at) sums[at] = call_.finish.relu(sums[at]);
    });
  }

  /// For each output channel, what the input's zero point adds to its sums.
  void find_offsets(const View& weights, std::int64_t* offsets) const {
    const std::int64_t terms = count_in(weights) / weights.shape[0];
    for (std::int64_t channel = 0; channel < weights.shape[0]; ++channel) {
      std::int64_t total = -terms * call_.weight_zero_point;
      for (std::int64_t term = channel * terms; term < (channel + 1) * terms; ++term)
        total += narrow_integer_at(weights.data, weights.dtype, term);
      offsets[channel] = total * call_.input_zero_point;
    }
  }

  void finish_integers(const View& weights, const View& bias, char* scratch,
                       const ParallelFor& parallel_for) const {
    const SumRows& rows = call_.rows;
    auto* const offsets = reinterpret_cast<std::int64_t*>(scratch + offsets_);
    if (offsets_rows_) find_offsets(weights, offsets);
    share_out(parallel_for, count_ / rows.length, 4 * rows.length, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row) {
        const std::int64_t channel = rows.has_bias_by_row ? row % weights.shape[0] : 0;
        const SumRow sums = {
            reinterpret_cast<std::int32_t*>(scratch + sums_) + row * rows.length, rows.length,
            offsets_rows_ ? offsets[channel] : 0,
            bias.data != nullptr ? static_cast<const char*>(bias.data) + 4 * channel : nullptr,
            !rows.has_bias_by_row};
        call_.finish.apply(sums, row / rows.rows_a_multiplier);
      }
    });
  }

  FusedCall call_;
  SharedExecutable plain_;
  DType sum_type_;
  std::int64_t count_;
  bool offsets_rows_;
  Stager store_;
  Stage stages_[operand_count];
  Regions regions_;
  std::int64_t sums_ = 0;
  std::int64_t offsets_ = 0;
};

inline Result<SharedExecutable> prepare_fused_product(const Meaning& meaning, const FusedCall& call,
                                                      Span<TensorType> inputs,
                                                      const Result<SharedExecutable>& plain, LoopSource loops,
                                                      Situation situation = Situation::none) {
  if (!plain) return plain.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<FusedProductRun>(call, inputs, *plain, assembler);
  if (const Status status = run->status(); !status) return status;
  return assembler.finish(std::move(run), {inputs[0].dtype, call.output.dtype, situation});
}

/// What the families of fused products have in common.
struct FusedProduct {
  static constexpr Signature signature = fused_signature("x|weights|bias", 2);
  static constexpr auto defaults = vocabulary::group(
      rules::Cast{}, vocabulary::on(dtypes::bytes, rules::Accumulate{},
                                    vocabulary::leaves_unspecified(Hazard::accumulator_overflow)));
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32 | dtypes::int32; }
};

}  // namespace detail
OPSEM_END_NAMESPACE
