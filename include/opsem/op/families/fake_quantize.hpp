// Operators whose quantized values stay floats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "opsem/kernels/prepared.hpp"
#include "opsem/op/families/broadcasting.hpp"
#include "opsem/op/families/elementwise.hpp"
#include "opsem/op/families/scale_layout.hpp"
#include "opsem/op/families/staging.hpp"
#include "opsem/rules/fake_quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// A declaration gives `accepts`, `accepts_scale` for the ranges, and a BroadcastRule. That rule only checks
/// the shapes: the ranges always line up with x's last dims.
class FakeQuantization {
 public:
  static constexpr detail::Signature signature = {"x|input_low|input_high|output_low|output_high", 5};
  static constexpr auto defaults =
      vocabulary::group(vocabulary::attribute("levels", AttributeType::integer, "0"), BroadcastRule::none,
                        rules::FakeQuantize{}, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const TensorType& x = inputs[0];
    Status status = meaning.check_gates({x.dtype});
    if (status) status = detail::check_type(x.dtype, meaning.types(vocabulary::accepts), "x");
    Shape merged = x.shape;
    for (std::size_t range = 1; status && range < inputs.size(); ++range) {
      const detail::Broadcasting shapes(meaning, merged, inputs[range].shape);
      merged = shapes.result.shape;
      status = detail::check_type(inputs[range].dtype, meaning.types(vocabulary::accepts_scale, {x.dtype}),
                                  "a range")
                   .and_also(shapes.status);
    }
    for (std::size_t range = 1; status && range < inputs.size(); ++range) {
      if (!stretches_to(x.shape, inputs[range].shape)) {
        status = unsupported("the range ", inputs[range].shape, " does not stretch to ", x.shape,
                             ", and the framework reads it out of order");
      }
    }
    return {detail::Inference{{TensorType(x.dtype, x.shape)}, 11}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<detail::Elementwise>();
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const int axis = inputs[0].shape.rank() - inputs[input].shape.rank();
      assembler.convert(run->add_input(input, axis), inputs[input].dtype, DType::float32);
    }
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, {DType::float32, DType::float32});
    run->state = run->keep(meaning.integer("levels", 0));
    assembler.convert(run->pipeline.output, DType::float32, inputs[0].dtype);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& /*meaning*/, Span<TensorType> inputs,
                              const Shape& output) {
    return detail::walking_form(inputs, output);
  }

 private:
  static bool stretches_to(const Shape& x, const Shape& range) {
    if (!x.has_rank()) return true;
    const int extra = range.rank() > x.rank() ? range.rank() - x.rank() : 0;
    return static_cast<bool>(
        broadcast_unidirectional(detail::pad_with_ones(x, extra, x.rank() + extra), range));
  }
};

/// Quantizes to the type of the zero point and back, by scales that are laid out as in ONNX.
class RoundTrip {
 public:
  static constexpr detail::Signature signature = {"x|scale|zero_point", 3};
  static constexpr auto defaults =
      vocabulary::group(vocabulary::attribute("axis", AttributeType::integer, "1"),
                        vocabulary::attribute("block_size", AttributeType::integer, "0"),
                        rules::QuantizeAndBack{}, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return {}; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    detail::Context context;
    const Status status = detail::check_type(inputs[0].dtype, dtypes::float32, "x")
                              .and_also(detail::check_type(inputs[1].dtype, dtypes::float32, "the scale"))
                              .and_also(detail::check_type(
                                  inputs[2].dtype, rules::QuantizeAndBack::stored_types, "the zero point"))
                              .and_also(detail::ScaleLayout().read(meaning, inputs, context));
    return {detail::Inference{{TensorType(DType::float32, inputs[0].shape)}, 4}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    detail::Context context = {DType::float32, DType::float32};
    auto run = std::make_shared<Run>();
    if (const Status status = run->layout.read(meaning, inputs, context); !status) return status;
    detail::Assembler assembler(meaning, loops);
    assembler.convert(run->pipeline.inputs[2], inputs[2].dtype, DType::float32);
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    return detail::ScaleLayout::local_form(meaning, inputs, output);
  }

 private:
  struct Run : detail::ScaledRun {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      DType stored = inputs[2].dtype;
      for (std::int64_t index = 0; index < element_count(inputs[1].shape); ++index) {
        const auto scale = detail::cyclic_element<float>(inputs[1], index);
        if (!is_usable_scale(scale))
          return refused(Refusal::value, "a scale must be positive and finite, and one is ", scale);
        if (is_float(stored) && detail::cyclic_element<float>(inputs[2], index) != 0) {
          return refused(Refusal::value, "the zero point of ", stored, " must be 0");
        }
      }
      return layout.run(pipeline, stored, inputs, outputs[0], options, &stored);
    }
  };
};

