// Operators in the manner of ONNX's QuantizeLinear and DequantizeLinear.
#pragma once

#include <memory>

#include "opsem/kernels/divide.hpp"
#include "opsem/kernels/prepared.hpp"
#include "opsem/kernels/quantize.hpp"
#include "opsem/op/families/scale_layout.hpp"
#include "opsem/rules/dequantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// A declaration gives `accepts`, `accepts_scale`, `produces` and a rule. For a float8 output the rule stays
/// in floats, and the conversion rule follows it. The division is in the type of `computes_in`, else that of
/// the attribute `precision`, else the scale's.
class QuantizeLinear {
 public:
  static constexpr detail::Signature signature = {"x|y_scale|y_zero_point", 2};
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) {
    return dtypes::floats | dtypes::uint8 | dtypes::int32;
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto layout = analyse(meaning, inputs);
    if (!layout) return layout.status();
    return detail::Inference{{TensorType(layout->context.output, inputs[0].shape)}, 2};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    auto run = std::make_shared<detail::ScaledRun>();
    const Layout layout = *analyse(meaning, inputs);
    run->layout = layout.scales;
    const DType output = layout.context.output;
    const DType rounded = is_float(output) ? layout.precision : output;
    run->zero_point_type = is_float(output) ? layout.precision : DType::int32;

    detail::Assembler assembler(meaning, loops);
    detail::Pipeline& pipeline = run->pipeline;
    assembler.convert(pipeline.inputs[0], inputs[0].dtype, layout.precision);
    assembler.convert(pipeline.inputs[1], inputs[1].dtype, layout.precision);
    if (!inputs[2].omitted()) assembler.convert(pipeline.inputs[2], inputs[2].dtype, run->zero_point_type);
    pipeline.loop = assembler.loop(rules::Rule::aspect, layout.context, layout.precision, rounded);
    assembler.convert(pipeline.output, rounded, output);
    assembler.watch_hazards(pipeline, layout.context);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    return detail::ScaleLayout::local_form(meaning, inputs, output);
  }

 private:
  struct Layout {
    detail::Context context;
    DType precision = DType::none;
    detail::ScaleLayout scales;
  };

  static Status check_types(const detail::Meaning& meaning, Span<TensorType> inputs, Layout& layout) {
    const auto named = meaning.dtype("output_dtype");
    const DType output = inputs[2].omitted() ? named.value_or(DType::uint8) : inputs[2].dtype;
    layout.context = {inputs[0].dtype, output,
                      detail::situation_if(inputs[0].dtype != inputs[1].dtype, Situation::types_differ)};
    layout.precision = meaning.type(detail::working_type_setting, layout.context)
                           .value_or(meaning.dtype("precision").value_or(inputs[1].dtype));
    if (named && *named != output)
      return refused(Refusal::dtype, "output_dtype is ", *named, " but the zero point is ", output);
    Status status = detail::check_type(inputs[0].dtype, meaning.types(vocabulary::accepts), "x");
    if (status)
      status = detail::check_type(inputs[1].dtype, meaning.types(vocabulary::accepts_scale), "the scale");
    if (status) status = detail::check_type(output, meaning.types(vocabulary::produces), "the output");
    return status;
  }

  static Result<Layout> analyse(const detail::Meaning& meaning, Span<TensorType> inputs) {
    Layout layout;
    const Status types = check_types(meaning, inputs, layout);
    if (const Status status = types.and_also(layout.scales.read(meaning, inputs, layout.context)); !status)
      return status;
    if (contains(dtypes::floats, layout.precision)) return layout;
    return unsupported("the standard does not say how to divide in ", layout.precision);
  }
};

/// A declaration gives `accepts`, `accepts_scale`, `produces` and a DequantizeRule. The output has the type
/// of the attribute `output_dtype`, else the scale's.
class DequantizeLinear {
 public:
  static constexpr detail::Signature signature = {"x|x_scale|x_zero_point", 2};
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32 | dtypes::float64; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    detail::Context context = context_of(meaning, inputs);
    Status status = detail::check_type(context.input, meaning.types(vocabulary::accepts), "x");
    if (status)
      status = detail::check_type(inputs[1].dtype, meaning.types(vocabulary::accepts_scale), "the scale");
    if (status)
      status = detail::check_type(context.output, meaning.types(vocabulary::produces), "the output");
    if (status && !inputs[2].omitted())
      status = detail::check_type(inputs[2].dtype, set_of(context.input), "the zero point");
    status = status.and_also(detail::ScaleLayout().read(meaning, inputs, context));
    return {detail::Inference{{TensorType(context.output, inputs[0].shape)}, 2}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    detail::Context context = context_of(meaning, inputs);
    auto run = std::make_shared<detail::ScaledRun>();
    if (const Status status = run->layout.read(meaning, inputs, context); !status) return status;
    detail::Assembler assembler(meaning, loops);
    const DType working = run->zero_point_type = assembler.working_type(context);
    for (std::size_t input = 0; input < inputs.size() && !inputs[input].omitted(); ++input) {
      assembler.convert(run->pipeline.inputs[input], inputs[input].dtype, working);
    }
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context, working, DType::float32);
    assembler.convert(run->pipeline.output, DType::float32, context.output);
    assembler.watch_hazards(run->pipeline, context);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    return detail::ScaleLayout::local_form(meaning, inputs, output);
  }

 private:
  static detail::Context context_of(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const DType output = meaning.dtype("output_dtype").value_or(inputs[1].dtype);
    return {inputs[0].dtype, output,
            detail::situation_if(output != inputs[1].dtype, Situation::types_differ)};
  }
};

}  // namespace families
OPSEM_END_NAMESPACE
