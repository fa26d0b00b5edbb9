// From a pool's attributes and its input's shape to its windows, its output's shape, and the facts of both.
#pragma once

#include <cstdint>
#include <numeric>

#include "opsem/op/families/pooling/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct PoolGeometry {
  Context context;
  Shape output = Shape::unranked();
  int rank = 0;                      ///< of the spatial axes
  PoolShape shape;                   ///< only if the input's shape is static
  std::int64_t taps = unknown_dim;   ///< of a window, at most
  std::int64_t reads = unknown_dim;  ///< of all windows together, padding included

  /// The axes that the windows lie over. Those before are planes, and those after channels.
  int first_pooled = 0;
  int end_pooled = 0;
  bool has_axis_windows = false;  ///< `shape.axes` ends with one for each of those axes
};

class PoolGeometryReader {
 public:
  PoolGeometryReader(const Meaning& meaning, const TensorType& input)
      : meaning_(meaning), x_(input.shape), kind_(meaning.option<PoolWindows>({input.dtype, input.dtype})) {
    geometry_.context = {input.dtype, input.dtype};
  }

  Result<PoolGeometry> read() {
    if (const Status status = read_rank(); !status || geometry_.rank < 0)
      return {PoolGeometry(geometry_), status};
    Status status = read_lists();
    if (status) status = meaning_.check_gates(geometry_.context);
    if (status) status = place_axes();
    if (status && geometry_.output.has_rank()) {
      status = kind_ == PoolWindows::global     ? cover()
               : kind_ == PoolWindows::adaptive ? adapt()
               : lists_.kernel.channel != 1     ? slide_over_channels()
                                                : slide();
    }
    return {PoolGeometry(geometry_), status};
  }

 private:
  template <class Enum>
  Enum option() const {
    return meaning_.option<Enum>(geometry_.context);
  }
  void note(bool holds, PoolFact fact) { geometry_.context.situation.note(holds, fact); }
  int rank() const { return geometry_.rank; }
  std::int64_t length(int axis) const { return x_[first_ + axis]; }
  PoolAxis& pool_axis(int axis) { return geometry_.shape.axes[spatial_axes - rank() + axis]; }

  /// Leaves it negative if nothing tells.
  Status read_rank() {
    geometry_.rank = static_cast<int>(option<PoolAxes>());
    if (rank() > 0) return {};
    if (x_.has_rank()) {
      geometry_.rank = x_.rank() - 2;
      return rank() >= 0 ? Status()
                         : refused(Refusal::shape, "the input ", x_, " needs a batch and channels");
    }
    const Setting* kernel = meaning_.find(vocabulary::kernel_from({}).aspect, geometry_.context);
    const AttributeValue* sizes = kernel != nullptr ? meaning_.attribute(kernel->text) : nullptr;
    const bool tells = sizes != nullptr && sizes->integers().size() <= max_rank - 2;
    geometry_.rank = tells ? static_cast<int>(sizes->integers().size()) : -1;
    return {};
  }

  Status read_lists() {
    const WindowListReader reader(meaning_, geometry_.context, rank());
    const auto lists = reader.read();
    if (!lists) return lists.status();
    lists_ = *lists;
    const auto& [kernel, strides, dilations, before, after, padding, negative_same, layout] = lists_;
    note(!strides.is_given, PoolFact::no_strides);
    if (!strides.is_given && option<PoolDefaultStride>() == PoolDefaultStride::kernel)
      lists_.strides = kernel;
    note(true, kernel.is_given ? PoolFact::has_kernel : PoolFact::no_kernel);
    note(!dilations.is_given, PoolFact::no_dilations);
    note(before.is_given || after.is_given, PoolFact::pads_listed);
    note(kernel.batch != 1 || strides.batch != 1, PoolFact::batch_window);
    note(kernel.channel != 1, PoolFact::channel_window);
    note(kernel.channel >= 4, PoolFact::four_channel_taps);
    note(kernel.channel >= 8, PoolFact::eight_channel_taps);
    note(strides.channel != 1, PoolFact::channel_stride);
    note((before.batch | before.channel | after.batch | after.channel) != 0, PoolFact::other_axis_padded);
    note(rank() > spatial_axes, PoolFact::over_three_axes);
    note(rank() == 0, PoolFact::no_spatial_axis);
    for (int axis = 0; axis < rank(); ++axis) {
      const std::int64_t larger = before[axis] > after[axis] ? before[axis] : after[axis];
      note(kernel[axis] < 1, PoolFact::kernel_below_one);
      note(strides[axis] == 0, PoolFact::zero_stride);
      note(strides[axis] < 0, PoolFact::negative_stride);
      note(strides[axis] != 1, PoolFact::strided);
      note(dilations[axis] == 0, PoolFact::zero_dilation);
      note(dilations[axis] < 0, PoolFact::negative_dilation);
      note(dilations[axis] > 1, PoolFact::dilated);
      note(before[axis] < 0 || after[axis] < 0, PoolFact::negative_padding);
      note(before[axis] != after[axis], PoolFact::uneven_padding);
      note(larger > kernel[axis] / 2, PoolFact::padding_over_half_kernel);
      note(larger >= kernel[axis], PoolFact::padding_reaches_kernel);
      note(padding == WindowPadding::listed && (before[axis] != 0 || after[axis] != 0), PoolFact::padded);
    }
    if (kind_ != PoolWindows::adaptive) return {};
    if (const Status status = reader.read("output_size", 1, counts_); !status) return status;
    note(true, counts_.has_other_than(1) ? PoolFact::several_outputs : PoolFact::one_output);
    note(counts_.has_below(0), PoolFact::negative_output_size);
    return counts_.is_given ? Status() : refused(Refusal::attribute, "output_size is empty");
  }

