// The shapes of convolutions and matrix products, whatever their operands hold.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opsem/check/inputs/windows.hpp"
#include "opsem/op/families/conv/options.hpp"
#include "opsem/op/families/product/geometry.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

struct ProductShapes {
  Shape x;
  Shape weights;
  Shape result;          ///< of a matrix product, or of a backward convolution
  std::int64_t outputs;  ///< channels or columns
  std::int64_t terms;
  int weight_channel_axis = 0;
};

/// `a` and `b` are positions. A transposed operand has its last two dims swapped.
struct MatrixForm {
  std::size_t a;
  std::size_t b;
  bool transposes_a;
  bool transposes_b;
  bool has_batched_b;
};

inline Shape transposed_if(bool swaps, Shape shape) {
  if (swaps && shape.rank() > 1) std::swap(shape[shape.rank() - 2], shape[shape.rank() - 1]);
  return shape;
}

inline ProductShapes matrix_shapes(Draft& draft, const MatrixForm& form, std::int64_t least_columns = 1) {
  Random& random = draft.random;
  const auto any_length = [&](std::size_t odds) {
    return draft.rarely(odds) ? tail_length(draft) : random.between(1, 5);
  };
  Shape dims = {random.between(1, 4), any_length(3), std::max(any_length(8), least_columns)};
  if (draft.aim.may_be_empty) dims[random.small(0, 2)] = 0;
  Shape batch = any_shape(draft, draft.rarely(2) || draft.aim.attempt % 4 >= 2 ? random.pick({1, 1, 2}) : 0);
  const Shape pinned_a = transposed_if(form.transposes_a, draft.pinned_shape(form.a));
  const Shape pinned_b = transposed_if(form.transposes_b, draft.pinned_shape(form.b));
  const auto keep = [](std::int64_t& dim, const Shape& pinned, int from_end) {
    if (pinned.rank() >= from_end && pinned[pinned.rank() - from_end] >= 0)
      dim = pinned[pinned.rank() - from_end];
  };
  keep(dims[0], pinned_a, 2);
  keep(dims[1], pinned_a, 1);
  keep(dims[1], pinned_b, pinned_b.rank() == 1 ? 1 : 2);
  keep(dims[2], pinned_b, 1);
  for (const Shape& pinned : {pinned_a, pinned_b}) {
    if (pinned.is_static() && pinned.rank() > 2) batch = part_of(pinned, 0, pinned.rank() - 2);
  }
  const auto any_operand = [&](bool is_batched, const Shape& matrix) {
    if (draft.rarely(12)) return Shape{dims[1]};
    const Shape own = !is_batched || draft.rarely(5) ? Shape()
                      : draft.rarely(3)              ? with_some_ones(random, batch)
                                                     : batch;
    return joined(own, matrix);
  };
  const Shape a = any_operand(true, transposed_if(form.transposes_a, {dims[0], dims[1]}));
  const Shape b = any_operand(form.has_batched_b, transposed_if(form.transposes_b, {dims[1], dims[2]}));
  return {draft.shape(form.a, a),
          draft.shape(form.b, b),
          joined(batch, {dims[0], dims[2]}),
          dims[2],
          dims[1],
          form.transposes_b ? 0 : b.rank() - 1};
}

/// The order of a filter's dims: g for groups, o for outputs, i for a group's inputs, m for a group's
/// outputs, 1 for a dim of 1, and * for the taps.
inline std::string_view filter_order(const Meaning& meaning) {
  constexpr std::string_view orders[] = {"oi*", "gmi*", "*io", "*io", "*gm"};
  if (meaning.find(setting_of(ProductKind{}).aspect, {}) == nullptr)
    return orders[static_cast<std::size_t>(meaning.option<ConvWeights>({}))];
  const auto kind = meaning.option<ProductKind>({});
  return kind == ProductKind::convolution_nchw   ? "oi*"
         : kind == ProductKind::convolution_nhwc ? "o*i"
                                                 : "1*o";
}

/// Of the forward convolution.
class Filter {
 public:
  Filter(std::string_view order, const Shape& pinned) : order_(order), pinned_(pinned) {}

  /// Not above 0 unless the weights are pinned.
  int rank() const { return pinned_.rank() - static_cast<int>(order_.size()) + 1; }
  bool is_depthwise() const { return order_.find('i') == std::string_view::npos; }

  Shape pinned_taps() const {
    const Shape taps = part_of(pinned_, static_cast<int>(order_.find('*')), std::max(rank(), 0));
    return taps.is_static() ? taps : Shape();
  }

  std::optional<std::int64_t> pinned_dim(char letter) const {
    const std::size_t place = order_.find(letter);
    if (rank() < 1 || place == std::string_view::npos) return std::nullopt;
    const std::int64_t dim = pinned_[static_cast<int>(place) + (place > order_.find('*') ? rank() - 1 : 0)];
    return dim > 0 ? std::optional(dim) : std::nullopt;
  }

  Shape shape(const Shape& taps) const {
    Shape dims;
    for (const char letter : order_) {
      const std::int64_t dim = letter == 'g'   ? groups
                               : letter == 'i' ? inputs
                               : letter == 'm' ? outputs
                               : letter == 'o' ? groups * outputs
                                               : 1;
      dims = joined(dims, letter == '*' ? taps : Shape{dim});
    }
    return dims;
  }

