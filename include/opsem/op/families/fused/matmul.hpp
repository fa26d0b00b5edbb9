// A matrix product, fused with a bias for each column, a ReLU, and a rounding or requantization.
//
// The factors are [...,M,K] and [K,N] or [K], or of one rank with batch dims that broadcast. Before a 2-d
// right factor, as many last axes of the left one are flattened as make up K. A 1-d left factor is one row,
// and keeps that axis. A declaration gives `accepts`, `produces`, and the options below.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "opsem/op/families/fused/buffers.hpp"
#include "opsem/op/families/fused/run.hpp"
#include "opsem/op/families/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class FusedMultipliers : std::uint8_t { one, one_a_matrix };

constexpr Setting setting_of(FusedMultipliers multipliers) {
  return option("multipliers", multipliers,
                multipliers == FusedMultipliers::one ? "one" : "one for each matrix on the right");
}

}  // namespace detail::choices

namespace detail {

struct FusedMatMulCall : FusedCall {
  MatMulShape product;
  Situation situation = Situation::none;
  bool is_transposed = false;
};

/// Joins the last axes until they have `terms` elements, if that can be done. An unknown dim among them
/// leaves it open how many there are.
inline Shape flattened_to(const Shape& a, std::int64_t terms) {
  if (terms == unknown_dim && a.rank() > 2) return Shape::unranked();
  for (int kept = a.rank() - 1; kept >= 0; --kept) {
    const std::int64_t joined = element_count(part_of(a, kept, a.rank() - kept)).value_or(unknown_dim);
    if (joined == unknown_dim && kept > 1) return Shape::unranked();
    if (!may_equal(joined, terms)) continue;
    Shape flat = part_of(a, 0, kept);
    flat.push_back(terms);
    return flat;
  }
  return a;
}

/// All but a right factor that has the left one's batch dims up to some axis, and 1 after it.
inline bool batches_stretch(const Broadcast& batches) {
  int axis = 0;
  while (axis < batches.shape.rank() && may_equal(batches.x[axis], batches.y[axis])) ++axis;
  const Shape rest = part_of(batches.y, axis, batches.y.rank() - axis);
  const bool shares_at_most_first =
      axis <= 1 || element_count(part_of(batches.y, 1, axis - 1)).value_or(1) == 1;
  return rest.rank() > 0 && (element_count(rest).value_or(1) != 1 || !shares_at_most_first);
}

inline Status read_matmul_shapes(const Meaning& meaning, Span<TensorType> inputs, FusedMatMulCall& call) {
  Shape a = inputs[0].shape;
  const Shape& b = inputs[1].shape;
  if (b.rank() == 2) a = flattened_to(a, b[call.is_transposed ? 1 : 0]);
  if (b.rank() == 2 && a.rank() == 1) {
    if (inputs[0].shape.rank() > 1)
      return unsupported("opsem flattens the left factor only behind its first axis");
    a = {1, a[0]};
  }
  call.product = matmul_shape(a, b, {false, call.is_transposed});
  if (!call.product) {
    return refused(Refusal::shape, "the factors ", inputs[0].shape, " and ", b, ": ",
                   place_of_violation(call.product), call.product.violation);
  }
  if (a.has_rank() && b.has_rank() && (b.rank() > 2 ? a.rank() != b.rank() : a.rank() == 1))
    return unsupported("opsem knows the factors ", a, " and ", b,
                       " only in one rank, or as rows by a matrix");
  if (b.rank() == 1 && call.is_transposed) return misfit("a 1-d right factor cannot be transposed");

  const std::int64_t columns = call.product.columns;
  const Shape& bias = inputs[2].shape;
  call.operands = {reshaped(inputs[0], a), inputs[1], inputs[2]};
  if (!inputs[2].omitted()) {
    const std::int64_t count = element_count(bias).value_or(unknown_dim);
    if (!may_equal(count, columns) || (bias.rank() > 0 && !may_equal(bias[bias.rank() - 1], columns)))
      return refused(Refusal::shape, "the bias ", bias, " must be one row of ", columns);
    call.operands[2] = reshaped(inputs[2], b.rank() == 1 ? Shape() : Shape{columns});
  }
  call.output.shape = call.sums = call.product.shape;
  if (meaning.integer("keep_dims", 1) == 0) {
    if (b.has_rank() && b.rank() != 2)
      return unsupported("without keep_dims, opsem knows only a 2-d right factor");
    const Shape rows = part_of(call.sums, 0, call.sums.rank() - 1);
    call.output.shape = {call.sums.has_rank() ? element_count(rows).value_or(unknown_dim) : unknown_dim,
                         columns};
  }
  call.situation =
      situation_if(b.rank() > 2 && batches_stretch(call.product.batches), Situation::operand_stretches) |
      situation_if(inputs[0].shape.rank() == 1, Situation::vector_operand) |
      situation_if(b.rank() > 4, Situation::rank_beyond_limit);
  return {};
}

inline Result<FusedMatMulCall> read_fused_matmul(const Meaning& meaning, Span<TensorType> inputs) {
  FusedMatMulCall call;
  const auto output = fused_output(meaning, inputs);
  if (!output) return output.status();
  call.output = *output;
  call.is_transposed = meaning.integer("right_transpose", 0) != 0;
  call.input_zero_point = meaning.integer("input_zp", 0);
  call.weight_zero_point = meaning.integer("right_zp", 0);
  call.finish = SumFinish(meaning, call.output, "multipliers", "rshifts");
  Status status = read_matmul_shapes(meaning, inputs, call);
  if (status) status = check_fused_operands(call);
  if (status) status = meaning.check_gates({inputs[0].dtype, call.output.dtype, call.situation});
  if (!status) return status;
  const bool has_several = meaning.option<FusedMultipliers>({}) == FusedMultipliers::one_a_matrix;
  const std::int64_t matrices = has_several ? element_count(call.product.batches.y).value_or(unknown_dim) : 1;
  if (call.sums.is_static() && matrices > 0) {
    const std::int64_t columns = call.product.columns;
    call.rows = {columns, element_count(call.sums).value_or(0) / columns / matrices, false};
  }
  status = call.finish.check(matrices);
  return {std::move(call), status};
}

inline Result<SharedExecutable> prepare_plain_matmul(Meaning meaning, const FusedMatMulCall& call,
                                                     LoopSource loops) {
  const Shape& b = call.operands[1].shape;
  if (call.is_integral()) {
    const AxisMove swap = call.is_transposed ? AxisMove{b.rank() - 2, b.rank() - 1} : AxisMove();
    const Context context = {call.operands[0].dtype, DType::int32};
    auto geometry = GeometryReader(meaning, context, call.operands[0].shape, swap(b)).read();
    if (geometry && call.is_transposed) geometry->weight_move = {};
    return prepare_raw_sums(meaning, call, geometry, loops);
  }
  if (call.is_transposed) meaning.terms.push_back({{}, vocabulary::second_factor_transposed});
  const TensorTypes floats = as_float32(call.operands);
  const auto plain = MatMulReader(meaning, floats, {0, 1, 2}).read();
  if (!plain) return plain.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<MatMulRun>(meaning, *plain, call.operands, MatMulInputs{0, 1, 2}, assembler);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run));
}

}  // namespace detail

