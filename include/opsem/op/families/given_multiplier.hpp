// Operators in the manner of TOSA's RESCALE. Types are signless: the attributes `input_unsigned` and
// `output_unsigned` say how their bits are read. With `per_channel`, multipliers lie along the last axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "opsem/kernels/prepared.hpp"
#include "opsem/op/families/elementwise.hpp"
#include "opsem/op/families/scaling.hpp"
#include "opsem/rules/given_multiplier.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// A declaration gives `accepts`, `accepts_scale` for the multiplier, `produces`, a GivenMultiplierRule and
/// `requantizes`. The output has the type of its zero point.
class GivenMultiplier {
 public:
  static constexpr detail::Signature signature = {"input|multiplier|shift|input_zp|output_zp", 5};
  static constexpr auto defaults = vocabulary::group(
      vocabulary::required_attribute("per_channel", AttributeType::boolean),
      vocabulary::required_attribute("input_unsigned", AttributeType::boolean),
      vocabulary::required_attribute("output_unsigned", AttributeType::boolean), rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int64; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const detail::Context context = context_of(inputs);
    const Shape& x = inputs[0].shape;
    const bool per_channel = meaning.integer("per_channel", 0) != 0;
    const std::int64_t channels = !per_channel ? 1 : x.rank() > 0 ? x[x.rank() - 1] : unknown_dim;
    Status status = detail::check_type(context.input, meaning.types(vocabulary::accepts), "the input");
    const auto check = [&](std::size_t index, std::string_view role, DTypeSet types, std::int64_t length) {
      if (status) status = detail::check_type(inputs[index].dtype, types, role);
      if (status && !detail::may_equal(inputs[index].shape, Shape{length})) {
        status = refused(Refusal::shape, role, " must have the shape ", Shape{length}, ", not ",
                         inputs[index].shape);
      }
    };
    check(4, "the output's zero point", meaning.types(vocabulary::produces), 1);
    if (status) status = meaning.check_gates(context);
    if (status && (x.rank() > highest_rank || (per_channel && x == Shape()))) {
      status = refused(Refusal::shape, "the input's rank must be from ", per_channel ? 1 : 0, " to ",
                       highest_rank, ", and it is ", x);
    }
    check(1, "the multiplier", meaning.types(vocabulary::accepts_scale), channels);
    check(2, "the shift", dtypes::int8, channels);
    check(3, "the input's zero point", set_of(context.input), 1);
    return {detail::Inference{{TensorType(context.output, x)}, 2}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::Context context = context_of(inputs);
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    for (std::size_t input = 0; input < 3; ++input) {
      assembler.convert(run->add_input(input, input == 0 ? 0 : inputs[0].shape.rank() - 1),
                        inputs[input].dtype, DType::int64);
    }
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context, DType::int64, DType::int64);
    assembler.convert(run->pipeline.output, DType::int64, context.output);
    assembler.watch_hazards(run->pipeline, context);
    run->scheme = scheme_of(meaning, context).value_or(schemes::single_rounding);
    run->input_type = read_as(context.input, meaning.integer("input_unsigned", 0) != 0);
    run->output_type = read_as(context.output, meaning.integer("output_unsigned", 0) != 0);
    return assembler.finish(run);
  }

  static LocalForm local_form(const detail::Meaning& /*meaning*/, Span<TensorType> inputs,
                              const Shape& output) {
    return detail::walking_form(inputs, output);
  }

 private:
  static constexpr int highest_rank = 6;

  static DType read_as(DType dtype, bool is_unsigned) {
    return !is_unsigned ? dtype : dtype == DType::int8 ? DType::uint8 : DType::uint16;
  }

  static detail::Context context_of(Span<TensorType> inputs) {
    const DType input = inputs[0].dtype;
    const DType output = inputs[4].dtype;
    return {
        input, output,
        detail::situation_if(bit_width(input) > 16 || bit_width(output) > 16, Situation::wider_than_16_bits) |
            detail::situation_if(element_count(inputs[0].shape) == 0, Situation::empty_operand)};
  }

  struct Run : detail::Elementwise {
    static std::int64_t mask_of(DType dtype) {
      return is_signed_integer(dtype) ? -1 : static_cast<std::int64_t>(highest_integer(dtype));
    }

    static Result<std::int32_t> zero_point_of(const View& view, DType dtype) {
      const std::int64_t value = detail::cyclic_element<std::int64_t>(view, 0) & mask_of(dtype);
      if (value == 0 || bit_width(dtype) == 8 || (dtype == DType::uint16 && value == 32768))
        return cast<std::int32_t>(value);
      return refused(Refusal::value, "a zero point of ", dtype, " cannot be ", value);
    }

    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const auto from = zero_point_of(inputs[3], input_type);
      const auto to = zero_point_of(inputs[4], output_type);
      if (!from || !to) return from.status().and_also(to.status());
      GivenRescaling with = {mask_of(input_type), *from, full_range(output_type, *to), scheme};
      return run_with(&with, inputs, outputs[0], options);
    }

    RequantScheme scheme = {};
    DType input_type = DType::none;
    DType output_type = DType::none;
  };
};

}  // namespace families
OPSEM_END_NAMESPACE