  /// Finds the spatial axes among the input's.
  Status place_axes() {
    const auto batch = option<PoolBatch>();
    if (!x_.has_rank() && batch != PoolBatch::required) return {};
    if (!x_.has_rank()) x_ = unknown_dims(rank() + 2);
    const int others = x_.rank() - rank();
    if (others > 2 ? batch != PoolBatch::any_axes : others < 2 - static_cast<int>(batch)) {
      return refused(Refusal::shape, "the input ", x_, " does not have ", rank(),
                     " spatial axes, channels and ",
                     batch == PoolBatch::required ? "a batch" : "perhaps a batch");
    }
    const bool channels_lead = lists_.layout == WindowLayout::channels_first;
    first_ = channels_lead ? others : 1;
    geometry_.output = x_;
    geometry_.first_pooled = first_;
    geometry_.end_pooled = first_ + rank();
    geometry_.shape.planes = element_count(part_of(x_, 0, first_)).value_or(0);
    geometry_.shape.channels = channels_lead ? 1 : x_[x_.rank() - 1];
    const auto plane_size = element_count(part_of(x_, first_, x_.rank() - first_));
    geometry_.shape.plane_size = plane_size.value_or(0);
    const bool has_no_channels = others > 0 && x_[channels_lead ? first_ - 1 : x_.rank() - 1] == 0;
    note(others == 2, PoolFact::batched);
    note(others == 2 && x_[0] == 0, PoolFact::no_batch);
    note(has_no_channels, PoolFact::no_channels);
    note(element_count(part_of(x_, first_, rank())) == 0, PoolFact::no_positions);
    note(others == 2 && x_[0] > 0 && (has_no_channels || plane_size == 0), PoolFact::empty_image);
    return meaning_.check_gates(geometry_.context);
  }

  void count_reads() {
    const auto outputs = element_count(geometry_.output);
    if (outputs == 0 || (outputs && geometry_.taps != unknown_dim))
      geometry_.reads = outputs == 0 ? 0 : checked_product(*outputs, geometry_.taps).value_or(unknown_dim);
  }

  Status cover() {
    geometry_.taps = element_count(part_of(x_, first_, rank())).value_or(unknown_dim);
    geometry_.shape.axes[spatial_axes - 1].window = {geometry_.taps, geometry_.taps};
    for (int axis = 0; axis < rank(); ++axis) geometry_.output[first_ + axis] = 1;
    note(true, PoolFact::whole_plane);
    count_reads();
    return meaning_.check_gates(geometry_.context);
  }

  Status adapt() {
    geometry_.has_axis_windows = true;
    Shape longest;
    Shape reads = x_;
    for (int axis = 0; axis < rank(); ++axis) {
      const std::int64_t input = length(axis);
      const std::int64_t count = geometry_.output[first_ + axis] = counts_[axis];
      if (const Status status = check_window_limit(input); !status) return status;
      longest.push_back(count == 0 ? 0 : unknown_dim);
      if (count == 0) reads[first_ + axis] = 0;
      if (count == 0 || input == unknown_dim) continue;
      const std::int64_t common = std::gcd(input, count);
      reads[first_ + axis] = input + count - common;
      longest[axis] = steps_to_cover(input + count - common, count);  // Lengths differ by at most 1.
      pool_axis(axis).window = {input, longest[axis], input > count ? input / count : 1, 1, 0, count};
      pool_axis(axis).is_adaptive = input == 0 || common != count;
    }
    geometry_.taps = element_count(longest).value_or(unknown_dim);
    geometry_.reads = element_count(reads).value_or(unknown_dim);
    return {};
  }

