// The local forms of convolutions and matrix products, whatever their element types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/op/local_form.hpp"
#include "opsem/rules/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Where the axes of a convolution's input and output lie, and how its channels are grouped.
struct ConvolutionTiles {
  /// Without the weights and whatever else has a value for each output channel.
  LocalForm form(std::size_t x, Span<Window> windows) const {
    LocalForm form;
    for (int axis = 0; axis < batch_axes; ++axis) form.slide(x, axis, axis);
    int axis = first_spatial_axis();
    for (const Window& window : windows) {
      form.slide(x, axis, axis, window);
      ++axis;
    }
    if (groups > 1) {
      form.follow(x, channel_axis, channel_axis, group_inputs, group_outputs);
      form.cut_at_multiples(channel_axis, group_outputs);
    }
    form.deal_out(x, form.lane_axis = channel_axis);
    return form;
  }

  /// Changes the whole call's windows and channels to the tile's.
  void narrow(const OperatorTile& tile, Window* windows, int count) {
    for (int axis = 0; axis < count; ++axis)
      windows[axis] = tile_window(windows[axis], tile.along(first_spatial_axis() + axis));
    const std::int64_t outputs = size_of(tile.along(channel_axis));
    if (groups == 1) group_outputs = outputs;
    groups = outputs / group_outputs;
  }

  int first_spatial_axis() const { return channel_axis == batch_axes ? batch_axes + 1 : batch_axes; }

  int batch_axes;
  int channel_axis;
  std::int64_t groups;
  std::int64_t group_inputs;
  std::int64_t group_outputs;
};

/// For an input with one value, or one for each position along `output_axis` in row-major order.
inline void follow_list(LocalForm& form, std::size_t input, const Shape& list, const Shape& output,
                        int output_axis) {
  const auto count = element_count(list);
  if (count == 1) return;
  for (int axis = 0; axis < list.rank(); ++axis) {
    if (list[axis] == count && count == output[output_axis]) return form.follow(input, axis, output_axis);
  }
  form.keep_whole(output_axis);
}

/// Where the axes of a product in NumPy's manner lie in its output.
class MatMulTiles {
 public:
  MatMulTiles(const Shape& a, const Shape& b, MatMulTransposes transposes = {})
      : transposes_(transposes),
        product_(matmul_shape(a, b, transposes)),
        rows_(a.rank() > 1 ? product_.batches.shape.rank() : -1),
        columns_(b.rank() > 1 ? product_.shape.rank() - 1 : -1) {}

  const MatMulShape& product() const { return product_; }

  /// The rows lie across the lanes, and so do the terms of the second factor.
  LocalForm form(Span<TensorType> inputs, std::size_t a, std::size_t b) const {
    LocalForm form;
    follow_first(form, a, inputs[a].shape);
    for (LocalForm::Link& link : form.links) link.slides = true;
    follow_second(form, b, inputs[b].shape);
    form.lane_axis = rows_;
    form.channel_axis = columns_;
    if (columns_ >= 0) form.deal_out(b, inputs[b].shape.rank() - (transposes_.b ? 1 : 2));
    return form;
  }

  /// For the first factor, or an input of its shape but for one term.
  void follow_first(LocalForm& form, std::size_t input, const Shape& shape) const {
    follow_matrices(form, input, shape, transposes_.a ? 1 : 2, rows_);
  }
  void follow_second(LocalForm& form, std::size_t input, const Shape& shape) const {
    follow_matrices(form, input, shape, transposes_.b ? 2 : 1, columns_);
  }

 private:
  void follow_matrices(LocalForm& form, std::size_t input, const Shape& shape, int from_end,
                       int output_axis) const {
    if (output_axis < 0 || shape.rank() == 0 || element_count(shape) == 1) return;
    if (shape.rank() == 1) return form.follow(input, 0, output_axis);
    const Shape& batches = product_.batches.shape;
    form.stretch(input, part_of(shape, 0, shape.rank() - 2), batches, batches.rank() + 2 - shape.rank());
    form.follow(input, shape.rank() - from_end, output_axis);
  }

  MatMulTransposes transposes_;
  MatMulShape product_;
  int rows_;  ///< the output's axis, or -1 for a vector
  int columns_;
};

}  // namespace detail
OPSEM_END_NAMESPACE
