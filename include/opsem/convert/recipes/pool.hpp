// Recipes for maximum and average pools.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "opsem/convert/recipes/pool_windows.hpp"
#include "opsem/convert/recipes/request.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

class PoolSketcher {
 public:
  /// `spelt_out` puts the rounding into the padding, and a padding that is counted into a Pad node. The
  /// frameworks agree on what is left.
  PoolSketcher(const Request& request, const TensorTypes& types, const Pooled& pool, DType working,
               bool spelt_out)
      : meaning_(request.source.meaning()),
        outputs_(*request.source.infer(types)),
        pool_(pool),
        spelt_out_(spelt_out),
        sketch_(request.sketch(types)),
        expander_(sketch_, working, outputs_[0].dtype, /*careful=*/false),
        working_(working) {}

  void add_to(Candidates& candidates) {
    const int rank = pool_.rank + 2;
    const bool channels_last = pool_.lists.layout == WindowLayout::channels_last;
    const bool lacks_batch = pool_.x.rank() < rank;
    Value x = sketch_.cast(sketch_.input(0), working_);
    if (pool_.is_global && (!sketch_.is_onnx() || channels_last || pool_.x.rank() != rank))
      return candidates.add(sketch_, {finished(reduced(x))});
    if (channels_last) x = sketch_.move_axis(x, rank, rank - 1, 1);
    if (lacks_batch) x = sketch_.unsqueeze(x, 0, 1);
    Values results = {pool_.is_global
                          ? sketch_.node(pool_.is_average ? "GlobalAveragePool" : "GlobalMaxPool", {x})
                          : slid(x)};
    if (pool_.indices != PoolIndices::none) results.push_back(indices(results[0]));
    for (Value& result : results) {
      if (lacks_batch) result = sketch_.first_of(result);
      if (channels_last) result = sketch_.move_axis(result, rank, 1, rank - 1);
    }
    results[0] = finished(results[0]);
    candidates.add(sketch_, results);
  }

 private:
  Value reduced(const Value& x) {
    Vector<std::int64_t> axes;
    for (int axis = 0; axis < pool_.rank; ++axis) axes.push_back(pool_.first_axis() + axis);
    const char* op = pool_.is_average ? "ReduceMean" : "ReduceMax";
    if (!sketch_.is_onnx()) return sketch_.node(op, {x, sketch_.list("axes", axes)}, {{"keep_dims", true}});
    if (sketch_.target().opset < 18) return sketch_.node(op, {x}, {{"axes", AttributeValue::list_of(axes)}});
    return sketch_.node(op, {x, sketch_.list("axes", axes)});
  }

  /// Moves the padding that an average counts into the data.
  Value padded(const Value& x, Shape& before, Shape& after) {
    Vector<std::int64_t> begins = {0, 0};
    Vector<std::int64_t> ends = {0, 0};
    for (int axis = 0; axis < pool_.rank; ++axis) {
      const AxisPadding sides = pool_.sides(axis);
      const std::int64_t counted = pool_.divisor == AverageDivisor::all_taps ? after[axis]
                                   : pool_.ends_as_it_starts                 ? sides.before
                                                                             : sides.after;
      begins.push_back(std::exchange(before[axis], 0));
      ends.push_back(std::min(counted, after[axis]));
      after[axis] -= ends.back();
    }
    Vector<std::int64_t> both = begins;
    both.insert(both.end(), ends.begin(), ends.end());
    if (std::all_of(both.begin(), both.end(), [](std::int64_t pad) { return pad == 0; })) return x;
    if (sketch_.is_onnx()) return sketch_.node("Pad", {x, sketch_.list("pads", both)});
    return sketch_.node("Pad", {x, sketch_.list("pads_begin", begins), sketch_.list("pads_end", ends)},
                        {{"pad_mode", "constant"}});
  }

