// Recipes for clipping: a maximum and a minimum of one kind, in either order.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/convert/recipes/request.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// Input 1 or 2, or else the attribute of its name. Without a name if there is neither.
inline Value clip_bound(const Request& request, std::size_t index, DType working, Sketch& sketch) {
  const char* name = index == 1 ? "min" : "max";
  if (index < request.types.size()) return sketch.cast(sketch.input(index), working);
  const AttributeValue* given = request.meaning.attribute(name);
  return given != nullptr ? sketch.constant(name, {working, {}}, given->reals()) : Value();
}

/// `formulas` are the maximum's and the minimum's, and `first` is 1 to begin with the minimum.
inline void sketch_clip(const Request& request, DType working, const std::string_view (&formulas)[2],
                        std::size_t first, Candidates& candidates) {
  const DType result = request.source.infer(request.types)->front().dtype;
  Sketch sketch = request.sketch(request.types);
  Expander expander(sketch, working, result, /*careful=*/request.target.asked.name.op == "onnxruntime");
  Value x = sketch.cast(sketch.input(0), working);
  for (const std::size_t side : {first, 1 - first}) {
    const Value bound = clip_bound(request, side + 1, working, sketch);
    if (!bound.name.empty()) x = expander.apply(formulas[side], {x, bound});
  }
  x = sketch.cast(x, result);
  candidates.add(sketch, {x});
}

/// OpenVINO's operator takes its bounds as attributes.
inline void sketch_whole_clip(const Request& request, Candidates& candidates) {
  Sketch sketch = request.sketch(request.types);
  const Value& x = sketch.input(0);
  if (sketch.is_onnx()) {
    const Value result = sketch.node(
        "Clip", {x, clip_bound(request, 1, x.dtype, sketch), clip_bound(request, 2, x.dtype, sketch)});
    candidates.add(sketch, {result});
  } else if (request.types.size() == 1) {
    const auto bound = [&](const char* name, double absent) {
      const AttributeValue* given = request.meaning.attribute(name);
      return Attribute{name, given != nullptr ? given->reals()[0] : absent};
    };
    const Value result = sketch.node("Clamp", {x}, {bound("min", -HUGE_VAL), bound("max", HUGE_VAL)});
    candidates.add(sketch, {result});
  }
}

inline Result<Candidates> plan_clip(const Request& request) {
  const Dialect dialect = request.target.dialect;
  const DType result = request.source.infer(request.types)->front().dtype;
  Candidates candidates;
  sketch_whole_clip(request, candidates);
  for_each_dtype(set_of(result) | set_of(wider_type(result)), [&](DType working) {
    for_each_word("or_first|or_second|nan_or_first|nan_or_second|nan_flushing|or_second_flushing",
                  [&](std::string_view kind) {
                    const auto maxima = formulas_for(concat("max_", kind), working, dialect);
                    const auto minima = formulas_for(concat("min_", kind), working, dialect);
                    for (std::size_t index = 0; index < maxima.size() && index < minima.size(); ++index) {
                      for (const std::size_t first : {0U, 1U})
                        sketch_clip(request, working, {maxima[index], minima[index]}, first, candidates);
                    }
                  });
  });
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