  /// TensorFlow's depthwise maximum.
  Status slide_over_channels() {
    const std::int64_t taps = lists_.kernel.channel;
    const std::int64_t channels = x_[x_.rank() - 1];
    if (taps < 1 || taps != lists_.strides.channel || lists_.kernel.has_other_than(1)) {
      return refused(
          Refusal::attribute,
          "a window over channels needs a stride of its own size, and no other kernel size above 1");
    }
    if (channels != unknown_dim && channels % taps != 0)
      return refused(Refusal::attribute, "a window of ", taps, " does not divide ", channels, " channels");
    const std::int64_t count = channels == unknown_dim ? unknown_dim : channels / taps;
    geometry_.output[x_.rank() - 1] = count;
    geometry_.shape = {element_count(part_of(x_, 0, x_.rank() - 1)).value_or(0), 1, channels, {}};
    geometry_.shape.axes[spatial_axes - 1].window = {channels, taps, taps, 1, 0, count};
    geometry_.taps = taps;
    geometry_.first_pooled = x_.rank() - 1;
    geometry_.end_pooled = x_.rank();
    count_reads();
    return {};
  }

  Status slide() {
    geometry_.has_axis_windows = true;
    if (rank() > spatial_axes) return unsupported("opsem has windows over at most ", spatial_axes, " axes");
    if (lists_.kernel.has_below(1) || lists_.strides.has_below(1) || lists_.dilations.has_below(1))
      return unsupported("opsem needs a positive kernel, stride and dilation");
    geometry_.taps = element_count(lists_.kernel.values).value_or(unknown_dim);
    if (geometry_.taps == unknown_dim)
      return unsupported("the kernel ", lists_.kernel.values, " has too many taps");
    std::int64_t pads[2 * spatial_axes] = {};
    for (int axis = 0; axis < rank(); ++axis) {
      if (const Status status = check_window_limit(length(axis)); !status) return status;
      const AxisPadding padding = pad(axis);
      pads[axis] = pool_axis(axis).window.before = padding.before;
      pads[rank() + axis] = pool_axis(axis).after = padding.after;
    }
    note_kernel_path();
    Status status;
    for (int axis = 0; axis < rank(); ++axis) {
      status = status.and_also(count(axis));
      PoolAxis& placed = pool_axis(axis);
      placed.divisor = option<AverageDivisor>();
      if (const auto end = option<PoolEndPadding>(); end != PoolEndPadding::as_given) {
        placed.after = pads[end == PoolEndPadding::as_at_start ? axis : 2 * axis + 1];
        placed.unread = placed.after < 0 ? -placed.after : 0;
      }
    }
    count_reads();
    return meaning_.check_gates(geometry_.context).and_also(status);
  }

  /// Also sets the axis's window, but for its place and count.
  AxisPadding pad(int axis) {
    const Window window = pool_axis(axis).window = lists_.window(axis, length(axis), lists_.kernel[axis]);
    if (window.input == unknown_dim && lists_.is_same()) return {};
    Window padded_for = window;
    if (option<PoolSameSpan>() == PoolSameSpan::undilated) padded_for.dilation = 1;
    AxisPadding padding = lists_.sides(axis, padded_for);
    if (lists_.is_same() && lists_.negative_same == NegativeSamePadding::is_none && padding.after < 0)
      padding = {};
    note(padding.before != 0 || padding.after != 0, PoolFact::padded);
    note(padding.before >= span_of(window) || padding.after >= span_of(window),
         PoolFact::padding_reaches_span);
    if (window.input == unknown_dim) return padding;
    note(window.taps > window.input, PoolFact::kernel_exceeds_input);
    note(span_of(window) > window.input + padding.before + padding.after,
         PoolFact::span_exceeds_padded_input);
    return padding;
  }

  Status count(int axis) {
    Window& window = pool_axis(axis).window;
    if (window.input == unknown_dim) return {};
    const AxisPadding padding = {window.before, pool_axis(axis).after};
    window.count = window_count(window, padding, option<WindowRounding>());
    geometry_.output[first_ + axis] = window.count > 0 ? window.count : 0;
    note(window.count <= 0, PoolFact::no_window);
    if (window.count >= 0) return {};
    return refused(Refusal::shape, "spatial axis ", axis, ": a window of ", span_of(window),
                   " does not fit the padded input of ", window.input + padding.before + padding.after);
  }

  /// The shapes for which ONNX Runtime has vector kernels.
  void note_kernel_path() {
    bool is_whole = true;
    for (const PoolAxis& axis : geometry_.shape.axes) {
      const Window& window = axis.window;
      is_whole =
          is_whole && window.taps == window.input && window.stride == 1 && (window.before | axis.after) == 0;
    }
    const PoolAxis& width = geometry_.shape.axes[spatial_axes - 1];
    note(is_whole, PoolFact::whole_plane);
    note(!is_whole && rank() > 1 && lists_.kernel.has_only_below(33) && width.window.stride <= 2 &&
             width.window.before + width.window.input + width.after <= 2041,
         rank() == 2 ? PoolFact::small_image_window : PoolFact::small_volume_window);
  }

  const Meaning& meaning_;
  Shape x_;
  PoolWindows kind_;
  WindowLists lists_;
  WindowList counts_;  ///< of adaptive windows
  int first_ = 0;      ///< the first spatial axis
  PoolGeometry geometry_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