  Value slid(Value x) {
    const WindowLists& lists = pool_.lists;
    const bool is_automatic = lists.is_same() && !spelt_out_;
    bool counts_padding = pool_.is_average && pool_.divisor != AverageDivisor::taps_inside;
    Shape before;
    Shape after;
    for (int axis = 0; axis < pool_.rank; ++axis) {
      before.push_back(is_automatic ? 0 : pool_.sides(axis).before);
      after.push_back(is_automatic ? 0 : spelt_out_ ? pool_.end_for_floor(axis) : pool_.sides(axis).after);
    }
    if (spelt_out_ && std::exchange(counts_padding, false)) x = padded(x, before, after);
    Attributes attributes = sketch_.is_onnx()
                                ? onnx_attributes(before, after, is_automatic, counts_padding)
                                : openvino_attributes(before, after, is_automatic, counts_padding);
    if (lists.dilations.has_other_than(1))
      attributes.emplace_back("dilations", list_attribute(lists.dilations.values));
    const char* op = !pool_.is_average ? "MaxPool" : sketch_.is_onnx() ? "AveragePool" : "AvgPool";
    return sketch_.raw_node(op, {x}, attributes, x.dtype, outputs_.size());
  }

  Attributes onnx_attributes(Shape pads, const Shape& after, bool is_automatic, bool counts_padding) const {
    const WindowLists& lists = pool_.lists;
    for (const std::int64_t pad : after) pads.push_back(pad);
    Attributes attributes = {{"kernel_shape", list_attribute(lists.kernel.values)},
                             {"strides", list_attribute(lists.strides.values)}};
    if (is_automatic)
      attributes.emplace_back("auto_pad",
                              lists.padding == WindowPadding::same_upper ? "SAME_UPPER" : "SAME_LOWER");
    if (!is_automatic) attributes.emplace_back("pads", list_attribute(pads));
    if (pool_.rounds_up() && !spelt_out_) attributes.emplace_back("ceil_mode", 1);
    if (pool_.is_average) attributes.emplace_back("count_include_pad", counts_padding ? 1 : 0);
    if (outputs_.size() > 1) attributes.emplace_back("num_outputs", 2);
    return attributes;
  }

  Attributes openvino_attributes(const Shape& before, const Shape& after, bool is_automatic,
                                 bool counts_padding) const {
    const WindowLists& lists = pool_.lists;
    const char* rounding = spelt_out_ || !pool_.rounds_up()                         ? "floor"
                           : pool_.rounding == WindowRounding::ceil_starting_inside ? "ceil_torch"
                                                                                    : "ceil";
    Attributes attributes = {{"kernel", list_attribute(lists.kernel.values)},
                             {"strides", list_attribute(lists.strides.values)},
                             {"pads_begin", list_attribute(before)},
                             {"pads_end", list_attribute(after)},
                             {"rounding_type", rounding}};
    if (is_automatic)
      attributes.emplace_back("auto_pad",
                              lists.padding == WindowPadding::same_upper ? "same_upper" : "same_lower");
    if (pool_.is_average) attributes.emplace_back("exclude-pad", !counts_padding);
    if (!pool_.is_average) attributes.emplace_back("num_outputs", outputs_.size());
    if (pool_.indices == PoolIndices::in_plane) attributes.emplace_back("axis", 2);
    if (outputs_.size() > 1) attributes.emplace_back("index_element_type", outputs_[1].dtype);
    return attributes;
  }

  /// ONNX counts through the whole tensor.
  Value indices(const Value& maxima) {
    if (!sketch_.is_onnx()) return Sketch::second_output(maxima, outputs_[1].dtype);
    Value found = Sketch::second_output(maxima, DType::int64);
    if (pool_.indices == PoolIndices::in_plane) {
      const auto plane = element_count(part_of(pool_.x, pool_.first_axis(), pool_.rank)).value_or(0);
      found = expander_.apply("FloorMod(x, y)", {found, {"plane", static_cast<double>(plane)}});
    }
    return sketch_.cast(found, outputs_[1].dtype);
  }

  Value finished(Value value) {
    const TensorType& output = outputs_[0];
    if (pool_.factor != 1) value = expander_.apply("Mul(x, y)", {value, {"factor", pool_.factor}});
    if (pool_.is_average && !is_float(output.dtype)) {
      // The cast truncates. No mean lies within the nudge of a tie, so the float's own error cannot decide
      // one.
      const auto taps = static_cast<double>(element_count(pool_.lists.kernel.values).value_or(1));
      const double nudge = (output.quantization ? 0.5 : 0) + 0.25 * pool_.factor / taps;
      value =
          expander_.apply("Add(x, Where(Less(x, 0), z, y))", {value, {"nudge", nudge}, {"-nudge", -nudge}});
    }
    if (output.quantization && meaning_.option<Activation>({}) != Activation::none) {
      const OutputRange range =
          Clamp(meaning_, scaled_context(sketch_.types()[0], output)).range(affine_of(output));
      value = expander_.apply("clip(x, y, z)",
                              {value, {"lower", 1.0 * range.lowest}, {"upper", 1.0 * range.highest}});
    }
    return sketch_.cast(value, output.dtype);
  }

