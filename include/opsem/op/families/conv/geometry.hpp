// The types and shapes of an unquantized convolution, as far as they are known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/conv/windows.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Where each operand stands among the inputs.
struct ConvOperands {
  static constexpr int absent = -1;

  int x = 0;
  int weights = 1;
  int bias = absent;
  int lengths = absent;  ///< the requested output shape
};

/// Any count may be unknown_dim.
struct ConvGeometry {
  Context context;
  Shape batch;
  std::int64_t groups = 1;
  std::int64_t inputs = unknown_dim;   ///< channels, of a group
  std::int64_t outputs = unknown_dim;  ///< likewise
  ConvAxes axes;
  Shape output = Shape::unranked();
};

/// Of dims that may be unknown. It is unknown too if it overflows.
inline std::int64_t product_of_dims(const Shape& dims) { return element_count(dims).value_or(unknown_dim); }

/// Refuses what most frameworks refuse. The declaration's gates come first, so they can say otherwise.
class ConvReader {
 public:
  ConvReader(const Meaning& meaning, Span<TensorType> inputs, ConvOperands at)
      : meaning_(meaning),
        x_(operand(inputs, at.x)),
        weights_(operand(inputs, at.weights)),
        bias_(operand(inputs, at.bias)),
        lengths_(operand(inputs, at.lengths)),
        layout_(meaning.option<ConvWeights>({})),
        is_transposed_(meaning.option<ConvDirection>({}) == ConvDirection::transposed),
        channels_lead_(meaning.option<WindowLayout>({}) == WindowLayout::channels_first) {}

  Result<ConvGeometry> read(Situation situation) {
    found_.context = {x_.dtype, x_.dtype, situation};
    const Status shapes = read_shapes();
    const Status types = check_types();
    const Status status = meaning_.check_gates(found_.context).and_also(types).and_also(shapes);
    if (!status) return status;
    return found_;
  }

 private:
  static TensorType operand(Span<TensorType> inputs, int index) {
    return index == ConvOperands::absent ? TensorType() : inputs[static_cast<std::size_t>(index)];
  }

  void note(bool holds, ConvFact fact) { found_.context.situation.note(holds, fact); }

  const AttributeValue* attribute_in(Setting (*word)(std::string_view)) const {
    const Setting* name = meaning_.find(word({}).aspect, found_.context);
    return name != nullptr ? meaning_.attribute(name->text) : nullptr;
  }

  Status check_types() {
    const bool bias_differs = !bias_.omitted() && bias_.dtype != x_.dtype;
    found_.context.situation |= bias_.omitted() ? Situation::no_bias : Situation::has_bias;
    note(weights_.dtype != x_.dtype, ConvFact::other_weight_type);
    note(weights_.dtype == DType::float16, ConvFact::half_weights);
    note(bias_differs, ConvFact::other_bias_type);
    Status status = check_type(x_.dtype, meaning_.types(vocabulary::accepts, found_.context), "the input");
    if (status) status = check_type(weights_.dtype, set_of(x_.dtype), "the weights");
    if (status && bias_differs) status = check_type(bias_.dtype, set_of(x_.dtype), "the bias");
    if (!status || lengths_.omitted()) return status;
    return check_type(lengths_.dtype, gives_forward_input() ? dtypes::int32 : dtypes::integers, "the shape");
  }

  bool gives_forward_input() const {
    return meaning_.option<TransposedRequest>({}) == TransposedRequest::is_forward_input;
  }

