// Recipes for quantizing, dequantizing and requantizing. The scales may be attributes, the input's own, or
// further inputs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/convert/recipes/request.hpp"
#include "opsem/op/families/quantize.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// The scale and the zero point, as y and z of a formula.
using ScaleBinder = Arguments (*)(const Request&, const TensorType& output, Sketch&, Expander&);

/// The 1s after a list along `axis`.
inline int ones_after(std::int64_t axis, const Shape& x) {
  return static_cast<int>(axis < 0 ? -axis - 1 : x.rank() - axis - 1);
}

inline const TensorType& scaled_side(const Request& request, const TensorType& output) {
  return is_float(request.types[0].dtype) ? output : request.types[0];
}

inline Arguments bind_constant_scales(const Request& request, const TensorType& output, Sketch& sketch,
                                      Expander& expander) {
  const TensorType& scaled = scaled_side(request, output);
  const Quantization scaling = scaling_of(scaled);
  const Vector<double> zeros(scaling.zero_points().begin(), scaling.zero_points().end());
  const auto count = static_cast<std::int64_t>(scaling.scales().size());
  const Shape listed = count > 1 ? Shape{count} : Shape();
  expander.define("scale", sketch.constant("scale", {DType::float32, listed}, scaling.scales()));
  expander.define("zero_point", sketch.constant("zero_point", {scaled.dtype, listed}, zeros));
  expander.define("axis", Argument());
  Shape laid = listed;
  if (count > 1) {
    const std::int64_t axis = scaling.axis().value_or(0);
    expander.define("axis", static_cast<double>(axis));
    if (!sketch.types()[0].shape.has_rank() && axis >= 0) return {};
    laid = pad_with_ones(listed, 0, 1 + ones_after(axis, sketch.types()[0].shape));
  }
  expander.define("wide_scale", sketch.constant("wide_step", {DType::float64, laid}, scaling.scales()));
  const DType offsets = scaled.dtype == DType::int32 && &scaled != &output ? DType::int64 : DType::float32;
  return {sketch.constant("step", {DType::float32, laid}, scaling.scales()),
          sketch.constant("offset", {offsets, laid}, zeros)};
}

inline Arguments bind_scale_inputs(const Request& request, const TensorType& /*output*/, Sketch& sketch,
                                   Expander& /*expander*/) {
  const Shape& x = sketch.types()[0].shape;
  const Shape& scale = sketch.types()[1].shape;
  const std::int64_t axis = request.source.meaning().integer("axis", 1);
  const bool is_single = element_count(scale) == 1;
  if (!is_single && (scale.rank() != 1 || (!x.has_rank() && axis >= 0))) return {};
  Arguments laid = {{}, {"0", 0}};
  for (std::size_t index = 1; index < sketch.types().size(); ++index) {
    const Value& given = sketch.input(index);
    const bool needs_scalar = sketch.types()[index].shape.rank() == 1 && x.rank() == 0;
    laid[index - 1] = !is_single     ? sketch.unsqueeze(given, 1, ones_after(axis, x))
                      : needs_scalar ? sketch.first_of(given)
                                     : given;
  }
  return laid;
}

/// Paddle's scale is the value of the last bin.
inline Arguments bind_bins(const Request& request, const TensorType& /*output*/, Sketch& sketch,
                           Expander& expander) {
  const Meaning& meaning = request.source.meaning();
  const std::int64_t bits = clamp(meaning.integer("bit_length", 8), 1, 32);
  const auto last = static_cast<double>(meaning.integer("qmax", (std::int64_t{1} << (bits - 1)) - 1));
  expander.define("last_bin", last);
  expander.define("first_bin", -last - 1);
  const std::int64_t axis = meaning.integer("quant_axis", 0);
  const Shape& x = sketch.types()[0].shape;
  const Shape& scale = sketch.types()[1].shape;
  if (scale == Shape()) return {sketch.input(1)};
  if (scale.rank() != 1 || (axis >= 0 && !x.has_rank())) return {};
  return {axis < 0 ? sketch.first_of(sketch.input(1))
                   : sketch.unsqueeze(sketch.input(1), 1, ones_after(axis, x))};
}

