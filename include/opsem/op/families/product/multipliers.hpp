// A product's multipliers: one, one a channel, or one an element.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "opsem/kernels/convolve.hpp"
#include "opsem/kernels/requantize.hpp"
#include "opsem/op/families/product/geometry.hpp"
#include "opsem/op/families/product/options.hpp"
#include "opsem/op/families/product/output.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Everything about a product but its input's data. An operand that is not there has no type.
struct ProductParameters {
  View weights;
  View bias;
  View input_scale;
  View input_zero_point;
  View weight_scale;
  View weight_zero_point;
  View output_scale;
  View output_zero_point;
};

inline std::int64_t count_in(const View& view) { return element_count(view.shape).value_or(0); }

constexpr bool is_real(Bias bias) { return bias >= Bias::divided; }

class ProductMultipliers {
 public:
  /// `parameters` need only have their shapes.
  ProductMultipliers(const Meaning& meaning, const Context& context, const ProductGeometry& geometry,
                     const ProductParameters& parameters, const RequantScheme& scheme, Assembler& assembler,
                     Regions& regions)
      : scheme_(scheme),
        body_scheme_(scheme_of(meaning, in_body(context)).value_or(scheme)),
        body_channels_(body_channels(meaning, context, geometry)),
        clamp_(meaning, context),
        scales_(meaning.option<Scales>(context)),
        precision_(meaning.option<ScalePrecision>(context)),
        bias_(meaning.option<Bias>(context)),
        weight_factor_(meaning.option<Weights>(context) == Weights::halved ? 2 : 1),
        weights_per_channel_(includes(context.situation, Situation::scales_have_axis)),
        shape_(geometry.full_output),
        outputs_(geometry.outputs) {
    const bool has_real_bias = is_real(bias_) && parameters.bias.dtype != DType::none;
    per_element_ = count_in(parameters.input_scale) > 1 ||
                   count_in(parameters.weight_scale) > geometry.outputs ||
                   includes(context.situation, Situation::bias_is_not_a_row);
    const bool per_channel = count_in(parameters.weight_scale) != 1 || has_real_bias;
    for (int axis = 0; axis < shape_.rank() && !per_element_; ++axis) {
      if (axis != geometry.channel_axis() || !per_channel) shape_[axis] = 1;
    }
    packs_bias_ = is_in_turn(scheme.composition) && scheme.format == MultiplierFormat::float32 &&
                  body_channels_ == 0 && !per_element_ && bias_ != Bias::fused;
    needs_table_ = !packs_bias_ && (has_real_bias || !has_compact_multipliers(scheme));
    const std::int64_t count = element_count(shape_).value_or(0);
    header_ = regions.add(sizeof(Header));
    word_count_ = count == 1 && element_count(geometry.full_output) != 0 ? outputs_ : count;
    words_ = regions.add(word_count_, 4);
    shifts_ = regions.add(word_count_, 4);
    table_ = regions.add(count, sizeof(Multiplier));
    pipeline_.loop =
        assembler.loop(rules::Rule::aspect, context, accumulator_type(context.input), context.output);
    assembler.watch_hazards(pipeline_, context);
  }

  /// Writes into the regions that the constructor took.
  Status derive(const ProductGeometry& geometry, const ProductParameters& parameters, char* memory) const {
    const auto output_scale = cyclic_element<double>(parameters.output_scale, 0, 1);
    Header header = {clamp_.range({cast<float>(output_scale),
                                   cyclic_element<std::int32_t>(parameters.output_zero_point, 0)}),
                     needs_table_, true};
    const auto count = static_cast<std::size_t>(element_count(shape_).value_or(0));
    for (std::size_t index = 0; index < count; ++index) {
      const auto multiplier =
          multiplier_at(geometry, parameters, static_cast<std::int64_t>(index), output_scale);
      if (!multiplier) return refused(Refusal::value, "the scales' ratio is not finite in float32");
      store_element(memory + table_, index, *multiplier);
      header.all_finite = header.all_finite && std::isfinite(multiplier->factor);
      header.uses_table |= any(left_shift_hazard(scheme_, INT32_MAX, *multiplier) & pipeline_.unspecified);
    }
    for (std::size_t index = 0; index < static_cast<std::size_t>(word_count_); ++index) {
      const auto multiplier = load_element<Multiplier>(memory + table_, index % count);
      store_element(memory + words_, index,
                    header.uses_table ? static_cast<std::int32_t>(index % count)
                                      : multiplier_word(scheme_, multiplier));
      store_element(memory + shifts_, index,
                    packs_bias_ ? bit_cast<std::int32_t>(multiplier.bias) : multiplier.shift);
    }
    store_element(memory + header_, 0, header);
    return {};
  }

  bool leave_all_unspecified(const char* memory) const {
    return scales_ == Scales::any_with_finite_ratio && !load_element<Header>(memory + header_).all_finite;
  }

  Findings apply(const SumRectangle& sums, const char* memory) const {
    const std::int64_t body = body_channels_ - sums.first_column;
    if (body <= 0) return apply(scheme_, sums, memory);
    if (body >= sums.columns.length) return apply(body_scheme_, sums, memory);
    Findings findings = apply(body_scheme_, sums.between_columns(0, body), memory);
    findings.merge(apply(scheme_, sums.between_columns(body, sums.columns.length), memory));
    return findings;
  }

 private:
  struct Header {
    OutputRange range;
    bool uses_table;
    bool all_finite;
  };

