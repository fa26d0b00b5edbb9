// Runs a matrix product: the sums go to scratch, and a second pass scales them and adds the addend.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "opsem/kernels/matmul.hpp"
#include "opsem/op/families/matmul/call.hpp"
#include "opsem/op/families/row_major_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class MatMulRun final : public RowMajorRun {
 public:
  MatMulRun(const Meaning& meaning, const MatMulCall& call, Span<TensorType> inputs, MatMulInputs places,
            Assembler& assembler)
      : layout_{call.product, call.transposes},
        dtype_(call.context.output),
        working_(is_float(dtype_) ? call.arithmetic : DType::int64),
        integers_(meaning.option<MatMulIntegers>(call.context)),
        is_empty_(element_count(call.output) == 0) {
    if (is_empty_) return;
    for (const int place : {places.a, places.b, places.addend}) {
      if (place != Summation::no_input)
        add_input(assembler, inputs, static_cast<std::size_t>(place), working_);
    }
    add_output(assembler, {dtype_, call.output}, working_);
    count_ = settled_ = element_count(call.product.shape).value_or(0);
    sums_ = regions.add(count_, sizeof(double));
    if (integers_ >= MatMulIntegers::in_float32) open_ = regions.add(count_);

    if (meaning.option<MatMulOfNoTerms>(call.context) == MatMulOfNoTerms::first_matrix_is_zero &&
        call.product.terms == 0) {
      settled_ = call.b.rank() == 1 ? 1 : call.product.rows * call.product.columns;
    }
    // Where the batch dims are not checked, an empty factor can have a result. It is all zeros.
    if (element_count(call.a) == 0 || element_count(call.b) == 0) layout_.product.terms = 0;
    if (element_count(call.product.batches.y) == 1 && !call.transposes.a) {
      layout_.product.rows *= layout_.matrices();
      layout_.product.batches = {};
    }
    const Shape rows = {count_ / call.product.columns, call.product.columns};
    joining_ = {rows, rows, rows};
    if (call.has_addend && call.joined.shape.rank() > 0)
      joining_ = {call.joined.shape, call.joined.x, call.joined.y};
    choose_scales(meaning, call);
  }

 private:
  void choose_scales(const Meaning& meaning, const MatMulCall& call) {
    const auto zero_scale = meaning.option<MatMulZeroScale>(call.context);
    const auto no_terms = meaning.option<MatMulOfNoTerms>(call.context);
    const bool only_addend = call.product.terms == 0 && (no_terms == MatMulOfNoTerms::scaled_addend ||
                                                         no_terms == MatMulOfNoTerms::unscaled_addend);
    const bool as_in_blas = zero_scale == MatMulZeroScale::as_in_blas;
    const bool multiplies = zero_scale == MatMulZeroScale::multiplies;
    const double beta = call.beta.real;
    uses_sums_ = !only_addend && !(as_in_blas && call.alpha.real == 0);
    uses_addend_ = call.has_addend && (multiplies || beta != 0);
    rounds_sums_ =
        uses_addend_ && meaning.option<MatMulRounding>(call.context) == MatMulRounding::before_addend;

    const double without_addend = multiplies ? beta * 0 : as_in_blas || only_addend ? 0.0 : -0.0;
    const bool ignores_beta = only_addend && no_terms == MatMulOfNoTerms::unscaled_addend;
    real_scales_ = {call.alpha.real, ignores_beta ? 1 : beta, -0.0, without_addend};
    whole_scales_ = {whole(call.alpha), whole(call.beta)};
  }

  /// Truncated, and wrapped if it is negative.
  static std::uint64_t whole(const Parameter& scale) {
    return static_cast<std::uint64_t>(scale.whole ? *scale.whole : cast<std::int64_t>(scale.real));
  }

  Status compute(const Operands& operands, const RunOptions& options) const override {
    if (is_empty_) return {};
    if (working_ == DType::float32) compute_as<float>(real_scales_, operands, options);
    if (working_ == DType::float64) compute_as<double>(real_scales_, operands, options);
    if (working_ == DType::int64) compute_as<std::uint64_t>(whole_scales_, operands, options);
    return report_open_elements(operands, mask_of(options, 0));
  }

  template <class T, class Sum>
  void compute_as(const MatMulScaling<Sum>& scales, const Operands& operands,
                  const RunOptions& options) const {
    const auto* const a = static_cast<const T*>(operands.inputs[0]);
    const auto* const b = static_cast<const T*>(operands.inputs[1]);
    const auto* const addend = static_cast<const T*>(operands.inputs[2]);
    auto* const result = static_cast<T*>(operands.outputs[0]);
    auto* const sums = reinterpret_cast<Sum*>(operands.scratch + sums_);
    if (layout_.product.terms == 0) {
      std::memset(sums, 0, static_cast<std::size_t>(count_) * sizeof(Sum));
    } else if constexpr (std::is_integral_v<T>) {
      sum_integers(a, b, sums, reinterpret_cast<bool*>(operands.scratch + open_), options.parallel_for);
    } else if (uses_sums_) {
      bool is_done = false;
      if constexpr (std::is_same_v<T, float>) {
        is_done = offer(options.products, a, b, result);
        if (is_done && !uses_addend_ && scales.alpha == 1 && scales.without_addend == 0) return;
        for (std::int64_t at = 0; is_done && at < count_; ++at) sums[at] = result[at];
      }
      if (!is_done) multiply_matrices(layout_, a, b, sums, options.parallel_for);
      if (rounds_sums_) round_to_result_type(sums);
    }
    scale_sums_and_addend(scales, joining_, uses_sums_ ? sums : nullptr, uses_addend_ ? addend : nullptr,
                          result, options.parallel_for);
  }

  /// True if the back end took every product. The result has room for them.
  bool offer(const ProductBackend& backend, const float* a, const float* b, float* result) const {
    if (backend.multiply == nullptr || dtype_ != DType::float32) return false;
    const MatMulShape& product = layout_.product;
    for (std::int64_t matrix = 0, count = layout_.matrices(); matrix < count; ++matrix) {
      const MatrixProduct work = {product.rows,
                                  product.terms,
                                  product.columns,
                                  a + layout_.a_offset(matrix),
                                  b + layout_.b_offset(matrix),
                                  result + matrix * product.rows * product.columns,
                                  layout_.transposed.a,
                                  layout_.transposed.b};
      if (!backend.multiply(work, backend.context)) return false;
    }
    return true;
  }

  void round_to_result_type(double* sums) const {
    for (std::int64_t at = 0; at < count_ && dtype_ != DType::float64; ++at) {
      Parameter sum = {static_cast<float>(sums[at])};
      sum.round_to(dtype_);
      sums[at] = sum.real;
    }
  }

  void sum_integers(const std::uint64_t* a, const std::uint64_t* b, std::uint64_t* sums, bool* open,
                    const ParallelFor& parallel_for) const {
    if (integers_ >= MatMulIntegers::in_float32) {
      const bool low_words = integers_ == MatMulIntegers::as_int32_in_float32;
      return multiply_integers_in_float32(layout_, a, b, low_words, sums, open, parallel_for);
    }
    multiply_matrices(layout_, a, b, sums, parallel_for);
    if (integers_ != MatMulIntegers::saturate) return;
    const std::int64_t lowest = lowest_integer(dtype_);
    const auto highest = static_cast<std::int64_t>(highest_integer(dtype_));
    for (std::int64_t at = 0; at < count_; ++at) {
      const auto sum = static_cast<std::int64_t>(sums[at]);
      sums[at] = static_cast<std::uint64_t>(sum < lowest ? lowest : sum > highest ? highest : sum);
    }
  }

  Status report_open_elements(const Operands& operands, bool* mask) const {
    const bool has_flags = integers_ >= MatMulIntegers::in_float32 && layout_.product.terms > 0;
    if (!has_flags && settled_ == count_) return {};
    const auto* const flags = reinterpret_cast<const bool*>(operands.scratch + open_);
    const std::int64_t total = element_count(joining_.result).value_or(0);
    std::int64_t count = 0;
    for (std::int64_t at = 0; at < total; ++at) {
      const bool is_open =
          has_flags ? flags[broadcast_source(at, joining_.result, joining_.sums)] : at >= settled_;
      if (mask != nullptr) mask[at] = is_open;
      count += is_open ? 1 : 0;
    }
    if (count == 0) return {};
    const std::string_view reason = has_flags ? "depend on the order of a float32 sum" : "are never written";
    return unspecified(count, count, " of ", total, " elements ", reason);
  }

  MatMulLayout layout_;
  MatMulJoining joining_;
  MatMulScaling<double> real_scales_;
  MatMulScaling<std::uint64_t> whole_scales_;
  DType dtype_;
  DType working_;
  MatMulIntegers integers_;
  bool is_empty_;
  bool uses_sums_ = true;
  bool uses_addend_ = false;
  bool rounds_sums_ = false;
  std::int64_t count_ = 0;    ///< of the sums
  std::int64_t settled_ = 0;  ///< how many of them the framework writes
  std::int64_t sums_ = 0;     ///< offsets into scratch
  std::int64_t open_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE
