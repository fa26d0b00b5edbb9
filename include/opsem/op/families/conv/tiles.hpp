// An unquantized convolution on tiles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/op/families/conv/geometry.hpp"
#include "opsem/op/families/product/forms.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline ConvolutionTiles tiles_of(const Meaning& meaning, const ConvGeometry& geometry) {
  const bool channels_lead = meaning.option<WindowLayout>({}) == WindowLayout::channels_first;
  const int batch_axes = geometry.batch.rank();
  return {batch_axes, channels_lead ? batch_axes : geometry.output.rank() - 1, geometry.groups,
          geometry.inputs, geometry.outputs};
}

inline LocalForm conv_form(const Meaning& meaning, Span<TensorType> inputs, ConvOperands at) {
  if (meaning.option<ConvDirection>({}) == ConvDirection::transposed)
    return LocalForm::only_global("it is a transposed convolution");
  const ConvGeometry geometry = *ConvReader(meaning, inputs, at).read(Situation::none);
  for (const Window& window : geometry.axes.windows) {
    if (window.dilation < 1) return LocalForm::only_global("a dilation is below 1");
  }
  const ConvolutionTiles tiles = tiles_of(meaning, geometry);
  LocalForm form = tiles.form(static_cast<std::size_t>(at.x), geometry.axes.windows);

  const auto weights = static_cast<std::size_t>(at.weights);
  const auto layout = meaning.option<ConvWeights>({});
  const int outputs_axis = layout == ConvWeights::outputs_first  ? 0
                           : layout == ConvWeights::groups_first ? 1
                                                                 : inputs[weights].shape.rank() - 1;
  const bool has_group_axis = layout == ConvWeights::groups_first || layout == ConvWeights::depthwise;
  if (has_group_axis && geometry.groups > 1) {
    form.follow(weights, outputs_axis - 1, tiles.channel_axis, 1, geometry.outputs);
  } else {
    form.follow(weights, outputs_axis, tiles.channel_axis);
  }
  if (at.bias == ConvOperands::absent) return form;
  const auto bias = static_cast<std::size_t>(at.bias);
  follow_list(form, bias, inputs[bias].shape, geometry.output, tiles.channel_axis);
  return form;
}

/// It keeps the facts of the whole call.
inline Result<ConvGeometry> conv_on_tile(const Meaning& meaning, Span<TensorType> inputs, ConvOperands at,
                                         const OperatorTile& tile) {
  auto geometry = ConvReader(meaning, inputs, at).read(ConvFact::is_run);
  if (!geometry) return geometry;
  ConvolutionTiles tiles = tiles_of(meaning, *geometry);
  ConvAxes& axes = geometry->axes;
  tiles.narrow(tile, axes.windows.data(), axes.input.rank());
  geometry->groups = tiles.groups;
  geometry->outputs = tiles.group_outputs;
  geometry->output = shape_of(tile.output);
  geometry->batch = part_of(geometry->output, 0, tiles.batch_axes);
  const Shape x = shape_of(tile.inputs[static_cast<std::size_t>(at.x)].box);
  axes.input = part_of(x, tiles.first_spatial_axis(), axes.input.rank());
  axes.output = part_of(geometry->output, tiles.first_spatial_axis(), axes.input.rank());
  return geometry;
}

}  // namespace detail
OPSEM_END_NAMESPACE