/// The two shifts of a fixed-point multiplier, as divisors.
inline Arguments bind_multiplier(const Request& request, const TensorType& output, Sketch& /*sketch*/,
                                 Expander& expander) {
  const Meaning& meaning = request.source.meaning();
  const TensorType& x = request.types[0];
  Context context = scaled_context(x, output);
  context.situation |= ratio_situation(meaning, context, {affine_of(x).scale / affine_of(output).scale});
  const QuantizedOperands with = operands_of(meaning, context, x, {}, output);
  const Multiplier multiplier = product_multiplier(with);
  const int first =
      with.scheme.roundings == Roundings::twice ? std::min(multiplier.shift, 31) : multiplier.shift;
  const auto define_shift = [&](const char* name, int shift) {
    expander.define(name, hard::two_to(std::max(shift, 0)));
    expander.define(concat("half_", name), shift > 0 ? hard::two_to(shift - 1) : 0);
  };
  define_shift("first", first);
  define_shift("second", multiplier.shift - first);
  expander.define("mantissa", std::ldexp(multiplier.mantissa, std::max(-first, 0)));
  expander.define("input_zero_point", with.x.zero_point);
  expander.define("output_zero_point", with.range.zero_point);
  return {};
}

/// The types that were asked for, and narrower ones for the formulas that need to know how the scales lie.
inline Vector<TensorTypes> scale_layouts(const Request& request) {
  const Meaning& meaning = request.source.meaning();
  const auto& spelt = request.source.spelling().attributes;
  const bool names_axis =
      std::any_of(spelt.begin(), spelt.end(), [](const Attribute& each) { return each.name == "axis"; });
  const bool is_paddle = meaning.attribute("quant_axis") != nullptr;
  const bool has_channels = is_paddle                           ? meaning.integer("quant_axis", 0) >= 0
                            : request.types.size() == 1         ? true
                            : request.types[1].shape.has_rank() ? request.types[1].shape.rank() == 1
                                                                : names_axis;
  TensorTypes assumed = has_channels ? request.with_rank(4) : request.types;
  for (std::size_t index = 1; index < assumed.size(); ++index) {
    if (!assumed[index].shape.has_rank())
      assumed[index].shape = unknown_dims(has_channels || is_paddle ? 1 : 0);
  }
  return {request.types, assumed};
}

inline Corner near_ties(const Quantization& scaling) {
  const auto covers = [scaling](const Site& site) {
    return std::abs(site.want - site.got) == 1 &&
           std::any_of(scaling.scales().begin(), scaling.scales().end(), [&](double scale) {
             const double steps = std::abs(site.x / scale);
             return std::abs(steps - std::floor(steps) - 0.5) <= steps * 0x1p-21;
           });
  };
  return {"a value at or near a tie", covers};
}

inline std::string_view quantize_rule(const Request& request, const TensorType& output) {
  Context context = scaled_context(request.types[0], output);
  if (request.types.size() == 1) context.situation |= channel_situation(scaled_side(request, output));
  if (request.source.meaning().integer("only_observer", 0) != 0) return "identity";
  const Setting* rule = request.source.meaning().find(rules::Rule::aspect, context);
  return rule != nullptr ? rule->word : std::string_view();
}

inline Result<Candidates> plan_quantize(const Request& request) {
  const TensorType output = request.source.infer(request.types)->front();
  const std::string_view rule = quantize_rule(request, output);
  if (!is_in_table(rule)) return unsupported("the table has no recipe for the rule ", rule);
  const bool rescales = rule == "rescaled_product";
  const ScaleBinder bind = rescales                    ? bind_multiplier
                           : request.types.size() == 1 ? bind_constant_scales
                           : request.source.meaning().attribute("quant_axis") != nullptr ? bind_bins
                                                                                         : bind_scale_inputs;
  const DType working = rescales                    ? DType::int64
                        : request.types.size() == 1 ? DType::float32
                                                    : request.types[1].dtype;
  Candidates candidates;
  for (const TensorTypes& types : scale_layouts(request)) {
    for (const auto formula : formulas_for(rule, working, request.target.dialect)) {
      for (const bool careful : {false, true}) {
        Sketch sketch = request.sketch(types);
        Expander expander(sketch, working, output.dtype, careful);
        if (is_integer(output.dtype)) {
          expander.define("lowest_stored", static_cast<double>(lowest_integer(output.dtype)));
          expander.define("highest_stored", static_cast<double>(highest_integer(output.dtype)));
        }
        Arguments operands = bind(request, output, sketch, expander);
        operands.insert(operands.begin(), sketch.input(0));
        const Value result = expander.apply(formula, operands);
        if (expander.is_complete()) candidates.add(sketch, {result});
      }
    }
  }
  if (output.quantization && !rescales) candidates.first_corners.push_back(near_ties(*output.quantization));
  if (bind == bind_bins) {
    const auto axis = static_cast<int>(request.source.meaning().integer("quant_axis", 0));
    candidates.first_corners.push_back({"more scales than channels",
                                        [axis](const Site& site) {
                                          return axis >= 0 && element_count(site.inputs[1].shape()) >
                                                                  site.inputs[0].shape()[axis];
                                        },
                                        true});
  }
  candidates.obstacle = obstacle_for(rule, request.types[0].dtype, request.target.dialect);
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
