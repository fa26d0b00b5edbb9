// Which family of recipes serves an operator, and what stands in for the inputs and attributes left open.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/convert/recipes/clip.hpp"
#include "opsem/convert/recipes/elementwise.hpp"
#include "opsem/convert/recipes/pool.hpp"
#include "opsem/convert/recipes/quantize.hpp"
#include "opsem/convert/recipes/resize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

using Planner = Result<Candidates> (*)(const Request&);

inline bool has_rule(const Operator& op, bool (*test)(std::string_view rule)) {
  const auto& terms = op.meaning().terms;
  return std::any_of(terms.begin(), terms.end(), [&](const Term& term) {
    return term.setting.aspect == rules::Rule::aspect && test(term.setting.word);
  });
}

/// Null if the table lacks the operator.
inline Planner planner_for(const Operator& op) {
  if (op.meaning().definition) return nullptr;
  if (is_pool(op)) return plan_pool;
  if (is_resize(op)) return plan_resize;
  if (is_clip(op)) return plan_clip;
  if (is_pointwise(op)) return has_rule(op, is_in_table) ? plan_elementwise : nullptr;
  const auto quantizes = [](std::string_view rule) {
    return is_in_table(rule) && (rule.find("quantize") != rule.npos || rule.find("bin") != rule.npos);
  };
  return op.signature().is_elementwise && has_rule(op, quantizes) ? plan_quantize : nullptr;
}

/// An operator of ONNX may be its own recipe.
inline void add_namesake(const Request& request, Candidates& candidates) {
  const Declaration& declaration = request.source.binding().declaration;
  if (request.target.dialect != Dialect::onnx || declaration.framework.name.substr(0, 4) != "onnx") return;
  Sketch sketch = request.sketch(request.types);
  Values operands;
  for (std::size_t index = 0; index < request.types.size(); ++index) operands.push_back(sketch.input(index));
  Attributes attributes;
  for (const Attribute& attribute : request.source.spelling().attributes) {
    if (attribute.name != "opset") attributes.push_back(attribute);
  }
  const TensorTypes outputs = *request.source.infer(request.types);
  Values results = {
      sketch.raw_node(std::string(declaration.op), operands, attributes, outputs[0].dtype, outputs.size())};
  if (outputs.size() > 1) results.push_back(Sketch::second_output(results[0], outputs[1].dtype));
  sketch.finish(results);
  candidates.sketches.insert(candidates.sketches.begin(), sketch);
}

/// The first whose `part` is in the operator's name serves it.
struct SampleAttributes {
  std::string_view part;
  std::string_view attributes;
};

inline constexpr SampleAttributes sample_attributes[] = {
    {"adaptive_", "output_size=1"},
    {"_pool", "kernel_size=2"},
    {"Pool3D", "ksize=[1,2,2,2,1], strides=[1,2,2,2,1], padding=VALID"},
    {"tensorflow.", "ksize=[1,2,2,1], strides=[1,2,2,1], padding=VALID"},
    {"Pooling", "kernel_size=2"},
    {"Pool", "kernel_shape=[2,2]"},
    {"POOL_2D",
     "filter_height=2, filter_width=2, stride_h=2, stride_w=2, output_scale=0.1, output_zero_point=0"},
    {"interpolate", "scale_factor=2"},
    {"per_channel", "output_scale=[0.1,0.25], output_zero_point=[3,0], axis=1, output_dtype=int8"},
    {"per_tensor", "output_scale=0.1, output_zero_point=3, output_dtype=int8"},
    {".QUANTIZE", "output_scale=0.3, output_zero_point=3, output_dtype=int8"},
};

/// Those that were not given.
inline Attributes samples_for(const Operator& op) {
  const OperatorName& name = op.spelling();
  for (const auto& [part, text] : sample_attributes) {
    if (name.op.find(part) == std::string::npos) continue;
    Attributes missing;
    for (const Attribute& sample : parse_operator_name(concat("op(", text, ')')).value().attributes) {
      const auto is_given = [&](const Attribute& given) { return given.name == sample.name; };
      if (std::none_of(name.attributes.begin(), name.attributes.end(), is_given)) missing.push_back(sample);
    }
    return missing;
  }
  return {};
}

