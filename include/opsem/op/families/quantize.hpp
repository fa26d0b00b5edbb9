// Operators of one input between floats and quantized tensors, or from one quantized tensor to another. The
// input carries its scales, and attributes give the output's.
#pragma once

#include <cstdint>
#include <memory>

#include "opsem/kernels/quantize.hpp"
#include "opsem/kernels/quantized_arithmetic.hpp"
#include "opsem/kernels/table.hpp"
#include "opsem/op/families/elementwise.hpp"
#include "opsem/op/families/scaling.hpp"
#include "opsem/rules/dequantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr Signature one_scaled_input = {"x", 1, /*takes_python_scalars=*/false,
                                               /*takes_quantized_inputs=*/true};

inline QuantizedOperands operands_of(const Meaning& meaning, const Context& context, const TensorType& x,
                                     const TensorType& y, const TensorType& output) {
  return {x.dtype,
          affine_of(x),
          affine_of(y),
          affine_of(output).scale,
          Clamp(meaning, context).range(affine_of(output)),
          scheme_of(meaning, context).value_or(schemes::double_rounding)};
}

/// The local form of an operator of one input, whose scales may be lists along an axis of `scaled`.
template <std::shared_ptr<Elementwise> (*Assemble)(const Meaning&, const TensorType&, Assembler&)>
LocalForm scaled_form(Span<TensorType> inputs, const TensorType& scaled) {
  LocalForm form = walking_form(inputs, scaled.shape);
  if (!scaled.quantization || !scaled.quantization->axis()) return form;
  form.reuses_whole = false;
  form.prepare = [](const Meaning& meaning, Span<TensorType> whole, const OperatorTile& tile,
                    LoopSource loops) {
    Assembler assembler(meaning, loops);
    const auto run = Assemble(meaning, whole[0], assembler);
    run->crop_constants(tile.output);
    return assembler.finish(run);
  };
  return form;
}

inline Tensor the_integer_one() { return tensor_of<std::int32_t, int>({1}); }

}  // namespace detail

namespace families {

/// A declaration gives `accepts`, `produces`, and a QuantizeRule for floats or a QuantizedRule for quantized
/// inputs. With the attribute `axis`, floats can be quantized per channel.
class Quantize {
 public:
  static constexpr detail::Signature signature = detail::one_scaled_input;
  static constexpr auto defaults = vocabulary::group(vocabulary::output_attributes, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const TensorType output = detail::declared_output(meaning, inputs[0].dtype, inputs[0].shape);
    const Status status = check_scaled_call(meaning, first_context(inputs[0], output), inputs[0], output,
                                            is_float(inputs[0].dtype));
    if (!status) return status;
    return {detail::Inference{{output}, 2}, meaning.check_gates(context_of(meaning, inputs[0], output))};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    detail::Assembler assembler(meaning, loops);
    return assembler.finish(assemble(meaning, inputs[0], assembler));
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    return detail::scaled_form<&assemble>(inputs, detail::declared_output(meaning, inputs[0].dtype, output));
  }

 protected:
  static std::shared_ptr<detail::Elementwise> assemble(const detail::Meaning& meaning,
                                                       const TensorType& input,
                                                       detail::Assembler& assembler) {
    const TensorType output = detail::declared_output(meaning, input.dtype, input.shape);
    const detail::Context context = context_of(meaning, input, output);
    const bool from_float = is_float(input.dtype);
    const DType working = from_float ? input.dtype : DType::int32;
    const DType result = from_float ? output.dtype : DType::int32;

    auto run = std::make_shared<detail::Elementwise>();
    assembler.convert(run->add_input(0), input.dtype, working);
    if (from_float) {
      const Quantization scaling = detail::scaling_of(output);
      run->add_constant(detail::tensor_of<float>(scaling.scales()), detail::channel_axis_of(output));
      run->add_constant(detail::tensor_of<std::int32_t>(scaling.zero_points()),
                        detail::channel_axis_of(output));
    } else {
      run->add_constant(detail::the_integer_one());
    }
    const auto loop = [&](const detail::Context& at) {
      return assembler.loop(rules::Rule::aspect, at, working, result);
    };
    const auto state = [&](const detail::Context& at) {
      return from_float ? nullptr : run->keep(operands_of(meaning, at, input, {}, output));
    };
    run->pipeline.loop = loop(context);
    run->state = state(context);
    assembler.convert(run->pipeline.output, result, output.dtype);
    assembler.watch_hazards(run->pipeline, context);
    if (body_length(meaning, context, element_count(input.shape).value_or(0)) > 0) {
      run->add_rival(loop(in_body(context)), state(in_body(context)), result);
    }
    return run;
  }

