// A quantized convolution or matrix product on tiles.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/product/forms.hpp"
#include "opsem/op/families/product/geometry.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The first input is x. It borrows all that it is given.
class ProductTiles {
 public:
  ProductTiles(const Meaning& meaning, const Context& context, const ProductGeometry& geometry,
               Span<TensorType> inputs, std::size_t weights)
      : meaning_(meaning),
        context_(context),
        whole_(geometry),
        inputs_(inputs),
        weights_(weights),
        kind_(meaning.option<ProductKind>(context)) {}

  /// Of x and the weights alone.
  LocalForm form() const {
    if (kind_ == ProductKind::matmul) return matmul().form(inputs_, 0, weights_);
    const int rank = whole_.output.rank();
    LocalForm form;
    if (is_convolution()) {
      form =
          convolution().form(0, {whole_.shape.windows + first_window(), static_cast<std::size_t>(rank - 2)});
    } else {
      // Rows that are flattened from several axes, or cut from a longer one, are no box of x.
      const Shape& x = inputs_[0].shape;
      const bool has_rows = x.rank() >= rank &&
                            part_of(x, 0, rank - 1) == part_of(whole_.output, 0, rank - 1) &&
                            element_count(part_of(x, rank - 1, x.rank() - rank + 1)) == whole_.terms;
      for (int axis = 0; has_rows && axis < rank - 1; ++axis) form.slide(0, axis, axis);
      form.lane_axis = rank - 2;
      form.channel_axis = rank - 1;
    }
    form.follow(weights_, whole_.weight_channel_axis, whole_.channel_axis());
    return form;
  }

  /// For a scale or a zero point of the weights.
  void follow_columns(LocalForm& form, std::size_t input) const {
    if (input >= inputs_.size()) return;
    const Shape& shape = inputs_[input].shape;
    kind_ == ProductKind::matmul ? matmul().follow_second(form, input, shape)
                                 : follow_list(form, input, shape, whole_.output, whole_.channel_axis());
  }

  /// For a scale or a zero point of x.
  void follow_rows(LocalForm& form, std::size_t input) const {
    if (input < inputs_.size() && kind_ == ProductKind::matmul)
      matmul().follow_first(form, input, inputs_[input].shape);
  }

  void follow_bias(LocalForm& form, std::size_t input) const {
    if (input >= inputs_.size()) return;
    const Shape& shape = inputs_[input].shape;
    if (element_count(shape) == 1) return;
    if (!includes(context_.situation, Situation::bias_is_not_a_row))
      return follow_list(form, input, shape, whole_.output,
                         whole_.output.rank() - (whole_.full_output.rank() - whole_.channel_axis()));
    if (whole_.output != whole_.full_output)
      form = LocalForm::only_global("a vector meets a bias that is no row");
    form.stretch(input, shape, whole_.output, 0);
  }

  /// `tiles` are the cropped inputs.
  ProductGeometry on(const OperatorTile& tile, Span<TensorType> tiles) const {
    ProductGeometry geometry = whole_;
    if (is_convolution()) {
      ConvolutionTiles channels = convolution();
      channels.narrow(tile, geometry.shape.windows + first_window(), spatial_axes - first_window());
      geometry.shape.images = size_of(tile.along(0));
      geometry.shape.groups = channels.groups;
      geometry.shape.group_outputs = channels.group_outputs;
      geometry.outputs = geometry.shape.outputs();
      geometry.output = geometry.full_output = shape_of(tile.output);
    } else {
      geometry = *GeometryReader(meaning_, context_, tiles[0].shape, tiles[weights_].shape).read();
    }
    if (geometry.outputs == whole_.outputs) return geometry;
    const WindowPart outputs =
        tile.inputs[weights_].box[static_cast<std::size_t>(whole_.weight_channel_axis)];
    geometry.other_outputs = {outputs.first, whole_.outputs - outputs.end};
    return geometry;
  }

 private:
  bool is_convolution() const { return kind_ >= ProductKind::convolution_nchw; }
  int first_window() const { return spatial_axes + 2 - whole_.output.rank(); }
  MatMulTiles matmul() const { return {inputs_[0].shape, inputs_[weights_].shape}; }

  ConvolutionTiles convolution() const {
    const ConvolutionShape& shape = whole_.shape;
    return {1, whole_.channel_axis(), shape.groups, shape.group_inputs, shape.group_outputs};
  }

  const Meaning& meaning_;
  const Context& context_;
  const ProductGeometry& whole_;
  Span<TensorType> inputs_;
  std::size_t weights_;
  ProductKind kind_;
};

/// Keeps whole every axis that an input lies along.
inline void keep_together(LocalForm& form, std::size_t input) {
  for (const LocalForm::Link& link : form.links) {
    if (link.input == input) form.keep_whole(link.output_axis);
  }
}

inline bool is_uniform_constant(const TensorType& input) {
  const auto values = constant_values<double>(input);
  for (std::size_t index = 1; values && index < values->size(); ++index) {
    if ((*values)[index] != (*values)[0]) return false;
  }
  return values.has_value();
}

/// Whether all are constants, and no step of x * w / y can leave even float16.
inline bool are_tame_scales(const TensorType& x, const TensorType& w, const TensorType& y) {
  const auto largest = [](const TensorType& scales) {
    double most = 0;
    for (const double scale : constant_values<double>(scales).value_or(Vector<double>{HUGE_VAL}))
      most = std::isfinite(scale) ? std::fmax(most, std::fabs(scale)) : HUGE_VAL;
    return most;
  };
  constexpr double limit = 0x1p15;
  const double product = largest(x) * largest(w);
  return product < limit && largest(y) < HUGE_VAL && product < limit * largest(y);
}

}  // namespace detail
OPSEM_END_NAMESPACE