  Status read_shapes() {
    if (const Status status = find_ranks(); !status || rank_ < 0) return status;
    note(rank_ == 0, ConvFact::no_spatial_axes);
    note(rank_ == 2, ConvFact::two_spatial_axes);
    note(rank_ > 3, ConvFact::over_three_spatial_axes);
    const Shape x = x_.shape.has_rank() ? x_.shape : unknown_dims(batch_rank_ + 1 + rank_);
    found_.batch = part_of(x, 0, batch_rank_);
    found_.axes.input = part_of(x, batch_rank_ + (channels_lead_ ? 1 : 0), rank_);
    const std::int64_t images = product_of_dims(found_.batch);
    note(images == 0, ConvFact::no_images);
    note(images > 0, ConvFact::some_images);
    note(images > 0 && product_of_dims(found_.axes.input) == 0, ConvFact::empty_input_axis);

    Status status = read_request();
    if (status) status = read_channels(x[channels_lead_ ? batch_rank_ : x.rank() - 1]);
    if (status) status = ConvWindowReader(meaning_, found_.context, found_.axes).read();
    if (status) status = check_bias();
    if (status) note_sizes(images);
    const bool is_batch_open = !x_.shape.has_rank() && meaning_.option<ConvBatch>({}) != ConvBatch::one_axis;
    if (!status || is_batch_open) return status;
    found_.output = found_.batch;
    if (channels_lead_) found_.output.push_back(output_channels_);
    for (const std::int64_t length : found_.axes.output) found_.output.push_back(length);
    if (!channels_lead_) found_.output.push_back(output_channels_);
    return {};
  }

  /// The sizes at which a framework turns to another kernel.
  void note_sizes(std::int64_t images) {
    const Shape& taps = found_.axes.taps;
    const std::int64_t elements = product_of_dims(x_.shape);
    const bool has_small_kernel =
        rank_ < 2 || (taps.is_static() && (taps[rank_ - 1] < 4 || taps[rank_ - 2] < 4));
    note(found_.groups == 1 && images == 1 && elements >= 0 && elements <= 20480 && has_small_kernel,
         ConvFact::small_single_image);
    note(found_.inputs == 1 && product_of_dims(taps) == 1 && found_.outputs > 1 &&
             product_of_dims(found_.axes.output) > 1,
         ConvFact::outer_product);
    note(found_.groups == 1 && (found_.inputs > 1 || found_.outputs > 1),
         ConvFact::one_group_of_several_channels);
  }

  int weight_axes() const { return layout_ == ConvWeights::groups_first ? 3 : 2; }

  /// Leaves `rank_` negative if nothing gives it.
  Status find_ranks() {
    const Shape& x = x_.shape;
    const Shape& weights = weights_.shape;
    const auto batch = meaning_.option<ConvBatch>({});
    if (const Setting* fixed = meaning_.find(vocabulary::conv_axes(1).aspect, {}))
      rank_ = static_cast<int>(fixed->value);
    if (x.has_rank()) {
      if (batch == ConvBatch::optional_axis && x.rank() == rank_ + 1) batch_rank_ = 0;
      if (batch == ConvBatch::before_axis) {
        const auto axis = resolve_axis(meaning_.integer("axis", 1), x);
        if (!axis) return axis.status();
        batch_rank_ = *axis;
      }
      const int spatial = x.rank() - batch_rank_ - 1;
      if (rank_ >= 0 && spatial != rank_)
        return refused(Refusal::shape, "the input must have rank ", rank_ + 2, ", and is ", x);
      if (spatial < 0) return refused(Refusal::shape, "the input ", x, " lacks a batch or channels");
      rank_ = spatial;
    }
    if (!weights.has_rank()) return {};
    if (rank_ < 0) rank_ = weights.rank() > weight_axes() ? weights.rank() - weight_axes() : 0;
    if (weights.rank() == rank_ + weight_axes()) return {};
    return refused(Refusal::shape, "the weights must have rank ", rank_ + weight_axes(), ", and are ",
                   weights);
  }

