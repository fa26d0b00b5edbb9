// Elementwise operators of two quantized operands, which broadcast as in NumPy.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "opsem/op/families/broadcasting.hpp"
#include "opsem/op/families/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class QuantizedOperation : std::uint8_t { sum, difference, product };

constexpr Setting setting_of(QuantizedOperation operation) {
  return listed_option("operation", operation, {"x + y", "x - y", "x * y"});
}

}  // namespace detail::choices

namespace detail {

/// The innermost stretch of the output along which each operand is either consecutive or one value.
struct InnerRun {
  explicit InnerRun(const Broadcast& broadcast) {
    int groups = 0;
    int previous = -1;
    int stretches[3] = {};  // of neither operand, of x, of y
    for (int axis = broadcast.shape.rank() - 1; axis >= 0; --axis) {
      if (broadcast.shape[axis] == 1) continue;
      const int kind = broadcast.x[axis] == broadcast.y[axis] ? 0 : broadcast.x[axis] == 1 ? 1 : 2;
      if (kind != previous) ++groups, ++stretches[kind];
      previous = kind;
      if (groups > 1) continue;
      length = checked_product(length, broadcast.shape[axis] < 0 ? 0 : broadcast.shape[axis]).value_or(0);
      situation = situation_if(kind != 0, Situation::innermost_stretches);
    }
    // A kernel's few nested loops can stretch each operand only once. It does the rest an element at a time.
    if (stretches[1] > 1 || stretches[2] > 1) length = 1;
    situation |= situation_if(stretches[1] + stretches[2] > 0, Situation::operand_stretches);
  }

  std::int64_t length = 1;
  Situation situation = Situation::none;
};

/// Inputs `x` and `y` broadcast by the declared rule, and any others are single values.
inline LocalForm broadcast_form(const Meaning& meaning, Span<TensorType> inputs, std::size_t x,
                                std::size_t y) {
  const Broadcast shapes = Broadcasting(meaning, inputs[x].shape, inputs[y].shape).result;
  LocalForm form = LocalForm::walking();
  form.stretch(x, inputs[x].shape, shapes.shape, shapes.x_axis);
  form.stretch(y, inputs[y].shape, shapes.shape, shapes.y_axis);
  return form;
}

}  // namespace detail

namespace families {

/// The operands carry their scales, and attributes give the output's. A declaration gives `accepts`,
/// `produces`, a QuantizedOperation and a QuantizedRule.
class QuantizedBinary {
 public:
  static constexpr detail::Signature signature = {"x|y", 2, /*takes_python_scalars=*/false,
                                                  /*takes_quantized_inputs=*/true};
  static constexpr auto defaults =
      vocabulary::group(vocabulary::output_attributes, BroadcastRule::numpy, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const detail::Broadcasting shapes(meaning, inputs[0].shape, inputs[1].shape);
    const TensorType output = detail::declared_output(meaning, inputs[0].dtype, shapes.result.shape);
    Status status = check_scaled_call(meaning, first_context(inputs, output), inputs[0], output);
    if (status) status = detail::check_type(inputs[1].dtype, set_of(inputs[0].dtype), "y");
    if (status) status = check_scaling(meaning, inputs[1], "y");
    if (status = status.and_also(shapes.status); !status) return status;
    return {detail::Inference{{output}, 4},
            meaning.check_gates(context_of(meaning, inputs, output, shapes.result))};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const Broadcast shapes = detail::Broadcasting(meaning, inputs[0].shape, inputs[1].shape).result;
    const TensorType output = detail::declared_output(meaning, inputs[0].dtype, shapes.shape);
    const detail::Context context = context_of(meaning, inputs, output, shapes);
    detail::Assembler assembler(meaning, loops);
    const bool has_body = body_length(meaning, context, detail::InnerRun(shapes).length) > 0;
    const DType working =
        has_body ? DType::int32 : assembler.working_type(context, output.dtype, DType::int32);
    auto run = std::make_shared<detail::Elementwise>();
    const auto loop = [&](const detail::Context& at) {
      return assembler.loop(rules::Rule::aspect, at, working, working);
    };
    const auto state = [&](const detail::Context& at) {
      QuantizedOperands operands = operands_of(meaning, at, inputs[0], inputs[1], output);
      if (meaning.option<QuantizedOperation>(at) == QuantizedOperation::difference) operands.y_sign = -1;
      return run->keep(operands);
    };
    assembler.convert(run->add_input(0, shapes.x_axis), inputs[0].dtype, working);
    assembler.convert(run->add_input(1, shapes.y_axis), inputs[1].dtype, working);
    run->pipeline.loop = loop(context);
    run->state = state(context);
    assembler.convert(run->pipeline.output, working, output.dtype);
    assembler.watch_hazards(run->pipeline, context);
    if (has_body) {
      run->add_rival(loop(in_body(context)), state(in_body(context)), working);
    }
    return assembler.finish(run, context);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    return detail::broadcast_form(meaning, inputs, 0, 1);
  }

