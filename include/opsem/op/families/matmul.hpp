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
#include "opsem/op/families/product/forms.hpp"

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
                                               MatMulInputs places, const Result<MatMulCall>& call,
                                               LoopSource loops) {
  if (!call) return call.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<MatMulRun>(meaning, *call, inputs, places, assembler);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run), call->context);
}

inline LocalForm matmul_form(const Meaning& meaning, Span<TensorType> inputs, MatMulInputs places) {
  const MatMulCall call = *MatMulReader(meaning, inputs, places).read();
  const MatMulTiles tiles(call.a, call.b, call.transposes);
  if (!tiles.product() || tiles.product().shape != call.output || call.product.shape != call.output)
    return LocalForm::only_global("its shapes are not those of NumPy's product");
  LocalForm form = tiles.form(inputs, static_cast<std::size_t>(places.a), static_cast<std::size_t>(places.b));
  if (!call.has_addend) return form;
  const auto addend = static_cast<std::size_t>(places.addend);
  const Shape& shape = inputs[addend].shape;
  if (call.joined.shape != call.output &&
      element_count(shape) != (shape.rank() > 0 && call.b.rank() > 1 ? shape[shape.rank() - 1] : 1))
    return LocalForm::only_global("the addend goes by the rows of all matrices together");
  form.stretch(addend, shape, call.output, call.output.rank() - shape.rank());
  return form;
}

/// It keeps the facts of the whole call.
inline MatMulCall matmul_on_tile(MatMulCall call, Span<TensorType> tiles, MatMulInputs places) {
  const auto shape_at = [&](int place) { return tiles[static_cast<std::size_t>(place)].shape; };
  call.a = shape_at(places.a);
  call.b = shape_at(places.b);
  call.product = matmul_shape(call.a, call.b, call.transposes);
  call.output = call.product.shape;
  call.joined = broadcast_numpy(call.output, call.has_addend ? shape_at(places.addend) : call.output);
  return call;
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
    return infer_matmul(meaning, inputs, places);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_matmul(meaning, inputs, places, MatMulReader(meaning, inputs, places).read(), loops);
  }
  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& /*output*/) {
    LocalForm form = matmul_form(meaning, inputs, places);
    form.prepare = [](const Meaning& same, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) {
      const TensorTypes tiles = cropped(whole, tile);
      return prepare_matmul(same, tiles, places,
                            matmul_on_tile(*MatMulReader(same, whole, places).read(), tiles, places), loops);
    };
    return form;
  }

 private:
  static constexpr MatMulInputs places = {A, B, Addend};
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