  /// The output's lengths, from an attribute or an input.
  Status read_request() {
    const AttributeValue* const listed = attribute_in(vocabulary::conv_lengths_from);
    Vector<std::int64_t> values;
    if (listed != nullptr) {
      for (const std::int64_t value : listed->integers()) values.push_back(value);
      if (!listed->is_list() && meaning_.option<WindowListForm>({}) == WindowListForm::number_or_per_axis)
        values.resize(static_cast<std::size_t>(rank_), listed->integers()[0]);
      return values.empty() ? Status() : take_request(values, Refusal::attribute);
    }
    if (lengths_.omitted()) return {};
    if (lengths_.shape.has_rank() && lengths_.shape.rank() != 1)
      return refused(Refusal::shape, "the requested shape must be a vector, and is ", lengths_.shape);
    found_.axes.requested = unknown_dims(rank_);
    requested_channels_ = unknown_dim;
    const auto constant = constant_values<std::int64_t>(lengths_);
    return constant ? take_request(*constant, Refusal::shape) : Status();
  }

  Status take_request(Span<std::int64_t> values, Refusal refusal) {
    const Shape dims = Shape::of(values);
    const bool is_whole = dims.rank() == rank_ + 2;
    note(is_whole, ConvFact::whole_shape_requested);
    if (dims.too_deep() || (dims.rank() != rank_ && !is_whole))
      return refused(refusal, "the requested shape needs ", rank_, " entries, and has ", values.size());
    found_.axes.requested = part_of(dims, !is_whole ? 0 : channels_lead_ ? 2 : 1, rank_);
    for (const std::int64_t dim : gives_forward_input() ? dims : found_.axes.requested) {
      note(dim < 0, ConvFact::negative_length_requested);
      if (dim < 0) return refused(refusal, "the requested shape has the negative entry ", dim);
      if (dim >> 61 != 0) return refused(Refusal::shape, "a length of ", dim, " is too large to address");
    }
    requested_channels_.reset();
    if (!is_whole || !gives_forward_input()) return {};
    requested_channels_ = dims[channels_lead_ ? 1 : rank_ + 1];
    if (!unify_dims(dims[0], found_.batch[0]))
      return refused(Refusal::shape, "a batch of ", dims[0], " is requested from one of ", found_.batch[0]);
    found_.batch[0] = dims[0];
    return {};
  }

  /// The channels of the forward convolution.
  struct Filter {
    std::int64_t groups;
    std::int64_t group_inputs;
    std::int64_t outputs;
  };

  Result<Filter> read_filter(std::optional<std::int64_t> forward_inputs) {
    const Shape weights = weights_.shape.has_rank() ? weights_.shape : unknown_dims(rank_ + weight_axes());
    const bool taps_lead = layout_ != ConvWeights::outputs_first && layout_ != ConvWeights::groups_first;
    found_.axes.taps = part_of(weights, taps_lead ? 0 : weight_axes(), rank_);
    const Shape dims = part_of(weights, taps_lead ? rank_ : 0, weight_axes());
    const AttributeValue* const groups = attribute_in(vocabulary::conv_groups_from);
    switch (layout_) {
      case ConvWeights::outputs_first:
        return Filter{groups != nullptr ? groups->integers()[0] : 1, dims[1], dims[0]};
      case ConvWeights::groups_first: return Filter{dims[0], dims[2], product_of_dims({dims[0], dims[1]})};
      case ConvWeights::taps_first: return Filter{1, dims[0], dims[1]};
      case ConvWeights::depthwise: {
        const std::int64_t inputs = dims[0] == unknown_dim ? *forward_inputs : dims[0];
        return inputs == 0 ? Filter{1, 0, 0} : Filter{inputs, 1, product_of_dims({inputs, dims[1]})};
      }
      case ConvWeights::taps_first_grouped: break;
    }
    if (dims[0] == 0) return refused(Refusal::shape, "the weights ", weights, " have no input channels");
    const std::int64_t inputs = forward_inputs.value_or(dims[0]);
    if (inputs == unknown_dim || dims[0] == unknown_dim) return Filter{unknown_dim, dims[0], dims[1]};
    return Filter{inputs > dims[0] ? inputs / dims[0] : 1, dims[0], dims[1]};
  }

