// From a layer's operands to its accumulators, and from the scales that tensors carry to a dump's own lists.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/check/identify/dump.hpp"
#include "opsem/frameworks/catalog.hpp"
#include "opsem/op/families/product/geometry.hpp"
#include "opsem/op/families/product/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::identification {

inline bool is_layer(const Meaning& meaning) {
  return meaning.find(setting_of(ProductKind{}).aspect, {}) != nullptr;
}

/// Whether a dump can stand on this operator.
inline bool takes_weights_and_bias(const Operator& op) {
  return op.signature().inputs == "x|weights|bias" && is_layer(op.meaning());
}

/// The sums of the bare kernel, given the layer's geometry.
inline Result<Tensor> layer_sums(const Dump& dump, Accumulation accumulation, Span<Binding> catalog) {
  const auto binding = find_binding(catalog, "opsem.matmul");
  const auto bare = binding ? Operator::from(*binding, {}, {}, {}) : binding.status();
  if (!bare) return bare.status();
  Meaning meaning = bare->meaning();
  const Meaning& layer = dump.layer->meaning();
  meaning.name = layer.name;
  meaning.terms.push_back({{}, setting_of(accumulation)});
  for (const Term& term : layer.terms) {
    const std::string_view aspect = term.setting.aspect;
    if (aspect == setting_of(ProductKind{}).aspect || aspect == setting_of(WindowAttributes{}).aspect)
      meaning.terms.push_back(term);
  }
  for (const Attribute& attribute : layer.attributes) {
    if (attribute.name.rfind("output_", 0) != 0) meaning.attributes.push_back(attribute);
  }
  const auto sums = Operator(*binding, std::move(meaning), {}).evaluate(dump.inputs);
  if (!sums) return invalid(sums.status().message());
  return sums->front();
}

/// x86 has the instruction for these types only.
inline bool may_saturate_pairs(const Dump& dump) {
  return dump.layer && contains(dtypes::bytes, dump.inputs[0].dtype()) &&
         dump.inputs[1].dtype() == DType::int8;
}

inline void take_scales(const std::optional<Quantization>& own, Vector<double>& list) {
  if (own && list.empty()) list.assign(own->scales().begin(), own->scales().end());
}

inline Status take_from_layer(Dump& dump, const std::optional<Quantization>& output) {
  const Meaning& meaning = dump.layer->meaning();
  const Context context = {dump.inputs[0].dtype(), dump.outputs.dtype()};
  const std::int64_t axis = meaning.option<ProductKind>(context) == ProductKind::convolution_nchw ? 1 : -1;
  if (dump.axis) return invalid("a layer has its own channel axis, so leave that out");
  dump.axis = axis;
  const Clamp clamp(meaning, context);
  if (clamp.activation == Activation::none || !contains(output_types, context.output)) return {};
  const bool has_scale = output || !dump.output_scale.empty();
  if (!has_scale && clamp.activation != Activation::relu)
    return invalid("the layer's activation needs the outputs' scale");
  const double scale = !dump.output_scale.empty() ? dump.output_scale[0] : output ? output->scales()[0] : 1;
  const OutputRange range = clamp.range({cast<float>(scale), saturate_to_int32(dump.zero_point.value_or(0))});
  if (!dump.output_min) dump.output_min = range.lowest;
  if (!dump.output_max) dump.output_max = range.highest;
  return {};
}

inline Status check_source(const Dump& dump) {
  const bool has_accumulators = !dump.accumulators.type().omitted();
  if (has_accumulators == dump.layer.has_value() || (has_accumulators && !dump.inputs.empty()))
    return invalid("a dump has either accumulators, or a layer and its inputs");
  if (!dump.multiplier.empty() &&
      dump.input_scale.size() + dump.weight_scale.size() + dump.output_scale.size() > 0)
    return invalid("give either a multiplier or the scales, not both");
  if (!dump.layer) return {};
  if (!takes_weights_and_bias(*dump.layer)) {
    return invalid(dump.layer->name(),
                   " is not a quantized layer on x, weights and bias, as opsem.matmul, "
                   "opsem.convolution and TFLite's are");
  }
  if (dump.inputs.size() == 2 || dump.inputs.size() == 3) return {};
  return invalid("a layer takes x, weights and an optional bias; the dump has ", dump.inputs.size(),
                 " inputs");
}

/// With the scales, zero point, axis and clamp that its tensors and its layer imply.
inline Result<Dump> completed(Dump dump) {
  if (const Status status = check_source(dump); !status) return status;
  const std::optional<Quantization> input =
      (dump.layer ? dump.inputs[0] : dump.accumulators).type().quantization;
  std::optional<Quantization> output = dump.outputs.type().quantization;
  if (dump.layer && !output) output = declared_output(dump.layer->meaning(), DType::none, {}).quantization;
  if (output && (output->zero_points().size() != 1 || output->scales().empty()))
    return invalid("the outputs take a scale and one zero point");
  if (!dump.zero_point && output) dump.zero_point = output->zero_points()[0];
  if (!dump.zero_point && dump.layer) dump.zero_point = dump.layer->meaning().integer("output_zero_point", 0);
  if (dump.layer) {
    if (const Status status = take_from_layer(dump, output); !status) return status;
  } else if (has_nonzero_zero_point(dump.accumulators.type())) {
    return invalid("an accumulator's zero point is 0");
  }
  if (!dump.axis && input) dump.axis = input->axis();
  if (!dump.axis && output) dump.axis = output->axis();
  if (!dump.multiplier.empty()) return dump;
  take_scales(input, dump.input_scale);
  if (dump.layer) take_scales(dump.inputs[1].type().quantization, dump.weight_scale);
  take_scales(output, dump.output_scale);
  return dump;
}

}  // namespace detail::identification
OPSEM_END_NAMESPACE
