// Sums, means, extremes and the indices of extremes, over any axes. Axes that are an input must be a constant
// for a plan.
//
// A declaration gives `accepts` and a Reducer, and chooses from reduction/options.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "opsem/op/families/reduction/reduce_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class ReductionFamily {
 public:
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) {
    return dtypes::float32 | dtypes::int32 | dtypes::int64;
  }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    ReductionCall call;
    const auto shape = analyse(meaning, inputs, call);
    if (!shape) return shape.status();
    const auto reducer = meaning.option<Reducer>(call.context);
    Inference inference = {{{call.context.output, *shape}}, flops_of(reducer, call.terms)};
    if (is_float(call.context.output) && reducer != Reducer::value) {
      Summation sum = {call.terms, sum_precision(meaning, call)};
      if (reducer == Reducer::sum_of_squares) sum.other_factor = 0;
      if (reducer == Reducer::mean && call.terms > 0) sum.weight = 1 / static_cast<double>(call.terms);
      inference.summation = sum;
    }
    return inference;
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    ReductionCall call;
    const Shape shape = *analyse(meaning, inputs, call);
    if (!call.axes) return invalid("a plan needs the axes as a constant");
    Assembler assembler(meaning, loops);
    auto run = std::make_shared<ReduceRun>(meaning, call, inputs[0].shape, shape, assembler);
    return run->status() ? assembler.finish<Executable>(run, call.context) : run->status();
  }

 private:
  /// An add or a comparison for each term, a multiply for each square, and a division for each mean.
  static std::int64_t flops_of(Reducer reducer, std::int64_t terms) {
    if (terms == unknown_dim || terms > INT64_MAX / 2) return unknown_dim;
    return reducer == Reducer::sum_of_squares ? 2 * terms : terms + (reducer == Reducer::mean ? 1 : 0);
  }

  static void note_axes_input(const TensorType& axes, Situation& facts) {
    facts |= ReductionFact::axes_input;
    facts.note(axes.shape == Shape(), ReductionFact::axes_are_0d);
    facts.note(axes.shape.rank() == 1, ReductionFact::axes_are_1d);
    facts.note(axes.shape.rank() > 1, ReductionFact::axes_above_1d);
    facts.note(axes.dtype == DType::int16, ReductionFact::axes_are_int16);
  }

  /// What is left of x when `count` axes are listed, and it is not known which.
  static Shape shape_for_any_axes(const Meaning& meaning, Context context, const Shape& x,
                                  std::optional<std::int64_t> count) {
    if (meaning.option<ReducedDims>(context) != ReducedDims::dropped || x.rank() == 0) {
      Shape shape = x;
      for (int axis = 0; axis < x.rank(); ++axis) shape[axis] = x[axis] == 1 ? 1 : unknown_dim;
      return shape;
    }
    context.situation |= Situation::repeated_axes;
    const bool are_distinct = count == 1 || !meaning.check_gates(context);
    const bool all_count = meaning.option<ReductionAxisRange>(context) <= ReductionAxisRange::scalar_has_one;
    if (!count || *count > x.rank() || !are_distinct || !all_count) return Shape::unranked();
    return unknown_dims(x.rank() - static_cast<int>(*count));
  }

  /// The output's shape.
  static Result<Shape> analyse(const Meaning& meaning, Span<TensorType> inputs, ReductionCall& call) {
    const Shape& x = inputs[0].shape;
    call = start_reduction(meaning, inputs[0], meaning.option<Reducer>({}) == Reducer::index);
    Context& context = call.context;
    const bool has_axes_input = inputs.size() > 1 && !inputs[1].omitted();
    std::optional<Vector<std::int64_t>> list = Vector<std::int64_t>();
    Status status;
    if (has_axes_input) {
      note_axes_input(inputs[1], context.situation);
      status = meaning.check_gates(context).and_also(
          check_type(inputs[1].dtype, meaning.types(vocabulary::accepts_axes, context), "the axes"));
      list = constant_values<std::int64_t>(inputs[1]);
      if (list && meaning.option<ReductionAxisBits>(context) == ReductionAxisBits::low_32) {
        for (std::int64_t& axis : *list) axis = static_cast<std::int32_t>(axis);
      }
    } else if (const AttributeValue* axes = reduction_axes_attribute(meaning)) {
      list->assign(axes->integers().begin(), axes->integers().end());
    }
    if (list) context.situation |= list->empty() ? Situation::no_axes : Situation::some_axes;

    const auto dims = meaning.option<ReducedDims>(context);
    Shape shape = Shape::unranked();
    if (!list) {
      shape = shape_for_any_axes(meaning, context, x, element_count(inputs[1].shape));
    } else if (!x.has_rank()) {
      const bool takes_all = list->empty() && meaning.option<NoAxes>(context) == NoAxes::reduce_all;
      if (takes_all && dims == ReducedDims::dropped) shape = {};
    } else if (const auto axes = read_reduced_axes(
                   meaning, *list, x, has_axes_input ? Refusal::value : Refusal::attribute, context)) {
      set_reduced_axes(call, x, *axes);
      const bool gains_dim = dims == ReducedDims::kept_and_scalar_gains_one && x.rank() == 0;
      shape = gains_dim ? Shape{1} : reduced_shape(x, *axes, dims != ReducedDims::dropped);
    } else {
      status = status.and_also(axes.status());
    }
    return {Shape(shape),
            status.and_also(meaning.check_gates(context)).and_also(check_reduction_types(meaning, call))};
  }
};

}  // namespace detail

namespace families {

/// The axes are the attribute `axes`, `axis` or `dim`.
struct Reduction : detail::ReductionFamily {
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);
};

/// The axes are an input, of the types of `accepts_axes`.
struct ReductionByInput : detail::ReductionFamily {
  static constexpr detail::Signature signature = detail::structural_signature("x|axes", 2);
};

/// The axes are an attribute or an optional input.
struct ReductionByEither : detail::ReductionFamily {
  static constexpr detail::Signature signature = detail::structural_signature("x|axes", 1);
};

}  // namespace families
OPSEM_END_NAMESPACE