  Findings apply(const RequantScheme& scheme, SumRectangle sums, const char* memory) const {
    const auto header = load_element<Header>(memory + header_);
    RequantState state = {scheme, header.range,
                          header.uses_table ? reinterpret_cast<const Multiplier*>(memory + table_) : nullptr};
    if (packs_bias_) {
      const auto first = load_element<Multiplier>(memory + table_);
      state.before = first.before;
      state.after = first.after;
    }
    Buffers& buffers = sums.buffers;
    const std::int64_t row_bytes = per_element_ ? 4 * outputs_ : 0;
    for (const auto& [track, offset] : {std::pair{1, words_}, {2, shifts_}}) {
      buffers.inputs[track] = memory + offset + sums.first_row * row_bytes + 4 * sums.first_column;
      buffers.sizes[track] = sums.columns.strides[track] = 4;
      sums.rows.strides[track] = row_bytes;
    }
    buffers.state = &state;
    const bool has_runs = sums.columns.length >= widest_lanes &&
                          sums.columns.strides[output_track] == buffers.sizes[output_track];
    if (!has_runs || per_element_ || header.uses_table) return sums.walk(pipeline_);

    // Without the table no hazard counts, so the loop can have all rows at once.
    state.rows = sums.rows.length;
    state.input_pitch = sums.rows.strides[0];
    state.output_pitch = sums.rows.strides[output_track];
    pipeline_.loop({{{buffers.inputs[0]}, {buffers.inputs[1]}, {buffers.inputs[2]}},
                    buffers.output,
                    static_cast<std::size_t>(sums.columns.length),
                    &state});
    return {};
  }

  /// The vector body ends at the same channel of the whole call, whatever tile that is in.
  static std::int64_t body_channels(const Meaning& meaning, const Context& context,
                                    const ProductGeometry& geometry) {
    const auto [before, after] = geometry.other_outputs;
    return clamp(body_length(meaning, context, before + geometry.outputs + after) - before, 0,
                 geometry.outputs);
  }

  static float rounded_to(DType half, float value) {
    return half == DType::float16 ? widen(float16(value)) : widen(bfloat16(value));
  }

  std::optional<Multiplier> compose(double input, double weight, double output, DType scale_type) const {
    const auto narrowed = [&](double scale) {
      return precision_ == ScalePrecision::through_reciprocals ? 1 / cast<float>(1 / scale)
                                                               : cast<float>(scale);
    };
    const float x = narrowed(input);
    const float w = narrowed(weights_per_channel_ ? cast<float>(weight) : weight);
    const float y = narrowed(output);
    if (precision_ == ScalePrecision::own_type && scale_type != DType::float32)
      return Multiplier{0, 0, rounded_to(scale_type, rounded_to(scale_type, x * w) / y)};
    if (scales_ == Scales::positive) return make_multiplier(scheme_, x, w, y);
    Multiplier multiplier = make_unchecked_multiplier(scheme_, x, w, y);
    multiplier.factor *= weight_factor_;
    return multiplier;
  }

  std::optional<Multiplier> multiplier_at(const ProductGeometry& geometry,
                                          const ProductParameters& parameters, std::int64_t index,
                                          double output_scale) const {
    std::int64_t row = 0;
    std::int64_t column = index;
    std::int64_t bias_position = index;
    if (per_element_) {
      const std::int64_t rows = shape_[shape_.rank() - 2];
      const std::int64_t product = index / geometry.outputs / rows;
      row = geometry.matrix_of(geometry.batches.x, product) * rows + index / geometry.outputs % rows;
      column = geometry.matrix_of(geometry.batches.y, product) * geometry.outputs + index % geometry.outputs;
      bias_position =
          ProductGeometry::broadcast_position(parameters.bias.shape, coordinates_of(index, shape_));
    }
    const auto input_scale = cyclic_element<double>(parameters.input_scale, row, 1);
    const auto weight_scale = cyclic_element<double>(parameters.weight_scale, column, 1);
    auto multiplier = compose(input_scale, weight_scale, output_scale, parameters.input_scale.dtype);
    if (!multiplier || !is_real(bias_)) return multiplier;

    multiplier->bias = cyclic_element<float>(parameters.bias, bias_position, -0.0F);
    if (bias_ == Bias::in_turn_or_zero) multiplier->bias += 0;  // -0 becomes +0
    if (parameters.bias.dtype == DType::none) return multiplier;
    const float operand_scale = cast<float>(input_scale) * cast<float>(weight_scale);
    if (bias_ == Bias::divided) multiplier->bias /= operand_scale;
    if (bias_ == Bias::fused) multiplier->before = 1 / operand_scale;
    return multiplier;
  }

  RequantScheme scheme_;
  RequantScheme body_scheme_;
  std::int64_t body_channels_;
  Clamp clamp_;
  Scales scales_;
  ScalePrecision precision_;
  Bias bias_;
  double weight_factor_;
  bool weights_per_channel_;
  Shape shape_;  ///< of the table, at the output's rank
  std::int64_t outputs_;
  std::int64_t word_count_ = 0;  ///< a single multiplier is repeated for each channel
  bool per_element_ = false;
  bool packs_bias_ = false;  ///< in the place of the shift, as RequantState says
  bool needs_table_ = false;
  std::int64_t header_ = 0;
  std::int64_t words_ = 0;
  std::int64_t shifts_ = 0;
  std::int64_t table_ = 0;
  Pipeline pipeline_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