  /// `channels` are x's, or not above 0 if they are open.
  void choose_channels(Draft& draft, std::int64_t channels, bool is_transposed, std::int64_t least_outputs) {
    Random& random = draft.random;
    constexpr std::string_view group_names = "group|groups";
    const bool is_grouped_freely =
        draft.declared(group_names) == nullptr && (order_[0] == 'g' || draft.rarely(5));
    groups =
        draft.integer(group_names).value_or(is_depthwise() || is_grouped_freely ? any_channels(draft) : 1);
    inputs = is_depthwise() ? 1 : pinned_dim('i').value_or(any_channels(draft));
    outputs = is_depthwise() ? random.between(1, 2) : std::max(any_channels(draft), least_outputs);
    if (draft.integer("depth_multiplier") > 0) outputs = *draft.integer("depth_multiplier");
    std::int64_t& on_x = is_transposed ? outputs : inputs;
    const bool follows_x =
        is_depthwise() || (pinned_dim('i') && !is_transposed && !draft.integer(group_names));
    if (channels > 0 && follows_x) groups = channels / on_x;
    if (channels <= 0 && order_[0] == '1' && pinned_dim('o')) groups = *pinned_dim('o') / outputs;
    groups = std::max<std::int64_t>(pinned_dim('g').value_or(groups), 1);
    if (const auto stated = draft.integer("num_output"))
      (is_transposed ? inputs : outputs) = *stated / groups;
    outputs = pinned_dim('m').value_or(pinned_dim('o') ? *pinned_dim('o') / groups : outputs);
    if (channels > 0) on_x = channels / groups;
    draft.set("depth_multiplier", outputs);  // XNNPACK declines TFLite's default, 0, which no model has
  }

  std::int64_t groups = 1;
  std::int64_t inputs = 1;   ///< of a group
  std::int64_t outputs = 1;  ///< likewise

 private:
  std::string_view order_;
  Shape pinned_;
};

/// Also settles the attributes of the windows.
inline ProductShapes convolution_shapes(Draft& draft, std::size_t x, std::size_t weights,
                                        std::int64_t least_outputs = 1) {
  const Meaning& meaning = draft.meaning;
  const std::string_view order = filter_order(meaning);
  const bool channels_lead = order != "o*i" && order != "1*o" && has_channels_first(draft);
  const bool is_transposed = meaning.option<ConvDirection>({}) == ConvDirection::transposed;
  const Shape& pinned = draft.pinned_shape(x);
  Filter filter(order, draft.pinned_shape(weights));
  const Setting* axes = meaning.find(vocabulary::conv_axes(1).aspect, {});
  const int rank =
      axes != nullptr ? static_cast<int>(axes->value) : std::max(filter.rank(), pinned.rank() - 2);
  WindowMaker windows(draft, rank, channels_lead);
  windows.choose(filter.pinned_taps(), /*needs_kernel=*/false);
  const int channel_axis = channels_lead ? pinned.rank() - windows.rank() - 1 : pinned.rank() - 1;
  filter.choose_channels(draft, channel_axis < 0 ? 0 : pinned[channel_axis], is_transposed, least_outputs);

  const std::int64_t batch = any_batch(draft);
  const std::int64_t inputs = filter.groups * filter.inputs;
  const std::int64_t outputs = filter.groups * filter.outputs;
  const bool is_backward = draft.position("input_sizes") != no_input;
  Shape lengths = is_backward ? windows.counts() : windows.lengths;
  if (is_transposed && !is_backward && !draft.rarely(3)) lengths = windows.drawn(1, 4);
  Shape image = windows.image(batch, is_transposed ? outputs : inputs, lengths);
  if (meaning.option<ConvBatch>({}) == ConvBatch::optional_axis && draft.rarely(8))
    image = part_of(image, 1, image.rank() - 1);
  if (meaning.option<ConvBatch>({}) == ConvBatch::before_axis && draft.integer("axis") >= 0)
    image = joined(ones(rank_for({*draft.integer("axis")}) - 1), part_of(image, 1, image.rank() - 1));
  image = draft.shape(x, image);

  if (draft.varies("output_padding")) {
    Integers extra;
    for (const std::int64_t stride : windows.strides) extra.push_back(draft.random.between(0, stride - 1));
    put_list(draft, "output_padding", extra);
  }
  if (wants_list(draft, "output_shape|output_size", draft.rarely(3))) {
    const Shape given = windows.spatial_part(image);
    Integers requested;
    for (int axis = 0; axis < windows.rank(); ++axis)
      requested.push_back((given[axis] - 1) * windows.strides[axis] + windows.spans[axis] +
                          draft.random.between(-1, 1));
    put_list(draft, "output_shape|output_size", requested);
  }
  const std::int64_t terms = bounded(filter.inputs) * bounded(element_count(windows.taps).value_or(1));
  return {image,
          draft.shape(weights, filter.shape(windows.taps)),
          windows.image(batch, inputs, windows.lengths),
          is_transposed ? inputs : outputs,
          terms,
          order[0] == '1' ? windows.rank() + 1 : 0};
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE
