// Matrix products of floats and of plain integers: alpha times a times b, plus beta times an addend.
//
// A declaration gives `accepts`, and whichever words of matmul/words.hpp set it apart from NumPy's matmul. If
// it has the attributes `alpha`, `beta` or `Tout`, they are the scales and the output's type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "opsem/op/families/matmul/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Result<Inference> infer_matmul(const Meaning& meaning, Span<TensorType> inputs, MatMulInputs places) {
  const auto call = MatMulReader(meaning, inputs, places).read();
  if (!call) return call.status();
  const DType dtype = call->context.output;
  const std::int64_t terms = call->product.terms;
  Inference inference;
  inference.outputs.emplace_back(dtype, call->output);
  inference.flops_per_element = call->has_addend ? 1 : 0;
  const std::int64_t sums = element_count(call->product.shape).value_or(unknown_dim);
  inference.other_flops = element_count({2, terms, sums}).value_or(unknown_dim);
  if (is_float(dtype)) {
    const bool rounds_once = meaning.option<MatMulRounding>(call->context) == MatMulRounding::once;
    const DType precision = rounds_once ? call->arithmetic : dtype;
    inference.summation = {terms,         precision,      places.a, places.b, call->alpha.real,
                           places.addend, call->beta.real};
  }
  return inference;
}

inline Result<SharedExecutable> prepare_matmul(const Meaning& meaning, Span<TensorType> inputs,
                                               MatMulInputs places, LoopSource loops) {
  const auto call = MatMulReader(meaning, inputs, places).read();
  if (!call) return call.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<MatMulRun>(meaning, *call, inputs, places, assembler);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run), call->context);
}

template <int A, int B, int Addend>
struct MatMulFamily {
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    const auto if_any = [&](DTypeSet types, DTypeSet working) {
      return (operands & types) != DTypeSet{} ? working : DTypeSet{};
    };
    return if_any(dtypes::floats, dtypes::float32) |
           if_any(dtypes::boolean | dtypes::integers, dtypes::int64);
  }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_matmul(meaning, inputs, {A, B, Addend});
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_matmul(meaning, inputs, {A, B, Addend}, loops);
  }
};

}  // namespace detail

namespace families {

struct MatMul : detail::MatMulFamily<0, 1, detail::Summation::no_input> {
  static constexpr detail::Signature signature = detail::structural_signature("a|b", 2);
};

/// Gemm, and linear layers.
struct MatMulThenAddend : detail::MatMulFamily<0, 1, 2> {
  static constexpr detail::Signature signature = detail::structural_signature("a|b|addend", 2);
};

/// addmm.
struct AddendThenMatMul : detail::MatMulFamily<1, 2, 0> {
  static constexpr detail::Signature signature = detail::structural_signature("addend|a|b", 3);
};

}  // namespace families
OPSEM_END_NAMESPACE
