// A pool's windows, in no framework's spelling.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/op/families/pool.hpp"
#include "opsem/op/families/pooling/geometry.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// TFLite's, whose input has a scale.
inline bool is_quantized_pool(const Meaning& meaning) {
  return meaning.find(setting_of(Pooling::maximum).aspect, {}) != nullptr;
}

inline bool is_pool(const Operator& op) {
  const Meaning& meaning = op.meaning();
  return op.signature().inputs == "x" &&
         (is_quantized_pool(meaning) || meaning.find(vocabulary::kernel_from({}).aspect, {}) != nullptr ||
          meaning.option<PoolWindows>({}) != PoolWindows::sliding);
}

struct Pooled {
  /// The source must accept `x`, whose rank is known.
  static Result<Pooled> of(const Meaning& meaning, const TensorType& x) {
    Pooled pool;
    pool.x = x.shape;
    if (is_quantized_pool(meaning)) {
      pool.read_named_axes(meaning);
      return pool;
    }
    const auto geometry = PoolGeometryReader(meaning, x).read();
    if (!geometry) return geometry.status();
    const Status status = pool.read_lists(meaning, *geometry);
    return {Pooled(pool), status};
  }

  int first_axis() const { return lists.layout == WindowLayout::channels_last ? 1 : x.rank() - rank; }
  std::int64_t length(int axis) const { return x[first_axis() + axis]; }
  bool has_lengths() const { return part_of(x, first_axis(), rank).is_static(); }
  Window window(int axis) const { return lists.window(axis, length(axis), lists.kernel[axis]); }

  /// For SAME, the lengths must be known.
  AxisPadding sides(int axis) const {
    const AxisPadding padding = lists.sides(axis, window(axis));
    return lists.is_same() && padding.after < 0 ? AxisPadding{} : padding;
  }

  /// The padding at the end with which rounding down gives the source's count of windows.
  std::int64_t end_for_floor(int axis) const {
    const Window own = window(axis);
    const AxisPadding padding = sides(axis);
    if (own.input != unknown_dim) {
      const std::int64_t last = (window_count(own, padding, rounding) - 1) * own.stride - padding.before;
      return std::max<std::int64_t>(last + span_of(own) - own.input, 0);
    }
    return rounds_up() ? std::min(padding.after + own.stride - 1, span_of(own) - 1) : padding.after;
  }

  bool rounds_up() const {
    return rounding == WindowRounding::ceil || rounding == WindowRounding::ceil_starting_inside ||
           rounding == WindowRounding::truncated_ceil;
  }

  Shape x;
  int rank = 2;  ///< of the spatial axes
  WindowLists lists;
  WindowRounding rounding = WindowRounding::floor;
  bool is_global = false;
  bool is_average = false;
  AverageDivisor divisor = AverageDivisor::taps_inside;
  bool ends_as_it_starts = false;  ///< the padding that an average counts
  double factor = 1;               ///< on the average
  PoolIndices indices = PoolIndices::none;

 private:
  void read_named_axes(const Meaning& meaning) {
    lists.kernel.values = {meaning.integer("filter_height", 1), meaning.integer("filter_width", 1)};
    lists.strides.values = {meaning.integer("stride_h", 1), meaning.integer("stride_w", 1)};
    lists.dilations.values = {1, 1};
    lists.padding =
        meaning.attribute("padding")->text() == "SAME" ? WindowPadding::same_upper : WindowPadding::valid;
    lists.layout = WindowLayout::channels_last;
    is_average = meaning.option<Pooling>({}) == Pooling::average;
  }

  Status read_lists(const Meaning& meaning, const PoolGeometry& geometry) {
    const Context& context = geometry.context;
    rank = geometry.rank;
    lists = *WindowListReader(meaning, context, rank).read();
    if (lists.kernel.channel != 1) return unsupported("the table has no recipe for a window over channels");
    if (!lists.strides.is_given && meaning.option<PoolDefaultStride>(context) == PoolDefaultStride::kernel)
      lists.strides = lists.kernel;
    rounding = meaning.option<WindowRounding>(context);
    is_average = meaning.option<PoolReduction>(context) == PoolReduction::average;
    divisor = meaning.option<AverageDivisor>(context);
    ends_as_it_starts = meaning.option<PoolEndPadding>(context) == PoolEndPadding::as_at_start;
    indices = meaning.option<PoolIndices>(context);
    if (const AttributeValue* given = meaning.attribute("divisor_override")) {
      factor = static_cast<double>(geometry.taps) / given->reals()[0];
      if (meaning.option<AverageStep>(context) == AverageStep::divides_by_override)
        divisor = AverageDivisor::all_taps;
    }
    const auto windows = meaning.option<PoolWindows>(context);
    is_global = windows == PoolWindows::global || includes(context.situation, PoolFact::one_output);
    return windows == PoolWindows::adaptive && !is_global ? adapt(geometry.output) : Status();
  }

  /// Window i is [floor(i * length / count), ceil((i + 1) * length / count)).
  Status adapt(const Shape& output) {
    for (int axis = 0; axis < rank; ++axis) {
      const std::int64_t count = output[first_axis() + axis];
      const std::int64_t rest = count > 0 ? length(axis) % count : 0;
      if (length(axis) <= 0 || count <= 0 || rest > 1 || length(axis) < count) {
        return unsupported(
            "the table has adaptive windows only where they are all alike: each length must be a ",
            "multiple of output_size, or one more");
      }
      lists.strides.values[axis] = length(axis) / count;
      lists.kernel.values[axis] = length(axis) / count + rest;
    }
    return {};
  }
};

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
