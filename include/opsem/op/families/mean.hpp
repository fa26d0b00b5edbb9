// The mean of a quantized tensor over the axes that its second input lists. A plan needs those as a constant.
#pragma once

#include <cstdint>
#include <memory>

#include "opsem/kernels/pool.hpp"
#include "opsem/op/families/quantize.hpp"
#include "opsem/op/families/staging.hpp"
#include "opsem/op/families/windows.hpp"
#include "opsem/rules/reduce.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// A declaration gives `accepts`, `produces`, and a QuantizedRule that takes the sum of the stored values.
class QuantizedMean {
 public:
  static constexpr detail::Signature signature = detail::mixing({"x|axes", 2, /*takes_python_scalars=*/false,
                                                                 /*takes_quantized_inputs=*/true});
  static constexpr auto defaults =
      vocabulary::group(vocabulary::output_attributes,
                        vocabulary::attribute("keep_dims", AttributeType::boolean, "false"), rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto call = analyse(meaning, inputs);
    if (!call) return call.status();
    return detail::Inference{{call->output}, call->count == unknown_dim ? unknown_dim : call->count + 2};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    if (!inputs[1].constant) return invalid("a plan needs the axes as a constant");
    const Call call = *analyse(meaning, inputs);
    const DType dtype = inputs[0].dtype;
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    const auto part_for = [&](const detail::Context& context) {
      Part part = {{}, operands_of(meaning, context, inputs[0], {}, call.output)};
      part.operands.count = call.count;
      part.pipeline.loop = assembler.loop(rules::Rule::aspect, context, DType::int32, DType::int32);
      assembler.convert(part.pipeline.output, DType::int32, call.output.dtype);
      assembler.watch_hazards(part.pipeline, context);
      return part;
    };
    run->tail = part_for(call.context);
    run->body = part_for(in_body(call.context));
    const Shape& shape = call.output.shape;
    run->body_channels = shape.rank() > 0 ? body_length(meaning, call.context, shape[shape.rank() - 1]) : 0;
    run->reduced = call.reduced;
    run->stage_input = {assembler, dtype, dtype};
    run->input = run->scratch.add(element_count(inputs[0].shape).value_or(0), size_of(dtype));
    run->sums = run->scratch.add(element_count(shape).value_or(0), 4);
    return run->scratch.status() ? assembler.finish(run) : run->scratch.status();
  }

 private:
  struct Call {
    detail::Context context;
    TensorType output;
    ReducedAxes reduced = {};
    std::int64_t count = unknown_dim;
  };

  static Status read_axes(Span<std::int64_t> axes, const Shape& shape, Call& call) {
    const ListedAxes listed = reduced_axes(axes, shape.rank(), NoAxes::reduce_none);
    if (listed.out_of_range)
      return refused(Refusal::value, detail::resolve_axis(*listed.out_of_range, shape).status().message());
    call.reduced = listed.axes;
    Situation& facts = call.context.situation;
    facts |= axes.empty() ? Situation::no_axes : Situation::some_axes;
    facts.note(listed.has_repeats, Situation::repeated_axes);
    facts.note(!listed.has_repeats && !listed.has_negatives, Situation::axes_as_resolved);
    facts.note(shape.rank() == 4 && listed.axes == ReducedAxes::between(1, 3), Situation::over_image_axes);
    return {};
  }

  static Result<Call> analyse(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const Shape& x = inputs[0].shape;
    const bool keeps_dims = meaning.integer("keep_dims", 0) != 0;
    Call call = {{}, detail::declared_output(meaning, inputs[0].dtype, Shape::unranked())};
    call.context = detail::scaled_context(inputs[0], call.output);
    Status status = check_scaled_call(meaning, call.context, inputs[0], call.output);
    if (status) status = detail::check_type(inputs[1].dtype, dtypes::int32, "the axes");
    if (!status || !x.has_rank() || !inputs[1].constant) {
      if (keeps_dims && x.has_rank()) call.output.shape = detail::unknown_dims(x.rank());
      return {std::move(call), status};
    }
    const auto axes =
        detail::constant_values<std::int64_t>(inputs[1]).value_or(detail::Vector<std::int64_t>());
    if (status = read_axes(axes, x, call); !status) return status;

    call.output.shape = reduced_shape(x, call.reduced, keeps_dims);
    call.count = reduced_count(x, call.reduced);
    if (call.count == 0) return unsupported("opsem has no mean of no elements");
    return {Call(call), meaning.check_gates(call.context)};
  }

  struct Part {
    detail::Pipeline pipeline;
    QuantizedOperands operands;
  };

  struct Run : detail::Executable {
    std::size_t scratch_bytes() const override { return scratch.bytes(); }

    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const MutableView& output = outputs[0];
      const std::int64_t columns = element_count(output.shape).value_or(0);
      if (columns == 0) return {};
      View x = inputs[0];
      for (int axis = 0, front = 0; axis < x.shape.rank(); ++axis) {
        if (reduced.has(axis)) x = detail::AxisMove{axis, front++}(x);
      }
      char* const memory = detail::Regions::aligned(options.scratch);
      auto* const totals = reinterpret_cast<std::int32_t*>(memory + sums);
      const bool fits = detail::sum_columns(stage_input.row_major(x, memory + input, options.parallel_for),
                                            x.dtype, tail.operands.count, columns, totals);

      const std::int32_t one = 1;
      const auto apply = [&](const Part& part, const detail::Slab& slab) {
        QuantizedOperands operands = part.operands;
        detail::WalkOptions walking = detail::walk_options(options, &operands);
        walking.slab = slab;
        return walk(part.pipeline, {{View(totals, output.shape), 0}, {View(&one, {}), 0}}, output, walking);
      };
      const int last = output.shape.rank() - 1;
      detail::Findings findings = apply(
          tail, body_channels == 0 ? detail::Slab()
                                   : detail::Slab{last, body_channels, output.shape[last] - body_channels});
      if (body_channels > 0) findings.merge(apply(body, {last, 0, body_channels}));
      return fits ? report(findings, output.shape)
                  : detail::report_all_unspecified(outputs, options, "a sum overflows int32");
    }

    Part body;
    Part tail;
    std::int64_t body_channels = 0;
    ReducedAxes reduced;
    detail::Stager stage_input;
    detail::Regions scratch;
    std::int64_t input = 0;
    std::int64_t sums = 0;
  };
};

}  // namespace families
OPSEM_END_NAMESPACE