/// x and its scales along the attribute `quant_axis`, or one scale if that is negative. The zero point is
/// ignored. The last bin is the attribute `qmax` if there is one, else the highest value of `bit_length`
/// bits. A declaration gives `accepts`, `accepts_scale` and a BinRule. The output has the scale's type.
class Binning {
 public:
  static constexpr detail::Signature signature = {"X|Scale|ZeroPoint", 3};
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const Shape& x = inputs[0].shape;
    const std::int64_t axis = meaning.integer("quant_axis", 0);
    detail::Context context = {inputs[0].dtype, inputs[1].dtype,
                               detail::situation_if(axis > 1, Situation::axis_above_one)};
    Status status = detail::check_type(context.input, meaning.types(vocabulary::accepts), "X");
    if (status)
      status = detail::check_type(context.output, meaning.types(vocabulary::accepts_scale, context), "Scale");
    if (only_observes(meaning)) return {detail::Inference{{TensorType(context.input, x)}, 0}, status};

    status = status.and_also(meaning.check_gates(context));
    if (status && x.has_rank() && axis >= x.rank())
      status = refused(Refusal::shape, "quant_axis ", axis, " is out of range for ", x);
    if (!status) return status;
    const std::int64_t channels = axis < 0 ? 1 : x.has_rank() ? x[static_cast<int>(axis)] : unknown_dim;
    const auto scales = element_count(inputs[1].shape);
    if (scales && *scales < channels)
      return refused(Refusal::shape, "there are ", *scales, " scales for ", channels, " channels");
    context.situation |= detail::situation_if(axis >= 0 && channels != unknown_dim && scales > channels,
                                              Situation::spare_scales);
    return {detail::Inference{{TensorType(context.output, x)}, 2}, meaning.check_gates(context)};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::Context context = {inputs[0].dtype, inputs[1].dtype};
    detail::Assembler assembler(meaning, loops);
    if (only_observes(meaning)) {
      auto copy = std::make_shared<detail::Elementwise>();
      copy->add_input(0);
      copy->pipeline.loop = assembler.loop(rules::Cast::aspect, {context.input, context.input});
      return assembler.finish(copy);
    }
    const DType working = assembler.working_type(context, context.output);
    const std::int64_t bits = detail::clamp(meaning.integer("bit_length", 8), 1, 32);
    auto run = std::make_shared<Run>();
    run->axis = static_cast<int>(detail::clamp(meaning.integer("quant_axis", 0), -1, max_rank));
    if (inputs[1].shape.rank() > 1) {
      run->flatten = {assembler, context.output, context.output};
      run->scale_bytes =
          static_cast<std::size_t>(element_count(inputs[1].shape).value_or(0)) * size_of(context.output);
    }
    assembler.convert(run->add_input(0), context.input, working);
    assembler.convert(run->add_input(1, run->axis), context.output, working);
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context, working, working);
    run->state = run->keep(meaning.integer("qmax", (std::int64_t{1} << (bits - 1)) - 1));
    assembler.convert(run->pipeline.output, working, context.output);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    LocalForm form = LocalForm::walking();
    form.stretch(0, output, output, 0);
    const std::int64_t axis = meaning.integer("quant_axis", 0);
    if (axis < 0 || only_observes(meaning)) return form;
    inputs[1].shape.rank() == 1 ? form.follow(1, 0, static_cast<int>(axis))
                                : form.keep_whole(static_cast<int>(axis));
    return form;
  }

 private:
  static bool only_observes(const detail::Meaning& meaning) {
    return meaning.integer("only_observer", 0) != 0;
  }

  struct Run : detail::Elementwise {
    std::size_t scratch_bytes() const override { return scale_bytes; }

    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const View& given = inputs[1];
      const Shape channels = {axis < 0 ? 1 : inputs[0].shape[axis]};
      const View scales =
          given.shape.rank() < 2
              ? View(given.data, given.dtype, channels, {given.shape.rank() == 1 ? given.strides[0] : 0})
              : View(flatten.row_major(given, options.scratch, {}), given.dtype, channels);
      return run_with(state, {inputs[0], scales}, outputs[0], options);
    }

    detail::Stager flatten;
    std::size_t scale_bytes = 0;
    int axis = -1;
  };
};

}  // namespace families
OPSEM_END_NAMESPACE