/// The usual inputs beside a first one of that type, of any shape that the operator takes.
inline TensorTypes usual_inputs(const Operator& op, DType dtype) {
  const std::string_view inputs = op.signature().inputs;
  const auto any = [](DType element) { return TensorType(element, Shape::unranked()); };
  const DType real = is_float(dtype) ? dtype : DType::float32;
  if (inputs == "x|y_scale|y_zero_point")
    return {any(dtype), any(real), any(op.meaning().dtype("output_dtype").value_or(DType::int8))};
  if (inputs == "x|x_scale|x_zero_point") return {any(dtype), any(DType::float32), any(dtype)};
  if (inputs == "X|Scale|ZeroPoint") return {any(dtype), any(real), any(DType::float32)};
  if (is_clip(op) && op.meaning().attribute("min") != nullptr) return {any(dtype)};
  if (is_clip(op)) return {any(dtype), {dtype, {}}, {dtype, {}}};
  if (inputs == "images|size") return {any(dtype), {DType::int32, {2}}};
  if (inputs != "X|roi|scales|sizes")
    return TensorTypes(std::min<std::size_t>(op.signature().input_count(), 2), any(dtype));
  const TensorType scales(DType::float32, {unknown_dim});
  if (op.meaning().option<ResizeInputs>({}) == ResizeInputs::only_scales) return {any(dtype), scales};
  return {any(dtype), {DType::float32, {0}}, scales};
}

/// Adds a sample scale where the operator reads one, and the rank where it takes just one.
inline TensorTypes completed(const Operator& op, TensorTypes types) {
  TensorType& x = types[0];
  if (op.signature().takes_quantized_inputs && !is_pointwise(op) && is_integer(x.dtype) && !x.quantization) {
    const AttributeValue* scale = is_pool(op) ? op.meaning().attribute("output_scale") : nullptr;
    const AttributeValue* zero = is_pool(op) ? op.meaning().attribute("output_zero_point") : nullptr;
    x.quantization = scale != nullptr && !scale->reals().empty() && !zero->integers().empty()
                         ? Quantization(scale->reals()[0], zero->integers()[0])
                         : Quantization(0.1, x.dtype == DType::int16 ? 0 : 5);
  }
  if (x.shape.has_rank() || op.signature().is_elementwise) return types;
  Vector<int> ranks;
  for (int rank = 0; rank <= 6; ++rank) {
    x.shape = unknown_dims(rank);
    if (op.infer(types)) ranks.push_back(rank);
  }
  x.shape = ranks.size() == 1 ? unknown_dims(ranks[0]) : Shape::unranked();
  return types;
}

/// The type that an operator is mostly used on: an integer for a division that does not round floats.
inline DType natural_type(const Operator& op, DTypeSet accepted) {
  const Meaning meaning = plain_meaning(op);
  const auto rule = [&](DType dtype) {
    const Setting* setting = meaning.find(rules::Rule::aspect, {dtype, dtype});
    return setting != nullptr ? setting->word : std::string_view();
  };
  const bool is_for_integers = is_division(rule(DType::int32)) && rule(DType::float32).substr(0, 4) != "true";
  const bool floors_floats = is_division(rule(DType::int32)) &&
                             meaning.find(then_aspect, {DType::float32, DType::float32}) != nullptr;
  for (const DType dtype : {is_for_integers || floors_floats ? DType::int32 : DType::none,
                            op.signature().takes_quantized_inputs && !is_pointwise(op) &&
                                    meaning.attribute("output_zero_point") == nullptr
                                ? DType::int8
                                : DType::none,
                            DType::float32, DType::int8, DType::int32}) {
    if (contains(accepted, dtype)) return dtype;
  }
  return member_of(accepted, 0);
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
