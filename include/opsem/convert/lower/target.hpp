// What a graph can be lowered to: plain data, which a user may copy, extend or write from scratch.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "opsem/convert/lower/element_type.hpp"
#include "opsem/graph/graph.hpp"
#include "opsem/op/local_memory.hpp"

OPSEM_BEGIN_NAMESPACE

class Rewriter;

/// A line of a calibration table. Symmetric quantization reaches as far as the threshold.
struct CalibrationEntry {
  double threshold = 0;
  double min = 0;
  double max = 0;
};

/// By the name of a value.
using Calibration = std::map<std::string, CalibrationEntry>;
using RealRanges = std::map<std::string, RealRange>;

/// Where the channel axis is. In the float graph it is the second.
enum class Channels : std::uint8_t { first, last };

/// Lowers one operator. A precision is named by its type: float32, float16, bfloat16 or int8.
struct Pattern {
  std::string op;  ///< such as `tpu_mlir.top.Add`
  DTypeSet precisions;
  std::function<void(Rewriter&)> rewrite;
};

using Patterns = detail::Vector<Pattern>;

namespace detail {

inline RealRange range_as_calibrated(const CalibrationEntry& entry, bool asymmetric) {
  if (asymmetric) return {entry.min, entry.max};
  return {entry.min < 0 ? -entry.threshold : 0, entry.threshold};
}

inline RealRanges ranges_as_calibrated(const Graph& /*top*/, const Calibration& calibration,
                                       bool asymmetric) {
  RealRanges ranges;
  for (const auto& [name, entry] : calibration) ranges[name] = range_as_calibrated(entry, asymmetric);
  return ranges;
}

inline ElementType type_by_sign(const RealRange& range, bool asymmetric) {
  return asymmetric ? asymmetric_type(range) : symmetric_type(range);
}

}  // namespace detail

struct Target {
  /// The same target with these patterns, which take precedence over its own.
  Target with(Span<Pattern> more) const {
    Target extended = *this;
    extended.patterns.insert(extended.patterns.end(), more.begin(), more.end());
    return extended;
  }

  std::string name;
  DTypeSet precisions = {};

  /// For an operator that cannot be lowered to the precision that was asked for.
  DType fallback = DType::float32;

  /// Adds the nodes that convert a value, and returns the name of their result.
  std::function<std::string(Rewriter&, const std::string& value, const ElementType& from,
                            const ElementType& to)>
      cast;

  /// The last one that fits an operator and a precision applies.
  Patterns patterns;

  /// Float32 patterns that turn a Top operator into others, before the graph is calibrated.
  Patterns rewrites = {};

  using RangeRule = std::function<RealRanges(const Graph& top, const Calibration&, bool asymmetric)>;

  /// The range that each value is quantized over. A target may tie one value's to another's.
  RangeRule ranges = detail::ranges_as_calibrated;

  /// The same before any is tied, for a pattern that decides by them.
  RangeRule untied_ranges = detail::ranges_as_calibrated;

  std::function<ElementType(const RealRange&, bool asymmetric)> quantized_type = detail::type_by_sign;

  /// Needed only if a pattern asks for `Channels::last`. Axis i of the result is axis order[i] of the value.
  std::function<std::string(Rewriter&, const std::string& value, const Shape& order)> transpose = {};

  /// Whether a node that has no pattern may stay as it is, in float32 between casts.
  std::function<bool(const Node&)> keeps = {};

  std::optional<LocalMemory> memory = {};

  bool has_zero_points = true;
  bool is_asymmetric_by_default = false;

  /// False where scales are inputs of their own, as in ONNX.
  bool tensors_carry_scales = true;
};

OPSEM_END_NAMESPACE