namespace families {

class FusedMatMul : public detail::FusedProduct {
 public:
  static constexpr detail::Signature signature = detail::fused_signature("x|right|bias", 2);

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto call = detail::read_fused_matmul(meaning, inputs);
    if (!call) return call.status();
    return infer_fused_product(*call, call->product.terms);
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::FusedMatMulCall call = *detail::read_fused_matmul(meaning, inputs);
    return prepare_fused_product(meaning, call, inputs, prepare_plain_matmul(meaning, call, loops), loops,
                                 call.situation);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    const detail::FusedMatMulCall call = *detail::read_fused_matmul(meaning, inputs);
    const Shape& a = inputs[0].shape;
    const Shape& b = inputs[1].shape;
    if (output != call.sums || a != call.operands[0].shape || b.rank() == 1)
      return LocalForm::only_global("it joins, adds or drops an axis");
    if (detail::includes(call.situation, Situation::operand_stretches))
      return LocalForm::only_global("a batch dim stretches");
    const int rows = output.rank() - 2;
    const int columns = rows + 1;
    LocalForm form;
    form.stretch(0, detail::part_of(a, 0, rows + 1), output, 0);
    form.stretch(1, detail::part_of(b, 0, b.rank() - 2), output, 0);
    form.follow(1, b.rank() - (call.is_transposed ? 2 : 1), columns);
    if (inputs[2].shape.rank() > 0) form.follow(2, inputs[2].shape.rank() - 1, columns);
    for (int axis = 0; axis < rows && call.finish.multipliers.size() > 1; ++axis) form.keep_whole(axis);
    form.lane_axis = rows;
    form.deal_out(0, rows);
    form.deal_out(1, b.rank() - 2);
    form.buffer_bytes = &detail::fused_matmul_buffer;
    return form;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE
