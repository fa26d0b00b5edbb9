// Pooling of a quantized [N,H,W,C] tensor. The stored values are pooled, and not rescaled.
#pragma once

#include <cstdint>
#include <memory>

#include "opsem/kernels/pool.hpp"
#include "opsem/op/families/quantize.hpp"
#include "opsem/op/families/staging.hpp"
#include "opsem/op/families/windows.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

constexpr Setting setting_of(Pooling pooling) {
  return option(
      "pooling", pooling,
      pooling == Pooling::maximum ? "the maximum" : "the average of the taps inside, ties away from zero");
}

}  // namespace detail::choices

namespace families {

/// A declaration gives a Pooling, `accepts` and `produces`.
class QuantizedPool {
 public:
  static constexpr detail::Signature signature = detail::mixing(detail::one_scaled_input);
  static constexpr auto defaults =
      vocabulary::group(vocabulary::output_attributes, vocabulary::windows_by_named_axes,
                        vocabulary::attribute("filter_height", AttributeType::integer, "0"),
                        vocabulary::attribute("filter_width", AttributeType::integer, "0"), rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto call = analyse(meaning, inputs[0]);
    if (!call) return call.status();
    return detail::Inference{{call->output}, call->shape.taps()};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_call(meaning, *analyse(meaning, inputs[0]), inputs[0], loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    const ConvolutionShape shape = analyse(meaning, inputs[0])->shape;
    LocalForm form;
    for (const int axis : {0, 3}) form.slide(0, axis, axis);
    for (const int axis : {1, 2}) form.slide(0, axis, axis, shape.windows[axis]);
    form.lane_axis = 3;
    form.prepare = &prepare_tile;
    return form;
  }

 private:
  struct Call {
    detail::Context context;
    ConvolutionShape shape;
    TensorType output;
  };

  static Result<detail::SharedExecutable> prepare_tile(const detail::Meaning& meaning,
                                                       Span<TensorType> inputs, const OperatorTile& tile,
                                                       LoopSource loops) {
    Call call = *analyse(meaning, inputs[0]);
    call.output.shape = shape_of(tile.output);
    call.shape.images = size_of(tile.along(0));
    call.shape.groups = size_of(tile.along(3));
    for (const int axis : {1, 2})
      call.shape.windows[axis] = tile_window(call.shape.windows[axis], tile.along(axis));
    return prepare_call(meaning, call, cropped(inputs[0], tile.inputs[0].box), loops);
  }

  static Result<detail::SharedExecutable> prepare_call(const detail::Meaning& meaning, const Call& call,
                                                       const TensorType& input, LoopSource loops) {
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    run->pooling = meaning.option<Pooling>(call.context);
    run->shape = call.shape;
    run->range = detail::Clamp(meaning, call.context).range(detail::affine_of(call.output));
    run->stage_input = {assembler, input.dtype, input.dtype};
    run->narrow = {assembler, DType::int32, call.output.dtype};
    run->input = run->scratch.add(element_count(input.shape).value_or(0), size_of(input.dtype));
    run->results = run->scratch.add(element_count(call.output.shape).value_or(0), 4);
    return run->scratch.status() ? assembler.finish(run) : run->scratch.status();
  }

  static Result<Call> analyse(const detail::Meaning& meaning, const TensorType& input) {
    const Shape x = input.shape.has_rank() ? input.shape : detail::unknown_dims(4);
    Call call = {{}, {}, detail::declared_output(meaning, input.dtype, x)};
    call.context = detail::scaled_context(input, call.output);
    if (const Status status = check_scaled_call(meaning, call.context, input, call.output); !status)
      return status;
    if (x.rank() != 4) return refused(Refusal::shape, "the input must be 4-d, not ", x);
    const Shape taps = {meaning.integer("filter_height", 0), meaning.integer("filter_width", 0)};
    if (taps[0] < 1 || taps[1] < 1)
      return refused(Refusal::attribute, "the filter's height and width must be positive");

    call.shape = {x[0], {}, x[3]};
    const Shape lengths = {x[1], x[2]};
    const Status status = detail::WindowReader(meaning, call.context, lengths, taps)
                              .read(call.shape.windows, call.context.situation);
    if (!status) return status;
    const auto inside = [&](int axis) { return lengths[axis] < taps[axis] ? lengths[axis] : taps[axis]; };
    if (meaning.option<Pooling>(call.context) == Pooling::average &&
        inside(0) * inside(1) > detail::longest_safe_sum(input.dtype)) {
      return unsupported("a window of ", taps, " could overflow its int32 sum");
    }
    for (const int axis : {1, 2}) call.output.shape[axis] = call.shape.windows[axis].count;
    const Affine from = detail::affine_of(input);
    const Affine to = detail::affine_of(call.output);
    call.context.situation |= detail::situation_if(from.scale != to.scale || from.zero_point != to.zero_point,
                                                   Situation::output_scaling_differs);
    return {Call(call), meaning.check_gates(call.context)};
  }

  struct Run : detail::Executable {
    std::size_t scratch_bytes() const override { return scratch.bytes(); }

    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      if (element_count(outputs[0].shape) == 0) return {};
      char* const memory = detail::Regions::aligned(options.scratch);
      auto* const pooled = reinterpret_cast<std::int32_t*>(memory + results);
      detail::pool(pooling, shape, stage_input.row_major(inputs[0], memory + input, options.parallel_for),
                   inputs[0].dtype, range, pooled);
      narrow.copy(View(pooled, outputs[0].shape), outputs[0]);
      return {};
    }

    Pooling pooling = {};
    ConvolutionShape shape;
    OutputRange range = {};
    detail::Stager stage_input;
    detail::Stager narrow;
    detail::Regions scratch;
    std::int64_t input = 0;
    std::int64_t results = 0;
  };
};

}  // namespace families

OPSEM_END_NAMESPACE