 private:
  static detail::Context first_context(Span<TensorType> inputs, const TensorType& output) {
    detail::Context context = detail::scaled_context(inputs[0], output);
    context.situation |= detail::scaled_context(inputs[1], {inputs[1].dtype, {}}).situation;
    return context;
  }

  static detail::Context context_of(const detail::Meaning& meaning, Span<TensorType> inputs,
                                    const TensorType& output, const Broadcast& shapes) {
    detail::Context context = first_context(inputs, output);
    const float x = detail::affine_of(inputs[0]).scale;
    const float y = detail::affine_of(inputs[1]).scale;
    const float to = detail::affine_of(output).scale;
    const bool is_product = meaning.option<QuantizedOperation>(context) == QuantizedOperation::product;
    const bool powers = detail::is_near_power_of_two(x) && detail::is_near_power_of_two(y) &&
                        detail::is_near_power_of_two(to);
    context.situation |=
        (is_product ? ratio_situation(meaning, context, {x * y / to})
                    : ratio_situation(meaning, context, {x / to, y / to})) |
        detail::InnerRun(shapes).situation | detail::situation_if(powers, Situation::power_of_two_scales) |
        detail::situation_if(detail::nearest_log2(std::fmax(x, y)) != detail::nearest_log2(to),
                             Situation::larger_scale_is_not_outputs);
    return context;
  }
};

/// Each operand is followed by its 0-d scale and zero point, and then come the output's. A declaration gives
/// `accepts` and a QuantizedRule, and may swap the Operands.
class QLinearBinary {
 public:
  static constexpr detail::Signature signature = {
      "A|A_scale|A_zero_point|B|B_scale|B_zero_point|C_scale|C_zero_point", 7,
      /*takes_python_scalars=*/false, /*takes_quantized_inputs=*/false,
      /*refuses_omitted_inputs=*/true};
  static constexpr auto defaults = vocabulary::group(BroadcastRule::numpy, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const DType dtype = inputs[a].dtype;
    const detail::Broadcasting shapes(meaning, inputs[a].shape, inputs[b].shape);
    Status status = detail::check_type(dtype, meaning.types(vocabulary::accepts), "A");
    std::size_t index = 0;
    detail::for_each_word(signature.inputs, [&](std::string_view name) {
      const TensorType& input = inputs[index];
      const bool is_scale = index == a + 1 || index == b + 1 || index == c_scale;
      if (!input.omitted())
        status =
            status.and_also(detail::check_type(input.dtype, set_of(is_scale ? DType::float32 : dtype), name));
      if (index != a && index != b && !detail::may_equal(input.shape, Shape())) {
        status = status.and_also(refused(Refusal::shape, name, " must be 0-d, not ", input.shape));
      }
      ++index;
    });
    return {detail::Inference{{TensorType(dtype, shapes.result.shape)}, 4}, status.and_also(shapes.status)};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const DType dtype = inputs[a].dtype;
    const detail::Broadcasting broadcasting(meaning, inputs[a].shape, inputs[b].shape);
    const Broadcast& shapes = broadcasting.result;
    const detail::Context context = {dtype, dtype, broadcasting.situation};
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    run->first = meaning.option<Operands>(context) == Operands::swapped ? b : a;
    run->scheme = scheme_of(meaning, context).value_or(schemes::float32);
    for (const std::size_t input : {run->first, a + b - run->first}) {
      assembler.convert(run->add_input(input, input == a ? shapes.x_axis : shapes.y_axis), dtype,
                        DType::int32);
    }
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context, DType::int32, DType::int32);
    assembler.convert(run->pipeline.output, DType::int32, dtype);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    return detail::broadcast_form(meaning, inputs, a, b);
  }

 private:
  static constexpr std::size_t a = 0;
  static constexpr std::size_t b = 3;
  static constexpr std::size_t c_scale = 6;

  struct Run : detail::Elementwise {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const auto affine_at = [&](std::size_t scale) {
        return Affine{
            detail::cyclic_element<float>(inputs[scale], 0),
            scale + 1 < inputs.size() ? detail::cyclic_element<std::int32_t>(inputs[scale + 1], 0) : 0};
      };
      const DType dtype = outputs[0].dtype;
      const Affine output = affine_at(c_scale);
      QuantizedOperands operands = {dtype,
                                    affine_at(first + 1),
                                    affine_at(a + b - first + 1),
                                    output.scale,
                                    full_range(dtype, output.zero_point),
                                    scheme};
      return run_with(&operands, inputs, outputs[0], options);
    }

    std::size_t first = a;
    RequantScheme scheme = {};
  };
};

}  // namespace families

OPSEM_END_NAMESPACE