  Status read_channels(std::int64_t channels) {
    const std::optional<std::int64_t> forward_inputs = is_transposed_ ? requested_channels_ : channels;
    const auto filter = read_filter(forward_inputs);
    if (!filter) return filter.status();
    const auto [groups, group_inputs, outputs] = *filter;
    const bool lacks_groups = groups < 1 && (groups != unknown_dim || layout_ == ConvWeights::outputs_first);
    note(lacks_groups, ConvFact::groups_below_one);
    if (lacks_groups) return refused(Refusal::attribute, "there must be a group, and there are ", groups);
    const std::int64_t inputs = product_of_dims({groups, group_inputs});
    if (inputs == unknown_dim && groups > 0 && group_inputs > 0)
      return refused(Refusal::shape, groups, " groups of ", group_inputs,
                     " channels are too many to address");
    const auto all_inputs = unify_dims(inputs, forward_inputs.value_or(unknown_dim));
    const auto all_outputs = unify_dims(outputs, is_transposed_ ? channels : unknown_dim);
    if (!all_inputs || !all_outputs) {
      return refused(Refusal::shape, "the weights ", weights_.shape, " in ", groups,
                     " group(s) do not go with ", all_inputs ? channels : *forward_inputs, " channels");
    }
    const auto a_group = [count = groups](std::int64_t all) {
      return all < 0 || count < 0 ? unknown_dim : all / count;
    };
    for (const std::int64_t all : {*all_inputs, *all_outputs}) {
      if (all > 0 && groups > 0 && all % groups != 0)
        return refused(Refusal::shape, all, " channels do not divide into ", groups, " groups");
    }
    found_.groups = groups;
    found_.inputs = group_inputs == unknown_dim ? a_group(*all_inputs) : group_inputs;
    found_.outputs = a_group(*all_outputs);
    if (is_transposed_) std::swap(found_.inputs, found_.outputs);
    output_channels_ = is_transposed_ ? *all_inputs : *all_outputs;
    note(channels == 0, ConvFact::no_input_channels);
    note(output_channels_ == 0, ConvFact::no_output_channels);
    note(output_channels_ == 1, ConvFact::one_output_channel);
    const AttributeValue* const stated = attribute_in(vocabulary::conv_outputs_from);
    return stated != nullptr ? match_outputs(stated->integers()[0], "the attributes give ") : Status();
  }

  Status match_outputs(std::int64_t count, std::string_view source) {
    if (count < 0 || !unify_dims(count, output_channels_))
      return refused(Refusal::shape, source, count, " output channels, and the weights ", output_channels_);
    output_channels_ = count;
    return {};
  }

  Status check_bias() {
    const Shape& bias = bias_.shape;
    if (bias_.omitted() || !bias.has_rank()) return {};
    const auto form = meaning_.option<ConvBias>(found_.context);
    const std::int64_t count = product_of_dims(bias);
    note(bias.rank() > 1, ConvFact::bias_above_rank_one);
    note(count != unknown_dim && count < output_channels_, ConvFact::short_bias);
    const bool may_stretch = form == ConvBias::or_one_for_all && bias.rank() <= 1 && count == 1;
    if (form == ConvBias::first_elements || may_stretch) return {};
    Status status =
        bias.rank() == 1 ? Status() : refused(Refusal::shape, "the bias must be a vector, and is ", bias);
    if (status && count != unknown_dim) status = match_outputs(count, "the bias has ");
    note(!status, ConvFact::bias_misfits);
    return status;
  }

  const Meaning& meaning_;
  TensorType x_;
  TensorType weights_;
  TensorType bias_;
  TensorType lengths_;
  ConvWeights layout_;
  bool is_transposed_;
  bool channels_lead_;
  int rank_ = -1;  ///< of the spatial axes
  int batch_rank_ = 1;
  std::optional<std::int64_t> requested_channels_;
  std::int64_t output_channels_ = unknown_dim;
  ConvGeometry found_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
