// Elementwise operators of a compiler whose interpreter holds every tensor in float32, as TPU-MLIR's does.
//
// A declaration gives `accepts`, `produces` and a rule on float32: an InterpretedRule, or a lane rule.
// Conditions on a type refer to the first input and the output. Situation::unquantized holds if no tensor has
// a scale. interpreted/words.hpp has what else it can say.
#pragma once

#include <cstddef>
#include <memory>

#include "opsem/kernels/prepared.hpp"
#include "opsem/op/families/elementwise.hpp"
#include "opsem/op/families/interpreted/onednn_binary.hpp"
#include "opsem/op/families/pointwise.hpp"
#include "opsem/rules/interpreted_tables.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::int64_t table_entries = 256;

/// The first inputs are `operands`, and the others tables.
struct InterpretedCall {
  OPSEM_NOINLINE InterpretedCall(const Meaning& meaning, Span<TensorType> inputs, std::size_t operand_count)
      : operands(inputs.data(), operand_count),
        shapes(meaning, inputs[0].shape, inputs[operand_count - 1].shape),
        output(declared_output(meaning, inputs[0].dtype, shapes.result.shape)),
        context(scaled_context(inputs[0], output)) {
    if (output.quantization) context.situation = context.situation.without(Situation::unquantized);
    context.situation.note(has_nonzero_zero_point(inputs[operand_count - 1]), Situation::nonzero_zero_point);
    context.situation.note(inputs[0].quantization.has_value(), Situation::one_scale);
    context.situation |= shapes.situation;
    status = meaning.check_gates(context);
    for (const TensorType& operand : operands) {
      check(operand, meaning.types(vocabulary::accepts, context), "an input", meaning);
      if (status && is_float(operand.dtype) != is_float(context.input))
        status = refused(Refusal::dtype, context.input, " does not go with ", operand.dtype);
    }
    check(output, meaning.types(vocabulary::produces, context), "the output", meaning);
    if (status && !output.quantization && meaning.option<OutputScale>(context) == OutputScale::required)
      status = refused(Refusal::attribute, "the attribute output_scale is required");
    if (status && !output.quantization && meaning.attribute("output_zero_point")->reals()[0] != 0)
      status = refused(Refusal::attribute, "output_zero_point needs output_scale");
    for (std::size_t index = operand_count; index < inputs.size(); ++index) check_table(inputs[index]);
    if (status) status = shapes.status;
    if (status) status = check_fractions(meaning, context);
  }

  Span<TensorType> operands;
  Broadcasting shapes;
  TensorType output;
  Context context;
  Status status;

 private:
  void check(const TensorType& type, DTypeSet accepted, std::string_view role, const Meaning& meaning) {
    if (status) status = check_type(type.dtype, accepted, role);
    if (status && type.quantization && is_float(type.dtype))
      status = refused(Refusal::dtype, role, " is ", type.dtype, ", which cannot have a scale");
    if (status) status = check_scaling(meaning, type, role);
  }

  void check_table(const TensorType& table) {
    if (status) status = check_type(table.dtype, set_of(output.dtype), "a table");
    if (status && table.shape.is_static() && element_count(table.shape) != table_entries)
      status =
          refused(Refusal::shape, "a table has ", table_entries, " entries, and this one is ", table.shape);
  }
};

struct InterpretedRun : Elementwise {
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    InterpretedOperands with = operands;
    float tables[2][table_entries];
    for (std::size_t table = 0; first_table + table < inputs.size(); ++table) {
      const View& given = inputs[first_table + table];
      walk(widening, {{given, 0}}, MutableView(tables[table], DType::float32, given.shape), {});
      with.tables[table] = tables[table];
    }
    return run_with(&with, inputs, outputs[0], options);
  }

  InterpretedOperands operands;
  std::size_t first_table = 0;
  Pipeline widening;
};

OPSEM_NOINLINE inline Result<Inference> infer_interpreted(const Meaning& meaning, Span<TensorType> inputs,
                                                          std::size_t operands) {
  const InterpretedCall call(meaning, inputs, operands);
  if (!call.status) return call.status;
  return with_declared_flops(Inference{{call.output}, 1, declared_tolerance(meaning, call.context)}, meaning);
}

