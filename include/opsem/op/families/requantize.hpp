// Operators that bring accumulators to a narrow integer type, by scales that are their attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "opsem/kernels/requantize.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/scheme.hpp"

OPSEM_BEGIN_NAMESPACE

namespace families {

/// A declaration gives `requantizes`. Each scale is one number, or a list along `axis`.
class Requantization {
 public:
  static constexpr detail::Signature signature = {"accumulators", 1, /*takes_python_scalars=*/false,
                                                  /*takes_quantized_inputs=*/true};
  static constexpr auto defaults = [] {
    using namespace vocabulary;  // NOLINT(google-build-using-namespace)
    return group(optional_attribute("input_scale", AttributeType::reals),
                 attribute("weight_scale", AttributeType::reals, "1"),
                 attribute("output_scale", AttributeType::reals, "1"),
                 optional_attribute("axis", AttributeType::integer),
                 attribute("output_zero_point", AttributeType::integer, "0"),
                 attribute("output_dtype", AttributeType::dtype, "int8"),
                 optional_attribute("output_min", AttributeType::integer),
                 optional_attribute("output_max", AttributeType::integer), accepts(int32 | int64),
                 produces(int8 | uint8 | int16 | int32), Requantize{});
  }();
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return {}; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    Run run;
    if (const Status status = run.set_up(meaning, inputs[0]); !status) return status;
    const Span<double> scales = meaning.attribute("output_scale")->reals();
    const auto axis = scales.size() != 1 ? std::optional<std::int64_t>(run.axis) : std::nullopt;
    const Quantization quantization(scales, {run.state.range.zero_point}, axis);
    return detail::Inference{{TensorType(run.output, inputs[0].shape, quantization)}, 2};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_box(meaning, inputs[0], whole_box(inputs[0].shape), loops);
  }

  static LocalForm local_form(const detail::Meaning& /*meaning*/, Span<TensorType> inputs,
                              const Shape& output) {
    LocalForm form = LocalForm::elementwise(inputs, output);
    form.prepare = [](const detail::Meaning& meaning, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) { return prepare_box(meaning, whole[0], tile.output, loops); };
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_box(const detail::Meaning& meaning, const TensorType& input,
                                                      const Box& box, LoopSource loops) {
    auto run = std::make_shared<Run>();
    if (const Status status = run->set_up(meaning, input); !status) return status;
    if (run->words.size() != 1) run->part = box[static_cast<std::size_t>(run->axis)];
    detail::Assembler assembler(meaning, loops);
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, {input.dtype, run->output});
    return assembler.finish(run);
  }

  struct Scales {
    std::string_view name;
    Span<double> values;

    float at(std::size_t channel) const {
      return static_cast<float>(values[values.size() == 1 ? 0 : channel]);
    }
  };

  struct Run : detail::Executable {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const Shape channels = {size_of(part)};
      detail::RequantState shared = state;
      if (!detail::has_compact_multipliers(state.scheme)) shared.table = table.data();
      walk(pipeline,
           {{inputs[0], 0},
            {View(words.data() + part.first, channels), axis},
            {View(shifts.data() + part.first, channels), axis}},
           outputs[0], detail::walk_options(options, &shared));
      return {};
    }

    Status set_up(const detail::Meaning& meaning, const TensorType& input) {
      output = meaning.dtype("output_dtype").value_or(DType::none);
      const detail::Context context = {input.dtype, output};
      state.scheme = detail::scheme_of(meaning, context).value_or(schemes::double_rounding);
      Status status = detail::check_type(input.dtype, meaning.types(vocabulary::accepts), "the accumulators");
      if (status) status = detail::check_type(output, meaning.types(vocabulary::produces), "the output");
      if (status) status = set_range(meaning);
      if (status) status = set_scales(meaning, input);
      return status;
    }