  const Meaning& meaning_;
  TensorTypes outputs_;
  const Pooled& pool_;
  bool spelt_out_;
  Sketch sketch_;
  Expander expander_;
  DType working_;
};

/// A corner that holds if `test` does on some axis of the actual input.
inline Corner corner_of_windows(std::string text, const Meaning& meaning,
                                bool (*test)(const Pooled&, int axis)) {
  return {std::move(text),
          [&meaning, test](const Site& site) {
            const auto pool = Pooled::of(meaning, site.inputs[0].type());
            bool holds = false;
            for (int axis = 0; pool && !pool->is_global && axis < pool->rank; ++axis)
              holds = holds || test(*pool, axis);
            return holds;
          },
          true};
}

inline bool has_hollow_window(const Pooled& pool, int axis) {
  Window window = pool.window(axis);
  window.before = pool.sides(axis).before;
  for (std::int64_t index = 0; index < window_count(window, pool.sides(axis), pool.rounding); ++index) {
    if (size_of(taps_within(window, index)) == 0) return true;
  }
  return false;
}

inline bool has_no_room(const Pooled& pool, int axis) {
  return window_count(pool.window(axis), pool.sides(axis)) <= 0;
}

inline bool is_channels_last(const Meaning& meaning) {
  return meaning.option<WindowLayout>({}) == WindowLayout::channels_last;
}

/// With a batch, and with lengths if the recipe is built on them.
inline TensorTypes assumed_for_pool(const Request& request) {
  const Meaning& meaning = request.source.meaning();
  const auto geometry = PoolGeometryReader(meaning, request.types[0]).read();
  const int rank = !is_quantized_pool(meaning) && geometry && geometry->rank > 0 ? geometry->rank : 2;
  TensorTypes types = request.with_rank(rank + 2);
  const bool adapts = meaning.option<PoolWindows>({}) == PoolWindows::adaptive;
  const bool numbers_planes =
      meaning.option<PoolIndices>({}) == PoolIndices::in_plane && request.target.dialect == Dialect::onnx;
  const auto pool = Pooled::of(meaning, types[0]);
  const auto outputs = request.source.infer(types);
  if (!outputs || !(numbers_planes || (adapts && !pool))) return types;
  Shape& x = types[0].shape;
  const int first = is_channels_last(meaning) ? 1 : x.rank() - rank;
  for (int axis = first; axis < first + rank; ++axis) {
    const std::int64_t count = outputs->front().shape[axis];
    if (x[axis] == unknown_dim) x[axis] = adapts && count > 0 && count <= INT32_MAX ? 2 * count : 8;
  }
  return types;
}

inline Result<Candidates> plan_pool(const Request& request) {
  const Meaning& meaning = request.source.meaning();
  const TensorTypes types = assumed_for_pool(request);
  const auto outputs = request.source.infer(types);
  const auto pool = outputs ? Pooled::of(meaning, types[0]) : outputs.status();
  if (!pool) return pool.status();

  Candidates candidates;
  const DType dtype = types[0].dtype;
  const DType wider = bit_width(dtype) < 32 || dtype == DType::float32 ? DType::float32 : DType::float64;
  const DTypeSet workable = pool->is_average ? dtypes::floats : dtypes::all;
  for_each_dtype((set_of(dtype) | set_of(wider) | dtypes::float32) & workable, [&](DType working) {
    PoolSketcher(request, types, *pool, working, /*spelt_out=*/false).add_to(candidates);
    if (!pool->lists.is_same() || pool->has_lengths())
      PoolSketcher(request, types, *pool, working, /*spelt_out=*/true).add_to(candidates);
  });
  candidates.first_corners = {corner_of_windows("an input shorter than a window", meaning, has_no_room),
                              corner_of_windows("a window that holds no input", meaning, has_hollow_window)};
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE
