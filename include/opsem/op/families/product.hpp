// Quantized convolutions and matrix products whose operands carry their scales.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "opsem/op/families/product/run.hpp"
#include "opsem/op/families/product/tiles.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct ProductCall {
  Context context;
  ProductGeometry geometry;
  TensorType output;
};

inline constexpr auto product_defaults =
    vocabulary::group(rules::Cast{}, rules::Accumulate{}, rules::Requantize{},
                      vocabulary::leaves_unspecified(Hazard::accumulator_overflow));

inline Situation operand_situation(const TensorType& weights, const TensorType& bias) {
  return (bias.omitted() ? Situation::no_bias : Situation::has_bias) |
         situation_if(bias.dtype == DType::int32, Situation::int32_bias) |
         situation_if(bias.dtype == DType::int64, Situation::int64_bias) |
         situation_if(weights.dtype == DType::uint8, Situation::unsigned_weights);
}

inline Status check_operand_types(const Meaning& meaning, const Context& context, const TensorType& weights,
                                  const TensorType& bias) {
  const Status status =
      check_type(weights.dtype, meaning.types(vocabulary::accepts_weights, context), "the weights");
  return status && !bias.omitted()
             ? check_type(bias.dtype, meaning.types(vocabulary::accepts_bias, context), "the bias")
             : status;
}

/// One value an output, or for a matmul with a real bias any shape that stretches to the result's.
inline Status check_bias_shape(const Meaning& meaning, ProductCall& call, const TensorType& bias) {
  const ProductGeometry& geometry = call.geometry;
  if (bias.omitted() || !bias.shape.is_static() || !geometry.output.has_rank()) return {};
  const bool is_row = bias.shape.rank() > 0 &&
                      element_count(bias.shape) == bias.shape[bias.shape.rank() - 1] &&
                      may_equal(bias.shape[bias.shape.rank() - 1], geometry.outputs);
  const bool is_real_valued = meaning.option<Bias>(call.context) >= Bias::quantized;
  if (meaning.option<ProductKind>(call.context) == ProductKind::matmul && is_real_valued) {
    call.context.situation |= situation_if(!is_row, Situation::bias_is_not_a_row);
    if (bias.shape.rank() == geometry.full_output.rank() &&
        broadcast_unidirectional(geometry.full_output, bias.shape))
      return {};
    return refused(Refusal::shape, "the bias ", bias.shape, " must have the rank of the result ",
                   geometry.output, ", and stretch to it");
  }
  if (is_real_valued ? is_row && bias.shape.rank() == 1
                     : may_equal(element_count(bias.shape).value_or(0), geometry.outputs))
    return {};
  return refused(Refusal::shape, "the bias is ", bias.shape, ", and there are ", geometry.outputs,
                 " outputs");
}

inline Result<Inference> infer_product(const Meaning& meaning, const Result<ProductCall>& call) {
  if (!call) return call.status();
  const std::int64_t terms = call->geometry.terms;
  const std::int64_t others = (includes(call->context.situation, Situation::has_bias) ? 1 : 0) +
                              (scheme_of(meaning, call->context) ? 2 : 0);
  return Inference{{call->output},
                   terms == unknown_dim || terms > INT64_MAX / 4 ? unknown_dim : 2 * terms + others};
}

inline Result<SharedExecutable> prepare_product(const Meaning& meaning, const ProductCall& call,
                                                Span<TensorType> inputs, Vector<ParameterSource> sources,
                                                LoopSource loops) {
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<ProductRun>(meaning, call.context, call.geometry, inputs, std::move(sources),
                                          assembler);
  auto executable = assembler.finish(run, call.context);
  if (!executable) return executable;
  return {std::move(*executable), run->take_constants(inputs)};
}