OPSEM_NOINLINE inline Result<SharedExecutable> prepare_interpreted(const Meaning& meaning,
                                                                   Span<TensorType> inputs,
                                                                   std::size_t operands, LoopSource loops) {
  constexpr DType held = DType::float32;
  const InterpretedCall call(meaning, inputs, operands);
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<InterpretedRun>();
  for (std::size_t index = 0; index < operands; ++index) {
    const int axis = index == 0 ? call.shapes.result.x_axis : call.shapes.result.y_axis;
    assembler.convert(run->add_input(index, axis), inputs[index].dtype, held);
  }
  run->pipeline.loop = assembler.loop(rules::Rule::aspect, call.context, held, held);
  assembler.convert(run->pipeline.output, held, call.output.dtype, call.context.situation);
  assembler.watch_hazards(run->pipeline, call.context);
  run->operands = interpreted_operands(meaning, call.context, call.operands, call.output);
  run->first_table = operands;
  if (inputs.size() > operands)
    run->widening.loop = assembler.loop(rules::Cast::name, call.output.dtype, held);
  return assembler.finish(run, call.context);
}

template <std::size_t Operands>
struct Interpreted {
  static constexpr auto defaults =
      vocabulary::group(vocabulary::output_attributes, BroadcastRule::numpy, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32; }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_interpreted(meaning, inputs, Operands);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_interpreted(meaning, inputs, Operands, loops);
  }
  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    return declared_local_form(meaning, inputs, Operands, output);
  }
};

constexpr Signature quantized_signature(std::string_view inputs, std::size_t count) {
  return {inputs, count, /*takes_python_scalars=*/false, /*takes_quantized_inputs=*/true};
}

constexpr Signature table_signature(std::string_view inputs, std::size_t count) {
  return mixing(quantized_signature(inputs, count));
}

}  // namespace detail

namespace families {

struct InterpretedUnary : detail::Interpreted<1> {
  static constexpr detail::Signature signature = detail::quantized_signature("input", 1);
};

struct InterpretedBinary : detail::Interpreted<2> {
  static constexpr detail::Signature signature = detail::quantized_signature("x|y", 2);
};

/// A table has 256 entries of the output's type, in any shape.
struct WithTable : detail::Interpreted<1> {
  static constexpr detail::Signature signature = detail::table_signature("input|table", 2);
};

struct WithTwoTables : detail::Interpreted<1> {
  static constexpr detail::Signature signature = detail::table_signature("input|table|mantissa", 3);
};

/// Floats run as in a Pointwise family, which has a chain for the Relu. `Checked` takes the integers.
template <class Checked>
struct FloatsPointwise : Checked {
  static constexpr auto defaults = vocabulary::group(Binary::defaults, Checked::defaults);
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    return Binary::extra_types(operands) | dtypes::float32;
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    auto checked = Checked::infer(meaning, inputs);
    if (!checked || !is_float(inputs[0].dtype)) return checked;
    return detail::with_declared_flops(Binary::infer(meaning, inputs), meaning);
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_part(meaning, inputs, inputs, loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    LocalForm form = detail::declared_local_form(meaning, inputs, inputs.size(), output);
    form.prepare = [](const detail::Meaning& same, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) { return prepare_part(same, whole, cropped(whole, tile), loops); };
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_part(const detail::Meaning& meaning, Span<TensorType> whole,
                                                       Span<TensorType> part, LoopSource loops) {
    if (!is_float(whole[0].dtype)) return Checked::prepare(meaning, part, loops);
    return Binary::prepare(detail::with_onednn_kernel(meaning, whole), part, loops);
  }
};

/// Unary or Binary without Python scalars, whose declarations give `flops_each`.
template <class Plain>
struct OnlyFloats : FloatsPointwise<Plain> {
  static constexpr detail::Signature signature = {Plain::signature.inputs, Plain::signature.required_inputs};
  static constexpr auto defaults = Plain::defaults;
};

}  // namespace families
OPSEM_END_NAMESPACE