 private:
  static detail::Context first_context(const TensorType& input, const TensorType& output) {
    detail::Context context = detail::scaled_context(input, output);
    context.situation |= detail::channel_situation(output);
    return context;
  }

  static detail::Context context_of(const detail::Meaning& meaning, const TensorType& input,
                                    const TensorType& output) {
    detail::Context context = first_context(input, output);
    if (is_float(input.dtype)) return context;
    const float from = detail::affine_of(input).scale;
    const float to = detail::affine_of(output).scale;
    context.situation |= ratio_situation(meaning, context, {from / to}) |
                         detail::situation_if(detail::is_q3_12(from), Situation::q3_12_input) |
                         detail::situation_if(to != (bit_width(output.dtype) == 8 ? 0x1p-8F : 0x1p-15F),
                                              Situation::output_does_not_span_one);
    return context;
  }
};

/// As Quantize, for a function of a quantized input. On bytes it is evaluated once, into a table.
class TableActivation : public Quantize {
 public:
  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    if (bit_width(inputs[0].dtype) != 8) return Quantize::prepare(meaning, inputs, loops);
    const TensorType every_byte(inputs[0].dtype, {256}, inputs[0].quantization);
    const auto direct = Quantize::prepare(meaning, {every_byte}, loops);
    if (!direct) return direct.status();
    ByteTable<std::uint8_t> table;
    for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = static_cast<std::uint8_t>(byte);
    const MutableView entries(table.data(), every_byte.dtype, every_byte.shape);
    if (!(*direct)->run({entries}, {entries}, {})) return Quantize::prepare(meaning, inputs, loops);

    auto run = std::make_shared<detail::Elementwise>();
    run->add_input(0);
    run->pipeline.loop = &detail::look_up_bytes;
    run->state = run->keep(table);
    return detail::SharedExecutable(run);
  }
};

/// A declaration gives `accepts` and a DequantizeRule. The result is float32.
class Dequantize {
 public:
  static constexpr detail::Signature signature = detail::one_scaled_input;
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32 | dtypes::float64; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const detail::Context context = context_of(inputs[0]);
    Status status = meaning.check_gates(context);
    if (status)
      status = detail::check_type(context.input, meaning.types(vocabulary::accepts, context), "the input");
    if (status) status = check_scaling(meaning, inputs[0], "the input", /*may_be_per_channel=*/true);
    return {detail::Inference{{TensorType(DType::float32, inputs[0].shape)}, 2}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    detail::Assembler assembler(meaning, loops);
    return assembler.finish(assemble(meaning, inputs[0], assembler));
  }

  static LocalForm local_form(const detail::Meaning& /*meaning*/, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    return detail::scaled_form<&assemble>(inputs, inputs[0]);
  }

 private:
  static std::shared_ptr<detail::Elementwise> assemble(const detail::Meaning& meaning,
                                                       const TensorType& input,
                                                       detail::Assembler& assembler) {
    const detail::Context context = context_of(input);
    const DType working = assembler.working_type(context);
    const auto constant = [&](auto values) {
      return working == DType::float32 ? detail::tensor_of<float>(values) : detail::tensor_of<double>(values);
    };
    const auto loop = [&](const detail::Context& at) {
      return assembler.loop(rules::Rule::aspect, at, working, DType::float32);
    };

    auto run = std::make_shared<detail::Elementwise>();
    const Quantization scaling = detail::scaling_of(input);
    assembler.convert(run->add_input(0), input.dtype, working);
    run->add_constant(constant(scaling.scales()), detail::channel_axis_of(input));
    run->add_constant(constant(scaling.zero_points()), detail::channel_axis_of(input));
    run->pipeline.loop = loop(context);
    assembler.watch_hazards(run->pipeline, context);
    if (body_length(meaning, context, element_count(input.shape).value_or(0)) > 0) {
      run->add_rival(loop(in_body(context)), nullptr, DType::float32);
    }
    return run;
  }

  static detail::Context context_of(const TensorType& input) {
    detail::Context context = detail::scaled_context(input, {DType::float32, {}});
    context.situation |= detail::channel_situation(input);
    return context;
  }
};

}  // namespace families

OPSEM_END_NAMESPACE