    Status set_range(const detail::Meaning& meaning) {
      OutputRange& range = state.range = full_range(output);
      const std::pair<std::string_view, std::int32_t*> fields[] = {{"output_zero_point", &range.zero_point},
                                                                   {"output_min", &range.lowest},
                                                                   {"output_max", &range.highest}};
      for (const auto& [name, field] : fields) {
        const std::int64_t value = meaning.integer(name, *field);
        if (!detail::fits(value, output))
          return refused(Refusal::attribute, name, ' ', value, " does not fit ", output);
        *field = static_cast<std::int32_t>(value);
      }
      if (range.lowest <= range.highest) return {};
      return refused(Refusal::attribute, "output_min ", range.lowest, " is above output_max ", range.highest);
    }

    /// The input scale is the attribute, else the tensor's own, else 1.
    Status set_scales(const detail::Meaning& meaning, const TensorType& input) {
      const double one = 1;
      const AttributeValue* input_scale = meaning.attribute("input_scale");
      Scales scales[] = {
          {"input_scale", input_scale != nullptr ? input_scale->reals() : Span<double>(&one, 1)},
          {"weight_scale", meaning.attribute("weight_scale")->reals()},
          {"output_scale", meaning.attribute("output_scale")->reals()}};
      std::optional<std::int64_t> channel_axis;
      if (meaning.attribute("axis") != nullptr) channel_axis = meaning.integer("axis", 0);
      if (const auto& own = input.quantization) {
        if (input_scale != nullptr || (channel_axis && own->axis() && channel_axis != own->axis())) {
          return refused(Refusal::attribute,
                         "the accumulators carry their own scale, so leave out input_scale and axis");
        }
        for (const std::int64_t zero_point : own->zero_points()) {
          if (zero_point != 0)
            return refused(Refusal::value, "an accumulator's zero point is 0, not ", zero_point);
        }
        scales[0].values = own->scales();
        if (own->axis()) channel_axis = own->axis();
      }
      const auto channels = count_channels({scales, 3}, channel_axis, input.shape);
      if (!channels) return channels.status();
      for (std::size_t channel = 0; channel < *channels; ++channel) {
        if (const Status status =
                add_multiplier(scales[0].at(channel), scales[1].at(channel), scales[2].at(channel));
            !status) {
          return *channels > 1 ? status.within("channel ", channel) : status;
        }
      }
      return {};
    }

    Result<std::size_t> count_channels(Span<Scales> all, std::optional<std::int64_t> channel_axis,
                                       const Shape& shape) {
      std::int64_t wanted = unknown_dim;
      if (channel_axis && shape.has_rank()) {
        const auto resolved = detail::resolve_axis(*channel_axis, shape);
        if (!resolved) return resolved.status();
        axis = *resolved;
        wanted = shape[axis];
      }
      std::size_t channels = 1;
      for (const auto& [name, values] : all) {
        if (values.size() == 1) continue;
        if (!channel_axis) return refused(Refusal::attribute, name, " is a list, so axis is required");
        channels = values.size();
        if (wanted == unknown_dim) wanted = static_cast<std::int64_t>(channels);
        if (wanted != static_cast<std::int64_t>(channels)) {
          return refused(Refusal::shape, name, " has ", channels, " entries, but axis ", *channel_axis,
                         " of ", shape, " needs ", wanted);
        }
      }
      return channels;
    }

    Status add_multiplier(float input_scale, float weight_scale, float output_scale) {
      const auto multiplier = make_multiplier(state.scheme, input_scale, weight_scale, output_scale);
      if (!multiplier) {
        return refused(
            Refusal::attribute,
            "in float32 each scale must be positive and finite, and their ratio finite: input_scale ",
            input_scale, ", weight_scale ", weight_scale, ", output_scale ", output_scale);
      }
      const bool compact = detail::has_compact_multipliers(state.scheme);
      words.push_back(compact ? detail::multiplier_word(state.scheme, *multiplier)
                              : static_cast<std::int32_t>(table.size()));
      table.push_back(*multiplier);
      shifts.push_back(multiplier->shift);
      return {};
    }

    DType output = DType::none;
    int axis = 0;
    WindowPart part = {0, 1};  ///< of the multipliers, that the buffers go with
    detail::RequantState state = {};
    detail::Vector<std::int32_t> words;
    detail::Vector<std::int32_t> shifts;
    detail::Vector<Multiplier> table;
    detail::Pipeline pipeline;
  };
};

}  // namespace families

OPSEM_END_NAMESPACE