/// The tile keeps the context of the whole call.
template <auto Analyse, auto Prepare, std::size_t Weights>
Result<SharedExecutable> prepare_product_tile(const Meaning& meaning, Span<TensorType> inputs,
                                              const OperatorTile& tile, LoopSource loops) {
  ProductCall call = *Analyse(meaning, inputs);
  const TensorTypes tiles = cropped(inputs, tile);
  call.geometry = ProductTiles(meaning, call.context, call.geometry, inputs, Weights).on(tile, tiles);
  return Prepare(meaning, call, tiles, loops);
}

}  // namespace detail

namespace families {

/// A declaration gives a ProductKind, its windows if it has any, `accepts`, `accepts_weights`,
/// `accepts_bias`, `produces` and `requantizes`, and may answer the questions of product/options.hpp.
/// Attributes give the output's scale. If it does not requantize, the output is the raw accumulators.
class QuantizedProduct {
 public:
  static constexpr detail::Signature signature =
      detail::mixing({"x|weights|bias", 2, /*takes_python_scalars=*/false,
                      /*takes_quantized_inputs=*/true});
  static constexpr auto defaults = vocabulary::group(vocabulary::output_attributes, detail::product_defaults);
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    return dtypes::int32 | (contains(operands, DType::int16) ? dtypes::int64 : DTypeSet{});
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    return infer_product(meaning, analyse(meaning, inputs));
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_call(meaning, *analyse(meaning, inputs), inputs, loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs,
                              const Shape& /*output*/) {
    const detail::ProductCall call = *analyse(meaning, inputs);
    const detail::ProductTiles tiles(meaning, call.context, call.geometry, inputs, 1);
    LocalForm form = tiles.form();
    tiles.follow_bias(form, 2);
    form.prepare = &detail::prepare_product_tile<&analyse, &prepare_call, 1>;
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_call(const detail::Meaning& meaning,
                                                       const detail::ProductCall& call,
                                                       Span<TensorType> inputs, LoopSource loops) {
    using Parameters = detail::ProductParameters;
    detail::Vector<detail::ParameterSource> sources = {{&Parameters::weights, 1}, {&Parameters::bias, 2}};
    const auto fix = [&](View Parameters::*scale, View Parameters::*zero_point, const TensorType& type) {
      const Quantization scaling = detail::scaling_of(type);
      sources.push_back({scale, {}, detail::tensor_of<double>(scaling.scales())});
      sources.push_back({zero_point, {}, detail::tensor_of<std::int32_t>(scaling.zero_points())});
    };
    fix(&Parameters::input_scale, &Parameters::input_zero_point, inputs[0]);
    fix(&Parameters::weight_scale, &Parameters::weight_zero_point, inputs[1]);
    fix(&Parameters::output_scale, &Parameters::output_zero_point, call.output);
    return prepare_product(meaning, call, inputs, std::move(sources), loops);
  }

  static Situation weight_situation(const TensorType& weights, const TensorType& bias) {
    const Quantization scaling = detail::scaling_of(weights);
    bool unequal = false;
    for (const std::int64_t zero_point : scaling.zero_points())
      unequal |= zero_point != scaling.zero_points()[0];
    const bool has_bias_zero_point =
        detail::scaling_of(bias).scales().size() == 1 && detail::has_nonzero_zero_point(bias);
    return detail::operand_situation(weights, bias) | detail::channel_situation(weights) |
           (detail::has_nonzero_zero_point(weights) ? Situation::weight_zero_point
                                                    : Situation::no_weight_zero_point) |
           detail::situation_if(!weights.quantization, Situation::unquantized) |
           detail::situation_if(unequal, Situation::unequal_weight_zero_points) |
           detail::situation_if(has_bias_zero_point, Situation::bias_zero_point);
  }

  static Situation scale_situation(const detail::Meaning& meaning, const detail::ProductCall& call,
                                   Span<TensorType> inputs) {
    const float input = detail::affine_of(inputs[0]).scale;
    const float output = detail::affine_of(call.output).scale;
    const auto is_normal = [](float scale) { return scale > 0 && std::isnormal(scale); };
    bool normal = is_normal(input) && is_normal(output);
    const Quantization weights = detail::scaling_of(inputs[1]);
    bool infinite = false;
    detail::Vector<float> ratios;
    for (const double scale : weights.scales()) {
      ratios.push_back(input * cast<float>(scale) / output);
      normal = normal && is_normal(cast<float>(scale));
      infinite = infinite || std::isinf(cast<float>(scale));
    }
    return ratio_situation(meaning, call.context, ratios) |
           detail::situation_if(!normal, Situation::scale_not_normal) |
           detail::situation_if(infinite, Situation::infinite_weight_scale) |
           detail::situation_if(!is_normal(input * (1 / output)), Situation::input_ratio_not_normal);
  }

  static Status check_bias_scale(const detail::Meaning& meaning, const detail::ProductCall& call,
                                 Span<TensorType> inputs) {
    if (inputs[2].omitted() || meaning.option<Bias>(call.context) != Bias::accumulated_at_its_scale)
      return {};
    const bool has_scale = inputs[2].quantization && detail::scaling_of(inputs[2]).scales().size() == 1;
    const double given = has_scale ? cast<float>(detail::scaling_of(inputs[2]).scales()[0]) : 0;
    const double wanted = double{detail::affine_of(inputs[0]).scale} * detail::affine_of(inputs[1]).scale;
    if (std::abs(wanted - given) / detail::affine_of(call.output).scale <= 0.02) return {};
    return refused(Refusal::value, "the bias's scale is ", given, ", too far from the operands' product, ",
                   wanted);
  }

  static Result<detail::ProductCall> analyse(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const TensorType& x = inputs[0];
    const TensorType& weights = inputs[1];
    const TensorType& bias = inputs[2];
    detail::ProductCall call;
    call.output = detail::declared_output(meaning, x.dtype, Shape::unranked());
    const bool is_raw = !scheme_of(meaning, {x.dtype, call.output.dtype});
    if (is_raw && meaning.attribute("output_dtype") == nullptr)
      call.output.dtype = detail::accumulator_type(x.dtype);
    if (is_raw && call.output.quantization && contains(meaning.types(vocabulary::accepts), x.dtype)) {
      return refused(Refusal::attribute, "raw accumulators take no output_scale");
    }
    if (is_raw) call.output.quantization.emplace(1);
    call.context = detail::scaled_context(x, call.output);
    call.context.situation |= weight_situation(weights, bias);

    Status status = check_scaled_call(meaning, call.context, x, call.output);
    if (status) status = check_operand_types(meaning, call.context, weights, bias);
    if (status) status = check_scaling(meaning, weights, "the weights", /*may_be_per_channel=*/true);
    if (!status) return status;
    call.context.situation |= scale_situation(meaning, call, inputs);

    // Which kernel takes the node can depend on its shapes, and how it pads on the kernel.
    for (int pass = 0; pass < 2; ++pass) {
      const auto geometry = detail::GeometryReader(meaning, call.context, x.shape, weights.shape).read();
      if (!geometry) return geometry.status();
      call.geometry = *geometry;
      call.context.situation |= geometry->situation;
    }
    call.output.shape = call.geometry.output;
    const bool per_channel = detail::scaling_of(weights).scales().size() != 1;
    if (per_channel && weights.shape.has_rank() &&
        detail::channel_axis_of(weights) != call.geometry.weight_channel_axis) {
      return refused(Refusal::shape, "the weights' scales must lie along axis ",
                     call.geometry.weight_channel_axis);
    }
    status = check_bias_shape(meaning, call, bias);
    if (status) status = meaning.check_gates(call.context);
    if (status) status = check_bias_scale(meaning, call, inputs);
    if (is_raw) call.output.quantization.reset();
    return {std::move(call), status};
  }
};

}  // namespace families

OPSEM_END_NAMESPACE
