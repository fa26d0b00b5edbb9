// Softmax over one axis, or over that axis and all after it.
//
// A declaration gives `accepts`, and chooses from reduction/options.hpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "opsem/kernels/softmax.hpp"
#include "opsem/op/families/reduction/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

class Softmax {
 public:
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::wide_floats; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    constexpr std::int64_t flops = 5;  // a comparison, a subtraction, an exponential, an add and a division
    const auto call = analyse(meaning, inputs[0]);
    if (!call) return call.status();
    detail::Inference inference = {{{call->context.output, inputs[0].shape}}, flops};
    if (contains(dtypes::floats, call->context.output))
      inference.tolerance = bound(call->terms, detail::sum_precision(meaning, *call), call->context.output);
    return inference;
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::ReductionCall call = *analyse(meaning, inputs[0]);
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    run->set_input(assembler, call, inputs[0].shape, true, DType::float64);
    run->set_output(assembler, {call.context.output, inputs[0].shape}, DType::float64, call.carried);
    if (meaning.option<SoftmaxFloor>(call.context) == SoftmaxFloor::minus_64)
      run->softmax.least_exponent = -64;
    run->softmax.specials = meaning.option<SoftmaxSpecials>(call.context);
    return run->status() ? assembler.finish<detail::Executable>(run, call.context) : run->status();
  }

 private:
  /// An epsilon for each term of the sum, and twelve for the other steps. Rounding x - max = -d costs d
  /// half-epsilons of a result below exp(-d), which from d = 8 on is less than 1/512 of an epsilon.
  static Tolerance bound(std::int64_t terms, DType precision, DType result) {
    using detail::epsilon_of;
    if (terms == unknown_dim) return {epsilon_of(result), 1};
    return {(static_cast<double>(terms) + 12) * epsilon_of(precision) + epsilon_of(result),
            epsilon_of(precision) / 512 + detail::smallest_normal(result) * epsilon_of(result)};
  }

  static Result<detail::ReductionCall> analyse(const detail::Meaning& meaning, const TensorType& x) {
    detail::ReductionCall call = detail::start_reduction(meaning, x, false);
    const Status status = meaning.check_gates(call.context).and_also(check_reduction_types(meaning, call));
    if (!status || !x.shape.has_rank()) return {detail::ReductionCall(call), status};

    const int rank = x.shape.rank();
    const auto span = meaning.option<SoftmaxAxes>(call.context);
    const AttributeValue* given = detail::reduction_axes_attribute(meaning);
    std::int64_t axis = given != nullptr ? given->integers()[0] : -1;
    if (span == SoftmaxAxes::by_rank) axis = rank <= 1 || rank == 3 ? 0 : 1;
    const auto listed = read_reduced_axes(meaning, {axis}, x.shape, Refusal::attribute, call.context);
    if (!listed) return listed.status();

    ReducedAxes axes = *listed;
    for (int later = 1; span == SoftmaxAxes::flattened_from_it && later < rank; ++later) {
      if (axes.has(later - 1)) axes.add(later);
    }
    set_reduced_axes(call, x.shape, axes);
    return detail::ReductionCall(call);
  }

  struct Run final : detail::SetsRun {
    Status compute(const void* x, void* results, detail::UnsteadyOutputs& unsteady,
                   const ParallelFor& parallel_for) const override {
      softmax_sets(static_cast<const double*>(x), layout(), softmax, static_cast<double*>(results), unsteady,
                   parallel_for);
      return {};
    }
    const char* unsteady_reason() const override { return "their sets hold NaN or infinity"; }

    detail::SetSoftmax softmax;
  };
};

}  // namespace families
OPSEM_END_NAMESPACE
